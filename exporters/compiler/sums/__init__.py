"""Rules that explain their numbers. `tracing` rewrites a checked function once, for Python and for JavaScript."""
