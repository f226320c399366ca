"""The release number, read by the build and stamped on exports."""

__version__ = "0.3.0"
