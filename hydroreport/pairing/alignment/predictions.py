"""What runs predict at the time and depth of each observed row."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.pairing import zones
from hydroreport.pairing.alignment.currents import between_vectors
from hydroreport.pairing.alignment.observed_rows import (
    ObservedRows,
    is_poorly_covered,
    on_timeline,
    spans_of,
)
from hydroreport.pairing.alignment.run_output import USUAL_STEPS, RunOutput
from hydroreport.pairing.alignment.steps import INSTANT, Statistic
from hydroreport.pairing.alignment.targets import Target
from hydroreport.pairing.alignment.timeline import Sampler, between, summarise
from hydroreport.pairing.alignment.timing import TimedSeries
from hydroreport.pairing.pairs import (
    IN_GAP,
    NO_TIME_GIVEN,
    OUTSIDE,
    Column,
    Floats,
    Ints,
    Mask,
)
from hydroreport.pairing.values import ColumnBuilder, optional_rows
from hydroreport.readers.reading import INFINITE
from hydroreport.records import frozen_record
from hydroreport.vocabulary import names

_EARLIEST, _LATEST = zones.NO_TIME + 1, np.iinfo(np.int64).max
# Observations of one series that lie further apart than this, in metres or feet, are a profile.
_PROFILE_DEPTH = 2
# So many rows are interpolated at a time, which keeps the work in the processor's cache.
_BLOCK = 32_768


@frozen_record
class RunAtObservations:
    """A run, or runs that are alike, beside the observed rows.

    Its lists have an entry for each observed series.
    """

    timed: TimedSeries  # of the first run
    output: RunOutput
    rows: ObservedRows
    partners: Ints
    reasons: Sequence[Message | None]
    targets: Sequence[Target]
    circular: Mask
    other_halves: Ints  # the series of a speed's direction, or of a direction's speed; else −1

    def separated(self) -> Iterator["RunAtObservations"]:
        """Each of the runs by itself."""
        for run in self.output.runs:
            timed, output = replace(self.timed, described=run), replace(self.output, runs=[run])
            yield replace(self, timed=timed, output=output)

    def predict(self, messages: list[Message]) -> list[Column]:
        """Each run's value for each observed row, in the run's own unit."""
        result = ColumnBuilder(len(self.output.runs), len(self.rows.time))
        for treatment, chosen in self.treatments():
            if isinstance(treatment, Message):
                result.leave_out(chosen, treatment)
                continue
            timeless = self.rows.time[chosen] == zones.NO_TIME
            result.leave_out(chosen[timeless], NO_TIME_GIVEN)
            chosen = self._with_a_depth(chosen[~timeless], result, messages)
            source, target = treatment
            if target.statistic.step == INSTANT:
                for start in range(0, len(chosen), _BLOCK):
                    self._interpolate(chosen[start : start + _BLOCK], result)
                gap = self.output.settings.max_gap
                code = "interpolated-up-to" if gap else "interpolated"
                messages.append(self._about(code, gap=gap, steps=USUAL_STEPS))
            else:
                self._summarise(chosen, source, target, result)
                if source != target.statistic:
                    change = {"source": source.plural, "target": target.statistic.plural}
                    messages.append(self._about("brought-to", **change))
        return result.columns(Message("outside-depths"))

    def _about(self, code: str, **facts: object) -> Message:
        return Message(code, models=[run.model for run in self.output.runs], **facts)

    def treatments(self) -> Iterator[tuple[Message | tuple[Statistic, Target], Ints]]:
        """The rows that are all read in one way, or that cannot be read for one reason."""
        members: dict[Message | tuple[Statistic, Target], list[int]] = {}
        sizes = np.diff(self.output.line.starts)
        for series, (partner, target) in enumerate(zip(self.partners, self.targets, strict=True)):
            source = self.timed.timings[partner].beside(target.statistic)
            reason = self.reasons[series]
            if reason is None and not sizes[partner]:
                diverged = np.diff(self.output.infinite.starts)[partner]
                reason = INFINITE if diverged else Message("empty-series")
            elif reason is None and not target.statistic.can_be_made_of(source):
                offered = {"source": source.plural, "target": target.statistic.plural}
                reason = Message("other-statistic", **offered)
            members.setdefault(reason or (source, target), []).append(series)
        for treatment, chosen in members.items():
            treated = np.isin(np.arange(len(self.targets)), chosen)
            yield treatment, np.flatnonzero(treated[self.rows.series])

    def _with_a_depth(self, chosen: Ints, result: ColumnBuilder, messages: list[Message]) -> Ints:
        """Those of the chosen rows whose depth the run can answer to."""
        rows, output, vertical = self.rows, self.output, self.output.settings.vertical
        if rows.depth is not None:
            has_depth = np.isfinite(rows.depth[chosen])
            flat = chosen[has_depth & ~output.layered[self.partners_of(chosen)]]
            if len(flat):
                messages.append(self._about("no-depths"))
                elsewhere = self._in_other_layers(flat, rows.depth[flat])
                result.leave_out(elsewhere, Message("outside-depths"))
                chosen = np.setdiff1d(chosen, elsewhere, assume_unique=True)
        profiled = output.has_profiles(self.partners)[rows.series[chosen]]
        if not profiled.any():
            return chosen
        messages.append(self._about(f"vertical-{vertical}"))
        if vertical not in ("interpolate", "nearest"):
            return chosen
        if rows.depth is None:
            raise self._vertical_question("observations-have-no-depths")
        unplaced = profiled & np.isnan(rows.depth[chosen])
        result.leave_out(chosen[unplaced], Message("no-observed-depth"))
        return chosen[~unplaced]

    def _in_other_layers(self, chosen: Ints, depth: Floats) -> Ints:
        """The rows of a profile that a series with no depths does not stand for."""
        vertical, series = self.output.settings.vertical, self.rows.series[chosen]
        by_cast = pd.Series(depth).groupby([series, self.rows.time[chosen]])
        if vertical in ("surface", "bottom"):
            return chosen[depth != by_cast.transform("min" if vertical == "surface" else "max")]
        by_series = pd.Series(depth).groupby(series)
        spread = (by_series.max() - by_series.min()).max()
        is_profile = spread > _PROFILE_DEPTH or by_cast.nunique().max() > 1
        deep = np.unique(self.partners[series[depth > _PROFILE_DEPTH]])
        offered = [self.timed.described.series[partner].parameter.name for partner in deep]
        too_deep = any(names.says(name, "at_surface") for name in offered)
        if vertical == "interpolate" and (is_profile or too_deep):
            raise self._vertical_question("run-has-no-depths")
        return chosen[:0]

    def partners_of(self, chosen: Ints) -> Ints:
        """The run's series for each of the chosen rows."""
        return self.partners[self.rows.series[chosen]]

    def _circular(self, chosen: Ints) -> Mask | None:
        return self.circular[self.rows.series[chosen]] if self.circular.any() else None

    def _sampler(self, chosen: Ints) -> Sampler:
        circular, depth = self._circular(chosen), self.rows.depth
        depth = depth[chosen] if depth is not None and self.output.layered.any() else None

        def sample(stamps: Ints, served: Ints) -> Iterable[Floats]:
            return self.output.read(
                stamps,
                optional_rows(depth, served),
                optional_rows(circular, served),
            )

        return sample

    def neighbours(self, chosen: Ints) -> tuple[Ints, Ints]:
        """The stamps at or before, and at or after, each row. They may be of other series."""
        line, time = self.output.line, self.rows.time[chosen]
        partners = self.partners_of(chosen)
        after = line.find(partners, time)
        exact = (line.time.take(after, mode="clip") == time) & (after < line.starts[partners + 1])
        return np.where(exact, after, after - 1), after

    def _interpolate(self, chosen: Ints, result: ColumnBuilder) -> None:
        output, line = self.output, self.output.line
        partners, time = self.partners_of(chosen), self.rows.time[chosen]
        before, after = self.neighbours(chosen)
        too_early, too_late = before < line.starts[partners], after >= line.starts[partners + 1]
        before, after = (np.clip(stamps, 0, len(line.time) - 1) for stamps in (before, after))
        earlier, later = line.time[before], line.time[after]
        sample, served = self._sampler(chosen), np.arange(len(chosen))
        share = (time - earlier) / np.maximum(later - earlier, 1)
        predicted = sample(before, served)
        if share.any():
            circular, ends = self._circular(chosen), sample(after, served)
            predicted = (
                between(start, end, share, circular)
                for start, end in zip(predicted, ends, strict=True)
            )
        result.fill(chosen, predicted)
        if self.other_halves.max() >= 0:
            self._interpolate_currents(chosen, (before, after), share, result)
        result.leave_out(chosen[output.is_gap(partners, earlier, later)], IN_GAP)
        self._leave_out_ends(chosen, too_early, too_late, time, time + 1, result)
        if len(output.infinite.time):
            start = np.where(too_early, _EARLIEST, earlier + 1)
            diverged = output.infinite.has_any(partners, start, np.where(too_late, _LATEST, later))
            result.leave_out(chosen[diverged], INFINITE)

    def _interpolate_currents(
        self, chosen: Ints, neighbours: tuple[Ints, Ints], share: Floats, result: ColumnBuilder
    ) -> None:
        """Read speeds and directions again as vectors, where the run has both at both ends."""
        line, halves = self.output.line, self.other_halves[self.rows.series[chosen]]
        rows = np.flatnonzero((halves >= 0) & (self.partners[halves] >= 0) & (share > 0))
        chosen, partners = chosen[rows], self.partners[halves[rows]]
        is_direction = self.circular[self.rows.series[chosen]]
        depth = optional_rows(self.rows.depth, chosen)
        half, other = [], []
        for stamps in neighbours:
            time = line.time[stamps[rows]]
            beside = np.minimum(line.find(partners, time), len(line.time) - 1)
            is_there = (line.time[beside] == time) & (line.series[beside] == partners)
            own_ends = self.output.read(stamps[rows], depth, is_direction)
            other_ends = self.output.read(beside, depth, ~is_direction)
            half.append(np.array(list(own_ends)))
            other.append(np.where(is_there, list(other_ends), np.nan))
        joint = between_vectors(half, other, share[rows], is_direction)
        result.values[:, chosen] = np.where(np.isnan(joint), result.values[:, chosen], joint)

    def intervals(self, chosen: Ints, source: Statistic, target: Target) -> tuple[Ints, Ints]:
        """The start and the end of each row's interval, on the run's timeline."""
        target = target._replace(zone=target.zone or self.timed.stamps.zone)
        step = target.statistic.step
        bounds = step.bounds(self.rows.time[chosen])
        start, end = (on_timeline(bound, step, source.step, target) for bound in bounds)
        return start, end

    def _summarise(
        self, chosen: Ints, source: Statistic, target: Target, result: ColumnBuilder
    ) -> None:
        output, line, statistic = self.output, self.output.line, target.statistic
        partners = self.partners_of(chosen)
        start, end = self.intervals(chosen, source, target)
        first, last = line.find(partners, start), line.find(partners, end)
        counts, spans = last - first, spans_of(line, source.step, statistic.step)
        is_filled, covered = counts > 0, np.zeros(len(chosen), np.int64)
        filled = chosen[is_filled]
        summaries, covered[is_filled] = summarise(
            first[is_filled],
            counts[is_filled],
            self._sampler(filled),
            spans,
            statistic.summary,
            self._circular(filled),
        )
        result.fill(filled, summaries)
        # An interval that is stated to reach past the end covers only its part of this one.
        stated = np.array([timing.stated for timing in self.timed.timings])[partners]
        if source.step != INSTANT and stated.any():
            overshoot = np.maximum((line.time + spans)[last - 1] - end, 0)
            covered -= np.where(stated & is_filled, overshoot, 0)
        share = covered / (end - start)
        poor = is_poorly_covered(share, counts, source.step, statistic, output.settings)
        result.leave_out(
            chosen[poor], Message("poorly-covered-by-run", interval=statistic.step.interval)
        )
        result.leave_out(chosen[~is_filled], IN_GAP)
        too_early, too_late = last == line.starts[partners], first == line.starts[partners + 1]
        self._leave_out_ends(chosen, too_early, too_late, start, end, result)
        if len(output.infinite.time):
            after_last = line.time[line.starts[partners + 1] - 1] + 1
            diverged = output.infinite.has_any(partners, np.where(too_late, after_last, start), end)
            result.leave_out(chosen[diverged], INFINITE)

    def _leave_out_ends(
        self,
        chosen: Ints,
        too_early: Mask,
        too_late: Mask,
        start: Ints,
        end: Ints,
        result: ColumnBuilder,
    ) -> None:
        """Beyond its values, a run has a gap as far as it has rows, and was not meant to go on."""
        beyond = np.flatnonzero(too_early | too_late)
        partners = self.partners_of(chosen[beyond])
        since = np.where(too_early[beyond], _EARLIEST, start[beyond])
        until = np.where(too_early[beyond], end[beyond], _LATEST)
        listed = self.output.blank.has_any(partners, since, until)
        result.leave_out(chosen[beyond[listed]], IN_GAP)
        result.leave_out(chosen[beyond[~listed]], OUTSIDE)

    def _vertical_question(self, code: str) -> InputError:
        choices = [
            Choice(Message(f"means-{vertical}"), "vertical", vertical)
            for vertical in ("surface", "bottom", "average")
        ]
        return InputError(Message(code, models=[self.timed.described.model]), choices)
