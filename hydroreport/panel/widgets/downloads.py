"""Handing files to the browser. Each is built when asked for, after every change before it."""

import re
from collections.abc import Callable

import ipywidgets as w

from hydroreport.evaluation import Evaluation
from hydroreport.panel.controller import Desk, explained
from hydroreport.panel.state.outcome import Outcome
from hydroreport.panel.state.session import Message
from hydroreport.panel.widgets.controls import dressed
from hydroreport.panel.widgets.fragments import download_link
from hydroreport.report.writers.archives import zipped
from hydroreport.settings import Settings

Build = Callable[[], tuple[str, bytes]]
_FIGURES = (".png", ".svg")


def stem_of(settings: Settings, otherwise: str) -> str:
    """A file name that any system takes, from the title."""
    return "-".join(re.findall(r"\w+", settings.title or ""))[:60] or otherwise


def report_file(result: Evaluation, suffix: str) -> tuple[str, bytes]:
    """The name and content of a download; a zip if the format has several files."""
    stem = "figures" if suffix in _FIGURES else stem_of(result.settings, "report")
    files = result.document.files(stem + suffix)
    return files.popitem() if len(files) == 1 else (f"{stem}-{suffix[1:]}.zip", zipped(files))


class Delivery(w.HTML):
    """The link to the last file asked for, which stays until the set-up changes."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.wanted: Build | None = None
        self.made_from: Outcome | None = None
        dressed(self, "delivery")

    def hand(self, build: Build) -> None:
        def job() -> None:
            self.desk.session.refresh()
            self.wanted = build

        # A click can overtake the last keystrokes on their way here, so wait as for typing.
        self.desk.do(job, typing=True)

    def hand_report(self, suffix: str) -> None:
        self.hand(lambda: report_file(self.desk.session.scored(), suffix))

    def show(self, now: Outcome) -> None:
        """Build what is wanted. If newer work cuts that short, it is wanted still."""
        if now is not self.made_from:
            self.value, self.made_from = "", None
        if self.wanted:
            try:
                self.desk.report("Preparing the download")
                link = download_link(*self.wanted(), at_once=True)
                self.desk.worker.checkpoint()
                self.value, self.made_from = link, now
            except Exception as error:
                self.desk.session.message = Message(explained(error))
            self.wanted = None
