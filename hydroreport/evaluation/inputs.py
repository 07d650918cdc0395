"""From what users give to pairs. After a change, only the work that it affects is done again."""

import os
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from hydroreport.errors import Choice, InputError
from hydroreport.evaluation.pictures import (
    MAX_PICTURES,
    pictures_on_disk,
    read_picture,
    shown_names,
)
from hydroreport.evaluation.wanted_names import observed_names, wanted_of_runs
from hydroreport.examples import Example, example
from hydroreport.files import expanded, real_path, state_of
from hydroreport.messages import Message
from hydroreport.pairing import (
    STATION,
    Pairs,
    columns_to_score_by,
    describe,
    in_run,
    lone_names,
    resolve,
)
from hydroreport.pairing.stations_file import StationsFile, read_stations
from hydroreport.progress import track
from hydroreport.readers import TableSet, Upload, load
from hydroreport.readers.file_sets import data_files_in, files_in, read_files
from hydroreport.readers.formats.frames import from_columns
from hydroreport.readers.formats.swat_folder import CONTROL_FILE, control_beside, output_in
from hydroreport.readers.loading import is_large_output
from hydroreport.readers.outline import Outline, read_outline
from hydroreport.readers.wanted import EVERYTHING, Wanted
from hydroreport.settings import EVERY, Settings
from hydroreport.settings.project import open_project, with_paths

Result = TypeVar("Result")


class StepCache:
    """The latest result of each step of the work, with what it was made from."""

    def __init__(self, earlier: "StepCache | None" = None) -> None:
        self._steps: dict[Hashable, tuple[Any, Any]] = dict(earlier._steps) if earlier else {}

    def get(self, step: Hashable, key: Any, make: Callable[[], Result]) -> Result:
        """The step's last result if its key is the same, or else a new one from `make`."""
        if step not in self._steps or self._steps[step][0] != key:
            self._steps[step] = key, make()
        return self._steps[step][1]


@dataclass(frozen=True, eq=False)
class HeldData:
    """Data in memory. It is equal only to itself, so that it can stand in a StepCache's key."""

    data: Any  # of a list, a tuple of paths and of further HeldData


GivenData = str | tuple[str, ...] | HeldData


def parts_of(side: GivenData) -> list[str | HeldData]:
    """The paths and the data in memory that make up a side."""
    if isinstance(side, HeldData):
        return list(side.data) if isinstance(side.data, tuple) else [side]
    return [side] if isinstance(side, str) else list(side)


def named_files(side: GivenData) -> list[tuple[str, str | HeldData]]:
    """Each file of a side with its name. Folders and patterns are expanded."""
    files: dict[str, str | HeldData] = {}
    for number, part in enumerate(parts_of(side), 1):
        if isinstance(part, str):
            files |= {file: file for file in files_in(output_in(part))}
            continue
        reading = getattr(part.data, "attrs", {}).get("reading")
        name = getattr(reading, "path", None)
        if isinstance(part.data, Upload | pd.Series):
            name = part.data.name
        if not isinstance(name, str) or name in files:
            name = str(Message("numbered-table", number=number))
        files[name] = part
    return list(files.items())


def _state_of(file: str | HeldData | None) -> Hashable:
    return state_of(file) if isinstance(file, str) else file


def _data_of(file: str | HeldData | None) -> Any:
    return file.data if isinstance(file, HeldData) else file


