"""The model: games, states, positions, grids and moves."""
