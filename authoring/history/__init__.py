"""Recording changes, and undoing them."""
