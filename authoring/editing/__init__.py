"""The authors' verbs. Each is one action in the history."""
