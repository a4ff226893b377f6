"""The side of the conversation that is under test."""
