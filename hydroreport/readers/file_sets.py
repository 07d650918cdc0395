"""One side of a study as many files: a folder, a pattern or a list."""

import glob
import re
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath
from typing import TypeVar

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.progress import track
from hydroreport.readers.reading import with_record
from hydroreport.records import frozen_record
from hydroreport.vocabulary import word_set

MAX_FILES = 10_000
_YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")

Given = TypeVar("Given")


@frozen_record
class TableSet:
    """The tables of the observations or of one run, and the files that gave none."""

    tables: tuple[pd.DataFrame, ...]
    faults: tuple[InputError, ...] = ()
    # The names of files that hold no data.
    passed_over: tuple[str, ...] = ()

    @property
    def has_several_files(self) -> bool:
        return len(self.tables) + len(self.faults) + len(self.passed_over) > 1


def files_in(path: str) -> list[str]:
    """The files that a path stands for: those in a folder, those that fit a pattern, or itself.

    Patterns are expanded here because Windows' shell leaves them as they are.
    """
    if Path(path).is_dir():
        files = [str(file) for file in Path(path).iterdir() if not file.name.startswith(".")]
    elif re.search(r"[*?[]", path) and "://" not in path and not Path(path).exists():
        files = glob.glob(_with_folders_escaped(path), recursive=True)  # noqa: PTH207
        files = [file for file in files if not Path(file).is_dir()]
    else:
        return [path]
    if not any(Path(file).is_file() for file in files):
        folders = sorted(Path(file).name for file in files)
        if not folders:
            raise InputError(Message("no-files", path=path))
        runs = {name: str(Path(path, name)) for name in folders[:2]}
        raise InputError(Message("folder-of-folders", path=path, folders=folders, runs=runs))
    if len(files) > MAX_FILES:
        raise InputError(Message("too-many-files", path=path, count=len(files), most=MAX_FILES))
    return sorted(files, key=natural_order)


def data_files_in(path: str) -> list[str]:
    """The files of a path that may hold data, or the path itself if it stands for none."""
    try:
        files = files_in(path)
    except InputError:
        return [path]
    return [file for file in files if len(files) == 1 or not is_plainly_no_data(file)]


def _with_folders_escaped(pattern: str) -> str:
    """The pattern, in which a folder that exists is itself although its name has brackets."""
    folder = next(folder for folder in Path(pattern).parents if folder.is_dir())
    return str(Path(glob.escape(str(folder))) / Path(pattern).relative_to(folder))


def natural_order(name: str) -> list[str | int]:
    """Sort `run2` before `run10`."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def read_files(
    files: Sequence[tuple[str, Given]], read: Callable[[Given], pd.DataFrame]
) -> TableSet:
    """Read each of a side's named files. One that fails does not stop the others."""
    if len(files) == 1:
        return TableSet((read(files[0][1]),))
    tables, passed_over, failures = [], [], {}
    suffixes = set[str]()
    for name, file in track(files, Message("task-reading-files")):
        if is_plainly_no_data(name):
            passed_over.append(PurePath(name).name)
            continue
        try:
            tables.append((name, read(file)))
            suffixes.add(_suffix(name))
        except InputError as error:
            failures[name] = error
    faults = []
    for name, failure in failures.items():
        # A file that cannot be read is a fault if it looks like the data beside it.
        is_like_data = _suffix(name) in suffixes and not _has_no_rows(failure)
        if is_meant_as_data(name) or is_like_data or failure.choices or not tables:
            faults.append(failure)
        else:
            passed_over.append(PurePath(name).name)
    return TableSet(_with_distinct_names(tables), tuple(faults), tuple(passed_over))


def _with_distinct_names(tables: Sequence[tuple[str, pd.DataFrame]]) -> tuple[pd.DataFrame, ...]:
    """Name each table after its file, and after as many folders as tell the files apart."""
    paths = [PurePath(name).parts for name, _ in tables]
    # Years tell no places apart: Bridge/2019.csv and Weir/2020.csv need their folders.
    yearless = {tuple(_YEAR.sub("", part) for part in path) for path in paths}
    depth = 1
    while any(
        len({path[-depth:] for path in group}) < len(group) for group in (set(paths), yearless)
    ):
        depth += 1
    return tuple(
        with_record(table.copy(deep=False), name="/".join(path[-depth:]))
        for path, (_, table) in zip(paths, tables, strict=True)
    )


def _has_no_rows(failure: InputError) -> bool:
    problem = failure.message.values.get("problem", failure.message)
    return problem.code in ("empty-file", "no-rows-of-data")


def is_meant_as_data(name: str) -> bool:
    """Whether a file's suffix is one that only data have."""
    return _suffix(name) in word_set("files", "data_suffixes")


def _suffix(name: str) -> str:
    return PurePath(name).suffix.removeprefix(".").casefold()


def is_plainly_no_data(name: str) -> bool:
    """Whether a file among others is no data by its name, as a picture or a README is not."""
    stem = PurePath(name).stem.casefold()
    by_name = stem in word_set("files", "other_names") or stem.startswith("~$")
    return by_name or _suffix(name) in word_set("files", "other_suffixes") or Path(name).is_dir()
