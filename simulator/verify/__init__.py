"""Runs exported files in stand-ins for the VTTs, and compares what they do with the Python rules."""
