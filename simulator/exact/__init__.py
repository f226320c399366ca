"""Exact odds, from trying every roll of the rule functions themselves."""
