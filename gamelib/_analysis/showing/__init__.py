"""Findings as text, tables, figures and pages."""
