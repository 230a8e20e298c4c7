"""One module for each format. Its `read` removes the files that it understands from the list that it is given."""
