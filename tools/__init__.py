"""Scripts for those who work on Hybor."""
