"""Duels, sampled and exact odds, and the verification of exports."""
