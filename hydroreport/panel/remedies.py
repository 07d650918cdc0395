"""The buttons under a refusal, one for each way in which the input could be read."""

from collections.abc import Iterator
from functools import partial

import ipywidgets as w

from hydroreport.errors import InputError
from hydroreport.panel import changes
from hydroreport.panel.controls import button, dressed
from hydroreport.panel.desk import Desk
from hydroreport.panel.state import Stage
from hydroreport.panel.wording import has_blank, panel_option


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
