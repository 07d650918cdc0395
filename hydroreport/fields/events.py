"""Floods: finding the largest independent ones, and scoring their peaks, timing and volumes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.errors import InputError
from hydroreport.indicators.blocks import Floats
from hydroreport.indicators.volumes import (
    LEAST_COVERAGE,
    LONGEST_DAILY_STEP,
    days_covered,
    percent_error,
    usual_step,
)
from hydroreport.messages import Message
from hydroreport.scoring import Sample, Study
from hydroreport.scoring.calendar import period_limits

MOST_FLOODS = 6
_FEWEST_TO_SEARCH, _FEWEST_IN_EVENT = 20, 3  # pairs
_LEAST_PEAK = 1.5  # times the median flow
# A flood lasts while the flow is above the median by this share of the peak's height above it.
_RECEDED = 0.25
_LEAST_STEPS_BESIDE_PEAK = 5
# Another storm shows as a fall and then a new rise, of these shares of the peak's height.
_FALL, _NEW_RISE = 0.2, 0.1
_DAY, _HOUR = np.timedelta64(1, "D"), np.timedelta64(1, "h")
_NO_TIME = np.datetime64("NaT", "s")


class Flood(NamedTuple):
    """A flood's first and last times on the observations' clock, both included."""

    start: np.datetime64
    end: np.datetime64

    def rows(self, clock: NDArray[np.datetime64]) -> NDArray[np.intp]:
        """The positions of the times that lie in the flood."""
        return np.flatnonzero((clock >= self.start) & (clock <= self.end))


class Gauge(NamedTuple):
    """The observed flows in time order, with their times as in `GaugeSeries`."""

    observed: Floats
    time: NDArray[np.datetime64]
    clock: NDArray[np.datetime64]


class FloodScore(NamedTuple):
    """How a model does in one flood. `reason` says why any value is missing."""

    peak_time: np.datetime64 = _NO_TIME
    peak_observed: float = math.nan
    peak_predicted: float = math.nan
    peak_error: float = math.nan  # %
    time_error: float = math.nan  # hours; positive is late
    volume_error: float = math.nan  # %
    reason: str = ""


def why_no_floods(clock: NDArray[np.datetime64], observed: Floats) -> Message | None:
    """Why no flood can be found in a record that is in time order, if that is so."""
    if len(clock) < _FEWEST_TO_SEARCH:
        return Message("undefined-few-flows", fewest=_FEWEST_TO_SEARCH)
    if not 0 < usual_step(clock) <= LONGEST_DAILY_STEP:
        return Message("undefined-too-coarse-for-peaks")
    if not _is_flood(observed.max(), np.median(observed)):
        return Message("event-no-flood", factor=_LEAST_PEAK)
    return None


def _is_flood(peak: float, median: float) -> bool:
    return peak > max(_LEAST_PEAK * median, 0)


def largest_floods(clock: NDArray[np.datetime64], observed: Floats) -> list[Flood]:
    """The largest independent floods, the largest first. The models have no say in them.

    A peak is independent if it is the largest flow of its own flood.
    """
    if why_no_floods(clock, observed):
        return []
    median = float(np.median(observed))
    step = np.timedelta64(round(usual_step(clock) * 86_400_000), "ms")
    margin = _LEAST_STEPS_BESIDE_PEAK * step
    candidates = observed.copy()
    floods: list[Flood] = []
    peaks: list[int] = []
    while len(floods) < MOST_FLOODS and _is_flood(candidates.max(), median):
        peak = int(candidates.argmax())
        receded = observed <= median + _RECEDED * (observed[peak] - median)
        before, after = np.flatnonzero(receded[:peak]), np.flatnonzero(receded[peak:])
        first = before[-1] + 1 if len(before) else 0
        last = peak + after[0] - 1 if len(after) else len(observed) - 1
        flood = Flood(
            max(min(clock[first] - step, clock[peak] - margin), clock[0]),
            min(max(clock[last] + step, clock[peak] + margin), clock[-1]),
        )
        rows = flood.rows(clock)
        if observed[rows].max() <= observed[peak] and not np.isin(peaks, rows).any():
            rise, fall = _own_wave(observed[rows], peak - rows[0], median)
            start = max(flood.start, min(clock[rows[rise]], clock[peak] - margin))
            end = min(flood.end, max(clock[rows[fall]], clock[peak] + margin))
            floods.append(Flood(start, end))
            peaks.append(peak)
        candidates[first : last + 1] = -np.inf
    return floods


def _own_wave(flows: Floats, peak: int, base: float) -> tuple[int, int]:
    """The first and last positions of a peak's wave, which ends in the trough before another."""
    height = flows[peak] - base

    def steps_to_trough(outwards: Floats) -> int:
        lowest = np.minimum.accumulate(outwards)
        has_fallen = flows[peak] - lowest > _FALL * height
        new_wave = np.flatnonzero(has_fallen & (outwards - lowest > _NEW_RISE * height))
        return int(outwards[: new_wave[0]].argmin()) if len(new_wave) else len(outwards) - 1

    return peak - steps_to_trough(flows[peak::-1]), peak + steps_to_trough(flows[peak:])


def _answering_peak(predicted: Floats, observed_peak: int) -> int:
    """The position of the model's largest flow, leaving out its waves from other storms."""
    start, stop = 0, len(predicted)
    while True:
        peak = start + int(predicted[start:stop].argmax())
        if abs(peak - observed_peak) <= _LEAST_STEPS_BESIDE_PEAK:
            return peak
        first, last = _own_wave(predicted, peak, float(predicted.min()))
        if first <= observed_peak <= last:
            return peak
        if observed_peak < first:
            stop = first
        else:
            start = last + 1


