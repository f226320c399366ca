"""Whole games written from a seed, on which every way of running the rules must give one result."""
