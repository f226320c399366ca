"""A strict stand-in for the sandbox of Roll20's Mods, and the checks that run in it."""
