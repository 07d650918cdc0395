"""The controls that say which column is observed, and which columns or runs are the models."""

import ipywidgets as w

from hydroreport.panel.controller import Controller
from hydroreport.panel.labels import setting_label, words
from hydroreport.panel.state import changes
from hydroreport.panel.state.setup import Outcome, Stage
from hydroreport.panel.widgets.controls import (
    Checkboxes,
    OptionalDropdown,
    set_visible,
    styled,
    text,
)

MOST_COLUMNS = 200


class ColumnPicker(w.VBox):
    """A dropdown for the observed column, and a checkbox for each model."""

    def __init__(self, controller: Controller) -> None:
        def pick(name: str) -> None:
            controller.change(lambda old: changes.with_observed(old, name or None), Stage.READ)

        def tick(name: str, on: bool) -> None:
            controller.change(lambda old: changes.with_model(old, name, on), Stage.READ)

        self.observed = OptionalDropdown(controller, setting_label("observed"), pick)
        self.models = Checkboxes(controller, tick, "flowing")
        super().__init__([self.observed, text("label", setting_label("models")), self.models])
        styled(self, "stack columns")

    def show(self, outcome: Outcome, *, on_data_step: bool) -> None:
        """Offer the table's columns, and say which one is taken if none is chosen."""
        columns = outcome.columns()
        inferred = ", ".join(columns.parameters) or columns.observed
        if outcome.runs and outcome.table:
            first = words("panel-auto", value=None)
        elif inferred:
            first = words("panel-auto", value=inferred)
        else:
            first = words("panel-choose-column")
        # A column called "gauge" is read as names of stations, whatever it holds.
        names = list(dict.fromkeys([*columns.numeric, *columns.labels]))
        self.observed.show(first, names, outcome.settings.observed)
        set_visible(self.observed, on_data_step or not outcome.runs)
        ticked, offered = outcome.models, outcome.offered_models
        further = [name for name in offered[MOST_COLUMNS:] if name in ticked]
        self.models.show(offered[:MOST_COLUMNS] + further, ticked)
