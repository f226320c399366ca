"""A stand-in for Foundry VTT, which runs an exported system without Foundry."""
