"""The playable board. `controller` decides, `page` draws, and `widget` carries both to Jupyter."""
