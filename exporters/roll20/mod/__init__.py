"""A Mod script for Roll20: whole fights on the compiled rules."""
