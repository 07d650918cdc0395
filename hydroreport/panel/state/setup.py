"""What the user has set up, and how far that set-up gets: read, paired or scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from pathlib import PurePath
from typing import Any, NamedTuple

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.evaluation import Evaluation
from hydroreport.evaluation.held_data import GivenData
from hydroreport.evaluation.inputs import Inputs
from hydroreport.evaluation.step_cache import StepCache
from hydroreport.files import state_of
from hydroreport.indicators import resolve
from hydroreport.messages import Message
from hydroreport.pairing import Candidates, Pairs, candidates
from hydroreport.pairing.describing.study_files import StudyFiles
from hydroreport.panel.state.entries import Entry, SetAside, as_changes, entries_of
from hydroreport.panel.state.folders import is_missing
from hydroreport.readers import TableSet, reading_of
from hydroreport.settings import Settings


class FileRole(NamedTuple):
    """What a file is for: the setting that names it and, under `runs`, the run."""

    setting: str
    run: str = ""


@dataclass(frozen=True, eq=False)
class Setup:
    """The data and the settings. Undo goes back to an earlier one."""

    inputs: Inputs
    # The settings cannot say this: to them, an empty list of models means all models.
    no_models: bool = False
    set_aside: tuple[SetAside, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Setup) and self._parts() == other._parts()

    def _parts(self) -> tuple[object, ...]:
        inputs = {**vars(self.inputs), "run_order": list(self.inputs.given_runs)}
        return inputs, self.no_models, self.set_aside

    def changed(self, **changes: Any) -> "Setup":
        """A copy with new values for some settings."""
        no_models = self.no_models and not changes.keys() & {"models", "runs"}
        return replace(self, inputs=self.inputs.changed(changes), no_models=no_models)

    def with_entries(self, entries: Iterable[Entry]) -> "Setup":
        """A copy with the same files, and these settings only."""
        return self.changed(**as_changes(entries, self.inputs.settings))

    def setting_aside(self, items: Sequence[SetAside]) -> "Setup":
        """A copy in which these settings are out of use, but not lost."""
        unused = [item.entry for item in items]
        kept = [entry for entry in entries_of(self.inputs.settings) if entry not in unused]
        earlier = [item for item in self.set_aside if item.entry not in unused]
        return replace(self.with_entries(kept), set_aside=(*items, *earlier))

    @property
    def given_files(self) -> dict[FileRole, GivenData]:
        """The user's files by what they are for."""
        inputs, settings = self.inputs, self.inputs.settings
        files = {
            FileRole("source"): inputs.source or settings.source,
            **{FileRole("runs", name): run for name, run in inputs.given_runs.items()},
            FileRole("stations_file"): inputs.stations_table or settings.stations_file,
            FileRole("outline"): inputs.outline_upload or settings.outline,
        }
        return {role: side for role, side in files.items() if side}

    @property
    def missing_files(self) -> list[FileRole]:
        """The files that have moved, or that did not come with their project."""
        return [role for role, side in self.given_files.items() if is_missing(side)]


class Stage(IntEnum):
    """How far a set-up gets. EMPTY names no data, and UNREAD names data that cannot be read."""

    EMPTY, UNREAD, READ, PAIRED, SCORED = range(5)


