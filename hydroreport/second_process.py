"""A copy of this process that does jobs on another core.

A fork holds all that the program has read, so only the jobs' arguments and results are sent.
It is safe only on Linux and in a program without threads, so only a command may ask for one.
"""

import atexit
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from hydroreport.progress import watching

# Starts a job, and gives a function that waits for its result.
Work = Callable[..., Callable[[], Any]]


class SecondProcess:
    """Does the jobs in the order in which they are started."""

    def __init__(self, work: Work, jobs: BinaryIO, results: BinaryIO) -> None:
        self._work, self._jobs, self._results = work, jobs, results
        self._started = 0
        self._received: list[Any] = []

    def start(self, *arguments: Any) -> Callable[[], Any]:
        """Send a job, and give a function that waits for its result."""
        with suppress(BrokenPipeError):
            pickle.dump(arguments, self._jobs)
        self._started += 1
        return partial(self._result, self._started - 1, arguments)

    def _result(self, number: int, arguments: tuple[Any, ...]) -> Any:
        with suppress(EOFError, pickle.UnpicklingError):
            while len(self._received) <= number and not self._results.closed:
                self._received.append(pickle.load(self._results))
        if number < len(self._received):
            return self._received[number]
        # The process ends when a job fails. Doing the job here raises the error in the caller.
        return self._work(*arguments)()


@contextmanager
def second_process(prepare: Callable[[], None], work: Work) -> Iterator[SecondProcess | None]:
    """Start a process that calls `prepare`, and then `work` for each job. None if none can be."""
    if not _can_fork():
        yield None
        return
    jobs_in, jobs_out = _pipe(buffering=0)
    # Ctrl+Z cuts a long write short, and only a buffered stream goes on with the rest.
    results_in, results_out = _pipe(buffering=-1)
    with jobs_in, jobs_out, results_in, results_out:
        process = None
        with suppress(OSError):  # the system may be short of memory or of processes
            process = os.fork()
        # Each side closes the other's ends, so that it notices when the other has gone.
        if process == 0:
            jobs_out.close()
            results_in.close()
            _serve(prepare, work, jobs_in, results_out)
        jobs_in.close()
        results_out.close()
        try:
            yield SecondProcess(work, jobs_out, results_in) if process else None
        finally:
            if process:
                _end(process)


def _can_fork() -> bool:
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        return False
    # This folder also lists the threads that libraries have started without Python.
    return len(list(Path("/proc/self/task").glob("*"))) == 1


def _pipe(*, buffering: int) -> tuple[BinaryIO, BinaryIO]:
    reading, writing = os.pipe()
    return os.fdopen(reading, "rb"), os.fdopen(writing, "wb", buffering)


def _serve(prepare: Callable[[], None], work: Work, jobs: BinaryIO, results: BinaryIO) -> NoReturn:
    """Do jobs until one fails or the program has gone. This never returns into the program."""
    try:
        # A thread sends the results, so that a full pipe does not hold up the next job.
        with watching(lambda *progress: None), ThreadPoolExecutor(1) as sender:
            prepare()
            while True:
                sender.submit(_send, work(*pickle.load(jobs)), results)
    finally:
        os._exit(0)


def _send(result: Callable[[], Any], results: BinaryIO) -> None:
    try:
        pickle.dump(result(), results)
        results.flush()
    except Exception:
        os._exit(0)


def _end(process: int) -> None:
    """Stop the process, and wait for it only at exit: by then the system has freed its memory."""

    @atexit.register
    def wait() -> None:
        with suppress(ChildProcessError):
            os.waitpid(process, 0)

    with suppress(ProcessLookupError):
        os.kill(process, signal.SIGKILL)