def listed_floods(events: Sequence[str]) -> list[Flood]:
    """The floods that the setting `events` lists, each as START/END."""
    floods = []
    for span in events:
        start, end = period_limits(span, span)
        assert start is not None and end is not None
        floods.append(Flood(start.to_datetime64(), end.to_datetime64()))
    return floods


def score_flood(
    gauge: Gauge, models: Sequence[Floats], flood: Flood, *, listed: bool
) -> list[FloodScore]:
    """Compare each model with the gauge between the flood's ends. A prediction may be NaN."""
    step, rows = usual_step(gauge.time), flood.rows(gauge.clock)
    if not 0 < step <= LONGEST_DAILY_STEP:
        return [FloodScore(reason=str(Message("undefined-too-coarse-for-peaks")))] * len(models)
    days = days_covered(gauge.time)[rows]
    duration = (flood.end - flood.start) / _DAY
    if len(rows) < _FEWEST_IN_EVENT or days.sum() < LEAST_COVERAGE * duration:
        reason = Message("event-poorly-covered", fewest=_FEWEST_IN_EVENT)
        return [FloodScore(reason=str(reason))] * len(models)
    observed, time, clock = gauge.observed[rows], gauge.time[rows], gauge.clock[rows]
    peak = int(observed.argmax())
    of_gauge = FloodScore(clock[peak], float(observed[peak]))
    if observed[peak] <= 0:
        return [of_gauge._replace(reason=str(Message("undefined-no-flow")))] * len(models)
    # Beside a gap or an end, the true peak may be one that is not seen.
    joined = np.diff(time) / _DAY <= 1.5 * step
    has_both_neighbours = np.append(joined, False) & np.append(False, joined)

    def score_model(predicted: Floats) -> FloodScore:
        if np.isnan(predicted).any():
            return of_gauge._replace(reason=str(Message("event-model-incomplete")))
        score = of_gauge._replace(volume_error=percent_error(observed @ days, predicted @ days))
        if not has_both_neighbours[peak]:
            return score._replace(reason=str(Message("event-observed-peak-cut")))
        model_peak = int(predicted.argmax()) if listed else _answering_peak(predicted, peak)
        score = score._replace(
            peak_predicted=float(predicted[model_peak]),
            peak_error=percent_error(observed[peak], predicted[model_peak]),
        )
        if not has_both_neighbours[model_peak]:
            return score._replace(reason=str(Message("event-no-model-peak")))
        return score._replace(time_error=float((time[model_peak] - time[peak]) / _HOUR))

    return [score_model(predicted[rows]) for predicted in models]


def event_table(study: Study, samples: Sequence[Sample]) -> pd.DataFrame:
    """A row for each gauge, flood and model. A gauge with no flood has a row that says why."""
    if not samples:
        raise InputError(Message("events-need-flows"))
    rows = []
    for sample in samples:
        listed = [
            (number, flood)
            for number, flood in enumerate(listed_floods(study.events), 1)
            if not _is_in_other_period(flood, sample, samples)
        ]
        gauges = sample.by_gauge.chronological
        for station, start, stop in zip(
            gauges.stations, gauges.bounds, gauges.bounds[1:], strict=False
        ):
            place = sample.parameter, sample.period, station
            scored = _gauge_rows(gauges, np.arange(start, stop), listed if study.events else None)
            rows += [(*place, *row) for row in scored]
    labels = ["parameter", "period", "station"]
    columns = [*labels, "event", "model", *Flood._fields, *FloodScore._fields]
    table = pd.DataFrame(rows, columns=columns).astype({"event": "Int64"})
    return table.drop(columns=[name for name in labels if (table[name] == "").all()])


def _is_in_other_period(flood: Flood, sample: Sample, samples: Sequence[Sample]) -> bool:
    holders = [own for own in samples if own.time is not None and len(flood.rows(own.time))]
    return sample not in holders and any(own.parameter == sample.parameter for own in holders)


def _gauge_rows(
    gauges: Sample, rows: NDArray[np.intp], listed: list[tuple[int, Flood]] | None
) -> list[tuple[object, ...]]:
    def refused(reason: Message) -> list[tuple[object, ...]]:
        score = FloodScore(reason=str(reason))
        return [(None, model, _NO_TIME, _NO_TIME, *score) for model in gauges.models]

    if gauges.time is None:
        return refused(Message("undefined-no-times"))
    rows = rows[~np.isnat(gauges.time[rows])]
    observed, clock, instants = gauges.observed[rows], gauges.time[rows], gauges.pairs.instants
    time = clock if instants is None else instants[gauges.index[rows]]
    if (time[1:] <= time[:-1]).any() or np.diff(gauges.series[rows]).any():
        return refused(Message("event-several-series"))
    floods = listed
    if floods is None:
        if reason := why_no_floods(clock, observed):
            return refused(reason)
        floods = list(enumerate(largest_floods(clock, observed), 1))
    gauge = Gauge(observed, time, clock)
    predicted = [gauges.predicted[model][rows] for model in gauges.models]
    scored: list[tuple[object, ...]] = []
    for number, flood in floods:
        scores = score_flood(gauge, predicted, flood, listed=listed is not None)
        for model, score in zip(gauges.models, scores, strict=True):
            scored.append((number, model, *flood, *score))
    return scored
