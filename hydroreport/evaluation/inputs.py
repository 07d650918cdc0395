"""From whatever users hand over to pairs, doing again only the work that a change makes stale."""

import os
from collections.abc import Callable, Hashable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from hydroreport.errors import Choice, InputError
from hydroreport.examples import Example, example
from hydroreport.files import expanded, state_of
from hydroreport.messages import Message
from hydroreport.pairing import (
    STATION,
    Pairs,
    about_run,
    columns_to_score_by,
    describe,
    lone_names,
    resolve,
)
from hydroreport.progress import track
from hydroreport.readers import load
from hydroreport.readers.formats.frames import from_columns
from hydroreport.settings import EVERY, Settings
from hydroreport.settings.project import open_project, with_paths

Made = TypeVar("Made")


class StepCache:
    """The latest result of each step of the work, with what it was made from."""

    def __init__(self, earlier: "StepCache | None" = None) -> None:
        self._steps: dict[Hashable, tuple[Any, Any]] = dict(earlier._steps) if earlier else {}

    def get(self, step: Hashable, key: Any, make: Callable[[], Made]) -> Made:
        if step not in self._steps or self._steps[step][0] != key:
            self._steps[step] = key, make()
        return self._steps[step][1]


@dataclass(frozen=True, eq=False)
class HeldData:
    """Data in memory. It is equal only to itself, so that it can stand in a StepCache's key."""

    data: Any


