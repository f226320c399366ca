"""Searches for cases that run every line and branch of the Python rules."""
