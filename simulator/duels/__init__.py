"""Single fights on the Python reference, seeded or scripted."""
