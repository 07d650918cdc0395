"""The controls beside the results: what is scored, how, and against what."""

import ipywidgets as w

from hydroreport.advice import SCHEMES
from hydroreport.figures import FIGURES
from hydroreport.pairing import PARAMETER
from hydroreport.panel.controller import Desk
from hydroreport.panel.labels import POOL_STATIONS
from hydroreport.panel.state.changes import toggled
from hydroreport.panel.state.outcome import Outcome
from hydroreport.panel.widgets.columns import MOST_COLUMNS
from hydroreport.panel.widgets.controls import Ticks, box, fold, text
from hydroreport.panel.widgets.fields import Fields, of_stages
from hydroreport.panel.widgets.indicator_list import IndicatorList
from hydroreport.scoring import Study, cannot_plot
from hydroreport.scoring.calendar import CALENDAR

_NEEDS = ("tolerance", "absolute_tolerance", "require")
_PERIODS = ("periods", "warm_up", "aggregate")
_TICKED = ("models", "by", "indicators", "plots", "ratings")


class Choices(w.VBox):
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.slot, self.indicators = box("stack"), IndicatorList(desk)
        self.figures = Ticks(desk, self._tick_figure, "halves")
        self.ratings = Ticks(desk, self._tick_rating)
        self.groups = Ticks(desk, self._tick_group, "halves")
        self.pooling = Ticks(desk, lambda _, on: desk.set(by=[] if on else None))
        rest = of_stages("select", "score", "show", but=_NEEDS + _PERIODS + _TICKED)
        self.fields = needs, periods, more = [Fields(desk, n) for n in (_NEEDS, _PERIODS, rest)]
        # As they last were when there was a result, to stand in while there is none.
        self.plots: tuple[str, ...] = ()
        self.obstacles: tuple[Study | None, dict[str, str]] = None, {}
        super().__init__(
            [
                self.slot,
                fold("Figures", self.figures),
                fold("Tolerance and requirements", needs),
                fold(
                    "Periods and groups",
                    self.pooling,
                    text("label", "Score by"),
                    self.groups,
                    periods,
                ),
                fold("Rating schemes", self.ratings),
                fold("More options", more),
                self.indicators,
            ]
        )

    def show(self, now: Outcome, search: str) -> None:
        settings = now.settings
        self.indicators.show(now, search)
        self._show_figures(now)
        for fields in self.fields:
            fields.show(settings)
        schemes = {key: scheme.name for key, scheme in SCHEMES.items()}
        scopes = {key: f"{scheme.scope} {scheme.source}" for key, scheme in SCHEMES.items()}
        self.ratings.show(
            schemes | {n: n for n in settings.ratings if n not in schemes}, settings.ratings, scopes
        )
        labels = list(now.pairs.labels) if now.runs and now.pairs else now.columns().labels
        calendar = CALENDAR if now.pairs and now.pairs.time is not None else ()
        offered = dict.fromkeys([*labels[:MOST_COLUMNS], *calendar, *now.groups])
        self.groups.show([name for name in offered if name != PARAMETER], now.groups)
        self.pooling.show([POOL_STATIONS], [POOL_STATIONS] if settings.by == () else [])

    def _show_figures(self, now: Outcome) -> None:
        if now.result and self.obstacles[0] is not (study := now.result.assessment.study):
            reasons = {key: [cannot_plot(key, each) for each in study.samples] for key in FIGURES}
            self.obstacles = study, {key: why[0] for key, why in reasons.items() if all(why)}
        ticked, barred = self._plots(now), self.obstacles[1]
        tips = {key: kind.description for key, kind in FIGURES.items()}
        tips |= {key: f"Not for these data: {why}." for key, why in barred.items()}
        labels = {key: kind.title for key, kind in FIGURES.items()}
        self.figures.show(labels, ticked, tips, barred.keys() - ticked)

    def _plots(self, now: Outcome) -> tuple[str, ...]:
        named = now.settings.plots
        if now.result:
            self.plots = now.result.assessment.selection.plots
        elif named is not None and "all" not in named:
            self.plots = tuple(key for key in named if key in FIGURES)
        return self.plots

    def _tick_figure(self, key: str, on: bool) -> None:
        order = list(FIGURES)
        self.desk.change(
            lambda now: now.state.changed(plots=toggled(self._plots(now), key, on, order) or "none")
        )

    def _tick_rating(self, key: str, on: bool) -> None:
        self.desk.change(
            lambda now: now.state.changed(ratings=toggled(now.settings.ratings, key, on))
        )

    def _tick_group(self, name: str, on: bool) -> None:
        self.desk.change(lambda now: now.state.changed(by=toggled(now.groups, name, on)))
