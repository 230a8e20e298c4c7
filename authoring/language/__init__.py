"""What each character may send to the language model, and what that has cost."""
