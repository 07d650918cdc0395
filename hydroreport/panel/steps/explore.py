"""The second step: flags, tables and figures, which follow the choices beside them."""

from collections import Counter
from functools import partial
from typing import Any

import ipywidgets as w

from hydroreport.advice import SCHEMES, Flag
from hydroreport.errors import InputError
from hydroreport.evaluation import Evaluation
from hydroreport.figures import FIGURES
from hydroreport.formatting import counted
from hydroreport.indicators import find
from hydroreport.indicators.catalogue import NOTATION
from hydroreport.panel.controller import Desk
from hydroreport.panel.state import changes
from hydroreport.panel.state.outcome import Outcome
from hydroreport.panel.steps.explore_sidebar import Choices
from hydroreport.panel.widgets.controls import Pick, box, button, dressed, fold, mark, reveal, text
from hydroreport.panel.widgets.fragments import HALF_INCHES, figure_html, fragment, table_html
from hydroreport.report import findings_html, tables_html

_TABS = ("Results", "Findings", "Worst pairs", "Data used", "Formulas")
_HEADINGS = {"row": "Row in the file", "count": "Observations"} | {
    name.lower(): name
    for name in ("Parameter", "Period", "Model", "Time", "Observed", "Predicted", "Error")
}
_MOST_ROWS = 300
_SHORT_TABLE = 15  # rows


