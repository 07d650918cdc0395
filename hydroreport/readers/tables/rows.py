"""Having pandas parse the rows of a text file, each column in the quickest way that is safe."""

import io
import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.cells import BLANKS, ISO_STAMP, kind_of
from hydroreport.readers.dates import iso_times
from hydroreport.readers.limits import check_columns
from hydroreport.readers.sources import File
from hydroreport.readers.tables.conversion import is_label
from hydroreport.readers.tables.header_rows import TableHead

_SPACES = [" " * count for count in range(17)]
# In place of a type: the column is left to pandas, but `NA` and the like stay text in it.
_PROBABLY_TEXT = "probably text"
_FRACTION = re.compile(r"-?\d*[.,]0*[1-9]\d*")


def read_rows(
    file: File, separator: str, mark: str | None, head: TableHead, sample: list[list[str]]
) -> pd.DataFrame:
    """The rows below the header, blank ones too, by their numbers and in columns from 0."""
    width = max(len(head.names), *map(len, sample), 1)
    first = (sample[0] if sample else []) + [""] * width
    # None leaves a column to pandas, which gives numbers unless it meets a stray word.
    types: dict[int, Any] = {}
    for column, kind in enumerate((head.kinds + ["blank"] * width)[:width]):
        if column < len(head.names) and is_label(head.names[column]):
            types[column] = str
        elif kind == "time" and ISO_STAMP.fullmatch(first[column]):
            types[column] = f"S{len(first[column]) + 1}"  # bytes spare making a string of each
        else:
            types[column] = None if mark and kind in ("number", "blank") else str
    # pandas is far quicker to find text by itself than when it is told to expect it.
    worded = [
        column
        for column, dtype in types.items()
        if dtype is str and kind_of(first[column]) in ("text", "time")
    ]
    raw = _parse(
        file, separator, mark, head.first_data_row, types | dict.fromkeys(worded, _PROBABLY_TEXT)
    )
    needs_text = [column for column in worded if pd.api.types.infer_dtype(raw[column]) != "string"]
    for column, dtype in types.items():
        if str(dtype).startswith("S"):
            if (stamps := iso_times(raw[column])) is None:
                needs_text.append(column)
            else:
                raw[column] = pd.Series(stamps, copy=False)
    whole = [
        column
        for column, dtype in types.items()
        if not dtype and not _FRACTION.fullmatch(first[column]) and _is_whole(raw[column])
    ]
    # Sorted codes repeat, and then the padded ones can be anywhere in the file.
    repeating = any(raw[column].head(1000).nunique() < 50 for column in whole)
    searched = file.content if repeating else file.opening[: 2**20]
    if whole and _has_codes(searched, separator):
        needs_text += whole
    if needs_text:
        as_text = types | dict.fromkeys(needs_text, str)
        text = _parse(file, separator, mark, head.first_data_row, as_text)
        for column in needs_text:
            if types[column] or text[column].str.match(r" *(0[0-9]|[0-9]{16})", na=False).any():
                raw[column] = text[column]
    raw.index += head.first_data_row + 1
    return raw


def without_blank_rows(raw: pd.DataFrame, file: File, separator: str) -> pd.DataFrame:
    """Drop the rows in which nothing is written. `NA,NA` is a row of data without values."""
    blank = np.ones(len(raw), bool)
    dtypes = raw.dtypes.tolist()
    for column in sorted(raw.columns, key=lambda column: dtypes[column].kind == "O"):
        blank &= raw[column].array.isna()
        if not blank.any():
            return raw
    lines = file.content.splitlines()
    # A line break inside quotation marks puts lines and rows out of step.
    if len(lines) == raw.index[-1]:
        padding = b' \t"' + separator.encode()
        for row in np.flatnonzero(blank):
            line = lines[raw.index[row] - 1]
            blank[row] = not line.strip(padding) and line != b'""'
    return raw[~blank]


def _parse(
    file: File, separator: str, mark: str | None, start: int, types: dict[int, Any]
) -> pd.DataFrame:
    # A search for one byte is far quicker, and most files have no quotation mark.
    has_padded_quote = b'"' in file.opening and b' "' in file.opening
    is_padded = has_padded_quote or separator.encode() + b" " in file.opening[: 2**16]
    known_types = {
        column: dtype for column, dtype in types.items() if dtype not in (None, _PROBABLY_TEXT)
    }
    blanks: Any = [*_SPACES, *BLANKS]
    # In text, `NA` may be a name. pandas is slow to take a list for each column of a wide table.
    if any(dtype in (str, _PROBABLY_TEXT) for dtype in types.values()):
        blanks = {column: _SPACES if dtype else blanks for column, dtype in types.items()}
    try:
        with warnings.catch_warnings():
            # A stray word leaves numbers and text in one column; both are converted afterwards.
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            raw = pd.read_csv(
                # From a path, pandas can read on several cores.
                file.path or io.BytesIO(file.content),
                sep=r"\s+" if separator == " " else separator,
                decimal=mark if mark and mark != separator else ".",
                header=None,
                names=list(types),
                skiprows=start,
                dtype=known_types or None,
                na_values=blanks,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=is_padded,
                compression=None,
            )
    except pd.errors.EmptyDataError:
        return pd.DataFrame(columns=list(types))
    except pd.errors.ParserError as error:
        if longer := re.search(r"Expected \d+ fields in line \d+, saw (\d+)", str(error)):
            # The further cells may be empty, or a footer's; that is judged later.
            check_columns(int(longer[1]))
            further = range(len(types), max(int(longer[1]), 2 * len(types)))
            return _parse(file, separator, mark, start, types | dict.fromkeys(further, str))
        if opened := re.search(r"EOF inside string starting at row (\d+)", str(error)):
            raise InputError(Message("unclosed-quotation", row=int(opened[1]) + 1)) from None
        raise InputError(Message("rows-form-no-table", cause=str(error).strip())) from None
    # pandas takes the surplus cells of a first row for an index.
    if not raw.index.equals(pd.RangeIndex(len(raw))):
        further = range(len(types), len(types) + raw.index.nlevels)
        return _parse(file, separator, mark, start, types | dict.fromkeys(further, str))
    return raw


def _is_whole(cells: pd.Series) -> bool:
    """Whether a column starts with whole numbers, which may be codes."""
    if cells.dtype.kind not in "iuf":
        return False
    first = cells.to_numpy()[:1000]
    first = first[np.isfinite(first)]
    return len(first) > 0 and not (first % 1).any()


def _has_codes(content: bytes, separator: str) -> bool:
    """Whether any cell is like 007, or too long for a number, and so must stay text."""
    code = rb'[ "]*(?:0\d+|\d{16,})(?![\d:/.-])'
    starts = [re.escape(start).encode() for start in (separator, "\n")]
    return any(re.search(start + code, content) for start in starts)
