"""A place where errors show, since an exception in a widget's handler shows nowhere."""

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from hydroreport.panel.controller import explained
from hydroreport.panel.widgets.controls import button
from hydroreport.panel.widgets.fragments import fragment


class Guard(w.HTML):
    def run(self, act: Callable[[], object]) -> None:
        """Do it, and show its error in place of the last one."""
        self.value = ""
        try:
            act()
        except Exception as error:
            self.value = fragment("notice", "error", explained(error))

    def button(self, label: str, act: Callable[[], object], classes: str = "primary") -> w.Button:
        return button(label, partial(self.run, act), classes)
