"""Conversations, their scheduling and the run folder."""