@dataclass(frozen=True, eq=False)
class Inputs:
    """The settings, and the data that are not files and so have no place in them."""

    settings: Settings
    source: HeldData | None = None
    runs: Mapping[str, HeldData] = field(default_factory=dict)
    project: str | None = None  # the project file that the settings came from
    run_order: tuple[str, ...] = ()  # as given, where some runs are files and some are not
    # The runs whose data were replaced since their unit was last given.
    replaced_runs: frozenset[str] = frozenset()

    def changed(self, changes: Mapping[str, Any]) -> "Inputs":
        """Apply changes to the settings. `source` and `runs` may be data as well as paths."""
        changes, inputs = dict(changes), self
        if "source" in changes:
            source = changes["source"]
            held = None if source is None or _is_path(source) else _hold(source)
            changes = {"example": None, **changes, "source": None if held else source}
            inputs = replace(inputs, source=held)
        if "runs" in changes:
            runs = _named_runs(changes["runs"])
            changes["runs"] = {name: run for name, run in runs.items() if _is_path(run)}
            in_memory = {name: _hold(run) for name, run in runs.items() if not _is_path(run)}
            inputs = replace(inputs, runs=in_memory, run_order=tuple(runs))
        settings = self.settings.replace(**changes)
        # Absolute, so that a later change of working folder cannot swap the files.
        settings = with_paths(settings, lambda path: str(expanded(path).absolute()))
        inputs = replace(inputs, settings=settings)
        before, after = self.given_runs, inputs.given_runs
        replaced = {name for name in before if before[name] != after.get(name, before[name])}
        stale = frozenset() if "model_unit" in changes else self.replaced_runs | replaced
        return replace(inputs, replaced_runs=stale)

    @property
    def given_runs(self) -> dict[str, str | HeldData]:
        """The user's runs in order, each a path or data."""
        runs: dict[str, str | HeldData] = {**self.settings.runs, **self.runs}
        return {name: runs[name] for name in (*self.run_order, *runs) if name in runs}

    @property
    def paths(self) -> list[str]:
        """The files that are read, which nothing may be written over."""
        held = (each.data for each in (self.source, *self.runs.values()) if each)
        read = [getattr(getattr(data, "attrs", {}).get("reading"), "path", None) for data in held]
        named = [self.project, self.settings.source, *self.settings.runs.values()]
        return [path for path in (*named, *read) if path]

    def sides(self, memo: StepCache) -> tuple[str | HeldData, dict[str, str | HeldData]]:
        """The source and each run: a path, or data."""
        settings = self.settings
        source: str | HeldData | None = self.source or settings.source
        runs: dict[str, str | HeldData] = {}
        if name := settings.example:
            if source:
                raise InputError("Give a file or an example, not both.")
            source, built_in = memo.get("example", name, lambda: _held_example(example(name)))
            runs |= built_in
        if not source:
            raise InputError("There are no data. Give a file, or an example such as 'friction'.")
        return source, runs | self.given_runs

    def tables(self, memo: StepCache) -> tuple[HeldData, dict[str, HeldData]]:
        """The source and each run as tables, read again only if a file or an option changed."""
        source, runs = self.sides(memo)
        for name in self.settings.run_reading:
            if name not in (*runs, EVERY):
                raise InputError(f"Setting 'run_reading' names {name!r}, which is not a run.")

        def table(side: str | HeldData, run: str | None) -> HeldData:
            options = self.settings.reading(run)
            data, state = (
                (side.data, side) if isinstance(side, HeldData) else (side, state_of(side))
            )
            with nullcontext() if run is None else about_run(run):
                return memo.get(
                    ("read", run), (state, options), lambda: HeldData(load(data, options))
                )

        observations = table(source, None)
        return observations, {name: table(runs[name], name) for name in track(runs, "Reading runs")}

    def pairs(self, memo: StepCache) -> Pairs:
        """The pairs, made again only if a table or an option for pairing has changed."""
        settings = self.settings
        source, runs = self.tables(memo)
        frames = {name: run.data for name, run in runs.items()}
        # In a table of pairs, `models` and `by` say which columns are read.
        columns: Hashable = settings.models, settings.by
        if runs:
            columns = frozenset(columns_to_score_by(source.data, settings.by)) - {STATION}
        key = source, list(runs.items()), settings.key("pair"), columns
        data = memo.get("describe", key, lambda: describe(source.data, frames, settings))
        lone = lone_names(data, settings)
        pairs = memo.get("pair", (data, lone), lambda: resolve(data, settings, lone))
        pairs.check_parameters(settings.parameters)
        self._check_units_of_new_runs(pairs)
        return pairs

    def _check_units_of_new_runs(self, pairs: Pairs) -> None:
        """Ask about a unit that was given for a run's earlier file, if its new one disagrees."""
        for conflict in pairs.unit_conflicts:
            if conflict.setting == "model_unit" and conflict.name in self.replaced_runs:
                given = dict(self.settings.model_unit)
                others = {name: unit for name, unit in given.items() if name != conflict.name}
                choices = [
                    Choice(Message("in-unit", unit=conflict.stated), "model_unit", others),
                    Choice(Message("in-unit", unit=conflict.given), "model_unit", given),
                ]
                raise InputError(Message("unit-of-replaced-run", **vars(conflict)), choices)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Paired(Pairs):
    """What `hr.pair` returns: pairs that remember how they were made."""

    inputs: Inputs
    memo: StepCache

    def to_frame(self) -> pd.DataFrame:
        """One row an observation, with a column for each run; NaN where there is no pair."""
        known = {"time": self.time, "depth": self.depth, "observed": self.observed.values}
        columns = [(name, values) for name, values in known.items() if values is not None]
        columns += [(name, column.values) for name, column in self.predicted.items()]
        series = [pd.Series(values, name=name) for name, values in columns]
        return pd.concat([self.labels.reset_index(drop=True), *series], axis=1)

    def __repr__(self) -> str:
        known = ~np.isnan(self.observed.values)
        counts = (
            f"{np.count_nonzero(known & ~np.isnan(run.values)):,} paired with {name}"
            for name, run in self.predicted.items()
        )
        head = f"{len(self):,} observations: {', '.join(counts)}"
        return "\n".join([head, *self.notes])


