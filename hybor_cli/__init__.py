"""The `hybor` command: a thin layer over the library."""
