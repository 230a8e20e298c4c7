"""ChatScript: a reader of projects, a writer of `.top` files, and a matcher for its patterns."""
