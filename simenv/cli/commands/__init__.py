"""One module for each command. Each has `register(app)`, and leaves heavy imports to its function body."""
