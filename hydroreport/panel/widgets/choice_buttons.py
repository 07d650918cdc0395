"""The buttons under a refusal, one for each way in which the input could be read."""

from collections.abc import Iterator
from functools import partial

import ipywidgets as w

from hydroreport.errors import InputError
from hydroreport.panel.controller import Desk
from hydroreport.panel.labels import has_blank, panel_option
from hydroreport.panel.state import changes
from hydroreport.panel.state.outcome import Stage
from hydroreport.panel.widgets.controls import button, dressed


class Remedies(w.VBox):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.shown: InputError | None = None
        dressed(self, "readings")

    def show(self, refusal: InputError | None) -> None:
        if refusal is self.shown:
            return
        self.shown = refusal
        self.children = list(self._buttons(refusal)) if refusal else []

    def _buttons(self, refusal: InputError) -> Iterator[w.Button]:
        for choice in refusal.choices:
            if choice.value is None or has_blank(choice.value):
                continue  # the user must type the value in its box
            setting, value = refusal.setting_for(choice.setting, choice.value)
            change = partial(changes.with_choice, setting=setting, value=value)
            click = partial(self.desk.change, change, Stage.UNREAD)
            yield button(str(choice.meaning), click, tip=panel_option(setting, value))
