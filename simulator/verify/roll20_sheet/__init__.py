"""Checks of the Roll20 sheet, in a stand-in for what Roll20 gives a sheet."""
