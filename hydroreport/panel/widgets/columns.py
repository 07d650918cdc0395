"""Which column is observed, and which columns or runs are the models."""

import ipywidgets as w

from hydroreport.panel.controller import Desk
from hydroreport.panel.state import changes
from hydroreport.panel.state.outcome import Outcome, Stage
from hydroreport.panel.widgets.controls import Pick, Ticks, dressed, reveal, text

MOST_COLUMNS = 200


class Columns(w.VBox):
    def __init__(self, desk: Desk) -> None:
        def observe(column: str) -> None:
            desk.change(lambda now: changes.with_observed(now, column or None), Stage.READ)

        def tick(name: str, on: bool) -> None:
            desk.change(lambda now: changes.with_model(now, name, on), Stage.READ)

        self.observed = Pick(desk, "Observed", observe)
        self.models = Ticks(desk, tick, "flowing")
        self.label = text("label", "Models")
        super().__init__([self.observed, self.label, self.models])
        dressed(self, "stack columns")

    def show(self, now: Outcome, *, assigning: bool) -> None:
        guess, chosen = now.columns(), now.settings.observed
        if guess.parameters:
            nothing = f"Auto: {', '.join(guess.parameters)}"
        else:
            nothing = f"Auto: {guess.observed}" if guess.observed else "Choose a column"
        # A column called "gauge" is read as names of stations, whatever it holds.
        names = dict.fromkeys([*guess.numeric, *guess.labels])
        self.observed.show("Auto" if now.runs else nothing, list(names), chosen)
        reveal(self.observed, assigning or not now.runs)
        ticked, offered = now.models, now.offered_models
        self.models.show(
            [n for i, n in enumerate(offered) if i < MOST_COLUMNS or n in ticked], ticked
        )
