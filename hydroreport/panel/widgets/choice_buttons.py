"""The buttons under a refusal, one for each way in which the input could be read."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import ipywidgets as w

from hydroreport.errors import InputError
from hydroreport.panel.controller import Controller
from hydroreport.panel.labels import panel_option
from hydroreport.panel.state import changes
from hydroreport.panel.state.setup import Stage
from hydroreport.panel.widgets.controls import css_classes, named_button


class ChoiceButtons(w.VBox):
    """A button for each of a refusal's choices that needs nothing typed."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(_dom_classes=css_classes("readings"))
        self.controller = controller
        self.refusal: InputError | None = None

    def show(self, refusal: InputError | None) -> None:
        """Replace the buttons if the refusal is a new one."""
        if refusal is not self.refusal:
            self.refusal = refusal
            self.children = list(self._buttons(refusal)) if refusal else []

    def _buttons(self, refusal: InputError) -> Iterator[w.Button]:
        for choice in refusal.choices:
            if choice.value is None or _has_blank(choice.value):
                continue  # the user must type the value in its box
            setting, value = refusal.setting_for(choice.setting, choice.value)
            change = partial(changes.with_choice, setting=setting, value=value)
            on_click = partial(self.controller.change, change, Stage.UNREAD)
            yield named_button(str(choice.meaning), on_click, "", panel_option(setting, value))


def _has_blank(value: Any) -> bool:
    """Whether a suggested value holds `...`, which stands for one that only the user knows."""
    if isinstance(value, Mapping):
        value = list(value.items())
    if isinstance(value, list | tuple):
        return any(map(_has_blank, value))
    return value is ...