@dataclass(frozen=True, eq=False)
class Outcome:
    """A set-up, taken as far as it goes. `refusal` is what stopped it."""

    setup: Setup
    cache: StepCache
    stage: Stage = Stage.EMPTY
    refusal: InputError | None = None
    table: TableSet | None = None
    runs: dict[str, TableSet] = field(default_factory=dict)
    pairs: Pairs | None = None
    result: Evaluation | None = None
    read_from: object = None  # equal for two outcomes of the same set-up and the same files

    @property
    def settings(self) -> Settings:
        return self.setup.inputs.settings

    @property
    def question(self) -> InputError | None:
        """What stopped the work, or else what keeps the pairs from having times."""
        return self.refusal or (self.pairs.time_refusal if self.pairs else None)

    @property
    def run_sources(self) -> dict[str, GivenData]:
        """The runs that the user gave, as opposed to an example's."""
        return self.setup.inputs.given_runs

    @property
    def runs_with_files(self) -> list[str]:
        """The runs, without the table's own models. Those are read as the observations are."""
        if self.stage is Stage.EMPTY:
            return []
        _, runs = self.setup.inputs.sides(self.cache)
        return list(runs)

    @property
    def simulated(self) -> bool:
        """Whether the observations or any run are simulated data."""
        sides = [side for side in (self.table, *self.runs.values()) if side]
        return any(reading_of(table).simulated for side in sides for table in side.tables)

    @cached_property
    def files(self) -> dict[str, TableSet]:
        """The files of each run, and under "" the observations'. Some are passed over."""
        files = {}
        for run, side in {"": self.table, **self.runs}.items():
            if side:
                study = StudyFiles(self.settings)
                tables = tuple(table for table, _ in study.add(side, None))
                # If none seems to hold series, the user must see their columns to name them.
                files[run] = (
                    TableSet(tables, side.faults, tuple(study.passed_over)) if tables else side
                )
        return files

    def side(self, run: str = "") -> TableSet:
        """The files of a run or of the observations. With no observations, the first run's."""
        return self.files.get(run or next(iter(self.files), ""), TableSet(()))

    def frame(self, run: str = "") -> pd.DataFrame | None:
        """The first table of that side, if it has been read."""
        return next(iter(self.side(run).tables), None)

    @property
    def run_names(self) -> list[str]:
        """The runs, or else the source's files if they were found to be runs."""
        if self.runs or not self.pairs:
            return list(self.runs)
        if any(message.code == "files-are-runs" for message in self.pairs.messages):
            return [PurePath(table.reading.name).stem for table in self.pairs.tables]
        return []

    @property
    def models_of_runs(self) -> list[str]:
        """The runs' names or, for a run whose table lists several models, the names of those."""
        if self.pairs and self.table and self.runs:
            return list(self.pairs.predicted)
        return self.run_names

    @property
    def holds_pairs(self) -> bool:
        """Whether the first table has observed and predicted values side by side."""
        columns = self.columns(self.settings.observed)
        has_observed = columns.observed or columns.parameters
        return bool((self.pairs and not self.runs) or (has_observed and columns.models))

    def columns(self, observed: str | None = None) -> Candidates:
        """The roles that the table's columns can take, with the models inferred for `observed`."""
        table = self.frame()
        if table is None:
            return Candidates((), (), (), None, (), ())
        return self.cache.get(
            ("columns", observed), reading_of(table), lambda: candidates(table, observed)
        )

    @property
    def models(self) -> list[str]:
        """The ticked models."""
        if self.setup.no_models:
            return []
        if self.result:
            study = self.result.assessment.whole.study
            return list(study.offered_members or study.models)
        settings = self.settings
        if self.run_names:
            ticked = [name for name in settings.models if name not in self.model_columns]
            return ticked or self.models_of_runs
        return list(settings.models or self.columns(settings.observed).models)

    @property
    def model_columns(self) -> list[str]:
        """Where runs hold their own pairs, the columns that the user named as their predictions."""
        if not self.run_names or (self.runs and self.table):
            return []
        columns = self.columns(self.settings.observed)
        return [
            name for name in self.settings.models if name in (*columns.numeric, *columns.models)
        ]

    @property
    def offered_models(self) -> list[str]:
        """The runs or columns that can be ticked as models."""
        columns = self.columns(self.settings.observed)
        if self.run_names:
            # A model of the table that is unticked is no run, but can be ticked again.
            own = [name for name in columns.models if name in columns.numeric]
            offered = (
                [*own, *self.models_of_runs] if self.table and self.runs else self.models_of_runs
            )
        elif columns.parameters:
            offered = list(columns.models)
        else:
            observed = self.settings.observed or columns.observed
            offered = [name for name in columns.numeric if name not in (observed, *columns.times)]
        return list(dict.fromkeys([*offered, *self.models]))

    @property
    def indicators(self) -> list[str]:
        """The keys of the ticked indicators."""
        if self.result:
            return [indicator.key for indicator in self.result.assessment.selection.indicators]
        try:
            return [indicator.key for indicator in resolve(self.settings.indicators)]
        except InputError:
            return []

    @property
    def groups(self) -> list[str]:
        """The ticked columns to score by."""
        if self.settings.by is not None:
            return list(self.settings.by)
        return list(self.pairs.by) if self.pairs else []


def outcome_of(setup: Setup, cache: StepCache, earlier: Outcome | None = None) -> Outcome:
    """Read, pair and score. `earlier` comes back if neither the set-up nor a file has changed."""
    inputs, cache = setup.inputs, StepCache(cache)
    outcome = Outcome(setup, cache)
    if not inputs.has_source and not inputs.given_runs:
        return outcome
    try:
        outcome = replace(outcome, stage=Stage.UNREAD)
        table, runs = inputs.tables(cache)
        stations_file = inputs.settings.stations_file
        read_from = setup, table, runs, stations_file and state_of(stations_file)
        if earlier and earlier.read_from == read_from:
            return earlier
        outcome = replace(outcome, stage=Stage.READ, table=table, runs=runs, read_from=read_from)
        outcome = replace(outcome, stage=Stage.PAIRED, pairs=inputs.pairs(cache))
        if setup.no_models:
            raise InputError(Message("panel-no-model"))
        return replace(outcome, stage=Stage.SCORED, result=Evaluation(inputs, cache))
    except InputError as error:
        return replace(outcome, refusal=error)
