"""The first step: the files, how each was read, and what its columns are."""

from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.formatting import counted
from hydroreport.panel.box_text import NONE
from hydroreport.panel.controller import Desk
from hydroreport.panel.labels import VALUE_LABELS, label_of, settings_in
from hydroreport.panel.state import changes
from hydroreport.panel.state.outcome import Outcome, Stage, State
from hydroreport.panel.steps.data_sidebar import Sources
from hydroreport.panel.widgets.choice_buttons import Remedies
from hydroreport.panel.widgets.controls import Pick, box, button, dressed, heading, reveal, text
from hydroreport.panel.widgets.fields import Field
from hydroreport.panel.widgets.fragments import fragment, table_html
from hydroreport.readers import Reading, reading_of, sheets
from hydroreport.readers.reading import source_row

_ROWS, _COLUMNS = 8, 60
_CHOICES = {"sheet": {}, **VALUE_LABELS}


class DataStep:
    def __init__(self, desk: Desk) -> None:
        def pick_time(column: str) -> None:
            desk.change(lambda now: now.state.changed(time=column or None), Stage.READ)

        self.desk, self.side = desk, Sources(desk)
        self.problem, self.title, self.preview, self.notes = (text() for _ in range(4))
        self.slot, self.remedies, self.readings = box("grow"), box("remedies"), Remedies(desk)
        self.time = Pick(desk, "Time", pick_time)
        self.onward = button("Explore the results", lambda: desk.look(step="Explore"), "primary")
        self.assign = box("row top card", self.slot, self.time, self.onward)
        self.file = Pick(desk, "File", lambda run: desk.look(run=run))
        self.picks = {n: Pick(desk, label_of(n), partial(self._pick, n)) for n in _CHOICES}
        self.fields = [
            Field(desk, name, change=partial(self._reading, name))
            for name in ("header_row", "missing", "encoding", "base_date")
        ]
        self.sheets: tuple[object, list[str]] = None, []
        self.welcome = text("", fragment("welcome"))
        self.loaded = box(
            "stack",
            self.problem,
            self.readings,
            self.remedies,
            self.assign,
            box("row", dressed(self.title, "heading grow"), dressed(self.file, "inline")),
            self.preview,
            heading("How it was read"),
            box("options", *self.picks.values(), *self.fields),
            self.notes,
        )
        self.main = box("scroll", self.welcome, self.loaded)

    def show(self, now: Outcome) -> None:
        self.side.show(now)
        reveal(self.welcome, now.stage is Stage.EMPTY)
        reveal(self.loaded, now.stage is not Stage.EMPTY)
        reveal(self.assign, now.table)
        self.onward.disabled = not now.result
        self.problem.value = _problem(now)
        time_refusal = now.pairs.time_refusal if now.pairs else None
        self.readings.show(now.refusal or time_refusal)
        # The boxes that a refusal asks for come to it, from their fold.
        asked = settings_in(now.refusal) if now.refusal else []
        self.remedies.children = [each for each in self.side.pairing.children if each.name in asked]
        times = now.columns().times
        names = [*times, *now.columns().labels]
        self.time.show(f"Auto: {times[0]}" if len(times) == 1 else "Auto", names, now.settings.time)

        run, runs = self._run(now), list(now.runs or now.run_sources)
        self.file.show("Observations", runs, run)
        reveal(self.file, runs)
        table = now.frame(run)
        reading = Reading() if table is None else reading_of(table)
        self._show_options(now, run, reading)
        if table is None:
            self.title.value = self.preview.value = ""
        else:
            size = f"{counted(len(table), 'row')}, {counted(table.shape[1], 'column')}"
            self.title.value = fragment("summary", reading.name, f"{reading.format}, {size}", False)
            self.preview.value = table_html(_head(table), {} if run else _roles(now))
        paired = now.pairs.notes if now.pairs else ()
        self.notes.value = fragment("notes", [*reading.notes, *paired])

    def _show_options(self, now: Outcome, run: str, reading: Reading) -> None:
        options = now.settings.reading(run or None)
        names = self._sheet_names(now, run, reading)
        reveal(self.picks["sheet"], names or options.sheet)
        for name, pick in self.picks.items():
            given, labels = getattr(options, name), _CHOICES[name]
            taken = None if given else reading.inferred.get(name)
            nothing = f"Auto: {labels.get(taken, taken)}" if taken else "Auto"
            pick.show(nothing, labels or names, given)
        for field in self.fields:
            value = getattr(options, field.name)
            field.show((NONE,) if value == () else value)
            taken = reading.inferred.get(field.name)
            field.entry.placeholder = f"Auto: {taken}" if taken else "Auto"

    def _sheet_names(self, now: Outcome, run: str, reading: Reading) -> list[str]:
        if now.stage is not Stage.UNREAD and reading.format != "workbook":
            return []
        if self.sheets[0] is not reading:
            self.sheets = reading, []
            # The problem with a file that cannot be read is on show already.
            with suppress(InputError):
                source, runs = now.state.inputs.sides(now.memo)
                side = runs[run] if run else source
                self.sheets = reading, sheets(side if isinstance(side, str) else side.data)
        return self.sheets[1]

    def _run(self, now: Outcome) -> str:
        run = self.desk.session.view.run
        return run if run in (*now.runs, *now.run_sources) else ""

    def _reading(self, option: str, now: Outcome, value: Any) -> State:
        if value == [NONE]:
            value = []
        return changes.with_reading(now, self._run(now), option, value)

    def _pick(self, option: str, value: str) -> None:
        self.desk.change(lambda now: self._reading(option, now, value or None), Stage.UNREAD)


def _problem(now: Outcome) -> str:
    """What the user should do next, if anything."""
    columns = now.columns()
    named = now.settings.observed or columns.observed or columns.parameters
    if now.stage is Stage.READ and not now.runs and not (named and now.models):
        if columns.times and len(columns.numeric) == 1:
            words = "These are observations alone. Add a model run to score against them."
        else:
            first = "Tick" if named else "Choose the observed column and tick"
            words = f"{first} the models. If this file holds only observations, add a model run."
        return fragment("notice", "info", words)
    if now.problem:
        return fragment("notice", "error", now.problem)
    if now.pairs and now.pairs.time_refusal:
        words = f"The pairs are scored without their times. {now.pairs.time_refusal}"
        return fragment("notice", "question", words)
    return ""


def _head(table: pd.DataFrame) -> pd.DataFrame:
    head = table.iloc[:_ROWS, :_COLUMNS].copy()
    head.insert(0, "Row", [source_row(table, i) for i in range(len(head))], allow_duplicates=True)
    return head


def _roles(now: Outcome) -> dict[str, str]:
    columns, settings = now.columns(), now.settings
    roles = dict.fromkeys(now.groups, "group") | dict.fromkeys(now.models, "model")
    roles |= dict.fromkeys([settings.time] if settings.time else columns.times[:1], "time")
    return roles | {settings.observed or columns.observed or "": "observed"}
