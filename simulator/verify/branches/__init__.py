"""Measures which lines and branches of the Python rules a case runs, and searches for cases that run the rest."""
