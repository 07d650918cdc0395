"""The Explore step: flags, tables and figures, which follow the choices beside them."""

from collections import Counter
from functools import partial
from typing import Any

import ipywidgets as w
import pandas as pd

from hydroreport.advice import SCHEMES, Flag
from hydroreport.advice.verdicts.ratings import rated_label
from hydroreport.errors import InputError
from hydroreport.evaluation import Evaluation
from hydroreport.figures import FIGURES
from hydroreport.indicators.catalogue import NOTATION
from hydroreport.panel.controller import Controller
from hydroreport.panel.labels import words
from hydroreport.panel.state import changes
from hydroreport.panel.state.setup import Outcome
from hydroreport.panel.steps.explore_sidebar import ExploreSidebar
from hydroreport.panel.widgets.controls import (
    OptionalDropdown,
    TabButtons,
    box,
    collapsible,
    named_button,
    set_class,
    set_visible,
    styled,
    text,
)
from hydroreport.panel.widgets.fragments import (
    HALF_WIDTH_INCHES,
    figure_html,
    fragment,
    no_result_html,
    table_html,
)
from hydroreport.panel.widgets.script import PanelScript
from hydroreport.report import findings_html, tables_html

_TABS = ("results", "findings", "worst-pairs", "data-used", "formulas")
_MOST_WORST_PAIRS = 300
_SHORT_TABLE_ROWS = 15


