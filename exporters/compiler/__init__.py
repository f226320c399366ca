"""The rules' subset of Python, compiled to JavaScript and, where it is pure arithmetic, to Roll20 formulas."""
