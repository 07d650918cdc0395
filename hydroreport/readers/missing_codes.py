"""Telling a code for a missing value, such as -999, from a real value of the same shape."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from hydroreport.readers.arrays import Floats, Ints, Mask
from hydroreport.vocabulary import topic

Verdict = Literal["code", "value", "unclear"]

_CODES = topic("cells")["codes"]
_SIGNED = [sign * code for code in _CODES["either_sign"] for sign in (1, -1)]
_SHAPES = sorted(_CODES["one_sign"] + _SIGNED)
_HUGE_SHAPE = re.compile(_CODES["huge"])
_TINY, _LARGE, _HUGE = 1e-29, 1e9, 1e14
# Volumes and counts of bacteria reach large round numbers. To be taken as a code, or to be asked
# about, one must be so many times the size of all the other values.
_FAR_BEYOND, _BEYOND = 1e6, 1e3
_ROUND_NUMBERS = {10.0**power for power in range(4, 14)}
# The evidence at which a number is taken as a code, and at which the user is asked.
_PROVEN, _DOUBTFUL = 15, 3


def rows_holding(values: Floats, code: float) -> Ints:
    """The rows that hold `code`, or the nearest number that single precision has."""
    with np.errstate(over="ignore"):
        single = float(np.float32(code))
    # Single precision turns 99999.999 into 100,000, which people also write as a value.
    is_round = abs(single) in _ROUND_NUMBERS
    is_exact = single == code or not np.isfinite(single)
    if is_exact or (is_round and not _came_from_single_precision(values)):
        return np.flatnonzero(values == code)
    return np.flatnonzero((values == code) | (values == single))


def _came_from_single_precision(values: Floats) -> bool:
    """Whether the values have long fractions, and all are exact in single precision."""
    finite = values[np.isfinite(values)]
    with np.errstate(over="ignore"):
        return bool((finite == finite.astype(np.float32)).all() and (finite % (1 / 16)).any())


def code_shaped(values: Floats, low: float, high: float) -> dict[float, Ints]:
    """The rows of each number that has a code's shape. `low` and `high` bound the values."""
    if math.isnan(low):
        return {}
    possible = _SHAPES[bisect_left(_SHAPES, low - 1) : bisect_right(_SHAPES, high + 1)]
    may_be_extreme = not _TINY < low <= high < _HUGE
    large = _large_and_round(values, low, high)
    if not (possible or may_be_extreme or large):
        return {}
    with np.errstate(over="ignore"):
        single = values.astype(np.float32)
    present = [float(code) for code in possible if (single == np.float32(code)).any()]
    shaped = {code: rows_holding(values, code) for code in present}
    for number in large:
        # In single precision, 1e9 may be 999999999, which is there already.
        if not any(number in values[rows[:1]] for rows in shaped.values()):
            shaped[number] = np.flatnonzero(values == number)
    if may_be_extreme:
        _add_extreme_fills(shaped, values, np.abs(single))
    return {code: rows.astype(np.int64) for code, rows in shaped.items() if len(rows)}


def _large_and_round(values: Floats, low: float, high: float) -> list[float]:
    """Numbers such as 1e10. Only the lowest and the highest can lie far from all the others."""
    if max(-low, high) > _HUGE:
        ordinary = values[np.abs(values) <= _HUGE]
        low, high = ordinary.min(initial=0), ordinary.max(initial=0)
    return [
        float(number)
        for number in (low, high)
        if _is_only_large(number) and _HUGE_SHAPE.fullmatch(f"{abs(number):.5e}")
    ]


def _add_extreme_fills(shaped: dict[float, Ints], values: Floats, size: Floats) -> None:
    """Add the huge and the tiny numbers that have the shape of a fill value."""
    for number in set(values[(size > _HUGE) | ((size < _TINY) & (size > 0))].tolist()):
        # Six figures, since single precision and some parsers round.
        code = float(f"{number:.5e}")
        huge = abs(number) > _HUGE and _HUGE_SHAPE.fullmatch(f"{abs(number):.5e}")
        if huge or code in _CODES["fills"]:
            shaped[code] = np.union1d(shaped.get(code, []), rows_holding(values, number))


