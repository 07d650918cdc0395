"""Tables of indicators, laid out to fit a page however many indicators and models there are."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product
from typing import TypeVar

from hydroreport.advice import Assessment
from hydroreport.indicators import Indicator
from hydroreport.report.content.values import Entry, Remark, group_entries, mean_entries
from hydroreport.scoring import Sample

Item = TypeVar("Item")

MOST_ROWS = 1000
# What fits across an A4 page: models or periods, and indicators with and without intervals.
_COLUMNS, _WITH_INTERVALS, _WITHOUT = 4, 5, 7
_LINE = 110  # letters
_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏᵐⁿᵖʳˢᵗᵘᵛʷˣʸᶻ"
_MOST_COUNTED_NOTES = 6


@dataclass(frozen=True)
class Column:
    label: str
    name: str
    unit: str


@dataclass(frozen=True)
class Grid:
    """One printed table. `down` lists the indicators down the side and the entries across."""

    kind: str  # whole, pooled, means, groups, stations, station or overall
    parameter: str
    station: str
    labels: list[str]  # the headings of the entries' places
    indicators: list[Column]
    entries: list[Entry]
    down: bool = False
    part: int = 1
    parts: int = 1
    rows_left: int = 0
    notes: tuple[tuple[str, Remark], ...] = ()
    has_intervals: bool = False
    has_best: bool = False


def _chunks(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """As few pieces as hold the items, and of like size."""
    size = -(-len(items) // -(-len(items) // most))
    return [items[start : start + size] for start in range(0, len(items), size)]


def _laid_out(grid: Grid) -> list[Grid]:
    periods = len({entry.period for entry in grid.entries})
    few = len(grid.entries) <= _COLUMNS * (2 if 1 < periods <= _COLUMNS else 1)
    if few and grid.kind in ("whole", "pooled"):
        groups = _chunks(grid.entries, _COLUMNS) if periods == 1 else _by_model(grid, periods)
        parts = [replace(grid, down=True, entries=list(entries)) for entries in groups]
    else:
        timed = any(cell.low for entry in grid.entries for cell in entry.cells)
        most = (_WITH_INTERVALS if timed else _WITHOUT) - max(
            len(grid.labels) + (periods > 1) - 1, 0
        )
        if grid.kind == "station" and timed and periods == 1 and _letters(grid) <= _LINE:
            most += 1
        parts = [
            replace(
                grid,
                indicators=[grid.indicators[i] for i in chosen],
                entries=[replace(e, cells=[e.cells[i] for i in chosen]) for e in grid.entries],
            )
            for chosen in _chunks(range(len(grid.indicators)), max(most, _WITH_INTERVALS))
        ]
    return [_annotated(part, number, len(parts)) for number, part in enumerate(parts, 1)]


def _letters(grid: Grid) -> int:
    """About how many letters the labels and the intervals take across the page."""
    rows = [
        [" ".join([*entry.place, entry.model]), *(f"({c.low} to {c.high})" for c in entry.cells)]
        for entry in grid.entries
    ]
    return sum(max(12, *map(len, column)) for column in zip(*rows, strict=True))


def _by_model(grid: Grid, periods: int) -> list[Sequence[Entry]]:
    """Pieces that keep each model's periods together."""
    models = list(dict.fromkeys(entry.model for entry in grid.entries))
    entries = sorted(grid.entries, key=lambda entry: models.index(entry.model))
    size = _COLUMNS // periods * periods
    return [entries[start : start + size] for start in range(0, len(entries), size)]


def _annotated(grid: Grid, part: int, parts: int) -> Grid:
    cells = [cell for entry in grid.entries for cell in entry.cells]
    counted = {each for cell in cells for each in cell.remarks if each.kind == "left out"}
    letters = chain(_LETTERS, map("".join, product(_LETTERS, repeat=2)))
    marks: dict[Remark, str] = {}
    for cell in cells:
        for remark in cell.remarks:
            if len(counted) > _MOST_COUNTED_NOTES and remark in counted:
                remark = Remark("left out")
            marks[remark] = marks.get(remark) or next(letters)
            cell.marks += " " + marks[remark]
    return replace(
        grid,
        part=part,
        parts=parts,
        notes=tuple((mark, remark) for remark, mark in marks.items()),
        has_intervals=any(cell.low for cell in cells),
        has_best=any(cell.best for cell in cells),
    )


