"""A language model that reads and drafts. Nothing that it writes is ever said to a learner."""
