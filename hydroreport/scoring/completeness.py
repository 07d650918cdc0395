"""Finding where a run is incomplete: it diverges, stops short, or lacks many of its values."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from hydroreport.indicators.blocks import Indices
from hydroreport.pairing.pairs import NO_PARAMETER, OUTSIDE, PARAMETER, Column, Pairs
from hydroreport.readers.reading import INFINITE
from hydroreport.scoring.grouping import group_codes, label_keys
from hydroreport.scoring.row_filter import Mask, RowFilter

# A run may lack this share of the observations in the period being scored,
SLIGHT_GAPS = 0.1
# and this share at the period's end, where one alone is no sign that it stopped.
SLIGHT_END = 0.01
# Exports often pad a run's file with blank rows up to the end of the gauge's record. If they last
# no longer than this, and no other run has values there, they count as gaps and not as a stop.
LONGEST_PADDING = np.timedelta64(3, "D")
# Blanks before any model's first value are a warm-up, if they are at most this share.
LONGEST_WARM_UP = 0.5

# Codes of the reasons that a run is not to blame for, as long as no other run has a value there.
_EXCUSES = ("no-observed-depth", "outside-depths", "other-statistic")
# Codes of the reasons that a run gives beyond its span, and for the day or month at its edge.
_BEYOND = (OUTSIDE.code, "poorly-covered-by-run")
# Codes of the reasons that show that a run has the series, though it gives no value.
_HAS_SERIES = (*_BEYOND, INFINITE.code, "empty-series", "in-gap")

_EARLIEST, _LATEST = np.iinfo(np.int64).min, np.iinfo(np.int64).max


class Shortfall(NamedTuple):
    """A model that is incomplete for one parameter, period and station."""

    model: str
    parameter: str
    period: str
    group: tuple[object, ...]  # its labels in the station columns of the tables
    station: str  # in words, even if the tables pool the stations
    cause: Literal["diverges", "stops", "gaps", "absent"]
    lacking: int
    expected: int
    last_time: str  # of the model's last value; "" if there are no times or no values


def find_shortfalls(
    row_filter: RowFilter,
    models: Sequence[str],
    places: Sequence[pd.Categorical],
    station_columns: Sequence[str],
    *,
    named_periods: bool,
) -> tuple[list[Shortfall], Mapping[str, Mask]]:
    """Find the shortfalls, and for each model the rows that its gaps must not take from others.

    `places` label the remaining rows by parameter, period and each of `station_columns`.
    """
    pairs = row_filter.pairs
    if not row_filter.has_gaps(models):
        return [], {}
    gaps = {model: row_filter.lacks(pairs.predicted[model]) for model in models}
    observed = ~row_filter.lacks(pairs.observed)
    if not any((gap & observed).any() for gap in gaps.values()):
        return [], {}
    if pairs.station in pairs.by and pairs.station not in station_columns:
        places = [*places, _with_blank(row_filter.label(str(pairs.station)))]
    place, place_count = group_codes(places, len(observed))
    clock = (
        row_filter.index if pairs.time is None else row_filter.of_rows(pairs.time).view(np.int64)
    )

    def count(rows: Mask) -> Indices:
        return np.bincount(place[rows], minlength=place_count)

    predicted = ~np.all(list(gaps.values()), axis=0)
    expected = observed.copy()
    if pairs.has_runs:
        expected &= row_filter.of_rows(_within_runs(pairs, models, named_periods))
        for model in models:
            expected &= predicted | ~row_filter.of_rows(
                _has_reason(pairs.predicted[model], _EXCUSES)
            )
    padding = np.zeros(len(observed), bool)
    if not named_periods:
        first, last = _first_and_last(clock[predicted], place[predicted], place_count)
        leading = expected & (clock < first[place])
        is_warm_up = count(leading) <= LONGEST_WARM_UP * count(expected)
        expected &= ~(leading & is_warm_up[place])
        if pairs.has_runs and pairs.time is not None:
            trailing = expected & (clock > last[place]) & (count(predicted) > 0)[place]
            time = row_filter.of_rows(pairs.time)
            late = trailing & (time - LONGEST_PADDING > last.view(time.dtype)[place])
            padding = trailing & (count(late) == 0)[place]

    row_of_place = np.zeros(place_count, np.intp)
    row_of_place[place] = np.arange(len(place))
    shortfalls, unshared = [], {}
    for model, gap in gaps.items():
        column = pairs.predicted[model]
        infinite = observed & row_filter.of_rows(_has_reason(column, [INFINITE.code]))
        wanted = (expected | infinite) & ~row_filter.of_rows(
            _has_reason(column, [NO_PARAMETER.code])
        )
        total, lacking = count(wanted), count(wanted & gap)
        _, last = _first_and_last(clock[~gap], place[~gap], place_count)
        at_end = count(wanted & ~padding & (clock > last[place]))
        diverges, absent = count(infinite) > 0, count(observed & ~gap) == 0
        stops = (at_end > 1) & (at_end > SLIGHT_END * total)
        incomplete = diverges | stops | (lacking > SLIGHT_GAPS * total)
        # One blank is left out for every model, so that a small table's models stay comparable.
        unshared[model] = (diverges | absent | (incomplete & (lacking > 1)))[place]
        causes = np.select([diverges, absent, stops], ["diverges", "absent", "stops"], "gaps")
        for code in np.flatnonzero(incomplete):
            parameter, period, *labels = (key[row_of_place[code]] for key in places)
            has_time = pairs.time is not None and last[code] != _EARLIEST
            shortfalls.append(
                Shortfall(
                    model=model,
                    parameter=str(parameter),
                    period=str(period),
                    group=tuple(labels[: len(station_columns)]),
                    station=" · ".join(map(str, labels)),
                    cause=causes[code].item(),
                    lacking=int(lacking[code]),
                    expected=int(total[code]),
                    last_time=_time_text(pairs, last[code]) if has_time else "",
                )
            )
    return shortfalls, unshared


def _within_runs(pairs: Pairs, models: Sequence[str], named_periods: bool) -> Mask:
    """The observations that runs with files of their own are meant to cover.

    They are those of a series that some run has. Unless periods are named, they also lie in the
    span that the runs cover between them for that parameter.
    """
    series, series_count = group_codes(label_keys(pairs, [PARAMETER, pairs.station]), len(pairs))
    modelled, reached = np.zeros((2, len(pairs)), bool)
    for model in models:
        column = pairs.predicted[model]
        answered = ~np.isnan(column.values) | _has_reason(column, _HAS_SERIES)
        has_series = (np.bincount(series[answered], minlength=series_count) > 0)[series]
        modelled |= has_series
        reached |= has_series & ~_has_reason(column, _BEYOND)
    if pairs.time is None:
        return modelled
    timed = ~np.isnat(pairs.time)
    if named_periods:
        return modelled & timed
    reached &= timed
    parameter, parameter_count = group_codes(label_keys(pairs, [PARAMETER]), len(pairs))
    clock = pairs.time.view(np.int64)
    first, last = _first_and_last(clock[reached], parameter[reached], parameter_count)
    return modelled & (clock >= first[parameter]) & (clock <= last[parameter])


def _has_reason(column: Column, codes: Sequence[str]) -> Mask:
    if column.why is None:
        return np.zeros(len(column.values), bool)
    listed = [getattr(reason, "code", None) in codes for reason in column.why.categories]
    # The last entry serves the rows that have no reason, which pandas numbers -1.
    return np.array([*listed, False])[column.why.codes]


def _first_and_last(clock: Indices, codes: Indices, count: int) -> tuple[Indices, Indices]:
    first, last = np.full(count, _LATEST), np.full(count, _EARLIEST)
    np.minimum.at(first, codes, clock)
    np.maximum.at(last, codes, clock)
    return first, last


def _with_blank(label: pd.Categorical) -> pd.Categorical:
    return label.add_categories("").fillna("") if label.isna().any() else label


def _time_text(pairs: Pairs, tick: np.int64) -> str:
    assert pairs.time is not None
    time = np.datetime_as_string(tick.view(pairs.time.dtype), "m")
    return str(time).replace("T", " ").removesuffix(" 00:00")
