"""LTI 1.3: Bedside as a tool of a course site, which the standard calls a platform."""
