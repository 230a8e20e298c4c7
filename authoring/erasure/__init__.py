"""Removing a learner for good."""
