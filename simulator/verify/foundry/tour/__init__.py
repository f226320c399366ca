"""An evening at the table: all that a system does beside playing moves, each held against the core."""
