"""Shapes, the two ways to draw them, and how a state looks and answers a click."""
