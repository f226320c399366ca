"""Single fights on the Python rules, seeded or scripted."""
