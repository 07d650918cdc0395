"""One thread that does a panel's work in order, so that old results never replace new ones."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from hydroreport.threads import has_threads

Job = Callable[[], object]


class Superseded(BaseException):
    """Ends a drawing that a newer job has made pointless. No `except Exception` may stop it."""


class Worker:
    """Runs every job, and then `draw` once they are all done. Neither may raise."""

    def __init__(self, draw: Job, busy: Callable[[bool], None]) -> None:
        self._draw, self._busy = draw, busy
        self._jobs: deque[tuple[Job, float]] = deque()
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._drawing = False

    def submit(self, job: Job, pause: float = 0) -> None:
        """Queue a job. `pause` is how many seconds to wait for another before drawing."""
        with self._changed:
            self._jobs.append((job, pause))
            self._changed.notify_all()
            if self._thread is not None:
                return
            self._busy(True)
            if has_threads():
                self._thread = threading.Thread(target=self._run, daemon=True)
                self._thread.start()
                return
            # Python in a browser has no threads. The caller does the work, and cannot pause.
            self._thread = threading.current_thread()
            self._jobs[-1] = job, 0
        self._run()

    @property
    def is_caller(self) -> bool:
        """Whether the caller is one of the jobs, or the drawing."""
        return threading.current_thread() is self._thread

    def wait(self) -> None:
        """Block until every job and the drawing are done."""
        with self._changed:
            self._changed.wait_for(lambda: self._thread is None or self.is_caller)

    def checkpoint(self) -> None:
        """End the drawing here if a newer job is waiting."""
        if self._drawing and self._jobs:
            raise Superseded

    def _run(self) -> None:
        while True:
            job, pause = self._jobs.popleft()
            self._drawing = False
            job()
            with self._changed:
                if self._changed.wait_for(lambda: self._jobs, pause):
                    continue
            self._drawing = True
            with suppress(Superseded):
                self._draw()
            with self._changed:
                if not self._jobs:
                    self._thread = None
                    self._busy(False)
                    self._changed.notify_all()
                    return
