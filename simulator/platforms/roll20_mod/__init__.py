"""A stand-in for the sandbox in which Roll20 runs Mods."""
