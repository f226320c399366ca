"""A strict interpreter of Roll20 macros, and the checks that run in it."""
