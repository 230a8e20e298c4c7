"""Learners, their dialogues and turns, and what annotators said of them."""
