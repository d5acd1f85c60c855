"""Checks the figures of a reply against the shop's records. Start with `check.py`."""
