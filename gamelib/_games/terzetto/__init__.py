"""Terzetto, designed by Theora Design and published by Gamewright."""
