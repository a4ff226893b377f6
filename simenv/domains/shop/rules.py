"""The shop's invariants."""
