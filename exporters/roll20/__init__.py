"""Macros for Roll20."""
