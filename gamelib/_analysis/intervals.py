"""Confidence intervals."""

from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def wilson(successes: ArrayLike, trials: ArrayLike, confidence: float = 0.95) -> tuple[Any, Any]:
    """Wilson's score interval for a rate. It stays sound near 0 and 1, and for few trials."""
    hits, n = np.asarray(successes, float), np.asarray(trials, float)
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (hits + z * z / 2) / (n + z * z)
    half = z * np.sqrt(hits * (n - hits) / n + z * z / 4) / (n + z * z)
    return np.where(hits == 0, 0.0, centre - half)[()], np.where(hits == n, 1.0, centre + half)[()]
