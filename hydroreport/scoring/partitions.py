"""A study whose pairs lie in partitions that each hold whole stations."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from operator import add
from typing import Any, Literal

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.indicators import Indicator, Score, find
from hydroreport.indicators.blocks import Indices
from hydroreport.indicators.merging import Record, recorded, replayed
from hydroreport.messages import Message
from hydroreport.pairing import Column, Pairs, make_pairs
from hydroreport.pairing.pairs import PARAMETER
from hydroreport.readers import load
from hydroreport.readers.numeric import codes_among
from hydroreport.scoring.sample import ABSENT, Sample
from hydroreport.scoring.scale import Scale, Survey
from hydroreport.scoring.study import Study, check_parameter_names, no_pairs, select
from hydroreport.settings import Settings, fold

Key = tuple[str, str]  # parameter, period
Level = Literal["groups", "stations", "pooled"]
Records = Mapping[tuple[Key, str], Record]  # by sample and model
# Calls a function on every partition, whose index holds its rows' places in the whole table.
Spread = Callable[[Callable[[pd.DataFrame], Any]], Sequence[Any]]


@dataclass(frozen=True)
class Part:
    """What one partition sends back: no pairs, only a row for each of its groups."""

    outline: Study  # with no pairs, samples or ledger
    ledger: pd.DataFrame
    file_ledger: pd.DataFrame
    # Whether sharing rows cost some model a pair of its own.
    shares_rows: bool
    # The numbers that were taken as codes for a missing value, and whether any value is negative.
    missing_codes: list[float]
    has_negatives: bool
    surveys: Mapping[str, Survey]
    groups: Mapping[tuple[Key, Level], pd.DataFrame]
    # Columns by model and: "n", or an indicator's key with "value", "reason" or "skipped".
    scores: Mapping[tuple[Key, Level], pd.DataFrame]
    records: Records
    # By label column: where in the whole table each label first stands.
    firsts: Mapping[str, pd.Series]


def score_partition(
    settings: Settings,
    share: bool,
    wanted: Sequence[str | Indicator],
    first: Records | None,
    rows: pd.DataFrame,
) -> Part | None:
    """Score a partition. `first`, the first pass's records merged, makes this the second pass."""
    if rows.empty:
        return None
    indicators = [find(each) if isinstance(each, str) else each for each in wanted]
    pairs = make_pairs(load(rows, settings.reading()), {}, settings)
    study = select(pairs, settings, whole=False, share=share)
    in_order = any(each.kind == "sequence" for each in indicators)
    groups, scores, records = {}, {}, {}
    for sample in study.samples:
        key = sample.parameter, sample.period
        levels: dict[Level, Sample] = {"groups": sample, "stations": sample.by_station}
        for level, each in levels.items() if first is None else ():
            groups[key, level], scores[key, level] = each.groups, _columns(each, indicators)
        pooled = sample.by_station.chronological.pooled if in_order else sample.pooled
        for model in (model for model in study.models if pooled.n(model).any()):
            sums = pooled.sums(model, series=in_order)
            records[key, model] = recorded(sums, indicators, first[key, model] if first else None)
    places = pd.Series(np.resize(rows.index, len(pairs)))
    firsts = {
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
    return Part(
        replace(
            study,
            pairs=no_rows,
            samples=(),
            count=pd.DataFrame,
            count_files=pd.DataFrame,
            messages=tuple(study.notes),
            select_unshared=None,
        ),
        study.ledger,
        study.file_ledger,
        study.select_unshared is not None,
        codes_among(reason for reason in reasons if isinstance(reason, Message)),
        any((side.values < 0).any() for side in sides),
        {name: scale.survey() for name, scale in study.scales.items()},
        groups,
        scores,
        records,
        firsts,
    )


def _columns(sample: Sample, indicators: Sequence[Indicator]) -> pd.DataFrame:
    columns = {}
    for model in sample.models:
        columns[model, "", "n"] = sample.n(model)
        for each in indicators:
            found = *sample.score(each, model), sample.left_out(each, model)
            for name, values in zip(("value", "reason", "skipped"), found, strict=True):
                columns[model, each.key, name] = values
    return pd.DataFrame(columns)


class Passes:
    """Some indicators over all the partitions: by group at once, and pooled when asked for."""

    def __init__(
        self, spread: Spread, settings: Settings, indicators: Sequence[Indicator], share: bool
    ) -> None:
        # A built-in indicator travels as its key; a user's own as its code.
        wanted = [each if each.own else each.key for each in indicators]
        self.indicators, self.spread = indicators, spread
        self.task = partial(score_partition, settings, share, wanted)
        self.parts: list[Part] = [part for part in spread(partial(self.task, None)) if part]
        self.first = _merged([part.records for part in self.parts])
        self.groups: dict[tuple[Key, Level], pd.DataFrame] = {}
        self.scores: dict[tuple[Key, Level], pd.DataFrame] = {}
        self.firsts = {
            name: pd.concat([part.firsts.get(name) for part in self.parts]).groupby(level=0).min()
            for name in {name for part in self.parts for name in part.firsts}
        }
        for place in dict.fromkeys(place for part in self.parts for place in part.groups):
            found = [part for part in self.parts if place in part.groups]
            groups = pd.concat([part.groups[place] for part in found], ignore_index=True)
            scores = pd.concat([part.scores[place] for part in found], ignore_index=True)
            columns = list(found[0].outline.station_columns)
            order = groups.sort_values(columns, kind="stable", key=self._places).index
            self.groups[place] = groups.loc[order].reset_index(drop=True)
            self.scores[place] = scores.loc[order]

    def _places(self, labels: pd.Series) -> pd.Series:
        return labels.map(str).map(self.firsts[str(labels.name)])

    def in_order(self, column: str | None, labels: Iterable[str]) -> list[str]:
        """The labels in order of appearance, as they are in memory."""
        return sorted(labels, key=lambda label: self.firsts.get(column or "", {}).get(label, 0))

    @cached_property
    def second(self) -> Records:
        parts = self.spread(partial(self.task, self.first))
        return _merged([part.records for part in parts if part])

    def pooled(self, key: Key, indicator: Indicator, model: str, circular: bool) -> Score:
        if (key, model) not in self.first:
            return Score(np.array([np.nan]), np.array([ABSENT], object))
        records = self.first[key, model], self.second[key, model]
        return replayed(*records, self.indicators, circular)[self.indicators.index(indicator)]


def _merged(mappings: Sequence[Mapping[Any, Any]]) -> dict[Any, Any]:
    keys = dict.fromkeys(key for each in mappings for key in each)
    return {key: reduce(add, (each[key] for each in mappings if key in each)) for key in keys}


@dataclass(frozen=True, eq=False)
class Tallied(Sample):
    """A sample that has its groups' scores and none of their pairs."""

    level: Level
    # The passes that hold an indicator, which are run if none do yet. None: any.
    passes: Callable[[Indicator | None], Passes] = field(repr=False)

    def _column(self, model: str, indicator: Indicator | None, name: str) -> Any:
        level = "stations" if self.level == "pooled" else self.level
        scores = self.passes(indicator).scores[(self.parameter, self.period), level]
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
        return self.passes(indicator).pooled(key, indicator, model, self.quantity.circular)

    @cached_property
    def pooled(self) -> "Sample":
        return replace(self, level="pooled", groups=pd.DataFrame(index=[0]), station_columns=())

    @cached_property
    def by_station(self) -> "Sample":
        groups = self.passes(None).groups[(self.parameter, self.period), "stations"]
        return self if self.level == "pooled" else replace(self, level="stations", groups=groups)


def gather_study(
    spread: Spread,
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
    first = Passes(spread, settings, indicators, share)
    done = dict.fromkeys([None, *indicators], first)

    def passes(indicator: Indicator | None) -> Passes:
        if indicator is not None and indicator not in done:
            done[indicator] = Passes(spread, settings, [indicator], share)
        return done[indicator]

    def unshared() -> Study:
        study = gather_study(spread, settings, indicators, whole_series=whole_series, share=False)
        assert isinstance(study, Study)
        return study

    if not first.parts:
        raise InputError("There are no usable pairs: the data have no rows.")
    if cause := _disagreement(first.parts, whole_series):
        return cause
    ledger = _added_up([part.ledger for part in first.parts], "count")
    file_ledger = _added_up([part.file_ledger for part in first.parts], "rows")
    if not first.groups:
        raise no_pairs(ledger)
    outline = _outline(first, settings)
    check_parameter_names(outline.pairs.quantities, settings)
    surveys = _merged([part.surveys for part in first.parts])
    scales = {
        name: Scale.of(name, quantity, partial(surveys.__getitem__, name), settings)
        for name, quantity in outline.pairs.quantities.items()
    }
    keys = [key for key, level in first.groups if level == "groups"]
    found = first.in_order(outline.period_column, (period for _, period in keys))
    periods = list(dict.fromkeys([*settings.periods, *found]))
    unreached = {shortfall.period for shortfall in outline.shortfalls}
    if empty := set(periods) - {period for _, period in keys} - unreached:
        raise InputError(f"Period {min(empty)!r} holds no usable pairs.")
    nowhere = np.empty(0, np.intp)
    samples = tuple(
        Tallied(
            *key,
            scales[key[0]],
            outline.models,
            outline.pairs,
            nowhere,
            nowhere,
            first.groups[key, "groups"],
            outline.station_columns,
            "groups",
            passes,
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


def _disagreement(parts: Sequence[Part], whole_series: bool) -> Message | None:
    """A fact that the partitions settled in different ways, so that it takes all the rows."""
    if len({frozenset(part.outline.models) for part in parts}) > 1:
        return Message("partitions-differ-in-models")
    # A parameter's label gains its unit only in a partition that has it in several.
    variants: dict[str, set[frozenset[Any]]] = {}
    for part in parts:
        own: dict[str, set[Any]] = {}
        for label, quantity in part.outline.pairs.quantities.items():
            own.setdefault(fold(quantity.name).rstrip("."), set()).add((label, quantity))
        for name, described in own.items():
            variants.setdefault(name, set()).add(frozenset(described))
    for name, ways in variants.items():
        if len(ways) > 1:
            return Message("partitions-differ-in-parameter", name=name)
    codes = [code for part in parts for code in part.missing_codes]
    # A negative code among positive values is plain however the rows are divided.
    if codes and not whole_series and (max(codes) >= 0 or any(p.has_negatives for p in parts)):
        return Message("partitions-split-series", number=codes[0])
    return None


def _added_up(tables: Sequence[pd.DataFrame], count: str) -> pd.DataFrame:
    table = pd.concat(tables, ignore_index=True)
    keys = [name for name in table if name != count]
    return table.groupby(keys, sort=False, as_index=False)[count].sum()[table.columns]


def _outline(passes: Passes, settings: Settings) -> Study:
    outlines = [part.outline for part in passes.parts]
    quantities = dict(item for each in outlines for item in each.pairs.quantities.items())
    quantities = {name: quantities[name] for name in passes.in_order(PARAMETER, quantities)}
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
