"""Jobs, stored models and publishing."""
