"""Finds and masks card numbers, passwords and other secrets in a text."""
