"""Intervals, which know nothing of games."""
