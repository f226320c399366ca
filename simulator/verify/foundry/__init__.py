"""A strict stand-in for Foundry VTT, and the checks that run in it."""
