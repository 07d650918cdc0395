"""What each series stands for in time: instants, or the means, sums or extremes of a step."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hydroreport.messages import Message
from hydroreport.pairing import values
from hydroreport.pairing.alignment import amounts, steps
from hydroreport.pairing.alignment.steps import (
    DAILY,
    INSTANT,
    NAMED_STEPS,
    Statistic,
    Step,
)
from hydroreport.pairing.named_settings import given_name
from hydroreport.pairing.pairs import Column, Ints
from hydroreport.pairing.series import Parameter, SeriesSet
from hydroreport.pairing.zones import DAY, HOUR, NO_TIME, Stamps
from hydroreport.records import frozen_record
from hydroreport.settings import EVERY, Settings
from hydroreport.vocabulary import names


class Subject(NamedTuple):
    """What both sides say that a parameter is."""

    observed: Parameter
    called: list[str]
    unit: str


class Timing(NamedTuple):
    """The statistic of a series, and how firmly it is settled."""

    statistic: Statistic
    stated: bool  # if not, it follows from the stamps and the name by convention
    may_add_up: bool = False  # its values may be means or sums
    may_be_samples: bool = False  # its values may be for months, or for their own dates
    read_once_a_day: bool = False  # its values are amounts, each with the time of a daily reading

    @property
    def step(self) -> Step:
        return self.statistic.step

    def beside(self, other: Statistic) -> Statistic:
        """The statistic beside another. Dates suggest a mean, but beside sums they are sums."""
        if not self.stated and self.statistic.summary == "mean" and other.summary == "sum":
            return self.statistic._replace(summary="sum")
        return self.statistic


@frozen_record
class TimedSeries:
    """The observations or a run, with the timing of each series."""

    described: SeriesSet
    stamps: Stamps
    timings: list[Timing]
    # The step that the stamps alone suggest for each series.
    suggested: list[Step]

    @property
    def statistic_setting(self) -> str:
        return "observed_statistic" if self.described.model is None else "model_statistic"

    @cached_property
    def days_apart(self) -> int:
        """The days between dates that keep to an even step, as weekly ones do. Otherwise 1."""
        gaps = np.diff(np.unique(self.described.known_times // DAY)).astype(np.int64)
        if len(gaps) < 2 or np.mean(gaps == np.median(gaps)) < 0.8:
            return 1
        return int(np.median(gaps))

    def starts(self) -> tuple[Ints, Column]:
        """Each value's instant or the start of its interval, and the values that have one."""
        time, column = self.stamps.instants, self.described.column
        for step in {timing.step for timing in self.timings if timing.step.of_calendar}:
            has_step = np.array([timing.step == step for timing in self.timings])
            start = step.bounds(self.stamps.clock)[0]
            time = (
                start
                if has_step.all()
                else np.where(has_step[self.described.series_codes], start, time)
            )
        return time, values.leave_out(column, time == NO_TIME, Message("skipped-clock-time"))

    def conventions(self, alike: Sequence[SeriesSet]) -> list[Message]:
        """The messages on statistics that were not stated, for the runs that are timed so."""
        models = [side.model for side in alike]
        assumed = dict.fromkeys(timing.statistic for timing in self.timings if not timing.stated)
        messages = []
        for statistic in assumed:
            if statistic.step != INSTANT:
                basis = "dates" if statistic.step.of_calendar else "amounts"
                code = f"{self.described.side}-{basis}-taken-as"
                messages.append(Message(code, models=models, statistic=statistic.plural))
        return messages


def with_timings(
    side: SeriesSet, subjects: Sequence[Subject | None], settings: Settings
) -> TimedSeries:
    """Settle the timing of each series that has a subject. The others are never read."""
    assert side.stamps is not None
    usable = ~np.isnan(side.column.values)
    suggested = steps.steps_of_dates(side.series_codes, side.stamps.clock, usable, len(side.series))
    timings = [
        _timing(side, series, subject, suggested[series], settings)
        if subject
        else Timing(Statistic(INSTANT), stated=True)
        for series, subject in enumerate(subjects)
    ]
    return TimedSeries(side, side.stamps, timings, suggested)


def _timing(
    side: SeriesSet, series: int, subject: Subject, suggested: Step, settings: Settings
) -> Timing:
    assert side.stamps is not None
    parameter = side.series[series].parameter
    setting = settings.observed_statistic if side.model is None else settings.model_statistic
    name = given_name(setting, *parameter.aliases, *subject.observed.aliases, side.model, side.run)
    stated = setting[name] if name else parameter.statistic or setting.get(EVERY, "")
    step_name, _, summary = stated.partition(" ")
    if step_name in NAMED_STEPS:
        return Timing(Statistic(NAMED_STEPS[step_name], summary), stated=True)

    amount = amounts.adds_up(subject.called, subject.unit)
    summary = stated or names.extreme_named(parameter.name) or ("sum" if amount else "mean")
    if side.end_stamps is not None:
        rows = (side.series_codes == series) & (side.end_stamps.instants != NO_TIME)
        rows &= side.stamps.instants != NO_TIME
        if rows.any():
            intervals = side.stamps.instants[rows], side.end_stamps.instants[rows]
            return Timing(Statistic(steps.step_of_intervals(*intervals), summary), stated=True)
    step = NAMED_STEPS.get(side.stated_step, suggested)
    if step == INSTANT and (stated or amount or (amount is None and not subject.unit)):
        rows = (side.series_codes == series) & (side.stamps.instants != NO_TIME)
        step = steps.step_of_stamps(side.stamps.instants[rows])
        if stated in ("", "sum") and _are_a_day_apart(side.stamps.instants[rows]):
            days = steps.days_from(side.stamps.instants[rows])
            statistic = Statistic(days, "sum") if stated else Statistic(INSTANT)
            return Timing(statistic, stated=bool(stated), read_once_a_day=True)
        step = DAILY if stated and step == INSTANT else step
    if step == INSTANT:
        return Timing(Statistic(INSTANT), stated=False)
    plain_mean = summary == "mean" and not stated
    coarse_dates = step.length > DAILY.length and not side.stated_step
    return Timing(
        Statistic(step, summary),
        stated=bool(stated),
        may_add_up=plain_mean and amount is None and not names.says(parameter.name, "means"),
        may_be_samples=plain_mean
        and coarse_dates
        and amounts.may_be_samples(subject.called, subject.unit),
    )


def _are_a_day_apart(instants: Ints) -> bool:
    gaps = np.diff(np.unique(instants))
    return bool(len(gaps) and abs(np.median(gaps) - DAY) <= HOUR)


def with_observed_statistics(
    observed: TimedSeries, run: TimedSeries, partners: Ints
) -> TimedSeries:
    """Give a run's series the observed statistic where both only have the same kind of dates."""
    timings = list(run.timings)
    for series, partner in enumerate(partners.tolist()):
        wanted, offered = observed.timings[series], run.timings[partner]
        if partner < 0 or offered.stated:
            continue
        extremes = {wanted.statistic.summary, offered.statistic.summary}
        alike = not wanted.stated and wanted.step == offered.step and extremes != {"max", "min"}
        dated_instants = wanted.step == INSTANT and observed.suggested[series] != INSTANT
        if alike or (dated_instants and offered.step.of_calendar):
            timings[partner] = offered._replace(statistic=wanted.statistic)
    return replace(run, timings=timings)
