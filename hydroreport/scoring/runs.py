"""Many runs and successive runs: their order, their values, and those that nothing beats."""

import re
from collections.abc import Sequence

import numpy as np

from hydroreport.indicators.blocks import Floats, Values
from hydroreport.vocabulary import word_set

# A study with more runs than this is ranked, and shows only the best in full.
MOST_IN_FULL = 10
# Fewer runs make no figure of a trade-off or a history.
FEWEST_TO_PLOT = 3


def run_numbers(models: Sequence[str]) -> list[int]:
    """Each run's number, if the names differ in one number alone, as `run9` and `run10` do."""
    parts = [re.split(r"([0-9]{1,18})", model) for model in models]
    if len({len(own) for own in parts}) != 1:
        return []
    differing = [i for i, words in enumerate(zip(*parts, strict=True)) if len(set(words)) > 1]
    # The split leaves the numbers in the odd places.
    if len(differing) != 1 or differing[0] % 2 == 0:
        return []
    before = parts[0][differing[0] - 1]
    words = set(re.findall("[a-z]+", before.lower()))
    # In n=0.035 the number is a value. Members and equations are numbered, but in no order.
    if before.endswith((".", "=")) or words & word_set("sides", "unordered_runs"):
        return []
    return [int(own[differing[0]]) for own in parts]


def successive_order(models: Sequence[str], stated: bool | None) -> tuple[str, ...]:
    """The runs from first to last, or none if they are not successive."""
    if stated is False or len(models) < 2:
        return ()
    if numbers := run_numbers(models):
        return tuple(model for _, model in sorted(zip(numbers, models, strict=True)))
    return tuple(models) if stated else ()


def unbeaten(first: Floats, second: Floats) -> Values:
    """Whether each point is one that no other beats on both distances from the ideal."""
    marked = np.zeros(len(first), bool)
    best = np.inf, np.inf
    for i in np.lexsort([second, first]):
        if not np.isnan(first[i]) and (second[i] < best[1] or (first[i], second[i]) == best):
            marked[i], best = True, (first[i], second[i])
    return marked
