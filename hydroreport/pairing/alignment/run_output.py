"""A run's output, sorted and checked, to be read wherever there is an observation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from hydroreport import units
from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.pairing import values, zones
from hydroreport.pairing.alignment.timeline import Timeline
from hydroreport.pairing.alignment.timing import TimedSeries
from hydroreport.pairing.alignment.vertical import Profiles
from hydroreport.pairing.describing.coordinates import LAYER
from hydroreport.pairing.pairs import Floats, Ints, Mask
from hydroreport.pairing.series import SeriesSet
from hydroreport.records import frozen_record
from hydroreport.settings import Settings

# By default, a gap is not bridged if it is longer than this many of the series' usual steps.
USUAL_STEPS = 3


@frozen_record
class RunOutput:
    """One value, or one profile, at each stamp of a timeline that one or more runs share."""

    runs: Sequence[SeriesSet]
    line: Timeline
    rows: Ints | Profiles  # where the runs have the value or the profile of each stamp
    layered: Mask  # for each series, whether it has depths
    blank: Timeline  # the times at which the run has a row but no value
    infinite: Timeline  # those of them at which it has diverged
    settings: Settings

    @cached_property
    def _longest_gaps(self) -> Ints:
        if self.settings.max_gap is None:
            return USUAL_STEPS * self.line.usual_gaps
        limit = pd.Timedelta(self.settings.max_gap) // pd.Timedelta(microseconds=1)
        return np.full(self.line.count, limit)

    def is_gap(self, series: Ints, earlier: Ints, later: Ints) -> Mask:
        """Whether each stretch between two stamps is too long to bridge, or lacks a value."""
        width = later - earlier
        too_long = width > self._longest_gaps[series]
        if self.settings.max_gap is not None or not len(self.blank.time):
            return too_long
        # In a table that it shares with finer series, a series is blank between its own steps.
        own_step = (np.diff(self.line.starts) > 4)[series] & (width <= self.line.usual_gaps[series])
        return too_long | (self.blank.has_any(series, earlier + 1, later) & ~own_step)

    def read(self, stamps: Ints, depth: Floats | None, circular: Mask | None) -> Iterator[Floats]:
        """Each run's values at these positions on the timeline, and at these depths."""
        if isinstance(self.rows, Profiles):
            depth = np.full(len(stamps), np.nan) if depth is None else depth
            for run in self.runs:
                yield self.rows.read(
                    run.column.values, stamps, depth, self.settings.vertical, circular
                )
        else:
            rows = values.as_slice(self.rows[stamps])
            for run in self.runs:
                yield run.column.values[rows]

    def has_profiles(self, series: Ints) -> Mask:
        """Whether each of these series has several depths at one time."""
        if not isinstance(self.rows, Profiles):
            return np.zeros(len(series), bool)
        return (np.diff(self.rows.starts[self.line.starts]) > np.diff(self.line.starts))[series]


def run_output(
    timed: TimedSeries,
    runs: Sequence[SeriesSet],
    wanted: Ints,
    observed: SeriesSet,
    settings: Settings,
    messages: list[Message],
) -> RunOutput:
    """Sort the `wanted` series of runs that are alike. `timed` is the first of them."""
    described = timed.described
    time, column = timed.starts()
    codes, count = described.series_codes, len(described.series)
    missing = np.isnan(column.values)
    is_wanted = np.isin(np.arange(count), wanted)[codes]
    kept, blank = is_wanted & ~missing, np.flatnonzero(is_wanted & missing)
    for run in runs:
        if len(blank):
            counts = {"count": len(blank), "total": int(np.count_nonzero(is_wanted))}
            messages.append(Message("run-has-blanks", run=run.model, **counts))
        for change, n in values.count_messages(run.column.altered).items():
            messages.append(Message("run-altered", count=n, run=run.model, change=change))

    depth, layered, depth_scale = described.depth, np.zeros(count, bool), 1.0
    if depth is not None:
        depth_scale = _depth_scale(described, observed, settings, messages)
        layered[codes[kept & ~np.isnan(depth)]] = True
        kept &= ~(np.isnan(depth) & layered[codes])
    line, order = Timeline.sort(codes, time, count, kept)
    repeats = line.repeats
    if depth is not None and layered.any():
        order = order[np.lexsort((depth[order], line.keys))]
        repeats = repeats & ~(depth[order] > np.roll(depth[order], 1))
    if repeats.any():
        for run in runs:
            _check_repeats_agree(replace(timed, described=run), line, order, repeats)
            messages.append(Message("run-repeats-rows", count=int(repeats.sum()), run=run.model))
        line, order = line.only(~repeats), order[~repeats]
    held: Ints | Profiles = order
    if depth is not None and layered.any():
        starts = np.append(np.flatnonzero(~line.repeats), len(order))
        thickness = (
            None if described.thickness is None else described.thickness[order] * depth_scale
        )
        held = Profiles(starts, depth[order] * depth_scale, order, thickness)
        line = line.only(~line.repeats)

    blank = blank[time[blank] != zones.NO_TIME]
    infinite = values.infinite_among(column, blank)
    lines = [Timeline.sort(codes[rows], time[rows], count)[0] for rows in (blank, infinite)]
    return RunOutput(runs, line, held, layered, lines[0], lines[1], settings)


def _depth_scale(
    run: SeriesSet, observed: SeriesSet, settings: Settings, messages: list[Message]
) -> float:
    """The factor that gives the run's depths in the unit of the observed ones."""
    wanted, run_unit = observed.depth_unit, run.depth_unit
    if run_unit == LAYER and settings.vertical in ("surface", "bottom"):
        raise InputError(Message("layers-have-no-order", run=run.model))
    by_depth = settings.vertical in ("interpolate", "nearest")
    if not by_depth or observed.depth is None or wanted == run_unit:
        return 1.0
    if LAYER in (wanted, run_unit):
        raise InputError(Message("depths-and-layers", run=run.model))
    if not wanted or not run_unit:
        messages.append(Message("depth-unit-shared", unit=wanted or run_unit))
        return 1.0
    return units.conversion(run_unit, wanted)[0]


def _check_repeats_agree(run: TimedSeries, line: Timeline, rows: Ints, repeats: Mask) -> None:
    held = run.described.column.values[rows]
    clashes = np.flatnonzero(repeats & (held != np.roll(held, 1)))
    if not len(clashes):
        return
    first, series = clashes[0], line.series[clashes[0]]
    station, parameter = run.described.series[series]
    statistic = run.timings[series].statistic
    zone = None if statistic.step.of_calendar else run.stamps.zone
    time = zones.written(zones.to_clock(line.time[first : first + 1], zone)[0])
    problem = Message(
        "two-values-at-one-time",
        run=run.described.model,
        place=", ".join(filter(None, (time, station, parameter.label))),
        first=float(held[first - 1]),
        second=float(held[first]),
        statistic=statistic.plural,
    )
    raise InputError(problem)
