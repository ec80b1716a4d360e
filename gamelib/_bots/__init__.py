"""Bots and the solver."""
