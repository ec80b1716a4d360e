"""Runs rules and engine code through numba, or as they are where it cannot."""
