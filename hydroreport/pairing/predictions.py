"""What one run predicts for each observed row, and the run as a line to draw."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.pairing import periods, zones
from hydroreport.pairing.likeness import Rows, Target, poorly_covered, taken_as
from hydroreport.pairing.matching import Match
from hydroreport.pairing.notes import About, Note
from hydroreport.pairing.output import Output
from hydroreport.pairing.pairs import OUTSIDE, Column, Floats, Ints, Times
from hydroreport.pairing.periods import INSTANT
from hydroreport.pairing.sides import Side
from hydroreport.pairing.timeline import Mask, Sampler, interpolate, summarise

IN_GAP = "in a gap of the model's output"
Trace = tuple[Times, Floats]


@dataclass(frozen=True, eq=False)
class Link:
    """A run, and by observed series: its partner and how its values become the observed ones."""

    name: str
    zone: tzinfo | None
    output: Output
    partners: Ints
    scale: Floats
    shift: Floats
    circular: Mask

    def turns(self, series: Ints) -> Floats | None:
        """A full circle in the run's own unit, or 0 for what is no direction."""
        return (360 * self.circular / self.scale)[series] if self.circular.any() else None

    def converted(self, values: Floats, series: Ints) -> Floats:
        if (self.scale != 1).any() or self.shift.any():
            values = values * self.scale[series] + self.shift[series]
        return wrapped(values, self.circular[series]) if self.circular.any() else values


def wrapped(degrees: Floats, circular: Mask) -> Floats:
    # Rounding first keeps a mean of 350° and 10° from coming out as 360°.
    return np.where(circular, np.round(degrees, 10) % 360, degrees)


class _Answers:
    """A column under construction."""

    def __init__(self, size: int) -> None:
        self.values = np.full(size, np.nan)
        self.codes = np.full(size, -1, np.int16)
        self.reasons: dict[str, int] = {}

    def refuse(self, rows: Ints, reason: str) -> None:
        if not len(rows):
            return
        self.values[rows] = np.nan
        self.codes[rows] = self.reasons.setdefault(reason, len(self.reasons))

    def column(self) -> Column:
        why = pd.Categorical.from_codes(self.codes, list(self.reasons), validate=False)
        return Column(self.values, why if self.reasons else None)


def predict(
    link: Link, run: Side, match: Match, rows: Rows, wanted: Sequence[Target], notes: list[Note]
) -> Column:
    """Series that need the same treatment are done together, whatever their number."""
    treatments: dict[str | tuple[str, Target], list[int]] = {}
    for i, (partner, target) in enumerate(zip(match.partners.tolist(), wanted, strict=True)):
        source = taken_as(run.series[partner], target.statistic)
        reason = match.reasons[i] or _obstacle(link, partner, source, target)
        treatments.setdefault(reason or (source, target), []).append(i)
    answers = _Answers(len(rows.time))
    for treatment, series in treatments.items():
        chosen = np.flatnonzero(np.isin(np.arange(len(wanted)), series)[rows.series])
        if not isinstance(treatment, tuple):
            answers.refuse(chosen, treatment)
            continue
        source, target = treatment
        chosen = _placed(link, rows, chosen, answers, notes)
        if target.statistic == INSTANT:
            _interpolate(link, rows, chosen, answers, notes)
        else:
            _summarise(link, rows, chosen, answers, source, target, notes)
    answers.values = link.converted(answers.values, rows.series)
    unexplained = np.isnan(answers.values) & (answers.codes < 0)
    answers.refuse(np.flatnonzero(unexplained), "outside the model's depths")
    return answers.column()


def _obstacle(link: Link, partner: int, source: str, target: Target) -> str:
    starts = link.output.line.starts
    if starts[partner] == starts[partner + 1]:
        return "no values in the model's series"
    if periods.can_make(target.statistic, source):
        return ""
    return f"the model has {periods.plural(source)}, not {periods.plural(target.statistic)}"


def _placed(link: Link, rows: Rows, chosen: Ints, answers: _Answers, notes: list[Note]) -> Ints:
    """Those of the chosen rows that have a time and, where the run needs one, a depth."""
    if (timeless := rows.time[chosen] == zones.NO_TIME).any():
        answers.refuse(chosen[timeless], "no time")
        chosen = chosen[~timeless]
    output, how = link.output, link.output.settings.vertical
    if not output.layered.any():
        if rows.depth is not None and np.isfinite(rows.depth[chosen]).any():
            notes.append(_of(link, "have no depths: each stands for the whole column"))
        return chosen
    needs_depth = output.has_profiles(link.partners[rows.series[chosen]])
    if needs_depth.any():
        notes.append(_of(link, f"are at several depths, and were {_VERTICAL[how]}"))
    if how not in ("interpolate", "nearest"):
        return chosen
    if rows.depth is None and needs_depth.any():
        raise InputError(
            f"Run {link.name!r} has several depths, and the observations have none. Give them a "
            "'depth' column, or set `vertical` (--vertical) to surface, bottom or average."
        )
    unplaced = needs_depth & (rows.depth is not None and np.isnan(rows.depth[chosen]))
    answers.refuse(chosen[unplaced], "no observed depth")
    return chosen[~unplaced]


