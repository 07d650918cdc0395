"""A pool of threads that also works where Python has none, and a limit on NumPy's threads."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")


class _CallerExecutor(Executor):
    """Does each job at once, in the caller's own thread."""

    def submit(self, job: Callable[..., Any], /, *args: Any, **keywords: Any) -> Future[Any]:
        return _at_once(partial(job, *args, **keywords))


def _at_once(job: Callable[[], Result]) -> Future[Result]:
    """Do the job now, and give its result as a future."""
    future: Future[Result] = Future()
    future.set_result(job())
    return future


def in_background(job: Callable[[], Result]) -> Future[Result]:
    """Start the job in a thread of its own, which ends with it."""
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(job)
    except RuntimeError:  # no thread can be started
        return _at_once(job)
    finally:
        pool.shutdown(wait=False)


def has_threads() -> bool:
    """Whether a thread can be started."""
    try:
        Thread().start()
    except RuntimeError:
        return False
    return True


def thread_pool(size: int | None) -> Executor:
    """A pool of so many threads, or else one that does the jobs itself."""
    return ThreadPoolExecutor(size) if size != 0 and has_threads() else _CallerExecutor()


@cache
def _controller() -> "ThreadpoolController":
    """It is made when first needed, since it knows only the libraries that are loaded by then."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """On a busy machine, threads waiting for each other make small products many times slower."""
    if os.environ.get("OPENBLAS_NUM_THREADS") == "1":  # as in a command
        yield
        return
    with _controller().limit(limits=1, user_api="blas"):
        yield
