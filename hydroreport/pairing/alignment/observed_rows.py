"""The observed side of the pairs: each observation, or the days or months that they make up."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from hydroreport.messages import Message
from hydroreport.pairing import values, zones
from hydroreport.pairing.alignment.steps import INSTANT, Statistic, Step
from hydroreport.pairing.alignment.targets import Target
from hydroreport.pairing.alignment.timeline import Timeline, summarise
from hydroreport.pairing.alignment.timing import TimedSeries
from hydroreport.pairing.pairs import Column, Floats, Ints, Mask
from hydroreport.pairing.values import optional_rows
from hydroreport.records import frozen_record
from hydroreport.settings import Settings


@frozen_record
class ObservedRows:
    """One row for each pair."""

    series: Ints
    time: Ints  # the instant or the start of the interval; by the clock for a day or a month
    column: Column
    depth: Floats | None
    origin: Ints  # the observation; for a day or a month that was made here, its first

    def take(self, rows: Ints) -> "ObservedRows":
        """The rows at these positions."""
        depth = optional_rows(self.depth, rows)
        column = values.take(self.column, rows)
        return ObservedRows(self.series[rows], self.time[rows], column, depth, self.origin[rows])


def observed_rows(
    observed: TimedSeries,
    targets: Sequence[Target],
    circular: Mask,
    settings: Settings,
    messages: list[Message],
) -> tuple[ObservedRows, Ints | None]:
    """The rows in order of series and time, and each observation's row if some are merged."""
    described = observed.described
    time, column = observed.starts()
    line, origin = Timeline.sort(described.series_codes, time, len(described.series))
    depth = optional_rows(described.depth, origin)
    rows = ObservedRows(line.series, line.time, values.take(column, origin), depth, origin)
    if repeated := _count_repeats(rows, line):
        messages.append(Message("observations-share-time", count=repeated))
    changes = [
        (timing.step, target) if target.statistic.step.length > timing.step.length else None
        for timing, target in zip(observed.timings, targets, strict=True)
    ]
    if not any(changes):
        return rows, None
    usable = ~np.isnan(rows.column.values)
    unchanged = np.array([change is None for change in changes])[rows.series]
    parts = [rows.take(np.flatnonzero(unchanged | ~usable))]
    row_of_observation = np.empty(len(origin), np.int64)
    row_of_observation[parts[0].origin] = np.arange(len(parts[0].origin))
    for change in filter(None, dict.fromkeys(changes)):
        chosen = np.array([other == change for other in changes])[rows.series] & usable
        if chosen.any():
            finer = _by_sensor(rows.take(np.flatnonzero(chosen)))
            coarser, merged_into = _coarsened(*finer, *change, circular, settings, messages)
            row_of_observation[finer[0].origin] = merged_into + sum(len(p.time) for p in parts)
            parts.append(coarser)
    stacked = ObservedRows(
        np.concatenate([part.series for part in parts]),
        np.concatenate([part.time for part in parts]),
        values.stack([part.column for part in parts]),
        None if depth is None else np.concatenate([part.depth for part in parts]),
        np.concatenate([part.origin for part in parts]),
    )
    return stacked, row_of_observation


def is_poorly_covered(
    share: Floats, counts: Ints, source: Step, target: Statistic, settings: Settings
) -> Mask:
    """Whether the values in each interval cover too little of it to stand for it."""
    needed = settings.min_coverage / 100
    # Every missing value makes a sum too small, so by default a sum needs them all.
    if target.summary == "sum" and "min_coverage" not in settings.given():
        needed = 1
    # One snapshot a day may stand for the day's mean, but it is no extreme.
    fewest = 2 if source == INSTANT and needed and target.summary in ("max", "min") else 1
    return (share < needed - 1e-9) | (counts < fewest)


def spans_of(line: Timeline, source: Step, target: Step) -> Ints:
    """The time that each stamp stands for, when it goes into an interval of the target."""
    if source == INSTANT:
        return line.spans(target.longest_gap)
    start, end = source.bounds(line.time)
    return end - start


def on_timeline(time: Ints, step: Step, line_step: Step, target: Target) -> Ints:
    """Bounds of one step's intervals, as they lie on the timeline of a series of another step."""
    if step.of_calendar == line_step.of_calendar:
        return time
    convert = zones.midnights if step.of_calendar else zones.to_clock
    return convert(time, target.zone)


def _count_repeats(rows: ObservedRows, line: Timeline) -> int:
    if not line.repeats.any():
        return 0
    shared = (line.repeats | np.roll(line.repeats, -1)) & ~np.isnan(rows.column.values)
    depth = 0 if rows.depth is None else rows.depth[shared]
    return int(pd.DataFrame({"key": line.keys[shared], "depth": depth}).duplicated().sum())


def _by_sensor(rows: ObservedRows) -> tuple[ObservedRows, Timeline]:
    """Sort the rows so that each depth of each series has a timeline of its own."""
    sensors = rows.series
    if rows.depth is not None:
        level, levels = pd.factorize(rows.depth, use_na_sentinel=False)
        sensors = pd.factorize(rows.series * len(levels) + level)[0]
    line, order = Timeline.sort(sensors, rows.time, int(sensors.max()) + 1)
    return rows.take(order), line


def _coarsened(
    rows: ObservedRows,
    line: Timeline,
    source: Step,
    target: Target,
    circular: Mask,
    settings: Settings,
    messages: list[Message],
) -> tuple[ObservedRows, Ints]:
    """One row for each sensor and interval that has observations, and the one that each joins."""
    statistic, step = target.statistic, target.statistic.step
    start, end = step.bounds(on_timeline(line.time, source, step, target))
    begins = np.ones(len(start), bool)
    begins[1:] = (np.diff(start) != 0) | (np.diff(line.series) != 0)
    first = np.flatnonzero(begins)
    counts = np.diff(first, append=len(start))
    # Observations at one time share the time that they stand for, and count once in a sum.
    stamp = np.cumsum(~line.repeats) - 1
    sharing = np.bincount(stamp)[stamp]
    spans = spans_of(line.only(~line.repeats), source, step)[stamp] // sharing
    finer = rows.column.values / sharing if statistic.summary == "sum" else rows.column.values
    coarser = rows.take(first)
    (summary,), covered = summarise(
        first,
        counts,
        lambda positions, _: [finer[positions]],
        spans,
        statistic.summary,
        circular[coarser.series] if circular.any() else None,
    )
    bounds = [on_timeline(bound[first], step, source, target) for bound in (start, end)]
    share = covered / (bounds[1] - bounds[0])
    poor = is_poorly_covered(share, counts, source, statistic, settings)
    merged = {"count": len(finer), "pairs": len(first), "statistic": statistic.plural}
    messages.append(Message("observations-merged", **merged))
    if poor.any():
        messages.append(Message("merged-poorly-covered", count=int(poor.sum())))
    for change, count in values.count_messages(rows.column.altered).items():
        messages.append(Message("merged-altered", count=count, change=change))
    reason = Message("poorly-covered-by-observations", interval=step.interval)
    column = values.leave_out(Column(summary), poor, reason)
    return replace(coarser, time=start[first], column=column), np.cumsum(begins) - 1
