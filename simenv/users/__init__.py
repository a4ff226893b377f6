"""The simulated customers."""
