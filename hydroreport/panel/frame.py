"""The panel: a header, the four steps, and the drawing that keeps them in line with the session."""

import time
from typing import Any

import ipywidgets as w

from hydroreport.evaluation import Evaluation
from hydroreport.panel.controller import Desk, explained
from hydroreport.panel.state.outcome import Outcome
from hydroreport.panel.state.session import Message, Session
from hydroreport.panel.steps.data import DataStep
from hydroreport.panel.steps.explore import ExploreStep
from hydroreport.panel.steps.project import ProjectStep
from hydroreport.panel.steps.report import ReportStep
from hydroreport.panel.widgets.columns import Columns
from hydroreport.panel.widgets.controls import box, button, dressed, mark, reveal, text
from hydroreport.panel.widgets.downloads import Delivery
from hydroreport.panel.widgets.fragments import asset, fragment
from hydroreport.readers import reading_of

_PROGRESS_INTERVAL = 0.15


class Panel(w.VBox):
    """From files to a finished report, by clicking.

    It takes what `hr.evaluate` takes, or nothing. `result` is the current evaluation.
    """

    def __init__(self, source: Any = None, **settings: Any) -> None:
        super().__init__()
        self._session = session = Session(source, settings)
        self._desk = desk = Desk(session, self._draw, self._show_busy, self._show_progress)
        self._delivery, self._columns = Delivery(desk), Columns(desk)
        self._data, self._explore = DataStep(desk), ExploreStep(desk)
        self._report = ReportStep(desk, self._delivery)
        self._steps: dict[str, Any] = {
            "Data": self._data,
            "Explore": self._explore,
            "Report": self._report,
            "Project": ProjectStep(desk, self._delivery),
        }
        self._pages = {
            name: box("page", dressed(step.side, "side"), dressed(step.main, "main"))
            for name, step in self._steps.items()
        }
        self._nav = dressed(w.ToggleButtons(options=list(self._steps)), "steps")
        desk.watch(self._nav, lambda step: desk.look(step=step))
        self._summary, self._status, self._words = text("summary"), text("status"), text("grow")
        self._undo = button(
            "Undo", lambda: desk.do(session.undo), "quiet undo", "Undo the last change"
        )
        self._reload = button("Reload", desk.look, "quiet", "Read again the files that changed")
        self._download = button("Download report", lambda: self._delivery.hand_report(".html"))
        self._offer = button("", self._accept)
        self._message = box(
            "row message", self._words, self._offer, button("Close", desk.look, "quiet")
        )
        self._shown: Message | None = None
        self._reported = 0.0
        header = self._nav, self._summary, self._delivery, self._undo, self._reload, self._download
        self.children = [
            dressed(w.HTML(f"<style>{asset('frame.css')}{asset('content.css')}</style>"), "styles"),
            box("row header", text("brand", "hydroreport"), *header),
            self._message,
            *self._pages.values(),
            self._status,
        ]
        dressed(self, "panel")
        # With the first drawing done, no update can pass a front end that is still connecting.
        desk.settle()

    @property
    def result(self) -> Evaluation | None:
        """The evaluation after the last change; None until the set-up gives one."""
        self._desk.settle()
        return self._session.now.result

    def __repr__(self) -> str:
        return "Panel (shown in JupyterLab, or with `hydroreport app`)"

    def _draw(self) -> None:
        now, step = self._session.now, self._session.view.step
        try:
            self._desk.worker.checkpoint()
            self._show_frame(now, step)
            self._delivery.show(now)
            self._show_message(self._session.message)
            self._steps[step].show(now)
            # A script cannot see which step is open, and looks for the results on any.
            if step != "Explore" and not self._desk.background:
                self._explore.show(now)
        except Exception as error:
            self._show_message(Message(explained(error)))

    def _show_frame(self, now: Outcome, step: str) -> None:
        self._nav.value = step
        for name, page in self._pages.items():
            reveal(page, name == step)
        self._explore.withdraw(now)
        self._report.withdraw(now)
        self._summary.value = _summary(now)
        self._undo.disabled, self._download.disabled = not self._session.history, not now.result
        reveal(self._reload, now.settings.source or now.settings.runs)
        # One set of these controls serves two steps.
        self._columns.show(now, assigning=step == "Data")
        self._data.slot.children = [self._columns] * (step == "Data")
        self._explore.side.slot.children = [self._columns] * (step != "Data")
        if step != "Explore":
            self._explore.side.show(now, self._session.view.search)

    def _show_message(self, message: Message | None) -> None:
        self._shown = message
        self._words.value = fragment("notice", message.level, message.text) if message else ""
        self._offer.description = self._offer.tooltip = message.offer if message else ""
        reveal(self._offer, message and message.offer)
        reveal(self._message, message)

    def _accept(self) -> None:
        if self._shown and self._shown.accept:
            self._desk.do(self._shown.accept)

    def _show_busy(self, busy: bool) -> None:
        mark(self, "busy", busy)
        self._status.value = fragment("progress", "Working", 0, 0) if busy else ""

    def _show_progress(self, task: str, done: int, total: int) -> None:
        # A task's start is always shown, since it may be the last word for a while.
        if not done or time.monotonic() - self._reported > _PROGRESS_INTERVAL:
            self._reported = time.monotonic()
            self._status.value = fragment("progress", task, done, total)


def _summary(now: Outcome) -> str:
    table = now.frame()
    if table is None:
        return ""
    reading = reading_of(table)
    sheet = now.settings.sheet or reading.inferred.get("sheet")
    return fragment("summary", reading.name, f"sheet {sheet}" if sheet else "", now.simulated)
