"""The `hybor` command: a thin layer over the library."""

from hybor_cli.lifetime import set_up_process

set_up_process()
