"""What a lesson shows but does not explain: sliders, trees, and pictures along an axis."""
