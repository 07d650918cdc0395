"""How widgets reach the session: through the worker, with errors turned into messages."""

import logging
from collections.abc import Callable
from typing import Any

from IPython import get_ipython
from ipywidgets import Widget

from hydroreport.errors import InputError
from hydroreport.messages import naming_options
from hydroreport.panel.labels import panel_option
from hydroreport.panel.state.outcome import Stage
from hydroreport.panel.state.session import Change, Message, Session
from hydroreport.panel.worker import Job, Worker
from hydroreport.progress import Watcher, watching

_TYPING_PAUSE = 0.4
_log = logging.getLogger(__name__)


def explained(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    _log.debug("The panel met an error", exc_info=error)
    return f"hydroreport failed here, and your set-up is kept. {type(error).__name__}: {error}"


def from_browser() -> bool:
    """Whether the caller is answering a click or a keystroke, as opposed to running a cell."""
    kernel = getattr(get_ipython(), "kernel", None)
    return bool(kernel and kernel.get_parent().get("header", {}).get("msg_type") == "comm_msg")


class Desk:
    def __init__(
        self, session: Session, draw: Job, busy: Callable[[bool], None], progress: Watcher
    ) -> None:
        self.session, self._progress = session, progress
        self.worker = Worker(lambda: self._guarded(draw), busy)
        # Only a browser needs to be kept alive. A script or a cell expects the work done.
        self.background = False

    def do(self, job: Job, *, typing: bool = False) -> None:
        def fresh() -> None:
            # A message that came after the click has not been read yet.
            if self.session.message is seen:
                self.session.message = None
            job()

        seen, self.background = self.session.message, from_browser()
        pause = _TYPING_PAUSE if typing and self.background else 0
        self.worker.submit(lambda: self._guarded(fresh), pause)
        if not self.background:
            self.worker.wait()

    def change(self, change: Change, needs: Stage = Stage.SCORED) -> None:
        self.do(lambda: self.session.apply(change, needs))

    def set(self, **settings: Any) -> None:
        self.change(lambda now: now.state.changed(**settings))

    def look(self, **choices: Any) -> None:
        self.do(lambda: self.session.look(**choices))

    def watch(self, widget: Widget, handler: Callable[[Any], object]) -> None:
        """Call `handler` with each value that the user gives, and none that the drawing sets."""
        widget.observe(lambda change: self.worker.inside or handler(change.new), "value")

    def settle(self) -> None:
        """Wait for the work in hand, and for any that a changed file calls for."""
        self.worker.submit(lambda: self._guarded(self.session.refresh))
        self.worker.wait()

    def report(self, task: str, done: int = 0, total: int = 0) -> None:
        """Show progress. A drawing ends here if there is newer work."""
        self.worker.checkpoint()
        self._progress(task, done, total)

    def _guarded(self, job: Job) -> None:
        with naming_options(panel_option):
            try:
                with watching(self.report):
                    job()
            except Exception as error:  # a widget's handler has nowhere else to show it
                self.session.message = Message(explained(error))
