"""A study whose pairs lie on a cluster, in partitions that each hold whole stations.

Each partition is scored as a study of its own. Only the scores and totals come back.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.indicators import Indicator, Score, TimeOrderIndicator, find
from hydroreport.indicators.blocks import Indices
from hydroreport.indicators.merging import RecordedTotals, record_totals, scores_from_totals
from hydroreport.indicators.time_order import SeriesValue
from hydroreport.messages import Message
from hydroreport.pairing import Column, Pairs, make_pairs
from hydroreport.pairing.pairs import PARAMETER
from hydroreport.readers import load
from hydroreport.readers.numeric import codes_among
from hydroreport.records import frozen_record
from hydroreport.scoring.kinds import CURRENTS, TIDE
from hydroreport.scoring.sample import ABSENT, Sample
from hydroreport.scoring.scale import ObservedTotals, Scale
from hydroreport.scoring.selecting_pairs import check_parameter_names, no_pairs, select
from hydroreport.scoring.study import Study
from hydroreport.settings import Settings, fold

SampleKey = tuple[str, str]  # parameter, period
Level = Literal["groups", "stations", "pooled"]
TotalsBySample = Mapping[tuple[SampleKey, str], RecordedTotals]  # by sample and model
# Calls a function on every partition, whose index holds its rows' places in the whole table.
MapPartitions = Callable[[Callable[[pd.DataFrame], Any]], Sequence[Any]]


@dataclass(frozen=True)
class PartitionResult:
    """What one partition sends back: no pairs, only a row for each of its groups."""

    outline: Study  # with no pairs, samples or ledger
    ledger: pd.DataFrame
    file_ledger: pd.DataFrame
    # Whether sharing rows cost some model a pair of its own.
    shares_rows: bool
    # The numbers that were taken as codes for a missing value, and whether any value is negative.
    missing_codes: list[float]
    has_negatives: bool
    observed_totals: Mapping[str, ObservedTotals]
    groups: Mapping[tuple[SampleKey, Level], pd.DataFrame]
    # Columns by model and: "n", or an indicator's key with "value", "reason" or "skipped".
    scores: Mapping[tuple[SampleKey, Level], pd.DataFrame]
    records: TotalsBySample
    # By sample, model and key of an indicator in time order: the value of each series.
    series_values: Mapping[tuple[SampleKey, str, str], list[SeriesValue]]
    # By label column: where in the whole table each label first stands.
    first_rows: Mapping[str, pd.Series]
    has_times: bool
    tidal: set[str]  # the parameters that follow the tide


@np.errstate(all="ignore")
def score_partition(
    settings: Settings,
    share: bool,
    wanted: Sequence[str | Indicator],
    first: TotalsBySample | None,
    rows: pd.DataFrame,
) -> PartitionResult | None:
    """Score a partition. `first`, the first pass's records merged, makes this the second pass."""
    if rows.empty:
        return None
    indicators = [find(given) if isinstance(given, str) else given for given in wanted]
    pairs = make_pairs(load(rows, settings.reading()), {}, settings)
    study = select(pairs, settings, whole=False, share=share)
    needs_order = any(indicator.kind == "sequence" for indicator in indicators)
    groups, scores, records, series_values = {}, {}, {}, {}
    for sample in study.samples:
        key = sample.parameter, sample.period
        if first is None:
            levels: dict[Level, Sample] = {"groups": sample, "stations": sample.by_station}
            for level, grouped in levels.items():
                groups[key, level] = grouped.groups
                scores[key, level] = _columns(grouped, indicators)
        pooled = sample.by_station.chronological.pooled if needs_order else sample.pooled
        for model in study.models:
            if not pooled.n(model).any():
                continue
            sums = pooled.sums(model, series=needs_order)
            earlier = first[key, model] if first else None
            records[key, model] = record_totals(sums, indicators, earlier)
            for indicator in indicators:
                if first is None and isinstance(indicator, TimeOrderIndicator):
                    series_values[key, model, indicator.key] = _of_series(pooled, indicator, model)
    places = pd.Series(np.resize(rows.index, len(pairs)))
    first_rows = {
        name: places.groupby(label, observed=True).min().rename(str)
        for name, label in pairs.labels.items()
    }
    nothing = Column(np.empty(0))
    no_rows = Pairs(
        nothing,
        dict.fromkeys(pairs.predicted, nothing),
        pd.DataFrame(),
        pairs.quantities,
        unit_conflicts=pairs.unit_conflicts,
    )
    sides = pairs.observed, *pairs.predicted.values()
    reasons = [why for side in sides if side.why is not None for why in side.why.categories]
    return PartitionResult(
        replace(
            study,
            pairs=no_rows,
            samples=(),
            count=pd.DataFrame,
            count_files=pd.DataFrame,
            messages=(*pairs.messages, *study.messages),
            select_unshared=None,
        ),
        study.ledger,
        study.file_ledger,
        study.select_unshared is not None,
        codes_among(reason for reason in reasons if isinstance(reason, Message)),
        any((side.values < 0).any() for side in sides),
        {name: scale.totals() for name, scale in study.scales.items()},
        groups,
        scores,
        records,
        series_values,
        first_rows,
        has_times=any(scale.has_times for scale in study.scales.values()),
        tidal={name for name, scale in study.scales.items() if scale.kind in (TIDE, CURRENTS)},
    )


