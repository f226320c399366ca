"""The old place of `hybor_core.engine.samples`."""

from hybor_core.engine.samples import blank_duel, sample_duel, sample_inputs, sample_record, sample_world

__all__ = ["blank_duel", "sample_duel", "sample_inputs", "sample_record", "sample_world"]
