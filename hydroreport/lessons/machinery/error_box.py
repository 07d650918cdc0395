"""A place where errors show, since an exception in a widget's handler shows nowhere."""

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from hydroreport.panel.labels import error_text
from hydroreport.panel.widgets.controls import button
from hydroreport.panel.widgets.fragments import fragment


class ErrorBox(w.HTML):
    """Shows the error of the last action that it ran."""

    def run(self, action: Callable[[], object]) -> None:
        """Run an action, and show its error if it has one."""
        self.value = ""
        try:
            action()
        except Exception as error:
            self.value = fragment("notice", "error", error_text(error))

    def button(self, code: str, action: Callable[[], object], classes: str = "primary") -> w.Button:
        """A button whose errors show in this box."""
        return button(code, partial(self.run, action), classes)
