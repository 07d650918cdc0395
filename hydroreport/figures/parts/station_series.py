"""Splitting a parameter's pairs into the series that a line may join: one station, one depth."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from hydroreport.figures.content import FigureContent, join_names, wording
from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.pairing.pairs import Times
from hydroreport.scoring import Sample
from hydroreport.scoring.stations import distance_from_ideal, station_measure

_MOST_DEPTHS = 3
_MOST_STATIONS = 8

# A station's rows in the sample of each period.
StationRows = Sequence[tuple[Sample, Indices | slice]]


class StationSeries(NamedTuple):
    """The pairs of one station, in the order of time."""

    sample: Sample  # that of its first period
    station: str
    gauge: str  # the station's name in `Pairs.traces`
    time: Times
    depth: Floats  # NaN where none is given
    observed: Floats
    predicted: dict[str, Floats]  # only the models that have values here
    has_other_depths: bool = False  # whether the station has more series
    rain: Floats | None = None
    band: Floats | None = None  # of an ensemble: a row for each pair, with its two edges

    @property
    def at_one_depth(self) -> bool:
        """Whether all the pairs are at one depth, or have none."""
        return bool(np.isnan(self.depth).all() or (self.depth == self.depth[0]).all())

    @property
    def depth_label(self) -> str:
        """The depth in words; empty if there is none."""
        if not self.at_one_depth:
            return wording("figure-various-depths")
        if np.isnan(self.depth[0]):
            return ""
        return wording("figure-at-depth", depth=self.depth[0], unit=self.sample.pairs.depth_unit)

    def take(self, rows: Indices) -> "StationSeries":
        """The series with only these rows."""
        return self._replace(
            time=self.time[rows],
            depth=self.depth[rows],
            rain=None if self.rain is None else self.rain[rows],
            band=None if self.band is None else self.band[rows],
            observed=self.observed[rows],
            predicted={model: values[rows] for model, values in self.predicted.items()},
        )


def station_series(
    samples: Sequence[Sample], choose: Callable[[Mapping[str, StationRows]], Iterable[str]] = list
) -> list[StationSeries]:
    """Gather one parameter's pairs over all periods, for the stations that `choose` returns."""
    stations: dict[str, list[tuple[Sample, Indices]]] = {}
    gauges = {}
    for sample in samples:
        for (station, gauge), rows in _rows_by_gauge(sample).items():
            stations.setdefault(station, []).append((sample, rows))
            gauges[station] = gauge
    return [_in_time_order(name, gauges[name], stations[name]) for name in choose(stations)]


def worst_stations(
    content: FigureContent, most_subplots: int, stations: Mapping[str, StationRows]
) -> list[str]:
    """The stations that get subplots: all of them, or else the worst for their size."""
    names = list(stations)
    most = min(_MOST_STATIONS, max(most_subplots // len(content.parameters), 1))
    kept = set(names)
    if len(names) > most:
        distances = _largest_distances(stations)
        kept = set(sorted(names, key=lambda name: -distances[name])[:most])
        content.notes.append(wording("figure-worst-stations", count=most, total=len(names)))
    content.record_stations(names, kept)
    return [name for name in names if name in kept]


def split_by_depth(series: StationSeries) -> list[StationSeries]:
    """Make a series for each depth that is sampled regularly; of many, the top, middle and bottom.

    If most pairs are at no regular depth, the series is returned whole.
    """
    if np.isnan(series.depth).all():
        return [series]
    _, codes, counts = np.unique(series.depth, return_inverse=True, return_counts=True)
    regular = np.flatnonzero(counts >= max(counts.max() / 4, 2))
    if counts[regular].sum() < len(codes) / 2:
        return [series]
    chosen = np.unique(np.linspace(0, len(regular) - 1, _MOST_DEPTHS).round().astype(int))
    series = series._replace(has_other_depths=len(regular) > 1)
    return [series.take(np.flatnonzero(codes == code)) for code in regular[chosen]]


def _rows_by_gauge(sample: Sample) -> dict[tuple[str, str], Indices]:
    """The rows of each station and gauge. Gauges are kept apart even where the scores pool them."""
    by_station, column = sample.by_station, sample.pairs.station
    pooled = column is not None and column not in sample.station_columns
    rows_by_gauge = {}
    for name, bounds in zip(by_station.stations, pairwise(by_station.bounds), strict=True):
        rows = np.arange(*bounds)
        gauges = [rows]
        if pooled:
            rows = rows[sample.series[rows].argsort(kind="stable")]
            gauges = np.split(rows, np.flatnonzero(np.diff(sample.series[rows])) + 1)
        for rows in gauges:
            gauge = str(sample.pairs.labels[column].iat[sample.index[rows[0]]]) if column else ""
            station = join_names(name, gauge) if pooled else name
            rows_by_gauge[station, gauge] = rows
    return rows_by_gauge


def _largest_distances(stations: Mapping[str, StationRows]) -> dict[str, float]:
    """How far from the ideal each station's worst model and period is, on a relative measure."""
    by_sample: dict[Sample, dict[str, Indices]] = {}
    for name, station_rows in stations.items():
        for sample, rows in station_rows:
            by_sample.setdefault(sample, {})[name] = sample.index[rows]
    largest = dict.fromkeys(stations, 0.0)
    measure = station_measure(next(iter(by_sample)))
    for sample, index_by_name in by_sample.items():
        gauges = replace(
            sample,
            picked=np.concatenate(list(index_by_name.values())),
            bounds=np.cumsum([0, *map(len, index_by_name.values())]),
            groups=pd.DataFrame(index=range(len(index_by_name))),
        )
        values = np.array([gauges.score(measure, model).values for model in sample.models])
        distances = np.nan_to_num(distance_from_ideal(measure, values)).max(axis=0)
        for name, distance in zip(index_by_name, distances.tolist(), strict=True):
            largest[name] = max(largest[name], distance)
    return largest


def _in_time_order(station: str, gauge: str, station_rows: StationRows) -> StationSeries:
    first = station_rows[0][0]
    pairs = first.pairs
    assert pairs.time is not None
    index = np.concatenate([sample.index[rows] for sample, rows in station_rows])
    if len(station_rows) > 1:
        index = np.unique(index)  # periods may overlap
    index = index[~np.isnat(pairs.time[index])]
    index = index[pairs.time[index].argsort(kind="stable")]
    depth = np.full(len(index), np.nan) if pairs.depth is None else pairs.depth[index]
    observed = pairs.observed.values[index]
    predicted = {model: pairs.predicted[model].values[index] for model in first.models}
    predicted = {model: values for model, values in predicted.items() if not np.isnan(values).all()}
    rain = None if pairs.rain is None else pairs.rain[index]
    band = None
    if members := pairs.member_summary:
        band = np.column_stack([members.low[index], members.high[index]])
    return StationSeries(
        first, station, gauge, pairs.time[index], depth, observed, predicted, rain=rain, band=band
    )
