"""The built-in games. Each folder is a package whose `GAME` is the game."""