class FlagList(w.VBox):
    """Each flag, with its remedy as a button where it has one."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.rows: dict[str, w.VBox] = {}
        dressed(self, "flags")

    def show(self, flags: list[Flag]) -> None:
        for place, flag in enumerate(flags):
            row = self.rows.get(flag.code) or self._row(flag.code)
            words, remedy = row.children
            words.value = fragment("flag", flag, place == 0 or flag.level != "warning")
            remedy.description = remedy.tooltip = flag.fix_label
            reveal(remedy, flag.fix)
            mark(row, "warning", flag.level == "warning")
        self.children = [self.rows[flag.code] for flag in flags]

    def _row(self, code: str) -> w.VBox:
        remedy = partial(self.desk.change, partial(changes.with_fix, code=code))
        self.rows[code] = box("flag", text(), button("", remedy, "remedy"))
        return self.rows[code]


class ExploreStep:
    def __init__(self, desk: Desk) -> None:
        self.desk, self.side = desk, Choices(desk)
        self.tabs = dressed(w.ToggleButtons(options=_TABS), "tabs")
        desk.watch(self.tabs, lambda tab: desk.look(tab=tab))
        self.picks = {
            part: dressed(Pick(desk, part.capitalize(), partial(self._look, part)), "inline")
            for part in ("parameter", "station", "period")
        }
        self.intervals = w.Checkbox(description="Intervals", indent=False)
        desk.watch(self.intervals, lambda on: desk.look(intervals=on))
        self.warnings, self.notes = FlagList(desk), FlagList(desk)
        self.problem, self.table, self.sheet = text(), text("tables"), text("sheet")
        self.cards = {key: text("figure") for key in FIGURES}
        self.pictures: dict[str, bytes] = {}
        self.figures, self.below = box("figures"), box("figures below")
        self.results = box("evidence", box("numbers", self.table, self.below), self.figures)
        self.noted = dressed(fold("", self.notes), "noted")
        self.filters = box("row filters", *self.picks.values(), self.intervals)
        self.content = box(
            "stack fading",
            self.warnings,
            self.noted,
            box("row tabbar", self.tabs, self.filters),
            self.results,
            self.sheet,
        )
        self.main = box("scroll", self.problem, self.content)
        self.drawn: object = None
        self.shown: Outcome | None = None

    def withdraw(self, now: Outcome) -> None:
        """Old numbers may stay, faded, only while the user watches them being replaced."""
        watched = self.desk.session.view.step == "Explore"
        if self.shown and self.shown is not now and not (watched and self.shown.table is now.table):
            self._clear()

    def _clear(self) -> None:
        self.table.value = self.sheet.value = ""
        self.figures.children = self.below.children = []
        self._draw_flags([])
        self.drawn = self.shown = None

    def show(self, now: Outcome) -> None:
        session = self.desk.session
        view, parts = session.view, session.parts()
        self.side.show(now, view.search)
        self.tabs.value, self.intervals.value = view.tab, view.intervals
        for part, (names, chosen) in parts.items():
            self.picks[part].show("All", names, chosen)
            reveal(self.picks[part], len(names) > 1 and view.tab in ("Results", "Worst pairs"))
        reveal(self.intervals, view.tab == "Results")
        reveal(self.content, now.result)
        self.problem.value = "" if now.result else waiting(now)
        where = {part: chosen for part, (_, chosen) in parts.items()}
        wanted = now.result, view.tab, view.intervals, where
        if not now.result:
            self._clear()
        elif wanted != self.drawn:
            self.drawn, self.shown = None, now
            try:
                self._draw(now.result, view.tab, view.intervals, where)
            except Exception:
                # What is left on show belongs to an older result.
                self._clear()
                raise
            self.drawn = wanted

    def _draw(self, result: Evaluation, tab: str, intervals: bool, where: Any) -> None:
        reveal(self.results, tab == "Results")
        self.desk.report("Scoring")
        self.sheet.value = "" if tab == "Results" else _sheet(result, tab, where)
        if tab == "Results":
            tables = tables_html(result.assessment, intervals=intervals, **where)
            self.table.value = f"{_verdicts(result)}{tables}"
        self.desk.report("Reviewing")
        self._draw_flags(result.flags)
        if tab == "Results":
            self._draw_figures(result, where)

    def _draw_flags(self, flags: list[Flag]) -> None:
        notes = [flag for flag in flags if flag.level != "warning"]
        self.warnings.show([flag for flag in flags if flag.level == "warning"])
        self.notes.show(notes)
        titles = " · ".join(flag.title for flag in notes)
        self.noted.children[0].description = f"{counted(len(notes), 'note')}: {titles}"
        reveal(self.noted, notes)

    def _draw_figures(self, result: Evaluation, where: Any) -> None:
        gallery = result.gallery
        keys = [key for key in result.assessment.selection.plots if gallery.can_draw(key, **where)]
        narrow = []
        for done, key in enumerate(keys):
            self.desk.report("Drawing figure", done, len(keys))
            # Asking for a kept picture gives the same bytes, and these need not be sent again.
            try:
                picture = gallery.image(key, **where)
                inches = gallery.inches(key, **where)
                narrow += [key] * (inches[0] < HALF_INCHES)
                if picture is not self.pictures.get(key):
                    self.cards[key].value = figure_html(FIGURES[key], picture, inches)
                self.pictures[key] = picture
            except InputError as error:
                self.cards[key].value, self.pictures[key] = fragment("notice", "info", error), b""
        # Beside a wide figure, a short table leaves room under it for a narrow one.
        room = narrow[:1] != keys[:1] and self.table.value.count("<tr") <= _SHORT_TABLE
        below = narrow[:1] if room else []
        self.below.children = [self.cards[key] for key in below]
        self.figures.children = [self.cards[key] for key in keys if key not in below]

    def _look(self, part: str, name: str) -> None:
        self.desk.look(**{part: name})


def waiting(now: Outcome) -> str:
    """Why there is no result."""
    words = now.problem or "There are no data yet. Open a file or an example in the Data step."
    return fragment("notice", "error" if now.problem and not now.pairs else "info", words)


def _verdicts(result: Evaluation) -> str:
    """Requirements and ratings in brief, over the whole study. The findings have each one."""
    lines: dict[str, dict[str, Counter[str]]] = {}
    rows = []
    if result.settings.require:
        rows += result.requirements[["requirement", "model", "verdict"]].to_numpy().tolist()
    if result.settings.ratings:
        rated = result.ratings[["scheme", "indicator", "model", "rating"]].to_numpy()
        rows += [
            (f"{SCHEMES[scheme].name}: {find(key).symbol}", *rest) for scheme, key, *rest in rated
        ]
    for line, model, verdict in rows:
        lines.setdefault(line, {}).setdefault(model, Counter())[verdict] += 1
    return fragment("verdicts", result.assessment.study.models, lines) if lines else ""


def _sheet(result: Evaluation, tab: str, where: Any) -> str:
    if tab == "Findings":
        return findings_html(result.assessment)
    if tab == "Formulas":
        return fragment("formulas", result.assessment.selection.indicators, NOTATION)
    if tab == "Worst pairs":
        worst = result.worst_pairs(**where)
        for name in ("predicted", "error"):
            worst[name] = [float(f"{value:.5g}") for value in worst[name]]
        return table_html(worst.head(_MOST_ROWS).rename(columns=_HEADINGS))
    observations = result.ledger.query("outcome != 'not data'")
    counts = observations.groupby(["parameter", "outcome", "model", "reason"], sort=False)
    ledger = counts["count"].sum().reset_index()
    filled = ledger.loc[:, (ledger != "").any()].rename(columns=_HEADINGS)
    return (
        table_html(filled.rename(columns=str.capitalize))
        + table_html(result.file_ledger.rename(columns=str.capitalize))
        + fragment("notes", result.notes)
    )
