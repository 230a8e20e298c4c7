"""Jobs in which the language model proposes, and a person decides."""