def _of_series(pooled: Sample, indicator: TimeOrderIndicator, model: str) -> list[SeriesValue]:
    if pooled.time is None:
        return [pooled.score(indicator, model).reasons[0]]
    (values,) = pooled.series_values(indicator, model)
    return values


def _columns(sample: Sample, indicators: Sequence[Indicator]) -> pd.DataFrame:
    columns = {}
    for model in sample.models:
        columns[model, "", "n"] = sample.n(model)
        for indicator in indicators:
            values, reasons = sample.score(indicator, model)
            columns[model, indicator.key, "value"] = values
            columns[model, indicator.key, "reason"] = reasons
            columns[model, indicator.key, "skipped"] = sample.left_out(indicator, model)
    return pd.DataFrame(columns)


class ClusterScores:
    """Some indicators over all the partitions: by group at once, and pooled when asked for."""

    def __init__(
        self,
        map_partitions: MapPartitions,
        settings: Settings,
        indicators: Sequence[Indicator],
        share: bool,
    ) -> None:
        # A built-in indicator travels as its key; a user's own as its code.
        wanted = [indicator if indicator.registered else indicator.key for indicator in indicators]
        self.indicators, self.map_partitions = indicators, map_partitions
        self.task = partial(score_partition, settings, share, wanted)
        self.parts = [part for part in map_partitions(partial(self.task, None)) if part]
        self.first = _merged([part.records for part in self.parts])
        self.series_values = _merged([part.series_values for part in self.parts])
        self.groups: dict[tuple[SampleKey, Level], pd.DataFrame] = {}
        self.scores: dict[tuple[SampleKey, Level], pd.DataFrame] = {}
        self.first_rows: dict[str, pd.Series] = {}
        for name in {name for part in self.parts for name in part.first_rows}:
            rows = pd.concat([part.first_rows.get(name) for part in self.parts])
            self.first_rows[name] = rows.groupby(level=0).min()
        for place in dict.fromkeys(place for part in self.parts for place in part.groups):
            with_place = [part for part in self.parts if place in part.groups]
            groups = pd.concat([part.groups[place] for part in with_place], ignore_index=True)
            scores = pd.concat([part.scores[place] for part in with_place], ignore_index=True)
            columns = list(with_place[0].outline.station_columns)
            order = groups.sort_values(columns, kind="stable", key=self._places).index
            self.groups[place] = groups.loc[order].reset_index(drop=True)
            self.scores[place] = scores.loc[order]

    def _places(self, labels: pd.Series) -> pd.Series:
        return labels.map(str).map(self.first_rows[str(labels.name)])

    def in_order(self, column: str | None, labels: Iterable[str]) -> list[str]:
        """The labels in order of appearance, as they are in memory."""
        return sorted(labels, key=lambda label: self.first_rows.get(column or "", {}).get(label, 0))

    @cached_property
    def second(self) -> TotalsBySample:
        """The totals of the second pass, which only pooled values need."""
        parts = self.map_partitions(partial(self.task, self.first))
        return _merged([part.records for part in parts if part])

    def pooled(self, key: SampleKey, indicator: Indicator, model: str, circular: bool) -> Score:
        """The indicator over the pairs of all the stations of a sample."""
        if (key, model) not in self.first:
            return Score.undefined(1, ABSENT)
        if isinstance(indicator, TimeOrderIndicator):
            value, reason = indicator.combine(self.series_values[key, model, indicator.key])
            return Score(np.array([value]), np.array([reason], object))
        records = self.first[key, model], self.second[key, model]
        scores = scores_from_totals(*records, self.indicators, circular)
        return scores[self.indicators.index(indicator)]