def judge_codes(
    values: Floats,
    shaped: dict[float, Ints],
    labels: Sequence[pd.Series],
    proven_in_file: Collection[float],
) -> list[tuple[float, Ints, Verdict]]:
    """Judge each code-shaped number against the other values of its own series.

    Rows with the same `labels` are one series.
    """
    plain = np.isfinite(values)
    for rows in shaped.values():
        plain[rows] = False
    # Negative codes in a column of positive values are codes in every series of it.
    are_negative_codes = max(shaped) < 0 and not any(map(_is_only_large, shaped))
    if are_negative_codes and not (plain & (values < 0)).any():
        return [(code, rows, "code") for code, rows in shaped.items()]
    # Smaller numbers come first, since one that is real may make a larger one likely.
    codes = sorted(shaped, key=lambda code: (abs(code), code < 0))
    code_of_row = np.full(len(values), -1, np.int16)
    for number, code in enumerate(codes):
        code_of_row[shaped[code]] = number
    verdicts: list[tuple[float, Ints, Verdict]] = []
    alone: dict[float, list[Ints]] = {}
    for rows in _series_with(code_of_row >= 0, labels):
        own = rows if labels else slice(None)  # a whole column is taken without a copy
        others, numbers = values[own][plain[own]], code_of_row[own]
        is_alone = bool(labels) and not len(others)
        for number in np.unique(numbers[numbers >= 0]):
            code, holding = codes[number], rows[numbers == number]
            if is_alone:
                alone.setdefault(code, []).append(holding)
                continue
            verdict = _verdict(code, len(holding), others)
            if not len(others) and code in proven_in_file:
                verdict = "code"
            verdicts.append((code, holding, verdict))
            if verdict == "value":
                others = np.append(others, code)
    proven = {code for code, _, verdict in verdicts if verdict == "code"} | set(proven_in_file)
    for code, parts in alone.items():
        # A series with nothing else to go by is compared with the whole column.
        verdict = _verdict(code, sum(map(len, parts)), values[plain])
        if verdict == "code" and 0 < code < 9999:
            verdict = "unclear"  # the other series may be of far smaller things
        verdicts.append((code, np.concatenate(parts), "code" if code in proven else verdict))
    return verdicts


def lone_negatives(values: Floats, labels: Sequence[pd.Series], is_flow: bool) -> list[Ints]:
    """The rows of each whole negative number that recurs in a series with no other below zero.

    Such a number is often a code, as -1 is. Temperatures of -1, 0, 1 and 2 have no gap above it.
    """
    negative = np.flatnonzero(values < 0)
    is_whole = values[negative] == np.round(values[negative])
    if is_whole.sum() < 2 or not (labels or is_whole.all()):
        return []
    marked = np.zeros(len(values), bool)
    marked[negative[is_whole]] = True
    suspects = []
    for rows in _series_with(marked, labels):
        below = rows[values[rows] < 0]
        if len(below) < 2 or np.ptp(values[below]) > 0:
            continue
        lowest = np.unique(values[rows][values[rows] >= 0])[:10]
        if len(lowest) > 1:
            has_gap = lowest[0] - values[below[0]] > 3 * np.median(np.diff(lowest))
            if has_gap or is_flow:
                suspects.append(below)
    return suspects


def _series_with(marked: Mask, labels: Sequence[pd.Series]) -> list[Ints]:
    """The rows of each series that has a marked row."""
    if not labels:
        return [np.arange(len(marked))]
    series = np.zeros(len(marked), np.int64)
    for label in labels:
        numbers, names = pd.factorize(label)
        series = series * (len(names) + 1) + numbers + 1
    rows = np.flatnonzero(np.isin(series, np.unique(series[marked])))
    rows = rows[np.argsort(series[rows], kind="stable")]
    return np.split(rows, np.flatnonzero(np.diff(series[rows])) + 1)


def _verdict(code: float, count: int, others: Floats) -> Verdict:
    """Whether a number that occurs `count` times among `others` is a code."""
    if _is_only_large(code):
        largest_other = np.abs(others).max(initial=0)
        if not largest_other or abs(code) < _BEYOND * largest_other:
            return "value"
        return "code" if abs(code) >= _FAR_BEYOND * largest_other else "unclear"
    if code in _CODES["fills"] or (code < 0 and not (others < 0).any()):
        return "code"
    if not len(others):
        return "unclear" if count > 1 or 9999 <= code < 1e39 else "value"
    if code <= -999 and f"{code:f}".startswith("-999"):
        # By convention a code, unless the series passes through it as a tidal flow can.
        return "value" if count <= 2 * _repeats_near(code, others) else "code"
    # The gap to the nearest value, in units of the largest.
    gaps, largest = others - code, max(-others.min(), others.max())
    distance = float(np.abs(gaps, out=gaps).min()) / (float(largest) or 1.0)
    # Nature seldom repeats a far value, and 99 is a likelier value than 999 or -99.
    evidence = distance * min(count, 10) * (1 if 0 < code < 100 else 3)
    if evidence >= _PROVEN and distance >= 1:
        return "code"
    too_frequent = abs(code) > 100 and count >= 5 and count >= 5 * _repeats_near(code, others)
    return "unclear" if evidence > _DOUBTFUL or too_frequent else "value"


def _is_only_large(code: float) -> bool:
    """Whether a number is neither a listed code nor beyond anything that is measured."""
    return _LARGE <= abs(code) <= _HUGE and code not in _SHAPES


def _repeats_near(code: float, others: Floats) -> int:
    """How often the commonest value near a code, and as round as it, occurs. 0 if few are round."""
    near = others[np.abs(others - 1.1 * code) < 0.45 * abs(code)]
    as_round = near[np.round(near, 0 if code % 1 == 0 else 2) == near]
    if 20 * len(as_round) <= len(near):
        return 0
    return int(np.unique(as_round, return_counts=True)[1].max())
