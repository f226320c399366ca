"""The `hybor` command: a thin layer over the library."""

from hybor_cli.lifetime import start_lightly

start_lightly()
