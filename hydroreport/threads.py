"""A pool of threads that also works where Python has none, as in a browser."""

from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from threading import Thread
from typing import Any


class _CallerExecutor(Executor):
    """Does each job at once, in the caller's own thread."""

    def submit(self, job: Callable[..., Any], /, *args: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(job(*args, **keywords))
        return future


def has_threads() -> bool:
    """Whether a thread can be started."""
    try:
        Thread().start()
    except RuntimeError:
        return False
    return True


def thread_pool(size: int | None) -> Executor:
    """A pool of so many threads, or else one that does the jobs itself."""
    return ThreadPoolExecutor(size) if has_threads() else _CallerExecutor()
