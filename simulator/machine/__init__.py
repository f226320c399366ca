"""A fight as a machine: the compiled rules, run one turn at a time from numbered states, on chosen dice.

Exact odds try every die from every state. Long simulations remember where each die led.
"""
