"""The file formats: scenarios, fault profiles, values and matchers, read with their line numbers."""
