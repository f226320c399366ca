"""The old name of `sampled_moves`."""

from simulator.verify.sampled_moves import sampled_moves as situations

__all__ = ["situations"]
