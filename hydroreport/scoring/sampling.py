"""Cutting the chosen pairs into a sample for each parameter and period."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial, reduce
from itertools import pairwise
from operator import add
from typing import NamedTuple

import numpy as np
import pandas as pd

from hydroreport.indicators.blocks import Indices
from hydroreport.indicators.tidal import follows_tide
from hydroreport.pairing.pairs import Pairs, Rows
from hydroreport.scoring.grouping import (
    MixedRows,
    find_groups,
    group_codes,
    index_of,
    rows_at,
    values_at,
)
from hydroreport.scoring.runs import successive_order
from hydroreport.scoring.sample import Sample
from hydroreport.scoring.scale import ObservedTotals, Scale, observed_totals
from hydroreport.settings import Settings

_GAUGES_TRIED_FOR_TIDE = 10


class _Part(NamedTuple):
    """The rows of one parameter in one period, as a `Sample` takes them."""

    period: str
    picked: Rows | MixedRows
    bounds: Indices
    groups: pd.DataFrame


def cut_into_samples(
    pairs: Pairs,
    chosen: Indices | None,
    keys: Sequence[pd.Categorical],
    models: tuple[str, ...],
    stations: tuple[str, ...],
    calendar: Sequence[str],
    settings: Settings,
) -> tuple[Sample, ...]:
    """Cut the rows into samples and groups by `keys`: parameter, period, stations, calendar.

    The rows are those `chosen`, or else all of them.
    """
    size = len(keys[0])
    rows: Rows = slice(0, size) if chosen is None else chosen
    by_sample, cuts, examples = find_groups(slice(0, size), *group_codes(keys[:2], size))
    in_samples = by_sample.index if isinstance(by_sample, MixedRows) else by_sample
    parts: dict[str, list[_Part]] = defaultdict(list)
    for (start, stop), example in zip(pairwise(cuts.tolist()), examples, strict=True):
        own = rows_at(in_samples, slice(start, stop))
        own_keys = [key[own] for key in keys[2:]]
        picked, bounds, firsts = find_groups(
            rows_at(rows, own), *group_codes(own_keys, stop - start)
        )
        labels = (key.categories.take(key.codes[firsts]) for key in own_keys)
        columns = dict(zip([*stations, *calendar], labels, strict=True))
        groups = pd.DataFrame(columns, range(len(firsts)))
        parts[keys[0][example]].append(_Part(str(keys[1][example]), picked, bounds, groups))

    successive = successive_order(models, settings.successive)
    samples = []
    for parameter, periods in parts.items():
        scale = Scale.of(
            parameter,
            pairs.quantities[parameter],
            partial(_observed_totals, pairs, models, periods),
            settings,
            has_times=pairs.time is not None or pairs.sequential,
            is_tidal=partial(_is_tidal, pairs, periods),
        )
        samples += [
            Sample(
                parameter=str(parameter),
                period=part.period,
                scale=scale,
                models=models,
                pairs=pairs,
                picked=part.picked,
                bounds=part.bounds,
                groups=part.groups,
                station_columns=stations,
                study_stations=stations,
                successive=successive,
            )
            for part in periods
        ]
    return tuple(samples)


def _observed_totals(pairs: Pairs, models: Sequence[str], parts: Sequence[_Part]) -> ObservedTotals:
    def totals_of(part: _Part) -> ObservedTotals:
        predictions = (values_at(pairs.predicted[model].values, part.picked) for model in models)
        observed = values_at(pairs.observed.values, part.picked)
        return observed_totals(observed, predictions, part.bounds)

    return reduce(add, map(totals_of, parts))


def _is_tidal(pairs: Pairs, parts: Sequence[_Part]) -> bool:
    """Whether any of a parameter's longest records follows the tide."""
    if pairs.time is None:
        return False
    rows = np.concatenate([index_of(part.picked) for part in parts])
    gauges = np.zeros(len(rows), np.intp)
    if pairs.station is not None:
        gauges = pd.factorize(pairs.labels[pairs.station].array.take(rows))[0] + 1
    longest = np.argsort(-np.bincount(gauges), kind="stable")[:_GAUGES_TRIED_FOR_TIDE]
    predicted = next(iter(pairs.predicted.values())).values
    for gauge in longest:
        own = rows[gauges == gauge]
        time, observed = pairs.time[own], pairs.observed.values[own]
        if follows_tide(time, observed):
            return True
        # The weather can all but hide a weak tide for a week. The model then has to bear it out.
        is_hinted = follows_tide(time, observed, clear_by=1)
        if is_hinted and follows_tide(time, predicted[own], clear_by=4):
            return True
    return False
