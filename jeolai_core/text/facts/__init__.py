"""Reads what a person says about themselves as claims that can be compared."""
