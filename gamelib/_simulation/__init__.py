"""Playing many games, here or elsewhere, and finding each again from its row of a table."""
