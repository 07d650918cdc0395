"""Daily, monthly or yearly values from finer pairs: means, or sums for amounts such as rain."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.indicators.ensemble import Members
from hydroreport.pairing.pairs import ENSEMBLE_MODEL, PARAMETER, Column, Pairs, Quantity
from hydroreport.scoring.grouping import group_codes, label_keys
from hydroreport.scoring.row_filter import Mask

_UNITS = {"daily": "D", "monthly": "M", "yearly": "Y"}


class Aggregated(NamedTuple):
    """The daily or monthly pairs, and how they relate to the pairs they were made from."""

    pairs: Pairs
    # For each new pair, the position in `index` of one of the pairs that it is made from.
    origin: Indices
    # For each position in `index`, whether its day or month is covered well enough to be scored.
    used: Mask
    # True if a series is so sparse that one sample has to stand for a day or month.
    spot_samples: bool


def aggregate_pairs(
    pairs: Pairs,
    index: Indices,
    keys: Sequence[pd.Categorical],
    models: Sequence[str],
    station_columns: Sequence[str],
    step: str,
    min_coverage: float,
) -> Aggregated:
    """Combine the pairs of each day, month or year, apart for each group, gauge and depth.

    `keys` label the rows in `index`, with the parameter first. Each such span is called a bin
    here. Both sides always cover the same times: a model that has only some of a bin's pairs
    gets a new pair to itself, with the observations at its own times.
    """
    assert pairs.time is not None
    series_keys = label_keys(pairs, [PARAMETER, pairs.station, *station_columns])
    if pairs.depth is not None:
        codes, depths = pd.factorize(pairs.depth, use_na_sentinel=False)
        series_keys.append(pd.Categorical.from_codes(codes, range(len(depths))))
    series, series_count = group_codes(series_keys, len(pairs))
    clock = pairs.time if pairs.instants is None else pairs.instants
    usual_step = _usual_steps(clock, series, series_count)

    stamps = pairs.time[index].astype(f"datetime64[{_UNITS[step]}]")
    bin_keys = [*keys, pd.Categorical(series[index]), pd.Categorical(stamps.astype(np.int64))]
    _, first, bin_of, sizes = np.unique(group_codes(bin_keys, len(index))[0], True, True, True)
    starts = stamps[first]
    ends = (starts.view(np.int64) + 1).view(starts.dtype)
    lengths = (ends.astype(clock.dtype) - starts.astype(clock.dtype)).astype(np.int64)
    steps = usual_step[series[index[first]]]
    pairs_that_fit = np.maximum(np.floor(lengths / steps), 1)
    if step == "yearly":
        # A year holds 12 months, but only 11 of their usual length of 31 days.
        pairs_that_fit = np.maximum(np.round(lengths / steps), 1)

    def covered(rows: Mask) -> Mask:
        bins, ticks = _in_time_order(bin_of[rows], clock[index[rows]].view(np.int64))
        new_time = np.ones(len(bins), bool)
        new_time[1:] = (np.diff(bins) != 0) | (np.diff(ticks) != 0)
        times = np.bincount(bins[new_time], minlength=len(first))
        return (times > 0) & (100 * times >= min_coverage * pairs_that_fit)

    def of_kind(names: list[str]) -> Mask:
        return np.asarray(keys[0].take(first).isin(names))

    quantities = pairs.quantities.items()
    circular = of_kind([name for name, quantity in quantities if quantity.circular])
    summed = of_kind([name for name, quantity in quantities if _is_amount(quantity)])

    def combined(column: Column, rows: Mask) -> Floats:
        def total(values: Floats) -> Floats:
            return np.bincount(bin_of[rows], values, len(first)).astype(float)

        values = column.values[index[rows]]
        counts = np.maximum(np.bincount(bin_of[rows], minlength=len(first)), 1)
        by_bin = total(values) / np.where(summed, 1, counts)
        if circular.any():
            east, north = total(np.sin(np.radians(values))), total(np.cos(np.radians(values)))
            by_bin[circular] = np.degrees(np.arctan2(east, north))[circular] % 360
        return by_bin

    every_row = np.ones(len(index), bool)
    bin_covered = covered(every_row)
    present = {model: ~np.isnan(pairs.predicted[model].values[index]) for model in models}
    values = {model: combined(pairs.predicted[model], present[model]) for model in models}
    whole = {
        model: bin_covered & (np.bincount(bin_of[rows], minlength=len(first)) == sizes)
        for model, rows in present.items()
    }
    # Each part is some rows, and by model the bins in which it is scored on just those rows.
    parts: list[tuple[Mask, Mapping[str, Mask]]] = [(every_row, whole)]
    for model, rows in present.items():
        if not rows.all():
            parts.append((rows, {model: covered(rows) & ~whole[model]}))

    used = np.zeros(len(index), bool)
    bins, observed = [], []
    predicted: dict[str, list[Floats]] = {model: [] for model in pairs.predicted}
    for rows, scored in parts:
        kept = np.any(list(scored.values()), axis=0)
        used |= rows & kept[bin_of]
        bins.append(np.flatnonzero(kept))
        observed.append(combined(pairs.observed, rows)[kept])
        for model, pieces in predicted.items():
            model_values = np.where(scored.get(model, False), values.get(model, np.nan), np.nan)
            pieces.append(np.broadcast_to(model_values, len(first))[kept])

    origin = first[np.concatenate(bins)]
    against = pairs.against
    if against:
        means = pd.Series(against.values[index]).groupby(bin_of).mean().to_numpy()
        against = replace(against, values=means[np.concatenate(bins)])
    rain = None if pairs.rain is None else np.bincount(bin_of, pairs.rain[index]).astype(float)
    # An ensemble's median and band are those of its members' means, not the means of its own.
    members = {
        name: Column(combined(column, every_row)[np.concatenate(bins)])
        for name, column in pairs.members.items()
    }
    summary = None
    if members:
        summary = Members.of([mean.values for mean in members.values()], np.concatenate(observed))
        # Where every member has a gap, the mean of the medians is all that there is.
        of_medians = np.concatenate(predicted[ENSEMBLE_MODEL])
        predicted[ENSEMBLE_MODEL] = [np.where(np.isnan(summary.median), of_medians, summary.median)]
    new_pairs = replace(
        pairs,
        against=against,
        members=members,
        member_summary=summary,
        observed=Column(np.concatenate(observed)),
        predicted={model: Column(np.concatenate(pieces)) for model, pieces in predicted.items()},
        labels=pairs.labels.iloc[index[origin]].reset_index(drop=True),
        quantities={name: _coarser(quantity, step) for name, quantity in quantities},
        time=stamps[origin].astype(pairs.time.dtype),
        instants=None,
        depth=None if pairs.depth is None else pairs.depth[index[origin]],
        rain=None if rain is None else rain[bin_of[origin]],
        rows=None,
        traces={},
    )
    finer = of_kind([name for name, quantity in quantities if not _is_as_coarse(quantity, step)])
    return Aggregated(new_pairs, origin, used, bool((finer & (pairs_that_fit == 1)).any()))


def _usual_steps(clock: np.ndarray, series: Indices, count: int) -> Floats:
    """The median time between each series' distinct times; infinite if it has only one."""
    timed = ~np.isnat(clock)
    series, ticks = _in_time_order(series[timed], clock[timed].view(np.int64))
    spacing = np.diff(ticks)
    within = (np.diff(series) == 0) & (spacing > 0)
    medians = pd.Series(spacing[within]).groupby(series[1:][within]).median()
    return medians.reindex(range(count), fill_value=np.inf).to_numpy(float)


def _in_time_order(codes: Indices, ticks: Indices) -> tuple[Indices, Indices]:
    order = np.lexsort([ticks, codes])
    return codes[order], ticks[order]


def _is_amount(quantity: Quantity) -> bool:
    return quantity.statistic.endswith("sum")


def _is_as_coarse(quantity: Quantity, step: str) -> bool:
    steps = tuple(_UNITS)
    return quantity.statistic.startswith(steps[steps.index(step) :])


def _coarser(quantity: Quantity, step: str) -> Quantity:
    if _is_as_coarse(quantity, step):
        return quantity
    return quantity._replace(statistic=f"{step} sum" if _is_amount(quantity) else f"{step} mean")
