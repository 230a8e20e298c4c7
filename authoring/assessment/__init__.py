"""Checklists and grades."""
