"""The rows that authors write, and ways to read them."""
