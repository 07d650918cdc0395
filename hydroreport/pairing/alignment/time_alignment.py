"""Bringing observations and runs that each have their own clock to the same times."""

import os
from collections.abc import Sequence

import numpy as np

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.pairing import zones
from hydroreport.pairing.alignment.alike_runs import alike_runs
from hydroreport.pairing.alignment.currents import other_halves
from hydroreport.pairing.alignment.observed_rows import ObservedRows, observed_rows
from hydroreport.pairing.alignment.predictions import RunAtObservations
from hydroreport.pairing.alignment.run_output import run_output
from hydroreport.pairing.alignment.targets import Target, common_target
from hydroreport.pairing.alignment.timing import (
    Subject,
    TimedSeries,
    with_observed_statistics,
    with_timings,
)
from hydroreport.pairing.matching.matches import Match
from hydroreport.pairing.pairs import NO_PARAMETER, Column, Ints, Mask
from hydroreport.pairing.series import Parameter, SeriesSet
from hydroreport.progress import track
from hydroreport.records import frozen_record
from hydroreport.settings import Settings
from hydroreport.threads import thread_pool


@frozen_record
class TimeAlignment:
    """The observed rows, and what each run predicts for them in its own unit."""

    rows: ObservedRows
    row_of_observation: Ints | None
    targets: list[Target]  # for each observed series
    runs: list[RunAtObservations]
    predicted: list[Column]

    def stamps(self, observed: zones.Stamps) -> zones.Stamps:
        """The rows' times, by the observations' clock."""
        time, zone = self.rows.time, observed.zone
        if zone is None:
            return zones.Stamps(time, time, None)
        dated = np.array([target.statistic.step.of_calendar for target in self.targets])
        dated = dated[self.rows.series]
        clock = np.where(dated, time, zones.to_clock(time, zone))
        instants = np.where(dated, zones.midnights(time, zone), time) if dated.any() else time
        return zones.Stamps(clock, instants, zone)


def align_in_time(
    observed: SeriesSet,
    runs: Sequence[tuple[SeriesSet, Match]],
    subjects: Sequence[Subject],
    circular: Mask,
    settings: Settings,
    messages: list[Message],
    refusals: dict[Parameter, InputError],
) -> TimeAlignment:
    """Read each run at the observations. `subjects` and `circular` go by observed series.

    A parameter that raises a question is added to `refusals`, and has no pairs.
    """
    timed_observed = with_timings(observed, subjects, settings)
    messages += timed_observed.conventions([observed])
    groups = []
    for alike, match in alike_runs(runs, settings):
        timed = _timed_run(timed_observed, alike[0], match, subjects, settings)
        messages += timed.conventions(alike)
        groups.append((timed, alike, match))
    targets = []
    for series, (_, parameter) in enumerate(observed.series):
        partners = [
            (timed, int(match.partners[series]))
            for timed, _, match in groups
            if match.partners[series] >= 0 and parameter not in refusals
        ]
        try:
            targets.append(common_target(timed_observed, series, partners, messages))
        except InputError as refusal:
            refusals[parameter] = refusal
            targets.append(common_target(timed_observed, series, [], messages))
    rows, row_of_observation = observed_rows(timed_observed, targets, circular, settings, messages)
    halves = other_halves(observed, circular)

    def read(
        timed: TimedSeries, alike: list[SeriesSet], match: Match
    ) -> tuple[RunAtObservations, list[Column], list[Message]]:
        own_messages: list[Message] = []
        reasons = [
            NO_PARAMETER if parameter in refusals else reason
            for parameter, reason in zip(match.observed, match.reasons, strict=True)
        ]
        partners = np.where([reason is None for reason in reasons], match.partners, -1)
        output = run_output(timed, alike, partners, observed, settings, own_messages)
        reader = RunAtObservations(
            timed, output, rows, partners, reasons, targets, circular, halves
        )
        return reader, reader.predict(own_messages), own_messages

    readers: dict[SeriesSet, RunAtObservations] = {}
    predicted: dict[SeriesSet, Column] = {}
    # NumPy works outside the interpreter's lock, so threads are enough to use every core.
    with thread_pool(os.cpu_count()) as pool:
        jobs = [pool.submit(read, *group) for group in groups]
        for job in track(jobs, "Pairing"):
            reader, columns, own_messages = job.result()
            readers.update(zip(reader.output.runs, reader.separated(), strict=True))
            predicted.update(zip(reader.output.runs, columns, strict=True))
            messages += own_messages
    return TimeAlignment(
        rows,
        row_of_observation,
        targets,
        [readers[run] for run, _ in runs],
        [predicted[run] for run, _ in runs],
    )


def _timed_run(
    observed: TimedSeries,
    run: SeriesSet,
    match: Match,
    subjects: Sequence[Subject],
    settings: Settings,
) -> TimedSeries:
    subject_of = dict(zip(match.partners.tolist(), subjects, strict=True))
    own_subjects = [subject_of.get(series) for series in range(len(run.series))]
    return with_observed_statistics(
        observed, with_timings(run, own_subjects, settings), match.partners
    )
