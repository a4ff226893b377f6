"""What the pytest plugin loads once a test uses it."""
