"""Intervals, and numbers in words. Nothing here knows of games."""
