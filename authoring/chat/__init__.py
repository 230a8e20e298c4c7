"""Taking a learner's turn."""
