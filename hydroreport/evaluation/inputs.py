"""From what users give to pairs. After a change, only the work that it affects is done again."""

from collections.abc import Hashable, Mapping
from dataclasses import field, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from hydroreport.errors import Choice, InputError
from hydroreport.evaluation.held_data import (
    GivenData,
    HeldData,
    are_paths,
    data_of,
    hold,
    is_path,
    named_files,
    named_runs,
    parts_of,
    state_of_given,
)
from hydroreport.evaluation.member_columns import (
    model_columns,
    with_members_as_models,
    with_members_stated,
)
from hydroreport.evaluation.own_models import own_models
from hydroreport.evaluation.pictures import (
    MAX_PICTURES,
    pictures_on_disk,
    read_picture,
    shown_names,
)
from hydroreport.evaluation.step_cache import StepCache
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
from hydroreport.pairing.describing.run_folders import sides_in_folders
from hydroreport.pairing.stations_file import StationsFile, read_stations
from hydroreport.progress import track
from hydroreport.readers import TableSet, Upload, load
from hydroreport.readers.file_sets import data_files_in, read_files
from hydroreport.readers.formats.swat_folder import CONTROL_FILE, control_beside
from hydroreport.readers.loading import is_large_output
from hydroreport.readers.outline import Outline, read_outline
from hydroreport.readers.wanted import EVERYTHING, Wanted
from hydroreport.records import frozen_record
from hydroreport.settings import EVERY, Settings
from hydroreport.settings.project import open_project, with_paths


@frozen_record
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
            if source is not None and not are_paths(source):
                held, changes["source"] = hold(source), None
            inputs = replace(inputs, source=held)
        if "stations_file" in changes:
            stations, held = changes["stations_file"], None
            if stations is not None and not is_path(stations):
                held, changes["stations_file"] = hold(stations), None
            inputs = replace(inputs, stations_table=held)
        if "outline" in changes:
            held = None
            if isinstance(changes["outline"], Upload):
                held, changes["outline"] = HeldData(changes["outline"]), None
            inputs = replace(inputs, outline_upload=held)
        if "runs" in changes:
            runs = named_runs(changes["runs"])
            changes["runs"] = {name: run for name, run in runs.items() if are_paths(run)}
            in_memory = {name: hold(run) for name, run in runs.items() if not are_paths(run)}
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
        settings = self.settings
        for name in settings.run_reading:
            if name not in (*runs, EVERY):
                raise InputError(Message("reading-of-unknown-run", run=name))
        observations = None if source is None else self._tables_of(source, None, cache)
        run_tables = {}
        for name in track(runs, Message("progress-reading-runs")):
            try:
                run_tables[name] = self._tables_of(runs[name], name, cache, observations)
            except InputError as error:
                raise in_run(error, name) from error.__cause__
        if observations and run_tables:
            key = observations, list(runs), settings.models, settings.observed, settings.depth
            own = cache.get("own models", key, lambda: own_models(observations, runs, settings))
            run_tables = own | run_tables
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
            (state_of_given(file), state_of_given(control), own_names)
            for (_, file), control, own_names in zip(files, controls, wanted, strict=True)
        ]

        def read(position: int) -> pd.DataFrame:
            name, file = files[position]
            arguments = data_of(file), options, wanted[position], data_of(controls[position])
            key = states[position], options
            return cache.get(("read", run, name), key, lambda: load(*arguments))

        numbered = [(name, position) for position, (name, _) in enumerate(files)]
        return cache.get(("tables", run), (states, options), lambda: read_files(numbered, read))

    def _wanted_of(
        self, file: str | HeldData, observations: TableSet | None, cache: StepCache
    ) -> Wanted:
        """What to read of a file. Only a run's large output is read in part."""
        if observations is None or not is_large_output(data_of(file)):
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
        if source and settings.ensemble and not runs:
            settings = with_members_as_models(source, settings)
        elif source:
            is_only_run = len(runs) == 1
            context = source, settings.ensemble, settings.stations, settings.station_map
            for name, run in runs.items():
                find = partial(model_columns, run, source, settings, is_only_run=is_only_run)
                found = cache.get(("model columns", name), (run, context, is_only_run), find)
                state = partial(with_members_stated, run, found)
                runs[name] = cache.get(("members", name), (run, found), state)
        # In a table of pairs, `models` and `by` say which columns are read.
        columns: Hashable = settings.models, settings.by
        if runs and source:
            own = {str(column) for table in source.tables for column in table.columns}
            headings = pd.DataFrame(columns=sorted(own))
            columns = frozenset(columns_to_score_by(headings, settings.by)) - {STATION}
        # Several files of one side may be an ensemble's members.
        sides = filter(None, (source, *runs.values()))
        members = settings.ensemble and any(side.has_several_files for side in sides)
        key = source, list(runs.items()), settings.key("pair"), columns, members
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
        return cache.get("outline", state_of_given(file), lambda: read_outline(data_of(file)))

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
                raise InputError(Message("unit-of-replaced-run", **conflict._asdict()), choices)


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
    elif is_path(source) and Path(source).suffix.lower() == ".toml":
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
        if is_path(source) and not options.get("runs"):
            options |= sides_in_folders(expanded(source))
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
    return hold(chosen.table), {name: hold(run) for name, run in chosen.runs.items()}
