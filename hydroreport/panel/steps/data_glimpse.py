"""A few lines of the file that a question is about, as they are written."""

from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any

from hydroreport.errors import InputError
from hydroreport.evaluation.held_data import HeldData, named_files
from hydroreport.files import decoded
from hydroreport.messages import Message
from hydroreport.panel.state.setup import FileRole, Outcome
from hydroreport.readers import Upload, reading_of
from hydroreport.readers.formats.signatures import OLE, ZIP
from hydroreport.readers.reading import source_row
from hydroreport.readers.sources import fetch
from hydroreport.readers.tables import workbooks
from hydroreport.settings import ReadOptions

_MOST_BYTES, _MOST_CHARACTERS = 5_000_000, 200
_FIRST_LINES, _MOST_SHEET_ROWS, _MOST_CELLS = 5, 50_000, 30

# A row's number, its cells (a line of text is one), and whether the question points to it.
NumberedRow = tuple[int, list[str], bool]


def glimpse(outcome: Outcome, question: InputError) -> tuple[str, list[NumberedRow]]:
    """The file's name, and a few of its rows.

    A file that is neither text nor a workbook, such as NetCDF, has no rows to give.
    """
    files, run = outcome.setup.given_files, question.run or ""
    side = files.get(FileRole("runs", run) if run else FileRole("source"))
    if not side or outcome.setup.missing_files:
        return "", []
    values = list(_values_in(question))
    texts = files_named_by(question)
    named = named_files(side)
    name, file = next((pair for pair in named if PurePath(pair[0]).name in texts), named[0])
    own_pairs = not outcome.setup.inputs.has_source
    lines = _rows(file, outcome.settings.reading(run or None, own_pairs=own_pairs))
    marked = {int(value) for key, value in values if key == "row"}
    for cell in [str(value) for key, value in values if key in ("cell", "number")]:
        marked |= set([row for row, line in enumerate(lines, 1) if cell in " ".join(line)][:1])
    # Start at the headings, below any long preamble.
    tables = [table for table in outcome.side(run).tables if len(table)]
    table = next((t for t in tables if reading_of(t).name == PurePath(name).name), None)
    first = 1 if table is None else max(1, source_row(table, 0) - 1)
    rows = {*range(first, first + _FIRST_LINES), *(r + step for r in marked for step in (-1, 0, 1))}
    shown = [row for row in sorted(rows) if 0 < row <= len(lines)]
    return PurePath(name).name, [(row, _shortened(lines[row - 1]), row in marked) for row in shown]


def files_named_by(refusal: InputError) -> list[str]:
    """Whatever in a refusal may be the name of a file, without its folders."""
    return [PurePath(value).name for _, value in _values_in(refusal) if isinstance(value, str)]


def _shortened(cells: list[str]) -> list[str]:
    return [cell[:_MOST_CHARACTERS] for cell in cells[:_MOST_CELLS]]


def _values_in(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """The values of a refusal and of the messages inside it. Of several faults, the first's."""
    if isinstance(value, InputError):
        yield from _values_in(value.message)
    elif isinstance(value, Message):
        for name, inner in value.values.items():
            yield from _values_in(inner, name)
    elif key == "faults":
        yield from _values_in(next((fault for fault in value if fault.choices), value[0]))
    else:
        yield key, value


def _rows(file: str | HeldData, options: ReadOptions) -> list[list[str]]:
    data = file if isinstance(file, str) else file.data
    if isinstance(file, str):
        with Path(file).open("rb") as stream:
            start = stream.read(_MOST_BYTES)
    elif isinstance(data, Upload):
        start = data.content[:_MOST_BYTES]
    else:
        return [[line] for line in data.splitlines()] if isinstance(data, str) else []
    if start.startswith((ZIP, OLE)):
        return workbooks.workbook_grid(fetch(data).content, _MOST_SHEET_ROWS, options.sheet)
    text = decoded(start, options.encoding)
    return [] if "\0" in text else [[line] for line in text.splitlines()]
