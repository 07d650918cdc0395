"""Keeping a set-up: as a project file with its data, or as the Python call that redoes it."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any
from zoneinfo import available_timezones

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.evaluation.inputs import Held, Inputs, Memo, is_dask
from hydroreport.evaluation.writing import Output, input_paths, write_outputs
from hydroreport.examples import example
from hydroreport.messages import Message
from hydroreport.pairing.zones import Stamps, has_daylight_saving
from hydroreport.readers.reading import Upload, reading_of
from hydroreport.settings import Settings
from hydroreport.settings.project import project_text


def project_files(inputs: Inputs, memo: Memo, path: Path) -> dict[Path, bytes]:
    """The project file at `path`, and beside it the data that were held only in memory."""
    if path.suffix.lower() != ".toml":
        raise InputError(Message("project-needs-toml", name=path.name))
    if inputs.source and is_dask(inputs.source.data):
        raise InputError(Message("project-cannot-hold-dask"))
    settings = inputs.settings
    files: dict[Path, bytes] = {}

    def stored(side: str | Held, run: str | None) -> str:
        nonlocal settings
        if not isinstance(side, Held):
            return side
        if isinstance(side.data, Upload):
            name = re.sub(r'[<>:"/\\|?*]', "_", PurePath(side.data.name).name)
            content = side.data.content
        elif isinstance(side.data, str):
            name, content = "pasted.txt", side.data.encode()
        else:
            source, runs = inputs.tables(memo)
            name = "table.csv"
            content, settings = _as_csv((source if run is None else runs[run]).data, run, settings)
        # Named by content, so that saving never replaces other data.
        folder = path.parent / f"{path.stem}-data" / hashlib.sha256(content).hexdigest()[:8]
        files[folder / name] = content
        return str(folder / name)

    source = stored(inputs.source, None) if inputs.source else settings.source
    runs = {name: stored(side, name) for name, side in inputs.given_runs.items()}
    text = project_text(settings.replace(source=source, runs=runs), path.parent)
    return {path: text.encode(), **files}


def _as_csv(frame: pd.DataFrame, run: str | None, settings: Settings) -> tuple[bytes, Settings]:
    """The source's or a run's table as a file, and the settings that read it back the same."""
    reading = reading_of(frame)
    decimal = reading.options.decimal or "."
    separator = ";" if decimal == "," else ","
    options = reading.options.replace(sheet=None, separator=separator, header_row=1)
    frame, zone = _on_local_clock(frame)
    if run is None:
        zone = zone or settings.observed_zone
        settings = settings.replace(**{"sheet": None, **options.given()}, observed_zone=zone)
    else:
        settings = settings.replace(
            run_reading={**settings.run_reading, run: options},
            model_zone={**settings.model_zone, **({run: zone} if zone else {})},
        )
    # A short float's few digits would read back as another number.
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("float32"), float))
    headings = {c: f"{c} ({unit})" for c, unit in reading.units.items() if unit not in str(c)}
    text = frame.rename(columns=headings).to_csv(index=False, sep=separator, decimal=decimal)
    return text.encode(), settings


def _on_local_clock(frame: pd.DataFrame) -> tuple[pd.DataFrame, str | None]:
    """Clock times and their zone's name. Offsets alone would move summer's days by an hour."""
    zoned = frame.select_dtypes("datetimetz")
    if zoned.shape[1] == 1:
        times = pd.DatetimeIndex(zoned.iloc[:, 0])
        clock = times.tz_localize(None)
        named = has_daylight_saving(times.tz) and str(times.tz) in available_timezones()
        if named and (Stamps.of(clock, times.tz).instants == Stamps.of(times, None).instants).all():
            frame = frame.copy()
            frame[zoned.columns[0]] = clock
            return frame, str(times.tz)
    return frame, None


def save_project(inputs: Inputs, memo: Memo, path: Path) -> None:
    """Save, perhaps over the project that was opened."""
    data = [source for source in input_paths(inputs) if source != inputs.project]
    write_outputs([Output(path, project_files(inputs, memo, path))], data)


def python_call(inputs: Inputs) -> str:
    """The code that reproduces the set-up. Data held in memory appear as `table` and `runs`."""

    def code(side: str | Held, variable: str) -> str:
        if isinstance(side, str):
            return repr(side)
        return repr(side.data.name) if isinstance(side.data, Upload) else variable

    settings = inputs.settings
    start: Mapping[str, Any] = (
        example(settings.example).settings if settings.example else Settings()
    ).plain()
    given = dict.fromkeys(start) | settings.plain()
    values = {name: repr(value) for name, value in given.items() if value != start.get(name)}
    source = values.pop("source", None)
    if inputs.source:
        source = code(inputs.source, "table")
    if inputs.runs:
        runs = {name: code(side, f"runs[{name!r}]") for name, side in inputs.given_runs.items()}
        values["runs"] = "{" + ", ".join(f"{name!r}: {run}" for name, run in runs.items()) + "}"
    arguments = [source] if source else []
    arguments += [f"{name}={value}" for name, value in values.items()]
    lines = "".join(f"    {argument},\n" for argument in arguments)
    return f"import hydroreport as hr\n\nresult = hr.evaluate(\n{lines})\n"