@dataclass(frozen=True, eq=False)
class Inputs:
    """The settings, and the data that are not files and so have no place in them."""

    settings: Settings
    source: HeldData | None = None
    runs: Mapping[str, HeldData] = field(default_factory=dict)
    stations_table: HeldData | None = None
    pictures: Mapping[str, Upload] = field(default_factory=dict)
    outline_upload: HeldData | None = None
    project: str | None = None  # the project file that the settings came from
    run_order: tuple[str, ...] = ()  # as given, where some runs are files and some are not
    # The runs whose data were replaced since their unit was last given.
    replaced_runs: frozenset[str] = frozenset()

    def changed(self, changes: Mapping[str, Any]) -> "Inputs":
        """Apply changes to the settings. `source` and `runs` may be data as well as paths."""
        changes, inputs = dict(changes), self
        if "source" in changes:
            source = changes["source"]
            changes.setdefault("example", None)
            held = None
            if source is not None and not _are_paths(source):
                held, changes["source"] = _hold(source), None
            inputs = replace(inputs, source=held)
        if "stations_file" in changes:
            stations, held = changes["stations_file"], None
            if stations is not None and not _is_path(stations):
                held, changes["stations_file"] = _hold(stations), None
            inputs = replace(inputs, stations_table=held)
        if "outline" in changes:
            held = None
            if isinstance(changes["outline"], Upload):
                held, changes["outline"] = HeldData(changes["outline"]), None
            inputs = replace(inputs, outline_upload=held)
        if "runs" in changes:
            runs = named_runs(changes["runs"])
            changes["runs"] = {name: run for name, run in runs.items() if _are_paths(run)}
            in_memory = {name: _hold(run) for name, run in runs.items() if not _are_paths(run)}
            inputs = replace(inputs, runs=in_memory, run_order=tuple(runs))
        if "pictures" in changes:
            inputs, changes["pictures"] = inputs._holding_pictures(changes["pictures"])
        settings = self.settings.replace(**changes)
        # Absolute, so that a later change of working folder cannot swap the files.
        settings = with_paths(settings, lambda path: str(expanded(path).absolute()))
        inputs = replace(inputs, settings=settings)
        before, after = self.given_runs, inputs.given_runs
        replaced = {name for name in before if before[name] != after.get(name, before[name])}
        stale = frozenset() if "model_unit" in changes else self.replaced_runs | replaced
        return replace(inputs, replaced_runs=stale)

    def _holding_pictures(self, pictures: Any) -> tuple["Inputs", Any]:
        """Keep the uploaded pictures, and give the rest, which are paths, for the settings."""
        if not isinstance(pictures, Mapping):
            return replace(self, pictures={}), pictures
        if len(pictures) > MAX_PICTURES:
            raise InputError(Message("pictures-too-many", most=MAX_PICTURES))
        uploads = {name: file for name, file in pictures.items() if isinstance(file, Upload)}
        paths = {name: file for name, file in pictures.items() if name not in uploads}
        return replace(self, pictures=uploads), paths

    def with_pictures_of_text(self, project_folder: Path | None = None) -> "Inputs":
        """Add the files that the text shows as pictures. It must not be an uploaded text."""
        files = pictures_on_disk(self.settings, project_folder)
        return self.changed({"pictures": files | self.given_pictures}) if files else self

    @property
    def given_pictures(self) -> dict[str, str | Upload]:
        """The user's pictures by their names in the text, each as a path or an upload."""
        return {**self.settings.pictures, **self.pictures}

    def picture_contents(self) -> dict[str, bytes]:
        """The bytes of the pictures that the text shows."""
        shown = shown_names(self.settings)
        return {
            name: read_picture(file) if isinstance(file, str) else file.content
            for name, file in self.given_pictures.items()
            if name in shown
        }

    @property
    def given_runs(self) -> dict[str, GivenData]:
        """The user's runs in order, each as paths or data."""
        runs: dict[str, GivenData] = {**self.settings.runs, **self.runs}
        return {name: runs[name] for name in (*self.run_order, *runs) if name in runs}

    @property
    def paths(self) -> list[str]:
        """The project and the files behind data in memory, which nothing may be written over."""
        paths = [self.project]
        for held in filter(None, (self.source, self.stations_table, *self.runs.values())):
            for part in parts_of(held):
                # A table from `hr.read` knows the file that it came from.
                attributes = {} if isinstance(part, str) else getattr(part.data, "attrs", {})
                path = getattr(attributes.get("reading"), "path", None)
                paths += data_files_in(part) if isinstance(part, str) else [path]
        return [path for path in paths if path]

    def sides(self, cache: StepCache) -> tuple[GivenData | None, dict[str, GivenData]]:
        """The source and each run, as paths or data. Runs that hold their pairs need no source."""
        settings = self.settings
        source: GivenData | None = self.source or settings.source
        runs: dict[str, GivenData] = {}
        if name := settings.example:
            if source:
                raise InputError(Message("file-and-example"))
            source, built_in = cache.get("example", name, lambda: _held_example(example(name)))
            runs |= built_in
        runs |= self.given_runs
        if not source and not runs:
            raise InputError(Message("no-data-given"))
        return source, runs

    def tables(self, cache: StepCache) -> tuple[TableSet | None, dict[str, TableSet]]:
        """The source and each run as tables, read again only if a file or an option changed."""
        source, runs = self.sides(cache)
        for name in self.settings.run_reading:
            if name not in (*runs, EVERY):
                raise InputError(Message("reading-of-unknown-run", run=name))
        observations = None if source is None else self._tables_of(source, None, cache)
        run_tables = {}
        for name in track(runs, Message("progress-reading-runs")):
            try:
                run_tables[name] = self._tables_of(runs[name], name, cache, observations)
            except InputError as error:
                raise in_run(error, name) from error.__cause__
        return observations, run_tables

    def _tables_of(
        self,
        side: GivenData,
        run: str | None,
        cache: StepCache,
        observations: TableSet | None = None,
    ) -> TableSet:
        """A side's tables. A folder is looked into each time, so that a new file is seen."""
        options = self.settings.reading(run, own_pairs=not self.has_source)
        files = named_files(side)
        if self.settings.stations_file and len(files) > 1:
            listed = real_path(Path(self.settings.stations_file))
            files = [(name, file) for name, file in files if real_path(Path(name)) != listed]
        # SWAT's file.cio is no table. It dates the outputs that are given with it or lie beside it.
        given_controls = [file for name, file in files if Path(name).name == CONTROL_FILE]
        if len(files) > len(given_controls):
            files = [(name, file) for name, file in files if file not in given_controls]
        sole_control = given_controls[0] if len(given_controls) == 1 else None
        controls = [
            (control_beside(file) if isinstance(file, str) else None) or sole_control
            for _, file in files
        ]
        wanted = [self._wanted_of(file, observations, cache) for _, file in files]
        states = [
            (_state_of(file), _state_of(control), own_names)
            for (_, file), control, own_names in zip(files, controls, wanted, strict=True)
        ]

        def read(position: int) -> pd.DataFrame:
            name, file = files[position]
            arguments = _data_of(file), options, wanted[position], _data_of(controls[position])
            key = states[position], options
            return cache.get(("read", run, name), key, lambda: load(*arguments))

        numbered = [(name, position) for position, (name, _) in enumerate(files)]
        return cache.get(("tables", run), (states, options), lambda: read_files(numbered, read))

    def _wanted_of(
        self, file: str | HeldData, observations: TableSet | None, cache: StepCache
    ) -> Wanted:
        """What to read of a file. Only a run's large output is read in part."""
        if observations is None or not is_large_output(_data_of(file)):
            return EVERYTHING
        observed = cache.get("observed names", observations, lambda: observed_names(observations))
        return wanted_of_runs(observed, self.settings)

    @property
    def has_source(self) -> bool:
        """Whether there are observations or pairs apart from the runs."""
        return bool(self.source or self.settings.source or self.settings.example)

    def pairs(self, cache: StepCache) -> Pairs:
        """The pairs, made again only if a table or an option for pairing has changed."""
        settings = self.settings
        source, runs = self.tables(cache)
        # In a table of pairs, `models` and `by` say which columns are read.
        columns: Hashable = settings.models, settings.by
        if runs and source:
            own = {str(column) for table in source.tables for column in table.columns}
            headings = pd.DataFrame(columns=sorted(own))
            columns = frozenset(columns_to_score_by(headings, settings.by)) - {STATION}
        key = source, list(runs.items()), settings.key("pair"), columns
        data = cache.get("describe", key, lambda: describe(source, runs, settings))
        lone = lone_names(data, settings)
        listed = self.stations(cache)
        pairs = cache.get(
            "pair", (data, lone, listed), lambda: resolve(data, settings, lone, listed)
        )
        pairs.check_parameters(settings.parameters)
        self._check_units_of_new_runs(pairs)
        return pairs

    def stations(self, cache: StepCache) -> StationsFile | None:
        """What the stations file says, read again only if it has changed."""
        path, held = self.settings.stations_file, self.stations_table
        if held:
            return cache.get("stations", held, lambda: read_stations(load(held.data)))
        if path is None:
            return None
        return cache.get("stations", state_of(path), lambda: read_stations(load(path)))

    def outline(self, cache: StepCache) -> Outline | None:
        """The lines for the map, read again only if their file has changed."""
        file = self.outline_upload or self.settings.outline
        if file is None:
            return None
        return cache.get("outline", _state_of(file), lambda: read_outline(_data_of(file)))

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


