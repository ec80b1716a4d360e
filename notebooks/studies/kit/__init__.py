"""Two exact calculations that are too long for a cell."""
