"""Indicator values as they are printed: rounded, with intervals, remarks and the best marked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil, isfinite, isnan, log10, nan

import numpy as np

from hydroreport.advice import Assessment
from hydroreport.formatting import significant
from hydroreport.indicators import Indicator, find
from hydroreport.scoring import Sample, tables

_DIGITS, _MOST_DIGITS = 3, 9


@dataclass(frozen=True)
class Remark:
    """Why a value is `undefined`, has `no interval`, or has pairs `left out`."""

    kind: str
    reason: str = ""
    count: int = 0
    of: int = 0


@dataclass
class Cell:
    value: str
    low: str = ""
    high: str = ""
    best: bool = False
    remarks: list[Remark] = field(default_factory=list)
    marks: str = ""  # the letters of the table's notes that apply


@dataclass
class Entry:
    """One model's indicators in one group."""

    place: list[str]  # the group's labels, such as its station and month
    period: str
    model: str
    n: int
    cells: list[Cell]


def digits_to_show(value: float, error: float) -> int:
    """Enough significant figures for an error to be seen: 250.12 is not to read 250."""
    if not (value and error and isfinite(value / error)):
        return _DIGITS
    return min(max(2 + ceil(log10(abs(value / error))), _DIGITS), _MOST_DIGITS)


def cell(
    indicator: Indicator,
    value: float,
    low: float = nan,
    high: float = nan,
    digits: int = _DIGITS,
) -> Cell:
    def shown(number: float) -> str:
        return significant(number, digits, ideal=indicator.ideal)

    if isnan(value) or isnan(low):
        return Cell(shown(value))
    return Cell(shown(value), shown(low), shown(high))


def group_entries(
    assessment: Assessment,
    sample: Sample,
    indicators: Sequence[Indicator],
    groups: Iterable[int],
    *,
    intervals: bool,
) -> list[Entry]:
    """An entry for each of these groups and each model."""
    groups = list(groups)
    places = sample.groups.iloc[groups].astype(str).to_numpy().tolist()
    counts = np.array([sample.n(model)[groups] for model in sample.models])
    by_model = [
        [
            Entry(place, sample.period, model, int(n), [])
            for place, n in zip(places, own, strict=True)
        ]
        for model, own in zip(sample.models, counts, strict=True)
    ]
    for model in sample.models if intervals else ():
        assessment.bootstrap.intervals(sample, indicators, model)  # together, they share work
    incomplete = {m: assessment.study.incomplete(sample, m)[groups] for m in sample.models}
    for indicator in indicators:
        values = []
        for model, entries in zip(sample.models, by_model, strict=True):
            own, made = _column(assessment, sample, indicator, model, groups, intervals)
            values.append(np.where(incomplete[model], nan, own))  # so that it is never the best
            for entry, each in zip(entries, made, strict=True):
                entry.cells.append(each)
        for position, rivals in enumerate(zip(*by_model, strict=True)):
            _mark_best(indicator, rivals, [own[position] for own in values])
    return [entry for rivals in zip(*by_model, strict=True) for entry in rivals]


def _column(
    assessment: Assessment,
    sample: Sample,
    indicator: Indicator,
    model: str,
    groups: list[int],
    intervals: bool,
) -> tuple[list[float], list[Cell]]:
    values, reasons = assessment.selection.score(sample, indicator, model)
    skipped, n = sample.left_out(indicator, model), sample.n(model)
    interval = assessment.bootstrap.interval(sample, indicator, model) if intervals else None
    # A mean is read against the other mean, so it needs as many figures as the errors do.
    is_mean = indicator.key in ("mean_observed", "mean_predicted")
    errors = sample.score(find("rmse"), model).values if is_mean else np.zeros(len(n))
    made = []
    for group in groups:
        value = float(values[group])
        low, high = (interval.low[group], interval.high[group]) if interval else (nan, nan)
        each = cell(indicator, value, low, high, digits_to_show(value, float(errors[group])))
        if reasons[group]:
            each.remarks.append(Remark("undefined", reasons[group]))
        else:
            if skipped[group]:
                each.remarks.append(Remark("left out", "", int(skipped[group]), int(n[group])))
            if interval and interval.reasons[group]:
                each.remarks.append(Remark("no interval", interval.reasons[group]))
        made.append(each)
    return values[groups].tolist(), made


def _mark_best(indicator: Indicator, rivals: Sequence[Entry], values: Sequence[float]) -> None:
    """Mark the latest cells nearest the ideal, if the models have the same pairs and differ."""
    scored = [pair for pair in zip(values, rivals, strict=True) if not isnan(pair[0])]
    ideal = indicator.ideal
    if ideal is None or len({entry.n for _, entry in scored}) != 1:
        return
    _, winner = min(scored, key=lambda pair: abs(pair[0] - ideal))
    best = [entry for _, entry in scored if entry.cells[-1].value == winner.cells[-1].value]
    for entry in best if len(best) < len(scored) else ():
        entry.cells[-1].best = True


def mean_entries(
    assessment: Assessment, sample: Sample, indicators: Sequence[Indicator]
) -> list[Entry]:
    """Each model's weighted means of the stations' own values. `n` counts the stations."""
    selection, stations = assessment.selection, sample.by_station
    weights = tables.station_weights(sample, assessment.settings.weights)
    entries = [
        Entry([], sample.period, model, int(np.count_nonzero(stations.n(model) * weights)), [])
        for model in sample.models
    ]
    incomplete = [assessment.study.incomplete(sample, model).any() for model in sample.models]
    for indicator in indicators:
        means = [
            tables.station_mean(sample, selection, indicator, model, weights)
            for model in sample.models
        ]
        for entry, mean in zip(entries, means, strict=True):
            own = selection.score(stations, indicator, entry.model)
            lacking = np.isnan(own.values) & (stations.n(entry.model) * weights > 0)
            entry.cells.append(made := cell(indicator, mean))
            if isnan(mean):
                made.remarks.append(Remark("no mean", next(filter(None, own.reasons), "")))
            elif lacking.any():
                made.remarks.append(Remark("fewer stations", "", int(lacking.sum()), entry.n))
        _mark_best(indicator, entries, np.where(incomplete, nan, means).tolist())
    return entries
