"""Sparing a command the work that pays only in a program that runs for long."""

import atexit
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from hydroreport.figure_types import WITHOUT_FIGURES
from hydroreport.garbage import collect_rarely_until_exit

if TYPE_CHECKING:
    from hydroreport.evaluation import Evaluation

_PLAIN_FILES = (".csv", ".tsv", ".txt", ".xlsx")


def tune_for_a_short_run() -> None:
    """Call this before NumPy is imported."""
    collect_rarely_until_exit()
    # NumPy's idle threads would keep the other cores busy, and no product here is large.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The thread with which pyarrow gives memory back would rule out a second process.
    os.environ.setdefault("JE_ARROW_MALLOC_CONF", "background_thread:false")


def import_pandas_for(paths: Iterable[str]) -> None:
    """Import pandas without pyarrow, if these files are all text or workbooks.

    pandas imports pyarrow wherever that is installed, but only Parquet files gain from it.
    """
    if "pyarrow" in sys.modules or not all(path.lower().endswith(_PLAIN_FILES) for path in paths):
        return
    sys.modules["pyarrow"] = None  # type: ignore[assignment]  # Python then refuses to import it
    try:
        import_module("pandas")
    finally:
        del sys.modules["pyarrow"]


def drawing_quickly(result: "Evaluation", outputs: Iterable[str]) -> AbstractContextManager[None]:
    """Inside the block, a second process draws the figures while this one writes the text."""
    if all(Path(output).suffix.lower() in WITHOUT_FIGURES for output in outputs):
        return nullcontext()
    return result.gallery.drawing_in_second_process(_import_matplotlib)


def _import_matplotlib() -> None:
    """Import matplotlib without its help texts, which would take two fifths of the time.

    Only `help()` shows them, and a command has no prompt. If matplotlib renames these two
    functions, it writes the texts again and nothing else changes.
    """
    from matplotlib import artist

    setattr(artist, "kwdoc", lambda artist: "")  # noqa: B010 (mypy refuses an assignment)
    setattr(artist.Artist, "_update_set_signature_and_docstring", lambda: None)  # noqa: B010
    import_module("hydroreport.figures.layout.subplots")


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