def pair(observations: Any, runs: Any, **options: Any) -> Paired:
    """Pair observations with model runs that are on their own clocks, for `hr.evaluate`.

    Each side is a path, a Series with a time index, or a DataFrame with `time`, `value` and
    optionally `station`, `parameter`, `depth` and `unit`. `runs` maps names to runs. The options
    are settings, such as `max_gap`, `model_zone` and `station_map`.
    """
    if not _named_runs(runs):
        raise InputError("There is no run to pair with. Give runs as {'name': data}.")
    inputs, memo = (
        Inputs(Settings()).changed({"source": observations, "runs": runs, **options}),
        StepCache(),
    )
    pairs = inputs.pairs(memo)
    values = {each.name: getattr(pairs, each.name) for each in fields(pairs)}
    return Paired(**values, inputs=inputs, memo=memo)


class Reusable:
    """A result that keeps its inputs and its work, so that another can start from it."""

    def __init__(self, inputs: Inputs, cache: StepCache) -> None:
        self._inputs = inputs
        self._cache = cache


def inputs_for(source: Any, options: Mapping[str, Any]) -> tuple[Inputs, StepCache]:
    """Make sense of what `hr.evaluate` is given."""
    memo = StepCache()
    if isinstance(source, Reusable):
        inputs, memo = source._inputs, StepCache(source._cache)
    elif isinstance(source, Paired):
        inputs, memo = source.inputs, StepCache(source.memo)
    elif isinstance(source, Settings):
        inputs = Inputs(source)
    elif _is_path(source) and Path(source).suffix.lower() == ".toml":
        project = expanded(source).absolute()
        inputs = Inputs(open_project(project), project=str(project))
    elif isinstance(source, Example):
        inputs = Inputs(source.settings.replace(example=source.name))
        original = memo.get("example", source.name, lambda: _held_example(example(source.name)))
        if _is_edited(source, *original):
            # No longer the example that a project file could name.
            inputs = inputs.changed({"source": source.table, "runs": source.runs})
    elif source is None and options.get("example"):
        found = example(options["example"])
        inputs = Inputs(found.settings)
        memo.get("example", found.name, lambda: _held_example(found))
    else:
        inputs, options = Inputs(Settings()), {"source": source, **options}
    return inputs.changed(options), memo


def _is_edited(given: Example, table: HeldData, runs: Mapping[str, HeldData]) -> bool:
    same_runs = list(given.runs) == list(runs) and all(
        run.data.equals(given.runs[name]) for name, run in runs.items()
    )
    return not (same_runs and table.data.equals(given.table))


def _held_example(found: Example) -> tuple[HeldData, dict[str, HeldData]]:
    return _hold(found.table), {name: _hold(run) for name, run in found.runs.items()}


def is_dask(data: Any) -> bool:
    return type(data).__module__.startswith("dask")


def _is_path(value: Any) -> bool:
    return isinstance(value, os.PathLike) or (isinstance(value, str) and "\n" not in value)


def _named_runs(runs: Any) -> dict[str, Any]:
    if runs is None:
        return {}
    if isinstance(runs, list | tuple):
        raise InputError("Give runs by name, as {'run A': data, 'run B': data}.")
    # An xarray Dataset is a Mapping too, but it is one run.
    if not isinstance(runs, Mapping) or hasattr(runs, "data_vars"):
        return {Path(str(runs)).stem if _is_path(runs) else "model": runs}
    return {str(name): run for name, run in runs.items()}


def _hold(data: Any) -> HeldData:
    """Results are computed late, so later edits to the user's table must not reach them."""
    if isinstance(data, HeldData):
        return data
    if isinstance(data, dict):
        try:
            data = from_columns(data)
        except ValueError as error:
            raise InputError(f"The columns have unequal lengths or no rows: {error}.") from None
    if isinstance(data, pd.DataFrame | pd.Series):
        # pandas 3 copies on write.
        data = data.copy(deep=pd.__version__.startswith("2."))
    elif is_dask(data):
        data = data.copy()
    elif hasattr(data, "coords"):
        data = data.copy(deep=True)
    return HeldData(data)
