"""What a user gives as a side: paths, or data in memory of which a copy is held."""

import os
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.files import expanded, state_of
from hydroreport.messages import Message
from hydroreport.readers import Upload
from hydroreport.readers.file_sets import files_in
from hydroreport.readers.formats.frames import from_columns
from hydroreport.readers.formats.swat_folder import output_in


@dataclass(frozen=True, eq=False)
class HeldData:
    """Data in memory. It is equal only to itself, so that it can stand in a StepCache's key.

    It prints as its data do, by which the panel knows a cell that is run again.
    """

    data: Any  # of a list, a tuple of paths and of further HeldData


GivenData = str | tuple[str, ...] | HeldData


def parts_of(side: GivenData) -> list[str | HeldData]:
    """The paths and the data in memory that make up a side."""
    if isinstance(side, HeldData):
        return list(side.data) if isinstance(side.data, tuple) else [side]
    return [side] if isinstance(side, str) else list(side)


def named_files(side: GivenData) -> list[tuple[str, str | HeldData]]:
    """Each file of a side with its name. Folders and patterns are expanded."""
    files: dict[str, str | HeldData] = {}
    for number, part in enumerate(parts_of(side), 1):
        if isinstance(part, str):
            files |= {file: file for file in files_in(output_in(part))}
            continue
        reading = getattr(part.data, "attrs", {}).get("reading")
        name = getattr(reading, "path", None)
        if isinstance(part.data, Upload | pd.Series):
            name = part.data.name
        if not isinstance(name, str) or name in files:
            name = str(Message("numbered-table", number=number))
        files[name] = part
    return list(files.items())


def state_of_given(file: str | HeldData | None) -> Hashable:
    """What changes whenever the file's content does, for a StepCache's key."""
    return state_of(file) if isinstance(file, str) else file


def data_of(file: str | HeldData | None) -> Any:
    """The path or the data in memory, as a reader takes it."""
    return file.data if isinstance(file, HeldData) else file


def is_dask(data: Any) -> bool:
    """Whether the data are Dask's. This does not import Dask, which may not be installed."""
    return type(data).__module__.startswith("dask")


def is_path(value: Any) -> bool:
    """Whether the value is a path. Text with a line break is a pasted table."""
    return isinstance(value, os.PathLike) or (isinstance(value, str) and "\n" not in value)


def are_paths(value: Any) -> bool:
    """Whether the value is a path, or a list of nothing but paths."""
    return all(map(is_path, value)) if isinstance(value, list | tuple) else is_path(value)


def named_runs(runs: Any) -> dict[str, Any]:
    """The runs by name. A single run is named after its file, or else `model`."""
    if runs is None:
        return {}
    if isinstance(runs, list | tuple):
        raise InputError(Message("runs-need-names"))
    # An xarray Dataset is a Mapping too, but it is one run.
    if not isinstance(runs, Mapping) or hasattr(runs, "data_vars"):
        return {Path(str(runs)).stem if is_path(runs) else "model": runs}
    return {str(name): run for name, run in runs.items()}


def hold(data: Any) -> HeldData:
    """Keep a copy. Results are computed late, and the user's later edits must not reach them."""
    if isinstance(data, HeldData):
        return data
    if isinstance(data, list | tuple):
        parts = (str(expanded(p).absolute()) if is_path(p) else hold(p) for p in data)
        return HeldData(tuple(parts))
    if isinstance(data, dict):
        try:
            data = from_columns(data)
        except ValueError as error:
            raise InputError(Message("columns-make-no-table", cause=str(error))) from None
    if isinstance(data, pd.DataFrame | pd.Series):
        # pandas 3 copies on write.
        data = data.copy(deep=pd.__version__.startswith("2."))
    elif is_dask(data):
        data = data.copy()
    elif hasattr(data, "coords"):
        data = data.copy(deep=True)
    return HeldData(data)
