"""One file that holds a whole Bedside, and restores onto either kind of database."""
