"""Sparing a command the work that pays only in a program that runs for long."""

import atexit
import os
import sys
from collections.abc import Callable

from hydroreport.garbage import collect_rarely_until_exit


def tune_for_a_short_run() -> None:
    """Call this before NumPy is imported."""
    collect_rarely_until_exit()
    # NumPy's idle threads would keep the other cores busy, and no product here is large.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def skip_matplotlib_help() -> None:
    """Keep matplotlib from writing its help texts, which takes two fifths of its import.

    Only `help()` shows them, and a command has no prompt. If matplotlib renames these two
    functions, it writes the texts again and nothing else changes.
    """
    from matplotlib import artist

    setattr(artist, "kwdoc", lambda artist: "")  # noqa: B010 (mypy refuses an assignment)
    setattr(artist.Artist, "_update_set_signature_and_docstring", lambda: None)  # noqa: B010


def run_and_end(command: Callable[[], None]) -> None:
    """Run a command, and then end the process without freeing its objects one by one."""
    status: int | None = None

    # Exit handlers run in reverse order, so those of the libraries still run before this one.
    @atexit.register
    def end() -> None:
        if status is not None:
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
            os._exit(status)

    try:
        command()
    except SystemExit as ending:
        if isinstance(ending.code, int):
            status = ending.code
        raise
