"""One module for each command. Each has a function of its own name, and leaves heavy imports to its function body."""
