"""The inbox, and saving verdicts on turns."""
