"""The engine: dice, records, the table and the turn loop. It knows no game."""
