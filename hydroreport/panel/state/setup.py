"""What the user has set up, and how far that set-up gets: read, paired or scored."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.evaluation import Evaluation
from hydroreport.evaluation.inputs import GivenData, Inputs, StepCache
from hydroreport.indicators import resolve
from hydroreport.messages import Message
from hydroreport.pairing import Candidates, Pairs, candidates
from hydroreport.readers import TableSet, reading_of
from hydroreport.settings import Settings


@dataclass(frozen=True)
class Setup:
    """The data and the settings. Undo goes back to an earlier one."""

    inputs: Inputs
    # The settings cannot say this: to them, an empty list of models means all models.
    no_models: bool = False

    def changed(self, **changes: Any) -> "Setup":
        """A copy with new values for some settings."""
        no_models = self.no_models and not changes.keys() & {"models", "runs"}
        return Setup(self.inputs.changed(changes), no_models)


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

    @property
    def settings(self) -> Settings:
        return self.setup.inputs.settings

    @property
    def run_sources(self) -> dict[str, GivenData]:
        """The runs that the user gave, as opposed to an example's."""
        return self.setup.inputs.given_runs

    @property
    def simulated(self) -> bool:
        """Whether the observations or any run are simulated data."""
        sides = [side for side in (self.table, *self.runs.values()) if side]
        return any(reading_of(table).simulated for side in sides for table in side.tables)

    def frame(self, run: str = "") -> pd.DataFrame | None:
        """The table of a run or of the observations, if it has been read."""
        side = self.runs.get(run) if run else self.table
        return side.tables[0] if side and side.tables else None

    def columns(self, observed: str | None = None) -> Candidates:
        """The roles that the table's columns can take, with the models inferred for `observed`."""
        table = self.frame()
        if table is None:
            return Candidates((), (), (), None, (), ())
        return self.cache.get(
            ("columns", observed), self.table, lambda: candidates(table, observed)
        )

    @property
    def models(self) -> list[str]:
        """The ticked models."""
        if self.setup.no_models:
            return []
        if self.result:
            return list(self.result.assessment.study.models)
        settings = self.settings
        return list(settings.models or self.runs or self.columns(settings.observed).models)

    @property
    def offered_models(self) -> list[str]:
        """The runs or columns that can be ticked as models."""
        columns = self.columns(self.settings.observed)
        if self.runs:
            offered = list(self.runs)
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
    if not inputs.has_source:
        return outcome
    try:
        outcome = replace(outcome, stage=Stage.UNREAD)
        table, runs = inputs.tables(cache)
        if earlier and (earlier.setup, earlier.table, earlier.runs) == (setup, table, runs):
            return earlier
        outcome = replace(outcome, stage=Stage.READ, table=table, runs=runs)
        outcome = replace(outcome, stage=Stage.PAIRED, pairs=inputs.pairs(cache))
        if setup.no_models:
            raise InputError(Message("panel-no-model"))
        return replace(outcome, stage=Stage.SCORED, result=Evaluation(inputs, cache))
    except InputError as error:
        return replace(outcome, refusal=error)
