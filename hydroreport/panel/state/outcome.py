"""What the user has set up and is looking at, and how far the set-up gets. No widgets here."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.evaluation import Evaluation
from hydroreport.evaluation.inputs import HeldData, Inputs, StepCache
from hydroreport.indicators import resolve
from hydroreport.pairing import Candidates, Pairs, candidates
from hydroreport.readers import reading_of
from hydroreport.settings import Settings


@dataclass(frozen=True)
class View:
    """Choices that change what is shown and no number. An empty name stands for all."""

    step: str = "Data"
    tab: str = "Results"
    run: str = ""  # whose file is previewed, if not the observations'
    parameter: str | None = None  # the first, until one is chosen
    station: str = ""
    period: str = ""
    intervals: bool = False
    search: str = ""


@dataclass(frozen=True)
class State:
    """The set-up."""

    inputs: Inputs
    # To the settings, no models means all of them.
    no_models: bool = False

    def changed(self, **changes: Any) -> "State":
        no_models = self.no_models and not changes.keys() & {"models", "runs"}
        return State(self.inputs.changed(changes), no_models)


class Stage(IntEnum):
    EMPTY, UNREAD, READ, PAIRED, SCORED = range(5)


@dataclass(frozen=True, eq=False)
class Outcome:
    """A set-up, taken as far as it goes. `refusal` is what stopped it."""

    state: State
    memo: StepCache
    stage: Stage = Stage.EMPTY
    refusal: InputError | None = None
    table: HeldData | None = None
    runs: dict[str, HeldData] = field(default_factory=dict)
    pairs: Pairs | None = None
    result: Evaluation | None = None

    @property
    def problem(self) -> str:
        return str(self.refusal) if self.refusal else ""

    @property
    def settings(self) -> Settings:
        return self.state.inputs.settings

    @property
    def run_sources(self) -> dict[str, str | HeldData]:
        """The runs that the user gave, as opposed to an example's."""
        return self.state.inputs.given_runs

    @property
    def simulated(self) -> bool:
        tables = (each.data for each in (self.table, *self.runs.values()) if each)
        return any(reading_of(table).simulated for table in tables)

    def frame(self, run: str = "") -> pd.DataFrame | None:
        held = self.runs.get(run) if run else self.table
        return held.data if held else None

    def columns(self, observed: str | None = None) -> Candidates:
        """What the table offers, with the models guessed for `observed`."""
        if not (held := self.table):
            return Candidates((), (), (), None, (), ())
        return self.memo.get(("columns", observed), held, lambda: candidates(held.data, observed))

    @property
    def models(self) -> list[str]:
        """The ticked models."""
        if self.state.no_models:
            return []
        if self.result:
            return list(self.result.assessment.study.models)
        return list(
            self.settings.models or self.runs or self.columns(self.settings.observed).models
        )

    @property
    def offered_models(self) -> list[str]:
        columns = self.columns(self.settings.observed)
        observed = self.settings.observed or columns.observed
        others = [name for name in columns.numeric if name not in (observed, *columns.times)]
        offered = self.runs or (columns.models if columns.parameters else others)
        return list(dict.fromkeys([*offered, *self.models]))

    @property
    def indicators(self) -> list[str]:
        """The keys of the ticked indicators."""
        if self.result:
            return [each.key for each in self.result.assessment.selection.indicators]
        try:
            return [each.key for each in resolve(self.settings.indicators)]
        except InputError:
            return []

    @property
    def groups(self) -> list[str]:
        """The ticked columns to score by."""
        by = self.settings.by
        return list((self.pairs.by if self.pairs else ()) if by is None else by)


def settle(state: State, memo: StepCache, earlier: Outcome | None = None) -> Outcome:
    """Read, pair and score. `earlier` comes back if neither the set-up nor a file has changed."""
    inputs, memo = state.inputs, StepCache(memo)
    outcome = Outcome(state, memo)
    if not (inputs.source or inputs.settings.source or inputs.settings.example):
        return outcome
    try:
        outcome = replace(outcome, stage=Stage.UNREAD)
        table, runs = inputs.tables(memo)
        if earlier and (earlier.state, earlier.table, earlier.runs) == (state, table, runs):
            return earlier
        outcome = replace(outcome, stage=Stage.READ, table=table, runs=runs)
        outcome = replace(outcome, stage=Stage.PAIRED, pairs=inputs.pairs(memo))
        if state.no_models:
            raise InputError("No model is selected. Tick at least one.")
        return replace(outcome, stage=Stage.SCORED, result=Evaluation(inputs, memo))
    except InputError as error:
        return replace(outcome, refusal=error)
