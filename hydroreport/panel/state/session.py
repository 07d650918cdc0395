"""The panel without its widgets: the set-up, its history, and which changes are accepted."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from hydroreport.errors import InputError
from hydroreport.evaluation import Evaluation
from hydroreport.evaluation.inputs import inputs_for, named_files
from hydroreport.messages import Message
from hydroreport.panel.state.changes import lies_in_folders, sides_in
from hydroreport.panel.state.folders import tree_of
from hydroreport.panel.state.setup import Outcome, Setup, Stage, outcome_of
from hydroreport.readers.sources import fetch
from hydroreport.scoring import Sample

Change = Callable[[Outcome], Setup]
_UNDO_STEPS = 30


@dataclass(frozen=True)
class View:
    """Choices that change what is shown, and no number. An empty name stands for all."""

    step: str = "data"
    tab: str = "results"
    run: str = ""  # whose file is previewed, if not the observations'
    file: str = ""  # which of several, if not the first
    parameter: str | None = None  # the first, until one is chosen
    station: str = ""
    period: str = ""
    start: str = ""  # of the window on the time series, as typed; empty for the record's own
    end: str = ""
    sort_column: str = ""
    descending: bool = False
    intervals: bool = False
    search: str = ""


@dataclass(frozen=True)
class Notice:
    """What came of the last action. `offer` labels a button that calls `accept`."""

    text: Message | InputError | str | None
    level: str = "error"
    offer: Message | None = None
    accept: Callable[[], object] | None = None


class Session:
    """One user's work. It refuses what `hr.evaluate` would, unless a click may mend it."""

    def __init__(self, source: Any = None, settings: Mapping[str, Any] | None = None) -> None:
        inputs, cache = inputs_for(source, settings or {})
        self.outcome = outcome_of(Setup(inputs), cache)
        path = inputs.settings.source
        if isinstance(path, str) and not inputs.given_runs and self.outcome.stage < Stage.PAIRED:
            tree = tree_of([path])
            if lies_in_folders(tree, self.outcome):
                self.outcome = outcome_of(Setup(inputs).changed(**sides_in(tree.folders)), cache)
        if self.outcome.refusal and self.outcome.stage in (Stage.UNREAD, Stage.PAIRED):
            raise self.outcome.refusal
        self.view = View(step="explore" if self.outcome.result else "data")
        self.notice: Notice | None = None
        self.history: list[Setup] = []
        self._typed_in: object = None

    def refresh(self) -> None:
        """Read again the files that have changed."""
        self.outcome = outcome_of(self.outcome.setup, self.outcome.cache, self.outcome)

    def apply(self, change: Change, needs: Stage = Stage.SCORED, typed_in: object = None) -> None:
        """Make a change. Refuse it if it sets the work back to a stage before `needs`.

        Changes in a row that were `typed_in` the same box are undone as one.
        """
        self.refresh()
        after = outcome_of(change(self.outcome), self.outcome.cache, self.outcome)
        if after.stage < min(needs, self.outcome.stage):
            raise after.refusal or InputError(Message("panel-no-data"))
        self._accept(after, typed_in)

    def load(self, change: Change, *, explore: bool = True) -> None:
        """Open other files. One without numbers displaces no work, unless the user insists."""
        setup = change(self.outcome)
        settings = setup.inputs.settings
        for side in filter(None, (settings.source, *settings.runs.values())):
            for path, _ in named_files(side):
                if not os.path.exists(path):  # noqa: PTH110 (never raises)
                    fetch(path)  # says what is wrong with the path, which no option would mend
        after = outcome_of(setup, self.outcome.cache)
        if after.stage is Stage.EMPTY and not after.run_sources:
            raise InputError(Message("panel-project-has-no-data"))
        has_no_numbers = after.stage < Stage.PAIRED and not after.columns().numeric
        if has_no_numbers and self.outcome.columns().numeric:
            insist = partial(self._open, after, "data")
            self.notice = Notice(after.refusal, "error", Message("panel-keep-file"), insist)
        else:
            self._open(after, "explore" if explore and after.result else "data")

    def _open(self, outcome: Outcome, step: str) -> None:
        self._accept(outcome)
        self.view = View(step=step, intervals=self.view.intervals, search=self.view.search)

    def _accept(self, outcome: Outcome, typed_in: object = None) -> None:
        still_typing = typed_in is not None and typed_in is self._typed_in
        if outcome is not self.outcome and not still_typing:
            self.history = [*self.history, self.outcome.setup][-_UNDO_STEPS:]
        self.outcome, self._typed_in = outcome, typed_in

    def undo(self) -> None:
        """Go back to the set-up before the last change."""
        if self.history:
            self.outcome = outcome_of(self.history.pop(), self.outcome.cache)
            self._typed_in = None

    def change_view(self, **choices: Any) -> None:
        """Change what is shown."""
        self.view = replace(self.view, **choices)
        self.refresh()

    def current_result(self) -> Evaluation:
        """The result for the files as they are now, or else a refusal."""
        self.refresh()
        if not self.outcome.result:
            raise self.outcome.refusal or InputError(Message("panel-no-data"))
        return self.outcome.result

    def filters(self) -> dict[str, tuple[list[str], str | None]]:
        """For parameter, period and station in turn, the names on offer and the chosen one."""
        samples = list(self.outcome.result.assessment.study.samples) if self.outcome.result else []
        filters = {}
        for kind in "parameter", "period", "station":
            names = [name for sample in samples for name in _names(sample, kind) if name]
            names = list(dict.fromkeys(names))
            chosen = getattr(self.view, kind)
            if chosen is None and len(names) > 1:
                chosen = names[0]
            if chosen in names:
                samples = [sample for sample in samples if chosen in _names(sample, kind)]
            else:
                chosen = None
            filters[kind] = names, chosen
        return filters


def _names(sample: Sample, kind: str) -> list[str]:
    return list(sample.stations) if kind == "station" else [getattr(sample, kind)]