class Reusable:
    """A result that keeps its inputs and its work, so that another can start from it."""

    def __init__(self, inputs: Inputs, cache: StepCache) -> None:
        self._inputs = inputs
        self._cache = cache


def inputs_for(source: Any, options: Mapping[str, Any]) -> tuple[Inputs, StepCache]:
    """The inputs for what `hr.evaluate` is given, and any work that is already done for them."""
    cache = StepCache()
    if isinstance(source, Reusable):
        inputs, cache = source._inputs, StepCache(source._cache)
    elif isinstance(source, Settings):
        inputs = Inputs(source)
    elif _is_path(source) and Path(source).suffix.lower() == ".toml":
        project = expanded(source).absolute()
        inputs = Inputs(open_project(project), project=str(project))
        inputs = inputs.with_pictures_of_text(real_path(project).parent)
    elif isinstance(source, Example):
        inputs = Inputs(source.settings.replace(example=source.name))
        original = cache.get("example", source.name, lambda: _held_example(example(source.name)))
        if _is_edited(source, *original):
            # No longer the example that a project file could name.
            inputs = inputs.changed({"source": source.table, "runs": source.runs})
    elif source is None and options.get("example"):
        chosen = example(options["example"])
        inputs = Inputs(chosen.settings)
        cache.get("example", chosen.name, lambda: _held_example(chosen))
    else:
        inputs, options = Inputs(Settings()), {"source": source, **options}
    inputs = inputs.changed(options)
    if "text" in options or isinstance(source, Settings):
        inputs = inputs.with_pictures_of_text()
    return inputs, cache