def _merged(mappings: Sequence[Mapping[Any, Any]]) -> dict[Any, Any]:
    merged: dict[Any, Any] = {}
    for mapping in mappings:
        for key, value in mapping.items():
            merged[key] = merged[key] + value if key in merged else value
    return merged


@frozen_record
class PartitionedSample(Sample):
    """A sample on a cluster. It has its groups' scores, and none of their pairs."""

    level: Level
    # Gives the scores that hold an indicator, and computes them if needed. For None, any will do.
    cluster_scores: Callable[[Indicator | None], ClusterScores] = field(repr=False)

    def _column(self, model: str, indicator: Indicator | None, name: str) -> Any:
        level = "stations" if self.level == "pooled" else self.level
        scores = self.cluster_scores(indicator).scores[(self.parameter, self.period), level]
        column = scores[model, indicator.key if indicator else "", name]
        return np.array([column.sum()]) if self.level == "pooled" else column.to_numpy(copy=True)

    def n(self, model: str) -> Indices:
        return self._column(model, None, "n")

    def left_out(self, indicator: Indicator, model: str) -> Indices:
        return self._column(model, indicator, "skipped")

    def score(self, indicator: Indicator, model: str) -> Score:
        if self.level != "pooled":
            return Score(*(self._column(model, indicator, name) for name in ("value", "reason")))
        key = self.parameter, self.period
        return self.cluster_scores(indicator).pooled(key, indicator, model, self.quantity.circular)

    @cached_property
    def pooled(self) -> "Sample":
        return replace(self, level="pooled", groups=pd.DataFrame(index=[0]), station_columns=())

    @cached_property
    def by_station(self) -> "Sample":
        groups = self.cluster_scores(None).groups[(self.parameter, self.period), "stations"]
        return self if self.level == "pooled" else replace(self, level="stations", groups=groups)


