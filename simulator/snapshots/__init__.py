"""Running any Roll20 macro outside Roll20: once, for its exact odds, or against a recorded snapshot."""
