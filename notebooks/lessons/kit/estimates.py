"""Estimates in words, each with its sample size and 95% interval."""

import numpy as np
from scipy import stats


def rate_interval(hits, trials):
    return stats.binomtest(int(hits), int(trials)).proportion_ci(method="wilson")


def print_rate(label, outcomes):
    """How often something happened, given True or False for each trial."""
    hits, trials = int(np.sum(outcomes)), len(outcomes)
    low, high = rate_interval(hits, trials)
    print(f"{label}: {hits / trials:.1%} of {trials:,} (95% interval {low:.1%} to {high:.1%})")


def print_mean(label, values):
    mean, count = np.mean(values), len(values)
    low, high = stats.t.interval(0.95, count - 1, mean, stats.sem(values))
    print(f"{label}: {mean:.0f}, from {count:,} (95% interval {low:.0f} to {high:.0f})")
