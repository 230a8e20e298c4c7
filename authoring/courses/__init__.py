"""Courses, their people, and the rules of their assignments."""
