"""Which tables of indicators a report has, and which rows go in each."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, product, zip_longest
from math import ceil

from hydroreport.advice import Assessment
from hydroreport.indicators import Indicator, TimeOrderIndicator
from hydroreport.messages import Message
from hydroreport.report.content.samples import has_stations, parameter_name
from hydroreport.report.content.table_layout import (
    MOST_INDICATORS,
    MOST_INDICATORS_WITH_INTERVALS,
    IndicatorTitle,
    ReportTable,
    fit_to_page,
)
from hydroreport.report.content.values import ModelValues, group_values, station_mean_values
from hydroreport.scoring import Sample
from hydroreport.scoring.stations import (
    can_cancel,
    is_signed,
    lie_on_both_sides,
    station_measure,
    without_noise,
    worst_first,
)

MOST_ROWS = 1000
_MOST_GROUPS_WITH_INTERVALS = 24
_SCORES = ("efficiency", "correlation", "agreement")


class IndicatorTables:
    """The tables of an assessment. `samples` are those of one parameter, one for each period."""

    def __init__(
        self,
        assessment: Assessment,
        *,
        intervals: bool = True,
        most_rows: int = MOST_ROWS,
        paged: bool = False,
    ) -> None:
        self.assessment = assessment
        self.most_rows = most_rows
        self.paged = paged  # false for lines of text, which cannot wrap or turn
        self.intervals = intervals and assessment.settings.resamples > 0

    def pooled(self, samples: Sequence[Sample]) -> list[ReportTable]:
        """Score all the pairs as one group."""
        not_pooled, entries = self.assessment.selection.not_pooled, []
        indicators = [own for own in self._indicators(samples) if own not in not_pooled]
        for sample in samples:
            entries += self._pooled_values(sample, indicators, self.intervals)
        kind = "pooled" if has_stations(samples) else "whole"
        headings = self._headings(indicators, samples[0].quantity.unit)
        return self._fit(self._table(kind, samples, [], entries)._replace(indicators=headings))

    def _pooled_values(
        self, sample: Sample, indicators: Sequence[Indicator], intervals: bool
    ) -> list[ModelValues]:
        """Score a sample as one group. A bias in which stations cancel is never marked best."""
        entries = group_values(self.assessment, sample.pooled, indicators, [0], intervals=intervals)
        if len(sample.stations) < 2:
            return entries
        for column, indicator in enumerate(indicators):
            if isinstance(indicator, TimeOrderIndicator):
                for entry in entries:
                    entry.cells[column].of_worst_station = indicator.ideal is not None
            elif can_cancel(indicator):
                values = [without_noise(sample.by_station, indicator, m) for m in sample.models]
                if any(lie_on_both_sides(indicator, own) for own in values):
                    for entry in entries:
                        entry.cells[column].best = False
                        entry.cells[column].cancels = True
        return entries

    def station_means(self, samples: Sequence[Sample]) -> list[ReportTable]:
        """Average the stations' own values."""
        if not has_stations(samples):
            return []
        entries = []
        for sample in samples:
            entries += station_mean_values(self.assessment, sample, self._indicators(samples))
        table = self._table("means", samples, [], entries)
        titles = [
            title._replace(label=f"|{title.label}|") if is_signed(indicator) else title
            for title, indicator in zip(table.indicators, self._indicators(samples), strict=True)
        ]
        return self._fit(table._replace(indicators=titles))

    def by_group(self, samples: Sequence[Sample]) -> list[ReportTable]:
        """Give a row to each group: a station, a month or both."""
        counts = [len(sample.groups) for sample in samples]
        if max(counts) < 2:
            return []
        few = not has_stations(samples) and sum(counts) <= _MOST_GROUPS_WITH_INTERVALS
        return self._score("groups", samples, self.intervals and few)

    def by_station(self, samples: Sequence[Sample]) -> list[ReportTable]:
        """Give a row to each station."""
        if not has_stations(samples):
            return []
        return self._score("stations", [sample.by_station for sample in samples], intervals=False)

    def each_station(
        self, samples: Sequence[Sample], stations: Sequence[str]
    ) -> dict[str, list[ReportTable]]:
        """Score each station over all its pairs, and also by the calendar if it is split so."""
        indicators = self._indicators(samples)
        entries: dict[str, list[ModelValues]] = {station: [] for station in stations}
        for unsplit in (sample.by_station for sample in samples):
            names = unsplit.group_stations
            groups = [group for group, name in enumerate(names) if name in entries]
            if not groups:
                continue
            values = group_values(
                self.assessment, unsplit, indicators, groups, intervals=self.intervals
            )
            for (group, _), entry in zip(product(groups, unsplit.models), values, strict=True):
                entries[names[group]].append(replace(entry, place=[]))
        tables: dict[str, list[ReportTable]] = {station: [] for station in stations}
        for station in filter(entries.get, stations):
            present = [sample for sample in samples if station in sample.stations]
            table = self._table("station", present, [], entries[station])
            tables[station] = self._fit(table._replace(station=station))
            if present[0].by_station is not present[0]:
                tables[station] += self._score("groups", present, intervals=False, station=station)
        return tables

    def all_parameters(self) -> list[ReportTable]:
        """Give a row to each parameter, period and model, with the unit beside it."""
        study, selection = self.assessment.study, self.assessment.selection
        shared = [
            indicator
            for indicator in selection.indicators
            if all(indicator in chosen for chosen in selection.by_parameter.values())
        ]
        if has_stations(study.samples):
            # Differences between stations raise these, so pooled they must not come first.
            shared = [indicator for indicator in shared if indicator.family not in _SCORES]
        if len(study.scales) < 2 or not shared:
            return []
        # Sizes of errors are kept first, so that the summary is never of scores alone.
        preferred = sorted(shared, key=lambda indicator: indicator.family != "difference")
        indicators = sorted(preferred[:MOST_INDICATORS_WITH_INTERVALS], key=shared.index)
        has_units = any(sample.quantity.unit for sample in study.samples)
        labels = ["parameter", "unit"] if has_units else ["parameter"]
        entries = []
        for sample in study.samples:
            place = [sample.parameter, sample.quantity.unit] if has_units else [sample.parameter]
            values = self._pooled_values(sample, indicators, intervals=False)
            entries += [replace(entry, place=place) for entry in values]
        headings = self._headings(indicators, str(Message("unit-of-the-row")) if has_units else "")
        return self._fit(ReportTable("overall", "", "", labels, headings, entries))

    def most_groups(self, samples: Sequence[Sample]) -> int:
        """How many groups of each period a table has room for."""
        # With many indicators, the rows are repeated in several parts.
        part_count = ceil(len(self._indicators(samples)) / MOST_INDICATORS)
        return max(self.most_rows // (len(samples[0].models) * len(samples) * part_count), 1)

    def _fit(self, table: ReportTable) -> list[ReportTable]:
        return fit_to_page(table, paged=self.paged)

    def _indicators(self, samples: Sequence[Sample]) -> tuple[Indicator, ...]:
        return self.assessment.selection.by_parameter[samples[0].parameter]

    def _headings(self, indicators: Iterable[Indicator], unit: str) -> list[IndicatorTitle]:
        label = self.assessment.selection.label
        return [
            IndicatorTitle(label(indicator), indicator.name, indicator.unit_for(unit))
            for indicator in indicators
        ]

    def _score(
        self, kind: str, samples: Sequence[Sample], intervals: bool, station: str | None = None
    ) -> list[ReportTable]:
        """Tabulate the groups of the samples, or only those at one station."""
        indicators, model_count = self._indicators(samples), len(samples[0].models)
        most_groups = self.most_groups(samples)
        # The caption names a single station, so its rows need not.
        first_label = len(samples[0].station_columns) if station else 0
        entries, rows_left = [], 0
        for sample in samples:
            groups = list(range(len(sample.groups)))
            if station is not None:
                groups = [i for i, name in enumerate(sample.group_stations) if name == station]
            if len(groups) > most_groups:
                rows_left += (len(groups) - most_groups) * model_count
                groups = _worst_groups(sample, groups, most_groups)
            values = group_values(self.assessment, sample, indicators, groups, intervals=intervals)
            entries += [replace(entry, place=entry.place[first_label:]) for entry in values]
        labels = list(map(str, samples[0].groups.columns[first_label:]))
        table = self._table(kind, samples, labels, entries)
        return self._fit(table._replace(station=station or "", rows_left=rows_left))

    def _table(
        self, kind: str, samples: Sequence[Sample], labels: list[str], entries: list[ModelValues]
    ) -> ReportTable:
        """Make a table in which the periods of each place follow one another."""
        by_place: dict[tuple[str, ...], list[ModelValues]] = {}
        for entry in entries:
            by_place.setdefault(tuple(entry.place), []).append(entry)
        entries = [entry for place_entries in by_place.values() for entry in place_entries]
        headings = self._headings(self._indicators(samples), samples[0].quantity.unit)
        return ReportTable(kind, parameter_name(samples[0]), "", labels, headings, entries)


def _worst_groups(sample: Sample, groups: list[int], count: int) -> list[int]:
    """So many of the groups, in their own order. Each model's worst are taken in turn."""
    measure, offered = station_measure(sample), set(groups)
    rankings = [worst_first(sample, measure, model).tolist() for model in sample.models]
    in_turn = dict.fromkeys(chain(*zip_longest(*rankings), groups))
    return sorted([group for group in in_turn if group in offered][:count])
