"""The errors by ranges of an input column, and where each model stays within the tolerance."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

import numpy as np

from hydroreport.fields.ranges import LEAST_PAIRS, InputRanges, input_ranges
from hydroreport.formatting import UNDEFINED, exact, share, significant
from hydroreport.indicators import find
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.scoring import Sample, Study

_MOST_IN_SENTENCE = 6  # models


def ranges(study: Study) -> dict[str, Any]:
    """Give the sentences' values and a table, for each parameter and period."""
    against = study.pairs.against
    return {
        "against": against and {"name": against.name, "unit": against.unit},
        "least_pairs": LEAST_PAIRS,
        "ranges": [_of_sample(own) for own in input_ranges(study)],
    }


def stretch_finding(sample: Sample, models: list[str]) -> Message | None:
    """One sentence on where the first few of these models stay within the tolerance."""
    ranges, against = InputRanges(sample), sample.pairs.against
    if against is None or not sample.has_against or ranges.limit.size is None:
        return None
    stretches = [_stretch(ranges, model) for model in models[:_MOST_IN_SENTENCE]]
    stretches = [stretch for stretch in stretches if stretch["total"] >= LEAST_PAIRS]
    if not stretches:
        return None
    return Message(
        "finding-stretches",
        name=against.name,
        input_unit=against.unit,
        size=ranges.limit.size,
        error_unit=ranges.limit.unit,
        stretches=stretches,
        fewest=LEAST_PAIRS,
    )


def _of_sample(ranges: InputRanges) -> dict[str, Any]:
    sample, limit = ranges.by_range, ranges.limit
    measure = find("pmare" if limit.relative else "mae")
    rows: list[dict[str, Any]] = [
        {"low": exact(low), "high": exact(high), "n": int(n), "cells": {}}
        for (low, high), n in zip(sample.groups.to_numpy(), np.diff(sample.bounds), strict=True)
    ]
    for model in sample.models:
        sizes = ranges.where_enough(model, sample.score(measure, model).values)
        for row, size, within in zip(rows, sizes, ranges.shares_within(model), strict=True):
            row["cells"][model] = {
                "size": significant(size),
                "within": UNDEFINED if np.isnan(within) else share(within),
            }
    judged = sample.models if limit.size is not None else ()
    return {
        "parameter": sample.parameter,
        "period": sample.period,
        "kind": sample.kind.name,
        "limit": limit._asdict(),
        "measure": measure.symbol,
        "n": len(sample),
        "without_input": len(ranges.whole) - len(sample),
        "stretches": [_stretch(ranges, model) for model in judged],
        "rows": rows,
    }


def _stretch(ranges: InputRanges, model: str) -> dict[str, Any]:
    inputs, within = ranges.within(model)
    values = {"model": model, "total": len(within), "beyond": int((~within).sum()), "n": 0}
    if stretch := ranges.longest_stretch(model):
        low, high = (
            _short_end(stretch.low, inputs, "left"),
            _short_end(stretch.high, inputs, "right"),
        )
        values |= {"n": stretch.n, "low": low, "high": high}
    return values


def _short_end(end: float, inputs: Floats, side: Any) -> str:
    """Round an end of a stretch outwards, but never so far that it takes in another pair."""
    outwards = ROUND_FLOOR if side == "left" else ROUND_CEILING
    for digits in range(4, 18):
        rounded = float(Context(digits, outwards).create_decimal(repr(end)))
        if inputs.searchsorted(rounded, side) == inputs.searchsorted(end, side):
            break
    return exact(rounded)
