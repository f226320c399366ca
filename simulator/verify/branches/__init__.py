"""Measures which lines and branches of the Python rules a case runs."""
