"""The checks of a Foundry system."""
