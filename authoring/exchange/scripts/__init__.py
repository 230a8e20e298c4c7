"""Station scripts: a document becomes Markdown, then blocks, then the entries of a `Station`; and back."""