_VERTICAL = {
    "interpolate": "interpolated linearly to the observed depths",
    "nearest": "read in the layer nearest to each observation",
    "surface": "read in the top layer",
    "bottom": "read in the bottom layer",
    "average": "averaged over the depth",
}


def _sampler(link: Link, rows: Rows, chosen: Ints, turn: Floats | None) -> Sampler:
    depth = rows.depth[chosen] if rows.depth is not None and link.output.layered.any() else None
    return lambda stamps, served: link.output.at(
        stamps, None if depth is None else depth[served], None if turn is None else turn[served]
    )


def _interpolate(
    link: Link, rows: Rows, chosen: Ints, answers: _Answers, notes: list[Note]
) -> None:
    series, output = rows.series[chosen], link.output
    turn = link.turns(series)
    sample = _sampler(link, rows, chosen, turn)
    answers.values[chosen], outside, in_gap = interpolate(
        output.line, sample, link.partners[series], rows.time[chosen], output.is_gap, turn
    )
    answers.refuse(chosen[outside], OUTSIDE)
    answers.refuse(chosen[in_gap], IN_GAP)
    limit = output.settings.max_gap or "3 times their usual step"
    how = f"were interpolated linearly to the observed times, across no gap longer than {limit}"
    notes.append(_of(link, how))


def _summarise(
    link: Link,
    rows: Rows,
    chosen: Ints,
    answers: _Answers,
    source: str,
    target: Target,
    notes: list[Note],
) -> None:
    series, output, statistic = rows.series[chosen], link.output, target.statistic
    partners, turn, line = link.partners[series], link.turns(series), link.output.line
    zone = (target.zone or link.zone) if source == INSTANT else None
    start, end = (zones.midnights(b, zone) for b in periods.bounds(rows.time[chosen], statistic))
    sample, how = _sampler(link, rows, chosen, turn), statistic.split()[1]
    answers.values[chosen], covered, counts = summarise(
        line, sample, output.spans(statistic), partners, (start, end), how, turn
    )
    poor = poorly_covered(covered, counts, source, statistic, output.settings)
    first, last = line.time[line.starts[partners]], line.time[line.starts[partners + 1] - 1]
    outside, empty = (end <= first) | (start > last), counts == 0
    answers.refuse(chosen[poor & ~empty], f"{periods.noun(statistic)} poorly covered by the model")
    answers.refuse(chosen[empty & ~outside], IN_GAP)
    answers.refuse(chosen[outside], OUTSIDE)
    if source != statistic:
        brought = f" were brought to {periods.plural(statistic)}."
        notes.append(About(f"The {periods.plural(source)} of ", link.name, brought))


def _of(link: Link, said: str) -> About:
    return About("The values of ", link.name, f" {said}.")


def trace(link: Link, series: int, rows: Rows, zone: tzinfo | None) -> Trace:
    """A run at its own times. In profiles it is read at the depth most often observed."""
    output, partner = link.output, link.partners[series]
    stamps = np.arange(*output.line.starts[partner : partner + 2])
    own, depth = np.full(len(stamps), series), None
    if rows.depth is not None and output.layered[partner]:
        commonest = pd.Series(rows.depth[rows.series == series]).mode()
        depth = np.full(len(stamps), commonest.iloc[0] if len(commonest) else np.nan)
    values = link.converted(output.at(stamps, depth, link.turns(own)), own)
    time, statistic = output.line.time[stamps], output.statistics[partner]
    if statistic == INSTANT:
        gaps = np.flatnonzero(output.is_gap(partner, stamps[1:], np.diff(time)))
        time = zones.to_clock(time, link.zone and zone)
    else:
        gaps = np.flatnonzero(time[1:] > periods.bounds(time[:-1], statistic)[1])
    middles = time[gaps] + (time[gaps + 1] - time[gaps]) // 2
    return np.insert(time, gaps + 1, middles).view(zones.STAMP), np.insert(values, gaps + 1, np.nan)


class Traces(Mapping[tuple[str, str, str], Trace]):
    """Traces that are worked out only when a figure asks for them."""

    def __init__(self, makers: Mapping[tuple[str, str, str], Callable[[], Trace]]) -> None:
        self._makers = makers

    def __getitem__(self, key: tuple[str, str, str]) -> Trace:
        return self._makers[key]()

    def __contains__(self, key: object) -> bool:
        return key in self._makers

    def __iter__(self) -> Iterator[tuple[str, str, str]]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)
