"""The lines of a time series: what is joined, what is a gap, and where a close-up is taken."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from matplotlib.dates import date2num
from numpy.typing import NDArray

from hydroreport.figures.parts.station_series import StationSeries
from hydroreport.indicators.blocks import Floats
from hydroreport.records import frozen_record

# A step is a gap if it is so many times the usual one.
_REGULAR_GAP, _IRREGULAR_GAP = 1.5, 3.5
_MOST_DOTS = 1500  # more observations are drawn as a line


class DrawnLine(NamedTuple):
    """Values through time, to be joined by a line or drawn as dots."""

    days: Floats
    values: Floats  # NaN at gaps
    joined: bool = True

    def between(self, start: float, end: float) -> "DrawnLine":
        """The part between two times. A joined line keeps one more value, to reach each edge."""
        first, last = np.searchsorted(self.days, [start, end])
        if self.joined:
            first, last = max(first - 1, 0), last + 1
        return self._replace(days=self.days[first:last], values=self.values[first:last])

    def with_gaps(self, after: NDArray[np.bool_]) -> "DrawnLine":
        """The line with a gap after each value where `after` is true."""
        rows = np.flatnonzero(after) + 1
        days = np.insert(self.days, rows, self.days[rows])
        return self._replace(days=days, values=np.insert(self.values, rows, np.nan))


@frozen_record
class StationLines:
    """The lines of one subplot."""

    series: StationSeries
    observed: DrawnLine
    models: dict[str, DrawnLine]
    has_traces: bool  # whether a run is drawn at its own times
    band: tuple[DrawnLine, ...] = ()  # the two edges of an ensemble's band

    def between(self, start: float, end: float) -> "StationLines":
        """The part between two times. Observations become dots if they are few enough."""
        observed = self.observed.between(start, end)
        if len(observed.days) <= _MOST_DOTS:
            observed = self.observed._replace(joined=False).between(start, end)
        models = {model: line.between(start, end) for model, line in self.models.items()}
        band = tuple(edge.between(start, end) for edge in self.band)
        return replace(self, observed=observed, models=models, band=band)

    @cached_property
    def swings(self) -> float:
        """How many times the busiest model's line goes up or down by its whole range."""
        counts = []
        for days, values, joined in self.models.values():
            if joined and len(days) > 2:
                span = np.fmax.reduce(values) - np.fmin.reduce(values)
                with np.errstate(invalid="ignore"):  # a constant line has no range
                    counts.append(np.nansum(np.abs(np.diff(values))) / span)
        return float(np.fmax.reduce(counts, initial=0))

    def close_up(self, swings: float) -> tuple[float, float]:
        """The start and end of a time with about so many swings, around the highest observation."""
        days, values, _ = self.observed
        usual_step = np.median(np.diff(days)) if len(days) > 1 else 0
        share = np.clip(swings / self.swings, 0.01, 0.25)
        length = min(max(share * np.ptp(days), 40 * usual_step), np.ptp(days) / 4) or 0.25
        start = max(min(days[np.nanargmax(values)] - length / 2, days[-1] - length), days[0])
        return start, start + length


def station_lines(series: StationSeries) -> StationLines:
    """Make the lines of a series, broken at gaps and where a direction crosses north."""
    sample, days = series.sample, date2num(series.time)
    steps, circular = np.diff(days), sample.quantity.circular
    # A line through several values at each time, or through several depths, would be a zigzag.
    can_join = series.at_one_depth and int(np.count_nonzero(steps)) > 0.9 * len(steps)
    gaps = _gaps(steps) if can_join else np.zeros(len(steps), bool)
    can_trace = series.at_one_depth and not series.has_other_depths
    models, has_traces = {}, False
    for model, values in series.predicted.items():
        key = model, sample.parameter, series.gauge
        if can_trace and key in sample.pairs.traces:
            run_times, run_values = sample.pairs.traces[key]
            line, has_traces = DrawnLine(date2num(run_times), run_values), True
        else:
            line = DrawnLine(days, values, can_join).with_gaps(gaps)
        if circular:
            line = line._replace(values=line.values % 360)
            line = line.with_gaps(np.abs(np.diff(line.values)) > 180)
        models[model] = line
    if circular:
        observed = DrawnLine(days, series.observed % 360, joined=False)
    else:
        observed = DrawnLine(days, series.observed, can_join).with_gaps(gaps)
    edges = () if series.band is None else series.band.T
    band = tuple(DrawnLine(days, edge, can_join).with_gaps(gaps) for edge in edges)
    return StationLines(series, observed, models, has_traces, band)


def _gaps(steps: Floats) -> NDArray[np.bool_]:
    usual = np.median(steps[steps > 0])
    regular = np.mean(np.abs(steps - usual) < 0.15 * usual) > 0.7
    return steps > (_REGULAR_GAP if regular else _IRREGULAR_GAP) * usual
