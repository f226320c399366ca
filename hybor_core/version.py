"""The release number, read by the build and stamped on exports."""

__version__ = "0.2.0"