class Grids:
    """The tables of an assessment. Each method takes one parameter's samples, one a period."""

    def __init__(
        self, assessment: Assessment, *, intervals: bool = True, most_rows: int = MOST_ROWS
    ) -> None:
        self.assessment, self.most_rows = assessment, most_rows
        self.intervals = intervals and assessment.settings.resamples > 0

    def whole(self, samples: Sequence[Sample]) -> list[Grid]:
        """All the pairs as one group: the pooled composite, where there are stations."""
        kind = "pooled" if has_stations(samples) else "whole"
        return self._of_groups(kind, [each.pooled for each in samples], self.intervals)

    def means(self, samples: Sequence[Sample]) -> list[Grid]:
        indicators = self._indicators(samples)
        entries = [e for each in samples for e in mean_entries(self.assessment, each, indicators)]
        return self._grids("means", samples, [], entries) if has_stations(samples) else []

    def groups(self, samples: Sequence[Sample]) -> list[Grid]:
        """A row for each group, be it a station, a month or both."""
        several = any(len(each.groups) > 1 for each in samples)
        few = not has_stations(samples) and sum(len(each.groups) for each in samples) <= 24
        return self._of_groups("groups", samples, self.intervals and few) if several else []

    def stations(self, samples: Sequence[Sample]) -> list[Grid]:
        own = [each.by_station for each in samples]
        return self._of_groups("stations", own, False) if has_stations(samples) else []

    def station(self, samples: Sequence[Sample], name: str) -> list[Grid]:
        """One station over all its pairs and, if it is split by the calendar, by that too."""

        def at_station(sample: Sample) -> list[int]:
            return [i for i, each in enumerate(sample.group_stations) if each == name]

        samples = [each for each in samples if name in each.stations]
        if not samples:
            return []
        own = [each.by_station for each in samples]
        grids = self._of_groups("station", own, self.intervals, at_station, name)
        if own[0] is not samples[0]:
            grids += self._of_groups("groups", samples, False, at_station, name)
        return grids

    def overall(self) -> list[Grid]:
        """A row for each parameter, period and model, with the unit beside it."""
        study, selection = self.assessment.study, self.assessment.selection
        chosen = selection.by_parameter.values()
        shared = [each for each in selection.indicators if all(each in own for own in chosen)]
        # Sizes of errors first, so that the summary is never of scores alone.
        kept = sorted(shared, key=lambda each: each.family != "difference")[:_WITH_INTERVALS]
        indicators = [each for each in shared if each in kept]
        if len(study.scales) < 2 or not indicators:
            return []
        entries = [
            replace(entry, place=[sample.parameter, sample.quantity.unit])
            for sample in study.samples
            for entry in group_entries(
                self.assessment, sample.pooled, indicators, [0], intervals=False
            )
        ]
        has_units = any(entry.place[1] for entry in entries)
        entries = entries if has_units else [replace(e, place=e.place[:1]) for e in entries]
        labels = ["parameter", "unit"] if has_units else ["parameter"]
        columns = self._columns(indicators, "unit" if has_units else "")
        return _laid_out(Grid("overall", "", "", labels, columns, entries))

    def _indicators(self, samples: Sequence[Sample]) -> tuple[Indicator, ...]:
        return self.assessment.selection.by_parameter[samples[0].parameter]

    def _columns(self, indicators: Iterable[Indicator], unit: str) -> list[Column]:
        label = self.assessment.selection.label
        return [Column(label(each), each.name, each.unit_for(unit)) for each in indicators]

    def _of_groups(
        self,
        kind: str,
        samples: Sequence[Sample],
        intervals: bool,
        chosen: Callable[[Sample], Sequence[int]] = lambda sample: range(len(sample.groups)),
        station: str = "",
    ) -> list[Grid]:
        indicators, models = self._indicators(samples), len(samples[0].models)
        # Many indicators repeat the rows in several tables.
        tables = -(-len(indicators) // _WITHOUT)
        most = max(self.most_rows // (models * len(samples) * tables), 1)
        skip = len(samples[0].station_columns) if station else 0
        entries, left = [], 0
        for sample in samples:
            groups = chosen(sample)
            left += len(groups[most:]) * models
            made = group_entries(
                self.assessment, sample, indicators, groups[:most], intervals=intervals
            )
            entries += [replace(entry, place=entry.place[skip:]) for entry in made]
        labels = list(map(str, samples[0].groups.columns[skip:]))
        return self._grids(kind, samples, labels, entries, station, left)

    def _grids(
        self,
        kind: str,
        samples: Sequence[Sample],
        labels: list[str],
        entries: list[Entry],
        station: str = "",
        rows_left: int = 0,
    ) -> list[Grid]:
        places = {
            place: i for i, place in enumerate(dict.fromkeys(tuple(e.place) for e in entries))
        }
        entries.sort(key=lambda entry: places[tuple(entry.place)])
        columns = self._columns(self._indicators(samples), samples[0].quantity.unit)
        grid = Grid(kind, name_of(samples[0]), station, labels, columns, entries)
        return _laid_out(replace(grid, rows_left=rows_left))


def has_stations(samples: Iterable[Sample]) -> bool:
    return len({name for sample in samples for name in sample.stations[:2]}) > 1


def name_of(sample: Sample) -> str:
    """What the sample's values are of; empty if the data do not say."""
    return sample.parameter or sample.quantity.name


def by_parameter(samples: Iterable[Sample]) -> list[list[Sample]]:
    found: dict[str, list[Sample]] = {}
    for sample in samples:
        found.setdefault(sample.parameter, []).append(sample)
    return list(found.values())
