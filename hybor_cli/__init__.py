"""The `hybor` command: a thin layer over the library."""

import gc
import os

# Loading makes many objects that last, which the collector would scan again and again. Its first pass comes later.
gc.set_threshold(400_000)
gc.callbacks.append(lambda *_: gc.set_threshold(100_000))
# Pydantic would otherwise look through every installed package for plugins.
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
