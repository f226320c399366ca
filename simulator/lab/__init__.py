"""A designer’s questions, each answered by sampling several variants of a fight."""