def gather_study(
    map_partitions: MapPartitions,
    settings: Settings,
    indicators: Sequence[Indicator],
    *,
    whole_series: bool,
    share: bool = True,
) -> Study | Message:
    """The study of all the partitions, or the reason why they cannot be scored apart.

    `indicators` are scored in the first pass. `whole_series` says that the partitions hold the
    data's own stations whole, and not only the groups to score.
    """
    first = ClusterScores(map_partitions, settings, indicators, share)
    done = dict.fromkeys([None, *indicators], first)

    def cluster_scores(indicator: Indicator | None) -> ClusterScores:
        if indicator is not None and indicator not in done:
            done[indicator] = ClusterScores(map_partitions, settings, [indicator], share)
        return done[indicator]

    def unshared() -> Study:
        study = gather_study(
            map_partitions, settings, indicators, whole_series=whole_series, share=False
        )
        assert isinstance(study, Study)
        return study

    if not first.parts:
        raise InputError(Message("partitions-no-rows"))
    if cause := _disagreement(first.parts, whole_series):
        return cause
    ledger = _added_up([part.ledger for part in first.parts], "count")
    file_ledger = _added_up([part.file_ledger for part in first.parts], "rows")
    if not first.groups:
        raise no_pairs(ledger)
    outline = _outline(first, settings)
    check_parameter_names(outline.pairs.quantities, settings)
    observed_totals = _merged([part.observed_totals for part in first.parts])
    tidal = {name for part in first.parts for name in part.tidal}
    scales = {
        name: Scale.of(
            name,
            quantity,
            partial(observed_totals.__getitem__, name),
            settings,
            has_times=any(part.has_times for part in first.parts),
            is_tidal=partial(tidal.__contains__, name),
        )
        for name, quantity in outline.pairs.quantities.items()
    }
    keys = [key for key, level in first.groups if level == "groups"]
    named = first.in_order(outline.period_column, (period for _, period in keys))
    periods = list(dict.fromkeys([*settings.periods, *named]))
    unreached = {shortfall.period for shortfall in outline.shortfalls}
    if empty := set(periods) - {period for _, period in keys} - unreached:
        raise InputError(Message("period-no-pairs", name=min(empty)))
    no_rows = np.empty(0, np.intp)
    samples = tuple(
        PartitionedSample(
            *key,
            scale=scales[key[0]],
            models=outline.models,
            pairs=outline.pairs,
            picked=no_rows,
            bounds=np.zeros(1, np.intp),
            groups=first.groups[key, "groups"],
            station_columns=outline.station_columns,
            study_stations=outline.station_columns,
            level="groups",
            cluster_scores=cluster_scores,
        )
        for key in sorted(keys, key=lambda key: (list(scales).index(key[0]), periods.index(key[1])))
    )
    return replace(
        outline,
        samples=samples,
        count=lambda: ledger,
        count_files=lambda: file_ledger,
        select_unshared=unshared if any(part.shares_rows for part in first.parts) else None,
        in_memory=False,
    )


def _disagreement(parts: Sequence[PartitionResult], whole_series: bool) -> Message | None:
    """A fact that the partitions settled in different ways, so that it takes all the rows."""
    if len({frozenset(part.outline.models) for part in parts}) > 1:
        return Message("partitions-differ-in-models")
    # A parameter's label gains its unit only in a partition that has it in several.
    variants: dict[str, set[frozenset[Any]]] = {}
    for part in parts:
        in_partition: dict[str, set[Any]] = {}
        for label, quantity in part.outline.pairs.quantities.items():
            in_partition.setdefault(fold(quantity.name).rstrip("."), set()).add((label, quantity))
        for name, described in in_partition.items():
            variants.setdefault(name, set()).add(frozenset(described))
    for name, ways in variants.items():
        if len(ways) > 1:
            return Message("partitions-differ-in-parameter", name=name)
    codes = [code for part in parts for code in part.missing_codes]
    # A negative code among positive values is plain however the rows are divided.
    if (
        codes
        and not whole_series
        and (max(codes) >= 0 or any(part.has_negatives for part in parts))
    ):
        return Message("partitions-split-series", number=codes[0])
    return None


def _added_up(tables: Sequence[pd.DataFrame], count: str) -> pd.DataFrame:
    table = pd.concat(tables, ignore_index=True)
    keys = [name for name in table if name != count]
    return table.groupby(keys, sort=False, as_index=False)[count].sum()[table.columns]


def _outline(cluster_scores: ClusterScores, settings: Settings) -> Study:
    outlines = [part.outline for part in cluster_scores.parts]
    quantities = dict(item for outline in outlines for item in outline.pairs.quantities.items())
    quantities = {name: quantities[name] for name in cluster_scores.in_order(PARAMETER, quantities)}
    whole = outlines[0]
    if len(quantities) == 1 and PARAMETER not in map(fold, settings.by or ()):
        by = tuple(name for name in whole.by if name != PARAMETER)
        whole = replace(whole, by=by, parameter_column=None)
    notes = dict.fromkeys(note for outline in outlines for note in outline.messages)
    conflicts = tuple(unit for outline in outlines for unit in outline.pairs.unit_conflicts)
    return replace(
        whole,
        pairs=replace(whole.pairs, quantities=quantities, unit_conflicts=conflicts),
        shortfalls=tuple(shortfall for outline in outlines for shortfall in outline.shortfalls),
        messages=(Message("partitions-limits"), *notes),
    )
