"""The table of what each target does for each rule."""
