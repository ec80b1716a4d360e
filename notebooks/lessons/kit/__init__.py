"""What the lessons need but their readers do not: checks, sliders and the code that draws."""

from .checks import check
from .controls import sliders

__all__ = ["check", "sliders"]