class FlagList(w.VBox):
    """Flags, each with its remedy as a button where it has one."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.rows: dict[str, w.VBox] = {}
        styled(self, "flags")

    def show(self, flags: list[Flag]) -> None:
        """Show these flags. Of several warnings, only the first is open."""
        for place, flag in enumerate(flags):
            row = self.rows.get(flag.code) or self._add_row(flag.code)
            finding, remedy = row.children
            finding.value = fragment("flag", flag, place == 0 or flag.level != "warning")
            remedy.description = remedy.tooltip = flag.fix_label
            set_visible(remedy, flag.fix)
            set_class(row, "warning", flag.level == "warning")
        self.children = [self.rows[flag.code] for flag in flags]

    def _add_row(self, code: str) -> w.VBox:
        apply_fix = partial(self.controller.change, partial(changes.with_fix, code=code))
        self.rows[code] = box("flag", text(), named_button("", apply_fix, "remedy", ""))
        return self.rows[code]


class ExploreStep:
    """Shows the flags above five tabs. It draws again only when the result or the view changes."""

    def __init__(self, controller: Controller, script: PanelScript) -> None:
        self.controller, self.sidebar = controller, ExploreSidebar(controller)
        self.tabs = styled(TabButtons(controller, "tab", _TABS), "tabs")
        self.filters = {kind: self._filter(kind) for kind in ("parameter", "station", "period")}
        self.intervals = w.Checkbox(description=words("panel-intervals"), indent=False)
        controller.on_input(self.intervals, lambda on: controller.change_view(intervals=on))
        self.warnings, self.notes = FlagList(controller), FlagList(controller)
        self.notes_section = styled(collapsible("panel-default-heading", self.notes), "noted")
        self.problem, self.table, self.other_tab = text(), text("tables"), text()
        self.cards = {key: text("figure") for key in FIGURES}
        self.pictures: dict[str, bytes] = {}
        self.figures, self.under_table = box("figures"), box("figures below")
        self.results = box("evidence", box("numbers", self.table, self.under_table), self.figures)
        filter_bar = box("row filters", *self.filters.values(), self.intervals)
        self.content = box(
            "stack fading",
            self.warnings,
            self.notes_section,
            box("row tabbar", self.tabs, filter_bar),
            self.results,
            self.other_tab,
        )
        self.main = box("scroll", self.problem, self.content)
        # What the last complete drawing was made from, and the outcome whose numbers are on show.
        self.drawn_from: object = None
        self.shown: Outcome | None = None

    def _filter(self, kind: str) -> OptionalDropdown:
        def pick(name: str) -> None:
            self.controller.change_view(**{kind: name})

        return styled(OptionalDropdown(self.controller, words(f"panel-{kind}"), pick), "inline")

    def clear_outdated(self, outcome: Outcome) -> None:
        """Remove old numbers, unless the user is watching them being replaced for the same data."""
        if self.shown and self.shown is not outcome:
            watched = self.controller.session.view.step == "explore"
            if not watched or self.shown.table is not outcome.table:
                self._clear()

    def _clear(self) -> None:
        self.table.value = self.other_tab.value = ""
        self.figures.children = self.under_table.children = []
        self._draw_flags([])
        self.drawn_from = self.shown = None

    def show(self, outcome: Outcome) -> None:
        """Draw the step."""
        view = self.controller.session.view
        self.sidebar.show(outcome, view.search)
        self.tabs.show(view.tab)
        self.intervals.value = view.intervals
        where = {}
        for kind, (names, chosen) in self.controller.session.filters().items():
            where[kind] = chosen
            self.filters[kind].show(words("panel-all"), names, chosen)
            applies = view.tab in ("results", "worst-pairs")
            set_visible(self.filters[kind], applies and len(names) > 1)
        set_visible(self.intervals, view.tab == "results")
        set_visible(self.content, outcome.result)
        self.problem.value = "" if outcome.result else no_result_html(outcome)
        wanted = outcome.result, view.tab, view.intervals, where
        if not outcome.result:
            self._clear()
        elif wanted != self.drawn_from:
            self.drawn_from, self.shown = None, outcome
            try:
                self._draw(outcome.result, view.tab, view.intervals, where)
            except Exception:
                # What is left on show belongs to an older result.
                self._clear()
                raise
            self.drawn_from = wanted

    def _draw(self, result: Evaluation, tab: str, intervals: bool, where: Any) -> None:
        set_visible(self.results, tab == "results")
        self.controller.begin("panel-scoring")
        self.other_tab.value = "" if tab == "results" else _tab_html(result, tab, where)
        if tab == "results":
            tables = tables_html(result.assessment, intervals=intervals, **where)
            self.table.value = f"{_verdicts_html(result)}{tables}"
        self.controller.begin("panel-reviewing")
        self._draw_flags(result.flags)
        if tab == "results":
            self._draw_figures(result, where)

    def _draw_flags(self, flags: list[Flag]) -> None:
        notes = [flag for flag in flags if flag.level != "warning"]
        self.warnings.show([flag for flag in flags if flag.level == "warning"])
        self.notes.show(notes)
        switch, titles = self.notes_section.children[0], [flag.title for flag in notes]
        switch.description = words("panel-notes", count=len(notes), titles=titles)
        set_visible(self.notes_section, notes)

    def _draw_figures(self, result: Evaluation, where: Any) -> None:
        gallery = result.gallery
        keys = [key for key in result.assessment.selection.plots if gallery.can_draw(key, **where)]
        narrow = []
        for done, key in enumerate(keys):
            self.controller.begin("panel-drawing-figure", done, len(keys))
            try:
                picture, inches = gallery.image(key, **where), gallery.inches(key, **where)
            except InputError as error:
                self.cards[key].value, self.pictures[key] = fragment("notice", "info", error), b""
                continue
            if inches[0] < HALF_WIDTH_INCHES:
                narrow.append(key)
            # The gallery gives the same bytes for a kept picture, and they need not be sent again.
            if picture is not self.pictures.get(key):
                self.cards[key].value = figure_html(FIGURES[key], picture, inches)
            self.pictures[key] = picture
        # Beside a wide figure, a short table leaves room under it for a narrow one.
        is_short = self.table.value.count("<tr") <= _SHORT_TABLE_ROWS
        moved = narrow[:1] if is_short and narrow[:1] != keys[:1] else []
        self.under_table.children = [self.cards[key] for key in moved]
        self.figures.children = [self.cards[key] for key in keys if key not in moved]


def _verdicts_html(result: Evaluation) -> str:
    """Requirements and ratings in brief, over the whole study. The findings have each one."""
    rows = []
    if result.settings.require:
        rows += result.requirements[["requirement", "model", "verdict"]].to_numpy().tolist()
    if result.settings.ratings:
        for row in result.ratings.itertuples():
            test = f"{SCHEMES[row.scheme].name}: {rated_label(row.indicator)}"
            rows.append((test, row.model, row.rating))
    counts: dict[str, dict[str, Counter[str]]] = {}
    for test, model, verdict in rows:
        counts.setdefault(test, {}).setdefault(model, Counter())[verdict] += 1
    return fragment("verdicts", result.assessment.study.models, counts) if counts else ""


def _tab_html(result: Evaluation, tab: str, where: Any) -> str:
    if tab == "findings":
        return findings_html(result.assessment)
    if tab == "formulas":
        return fragment("formulas", result.assessment.selection.indicators, NOTATION)
    if tab == "worst-pairs":
        worst = result.worst_pairs(**where)
        for name in ("predicted", "error"):
            worst[name] = [float(f"{value:.5g}") for value in worst[name]]
        return _headed_table(worst.head(_MOST_WORST_PAIRS))
    observations = result.ledger.query("outcome != 'not data'")
    groups = observations.groupby(["parameter", "outcome", "model", "reason"], sort=False)
    ledger = groups["count"].sum().reset_index()
    ledger = ledger.loc[:, (ledger != "").any()]  # without its empty columns
    tables = _headed_table(ledger) + _headed_table(result.file_ledger)
    return tables + fragment("notes", result.notes)


def _headed_table(table: pd.DataFrame) -> str:
    return table_html(table.rename(columns=lambda name: words("panel-heading", column=name)))
