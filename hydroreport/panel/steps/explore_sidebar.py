"""The controls beside the results: what is scored, how, and against what."""

import ipywidgets as w

from hydroreport.advice import SCHEMES
from hydroreport.figures import FIGURES
from hydroreport.pairing import PARAMETER
from hydroreport.panel.controller import Controller
from hydroreport.panel.labels import setting_label, words
from hydroreport.panel.state.changes import toggled
from hydroreport.panel.state.setup import Outcome, Setup
from hydroreport.panel.widgets.columns import MOST_COLUMNS
from hydroreport.panel.widgets.controls import Checkboxes, box, collapsible, set_visible, text
from hydroreport.panel.widgets.indicator_list import IndicatorList
from hydroreport.panel.widgets.setting_boxes import SettingBoxes, settings_of
from hydroreport.scoring import cannot_plot
from hydroreport.scoring.calendar import CALENDAR

_REQUIREMENTS = ("tolerance", "absolute_tolerance", "require")
_PERIODS = ("periods", "warm_up", "aggregate", "events")
_TICKED = ("models", "by", "indicators", "plots", "ratings")


class ExploreSidebar(w.VBox):
    """The models, figures, requirements, periods, groups, ratings and indicators."""

    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self.column_slot, self.indicators = box("stack"), IndicatorList(controller)
        self.figures = Checkboxes(controller, self._tick_figure, "halves")
        self.ratings = Checkboxes(controller, self._tick_rating)
        self.groups = Checkboxes(controller, self._tick_group, "halves")
        self.pooling = Checkboxes(controller, self._tick_pooling)
        others = settings_of("select", "score", "show", but=_REQUIREMENTS + _PERIODS + _TICKED)
        self.boxes = [
            SettingBoxes(controller, names) for names in (_REQUIREMENTS, _PERIODS, others)
        ]
        requirements, periods, more = self.boxes
        # These are kept from the last result, to stand in while there is none.
        self.plots: tuple[str, ...] = ()
        self.why_no_figure: dict[str, object] = {}
        score_by = text("label", setting_label("by"))
        super().__init__(
            [
                self.column_slot,
                collapsible("panel-figures", self.figures),
                collapsible("panel-requirements", requirements),
                collapsible("panel-periods", self.pooling, score_by, self.groups, periods),
                collapsible("panel-ratings", self.ratings),
                collapsible("panel-more-options", more),
                self.indicators,
            ]
        )

    def show(self, outcome: Outcome, search: str) -> None:
        """Bring every control in line with the set-up."""
        settings = outcome.settings
        self.indicators.show(outcome, search)
        self._show_figures(outcome)
        self._show_groups(outcome)
        for boxes in self.boxes:
            boxes.show(settings)
        names = {key: scheme.name for key, scheme in SCHEMES.items()}
        names |= {key: key for key in settings.ratings if key not in SCHEMES}
        scopes = {key: f"{scheme.scope} {scheme.source}" for key, scheme in SCHEMES.items()}
        self.ratings.show(names, settings.ratings, scopes)

    def _show_groups(self, outcome: Outcome) -> None:
        pairs = outcome.pairs
        labels = list(pairs.labels) if outcome.runs and pairs else outcome.columns().labels
        calendar = CALENDAR if pairs and pairs.time is not None else ()
        # Columns of whole numbers could be labels, but these are known to hold the values.
        values = [outcome.settings.observed or outcome.columns().observed, *outcome.models]
        labels = [name for name in labels if name not in values]
        offered = dict.fromkeys([*labels[:MOST_COLUMNS], *calendar, *outcome.groups])
        self.groups.show([name for name in offered if name != PARAMETER], outcome.groups)
        pooled = ["pool"] if outcome.settings.by == () else []
        self.pooling.show({"pool": words("panel-pool-stations")}, pooled)
        set_visible(self.pooling, pairs and pairs.station)

    def _show_figures(self, outcome: Outcome) -> None:
        if outcome.result:
            samples, self.why_no_figure = outcome.result.assessment.study.samples, {}
            for key in FIGURES:
                reasons = [cannot_plot(key, sample) for sample in samples]
                if all(reasons):
                    self.why_no_figure[key] = reasons[0]
        ticked = self._ticked_plots(outcome)
        tooltips = {key: kind.description for key, kind in FIGURES.items()}
        for key, reason in self.why_no_figure.items():
            tooltips[key] = words("panel-figure-unfit", reason=reason)
        titles = {key: kind.title for key, kind in FIGURES.items()}
        self.figures.show(titles, ticked, tooltips, self.why_no_figure.keys() - ticked)

    def _ticked_plots(self, outcome: Outcome) -> tuple[str, ...]:
        named = outcome.settings.plots
        if outcome.result:
            self.plots = outcome.result.assessment.selection.plots
        elif named is not None and "all" not in named:
            self.plots = tuple(key for key in named if key in FIGURES)
        return self.plots

    def _tick_figure(self, key: str, on: bool) -> None:
        def change(old: Outcome) -> Setup:
            plots = toggled(self._ticked_plots(old), key, on, list(FIGURES))
            return old.setup.changed(plots=plots or "none")

        self.controller.change(change)

    def _tick_rating(self, key: str, on: bool) -> None:
        self.controller.change(
            lambda old: old.setup.changed(ratings=toggled(old.settings.ratings, key, on))
        )

    def _tick_group(self, name: str, on: bool) -> None:
        self.controller.change(lambda old: old.setup.changed(by=toggled(old.groups, name, on)))

    def _tick_pooling(self, _: str, on: bool) -> None:
        self.controller.change_settings(by=[] if on else None)
