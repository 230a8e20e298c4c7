"""How a patient with a bank follows an interview, from its first day. docs/ranker.md describes the method."""
