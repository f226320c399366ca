"""Compiles a game and writes its Foundry VTT system and Roll20 files."""
