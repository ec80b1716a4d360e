"""Tricole, by Yehuda Berlinger (2003)."""
