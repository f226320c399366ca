"""The Foundry VTT system."""
