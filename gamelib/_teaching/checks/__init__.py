"""A module for each lesson, and in it a check with the name of each exercise."""
