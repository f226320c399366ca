"""The contract of the play session: checks that each platform passes through its own driver."""
