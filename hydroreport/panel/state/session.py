"""The panel without its widgets: the set-up, its history, and which changes are taken."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from hydroreport.errors import InputError
from hydroreport.evaluation import Evaluation
from hydroreport.evaluation.inputs import inputs_for
from hydroreport.panel.state.outcome import Outcome, Stage, State, View, settle
from hydroreport.readers.sources import fetch

Change = Callable[[Outcome], State]
_UNDO_STEPS = 30


@dataclass(frozen=True)
class Message:
    """What came of the last action, and perhaps a way to go on."""

    text: str
    level: str = "error"
    offer: str = ""
    accept: Callable[[], object] | None = None


class Session:
    def __init__(self, source: Any = None, settings: Mapping[str, Any] | None = None) -> None:
        """Refuses what `hr.evaluate` would, unless assigning columns or pairing may mend it."""
        inputs, memo = inputs_for(source, settings or {})
        self.now = settle(State(inputs), memo)
        if self.now.refusal and self.now.stage in (Stage.UNREAD, Stage.PAIRED):
            raise self.now.refusal
        self.view = View(step="Explore" if self.now.result else "Data")
        self.message: Message | None = None
        self.history: list[State] = []
        self._typist: object = None

    def refresh(self) -> None:
        """Pick up files that have changed."""
        self.now = settle(self.now.state, self.now.memo, self.now)

    def apply(self, change: Change, needs: Stage = Stage.SCORED, typist: object = None) -> None:
        """Make the change, unless it stops the work short of `needs` and of where it is now.

        Changes in a row by one `typist` are undone as one.
        """
        self.refresh()
        after = settle(change(self.now), self.now.memo, self.now)
        if after.stage < min(needs, self.now.stage):
            raise after.refusal or InputError("There are no data yet.")
        self._take(after, typist)

    def load(self, change: Change, *, explore: bool = True) -> None:
        """Take other files. One without numbers displaces no work, unless the user insists."""
        state = change(self.now)
        settings = state.inputs.settings
        for path in filter(None, (settings.source, *settings.runs.values())):
            if not os.path.isfile(path):  # noqa: PTH113 (never raises)
                fetch(path)  # says what is wrong with the path, which no option would mend
        after = settle(state, self.now.memo)
        if after.stage is Stage.EMPTY and not after.run_sources:
            raise InputError("That project names no data file.")
        useless = after.stage < Stage.PAIRED and not after.columns().numeric
        if useless and self.now.columns().numeric:
            insist = partial(self._open, after, "Data")
            self.message = Message(after.problem, "error", "Keep it and set how it is read", insist)
        else:
            self._open(after, "Explore" if explore and after.result else "Data")

    def _open(self, outcome: Outcome, step: str) -> None:
        self._take(outcome)
        self.view = View(step=step, intervals=self.view.intervals, search=self.view.search)

    def _take(self, outcome: Outcome, typist: object = None) -> None:
        if outcome is not self.now and (typist is None or typist is not self._typist):
            self.history = [*self.history, self.now.state][-_UNDO_STEPS:]
        self.now, self._typist = outcome, typist

    def undo(self) -> None:
        if self.history:
            self.now, self._typist = settle(self.history.pop(), self.now.memo), None

    def look(self, **choices: Any) -> None:
        self.view = replace(self.view, **choices)
        self.refresh()

    def scored(self) -> Evaluation:
        """The result for the files as they are now."""
        self.refresh()
        if not self.now.result:
            raise self.now.refusal or InputError("There are no data yet.")
        return self.now.result

    def parts(self) -> dict[str, tuple[list[str], str | None]]:
        """Parameter, period and station: each one's choices given those before, and the chosen."""
        samples = list(self.now.result.assessment.study.samples) if self.now.result else []
        parts = {}
        for part, names_of in (
            ("parameter", lambda sample: [sample.parameter]),
            ("period", lambda sample: [sample.period]),
            ("station", lambda sample: sample.stations),
        ):
            names = list(dict.fromkeys(n for sample in samples for n in names_of(sample) if n))
            chosen = getattr(self.view, part)
            chosen = names[0] if chosen is None and len(names) > 1 else chosen
            chosen = chosen if chosen in names else None
            samples = [each for each in samples if not chosen or chosen in names_of(each)]
            parts[part] = names, chosen
        return parts
