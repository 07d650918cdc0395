"""What one run predicts at the time and depth of each observed row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.pairing import values, zones
from hydroreport.pairing.alignment.currents import between_vectors
from hydroreport.pairing.alignment.observed_rows import (
    ObservedRows,
    is_poorly_covered,
    on_timeline,
    spans_of,
)
from hydroreport.pairing.alignment.run_output import USUAL_STEPS, RunOutput
from hydroreport.pairing.alignment.steps import INSTANT, Statistic
from hydroreport.pairing.alignment.timeline import Sampler, between, summarise
from hydroreport.pairing.alignment.timing import Target, TimedSeries
from hydroreport.pairing.pairs import (
    IN_GAP,
    NO_TIME_GIVEN,
    OUTSIDE,
    Column,
    Floats,
    Ints,
    Mask,
    RunRows,
    Times,
)
from hydroreport.readers.reading import INFINITE
from hydroreport.vocabulary import names

_EARLIEST, _LATEST = zones.NO_TIME + 1, np.iinfo(np.int64).max
# Observations of one series that lie further apart than this, in metres or feet, are a profile.
_PROFILE_DEPTH = 2
# So many rows are interpolated at a time, which keeps the work in the processor's cache.
_BLOCK = 32_768


class _ColumnBuilder:
    """A column whose values and reasons are filled in part by part."""

    def __init__(self, size: int) -> None:
        self.values = np.full(size, np.nan)
        self._codes = np.full(size, -1, np.int16)
        self._reasons: dict[Message, int] = {}

    def leave_out(self, rows: Ints, reason: Message) -> None:
        if len(rows):
            self.values[rows] = np.nan
            self._codes[rows] = self._reasons.setdefault(reason, len(self._reasons))

    def column(self, otherwise: Message) -> Column:
        self.leave_out(np.flatnonzero(np.isnan(self.values) & (self._codes < 0)), otherwise)
        why = pd.Categorical.from_codes(self._codes, list(self._reasons), validate=False)
        return Column(self.values, why if self._reasons else None)


@dataclass(frozen=True, eq=False)
class RunAtObservations:
    """A run beside the observed rows. Its lists have an entry for each observed series."""

    run: TimedSeries
    output: RunOutput
    rows: ObservedRows
    partners: Ints
    reasons: Sequence[Message | None]
    targets: Sequence[Target]
    circular: Mask
    other_halves: Ints  # the series of a speed's direction, or of a direction's speed; else −1

    def predict(self, messages: list[Message]) -> Column:
        """The run's value for each observed row, in the run's own unit."""
        result = _ColumnBuilder(len(self.rows.time))
        for treatment, chosen in self._treatments():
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
        return result.column(Message("outside-depths"))

    def _about(self, code: str, **facts: object) -> Message:
        return Message(code, models=[self.run.described.model], **facts)

    def _treatments(self) -> Iterator[tuple[Message | tuple[Statistic, Target], Ints]]:
        """The rows that are all read in one way, or that cannot be read for one reason."""
        members: dict[Message | tuple[Statistic, Target], list[int]] = {}
        sizes = np.diff(self.output.line.starts)
        for series, (partner, target) in enumerate(zip(self.partners, self.targets, strict=True)):
            source = self.run.timings[partner].beside(target.statistic)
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

    def _with_a_depth(self, chosen: Ints, result: _ColumnBuilder, messages: list[Message]) -> Ints:
        """Those of the chosen rows whose depth the run can answer to."""
        rows, output, vertical = self.rows, self.output, self.output.settings.vertical
        if rows.depth is not None:
            has_depth = np.isfinite(rows.depth[chosen])
            flat = chosen[has_depth & ~output.layered[self.partners[rows.series[chosen]]]]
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
            raise InputError(self._about("observations-have-no-depths"), _vertical_choices())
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
        offered = [self.run.described.series[partner].parameter.name for partner in deep]
        too_deep = any(names.says(name, "at_surface") for name in offered)
        if vertical == "interpolate" and (is_profile or too_deep):
            raise InputError(self._about("run-has-no-depths"), _vertical_choices())
        return chosen[:0]

    def _circular(self, chosen: Ints) -> Mask | None:
        return self.circular[self.rows.series[chosen]] if self.circular.any() else None

    def _sampler(self, chosen: Ints) -> Sampler:
        circular, depth = self._circular(chosen), self.rows.depth
        depth = depth[chosen] if depth is not None and self.output.layered.any() else None

        def sample(stamps: Ints, served: Ints) -> Floats:
            return self.output.read(
                stamps,
                None if depth is None else depth[served],
                None if circular is None else circular[served],
            )

        return sample

    def _neighbours(self, chosen: Ints) -> tuple[Ints, Ints]:
        """The stamps at or before, and at or after, each row. They may be of other series."""
        line, time = self.output.line, self.rows.time[chosen]
        partners = self.partners[self.rows.series[chosen]]
        after = line.find(partners, time)
        exact = (line.time.take(after, mode="clip") == time) & (after < line.starts[partners + 1])
        return after - ~exact, after

    def _interpolate(self, chosen: Ints, result: _ColumnBuilder) -> None:
        output, line = self.output, self.output.line
        partners, time = self.partners[self.rows.series[chosen]], self.rows.time[chosen]
        before, after = self._neighbours(chosen)
        too_early, too_late = before < line.starts[partners], after >= line.starts[partners + 1]
        before, after = (np.clip(stamps, 0, len(line.time) - 1) for stamps in (before, after))
        earlier, later = line.time[before], line.time[after]
        sample, served = self._sampler(chosen), np.arange(len(chosen))
        share = (time - earlier) / np.maximum(later - earlier, 1)
        ends = sample(before, served), sample(after, served)
        result.values[chosen] = between(*ends, share, self._circular(chosen))
        if self.other_halves.max() >= 0:
            self._interpolate_currents(chosen, (before, after), share, result)
        result.leave_out(chosen[output.is_gap(partners, earlier, later)], IN_GAP)
        self._leave_out_ends(chosen, too_early, too_late, time, time + 1, result)
        if len(output.infinite.time):
            start = np.where(too_early, _EARLIEST, earlier + 1)
            diverged = output.infinite.has_any(partners, start, np.where(too_late, _LATEST, later))
            result.leave_out(chosen[diverged], INFINITE)

    def _interpolate_currents(
        self, chosen: Ints, neighbours: tuple[Ints, Ints], share: Floats, result: _ColumnBuilder
    ) -> None:
        """Read speeds and directions again as vectors, where the run has both at both ends."""
        line, halves = self.output.line, self.other_halves[self.rows.series[chosen]]
        rows = np.flatnonzero((halves >= 0) & (self.partners[halves] >= 0) & (share > 0))
        chosen, partners = chosen[rows], self.partners[halves[rows]]
        is_direction = self.circular[self.rows.series[chosen]]
        depth = None if self.rows.depth is None else self.rows.depth[chosen]
        own, other = [], []
        for stamps in neighbours:
            time = line.time[stamps[rows]]
            beside = np.minimum(line.find(partners, time), len(line.time) - 1)
            is_there = (line.time[beside] == time) & (line.series[beside] == partners)
            own.append(self.output.read(stamps[rows], depth, is_direction))
            other.append(np.where(is_there, self.output.read(beside, depth, ~is_direction), np.nan))
        joint = between_vectors(own, other, share[rows], is_direction)
        result.values[chosen] = np.where(np.isnan(joint), result.values[chosen], joint)

    def _intervals(self, chosen: Ints, source: Statistic, target: Target) -> tuple[Ints, Ints]:
        """The start and the end of each row's interval, on the run's timeline."""
        target = target._replace(zone=target.zone or self.run.stamps.zone)
        step = target.statistic.step
        bounds = step.bounds(self.rows.time[chosen])
        start, end = (on_timeline(bound, step, source.step, target) for bound in bounds)
        return start, end

    def _summarise(
        self, chosen: Ints, source: Statistic, target: Target, result: _ColumnBuilder
    ) -> None:
        output, line, statistic = self.output, self.output.line, target.statistic
        partners = self.partners[self.rows.series[chosen]]
        start, end = self._intervals(chosen, source, target)
        first, last = line.find(partners, start), line.find(partners, end)
        counts, spans = last - first, spans_of(line, source.step, statistic.step)
        result.values[chosen], covered = summarise(
            first, counts, self._sampler(chosen), spans, statistic.summary, self._circular(chosen)
        )
        # An interval that is stated to reach past the end covers only its part of this one.
        stated = np.array([timing.stated for timing in self.run.timings])[partners]
        if source.step != INSTANT and stated.any():
            overshoot = np.maximum((line.time + spans)[last - 1] - end, 0)
            covered -= np.where(stated & (counts > 0), overshoot, 0)
        share = covered / (end - start)
        poor = is_poorly_covered(share, counts, source.step, statistic, output.settings)
        result.leave_out(
            chosen[poor], Message("poorly-covered-by-run", interval=statistic.step.interval)
        )
        result.leave_out(chosen[counts == 0], IN_GAP)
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
        result: _ColumnBuilder,
    ) -> None:
        """Beyond its values, a run has a gap as far as it has rows, and was not meant to go on."""
        beyond = np.flatnonzero(too_early | too_late)
        partners = self.partners[self.rows.series[chosen[beyond]]]
        since = np.where(too_early[beyond], _EARLIEST, start[beyond])
        until = np.where(too_early[beyond], end[beyond], _LATEST)
        listed = self.output.blank.has_any(partners, since, until)
        result.leave_out(chosen[beyond[listed]], IN_GAP)
        result.leave_out(chosen[beyond[~listed]], OUTSIDE)

    def trace(self, series: int) -> tuple[Times, Floats]:
        """A series at the run's own times. Profiles are read at the depth most often observed."""
        output, partner = self.output, self.partners[series]
        stamps = np.arange(*output.line.starts[partner : partner + 2])
        depth = None
        if self.rows.depth is not None and output.layered[partner]:
            commonest = pd.Series(self.rows.depth[self.rows.series == series]).mode()
            depth = np.full(len(stamps), commonest.iloc[0] if len(commonest) else np.nan)
        held = output.read(stamps, depth, np.full(len(stamps), self.circular[series]))
        time, step = output.line.time[stamps], self.run.timings[partner].step
        if step == INSTANT:
            gaps = np.flatnonzero(
                output.is_gap(output.line.series[stamps[1:]], time[:-1], time[1:])
            )
        else:
            gaps = np.flatnonzero(time[1:] > step.bounds(time[:-1])[1])
        if self.run.stamps.zone and not step.of_calendar:
            time = zones.to_clock(time, self.targets[series].zone)
        middles = time[gaps] + (time[gaps + 1] - time[gaps]) // 2
        time = np.insert(time, gaps + 1, middles)
        return time.view(zones.STAMP), np.insert(held, gaps + 1, np.nan)

    def account_for_rows(self, scored: Ints) -> RunRows:
        """Which rows of the run's table went into the scored pairs, and why the others did not."""
        described, line = self.run.described, self.output.line
        is_scored = np.zeros(len(self.rows.time), bool)
        is_scored[scored] = True
        readers = np.zeros(len(line.time) + 2, np.int64)
        for treatment, chosen in self._treatments():
            chosen = chosen[is_scored[chosen]]
            if isinstance(treatment, Message) or not len(chosen):
                continue
            if treatment[1].statistic.step == INSTANT:
                first, last = self._neighbours(chosen)
                last = last + 1
            else:
                partners = self.partners[self.rows.series[chosen]]
                first, last = (line.find(partners, t) for t in self._intervals(chosen, *treatment))
            np.add.at(readers, first, 1)
            np.add.at(readers, last, -1)
        time, column = self.run.starts()
        matched = np.isin(described.series_codes, self.partners)
        present = ~np.isnan(column.values)
        used = matched & present & (readers.cumsum() > 0)[line.find(described.series_codes, time)]
        unused = values.leave_out(column, ~matched, Message("series-not-observed"))
        why = values.leave_out(unused, ~used, Message("no-pair-needs-it")).why
        why = values.no_labels(len(used)) if why is None else why
        if described.table_rows is None:
            return RunRows(described.study_rows, used, why)
        # A row of a wide table is told by its most useful value.
        order = np.lexsort((~present, ~matched, ~used))
        rows, first = np.unique(described.study_rows[order], return_index=True)
        return RunRows(rows, used[order[first]], why[order[first]])


def _vertical_choices() -> list[Choice]:
    return [
        Choice(Message(f"means-{vertical}"), "vertical", vertical)
        for vertical in ("surface", "bottom", "average")
    ]