def _is_edited(given: Example, table: HeldData, runs: Mapping[str, HeldData]) -> bool:
    same_runs = list(given.runs) == list(runs) and all(
        run.data.equals(given.runs[name]) for name, run in runs.items()
    )
    return not (same_runs and table.data.equals(given.table))


def _held_example(chosen: Example) -> tuple[HeldData, dict[str, HeldData]]:
    return _hold(chosen.table), {name: _hold(run) for name, run in chosen.runs.items()}


def is_dask(data: Any) -> bool:
    """Whether the data are Dask's. This does not import Dask, which may not be installed."""
    return type(data).__module__.startswith("dask")


def _is_path(value: Any) -> bool:
    return isinstance(value, os.PathLike) or (isinstance(value, str) and "\n" not in value)


def _are_paths(value: Any) -> bool:
    return all(map(_is_path, value)) if isinstance(value, list | tuple) else _is_path(value)


def named_runs(runs: Any) -> dict[str, Any]:
    """The runs by name. A single run is named after its file, or else `model`."""
    if runs is None:
        return {}
    if isinstance(runs, list | tuple):
        raise InputError(Message("runs-need-names"))
    # An xarray Dataset is a Mapping too, but it is one run.
    if not isinstance(runs, Mapping) or hasattr(runs, "data_vars"):
        return {Path(str(runs)).stem if _is_path(runs) else "model": runs}
    return {str(name): run for name, run in runs.items()}


def _hold(data: Any) -> HeldData:
    """Keep a copy. Results are computed late, and the user's later edits must not reach them."""
    if isinstance(data, HeldData):
        return data
    if isinstance(data, list | tuple):
        parts = (str(expanded(p).absolute()) if _is_path(p) else _hold(p) for p in data)
        return HeldData(tuple(parts))
    if isinstance(data, dict):
        try:
            data = from_columns(data)
        except ValueError as error:
            raise InputError(Message("columns-make-no-table", cause=str(error))) from None
    if isinstance(data, pd.DataFrame | pd.Series):
        # pandas 3 copies on write.
        data = data.copy(deep=pd.__version__.startswith("2."))
    elif is_dask(data):
        data = data.copy()
    elif hasattr(data, "coords"):
        data = data.copy(deep=True)
    return HeldData(data)
