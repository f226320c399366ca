"""Runs exported files in stand-ins for the VTTs, and holds what they do against the core."""
