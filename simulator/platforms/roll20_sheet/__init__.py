"""A stand-in for Roll20 that runs a custom character sheet."""
