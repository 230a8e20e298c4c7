"""What every layer may use: errors, the checks on wording, and queries in batches."""
