"""Having pandas parse the rows of a text file, each column in the quickest way that is safe."""

import io
import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.readers.cells import BLANKS, ISO_STAMP, kind_of
from hydroreport.readers.dates import iso_times
from hydroreport.readers.limits import check_columns
from hydroreport.readers.sources import File
from hydroreport.readers.tables.conversion import is_label
from hydroreport.readers.tables.header_rows import Layout

_EMPTY = [" " * count for count in range(17)]
_WORDS = "words"


def read_rows(
    file: File, separator: str, mark: str | None, layout: Layout, sample: list[list[str]]
) -> pd.DataFrame:
    """The rows below the header, blank ones too, in columns numbered from 0."""
    width = max(len(layout.names), *map(len, sample), 1)
    first = (sample[0] if sample else []) + [""] * width
    types: dict[int, Any] = {}
    for at, kind in enumerate((layout.kinds + ["blank"] * width)[:width]):
        if at < len(layout.names) and is_label(layout.names[at]):
            types[at] = str
        elif kind == "time" and ISO_STAMP.fullmatch(first[at]):
            types[at] = f"S{len(first[at]) + 1}"
        else:
            # Left to pandas, a column comes out as numbers unless it holds a stray word.
            types[at] = None if mark and kind in ("number", "blank") else str
    # pandas is twice as fast at finding text for itself as when told to expect it.
    words = {at: _WORDS for at in types if types[at] is str and kind_of(first[at]) == "text"}
    raw = _read(file, separator, mark, layout.start, types | words)
    # Columns that turn out to need their text as it was written.
    doubtful = [at for at in words if pd.api.types.infer_dtype(raw[at]) != "string"]
    for at, taken in types.items():
        if str(taken).startswith("S"):
            if (plain := iso_times(raw[at])) is None:
                doubtful.append(at)
            else:
                raw[at] = pd.Series(plain, copy=False)
    inferred = [at for at, taken in types.items() if not taken and (mark or "?") not in first[at]]
    doubtful += _maybe_codes({at: raw[at].to_numpy()[:1000] for at in inferred}, file, separator)
    if doubtful:
        text = _read(file, separator, mark, layout.start, types | dict.fromkeys(doubtful, str))
        for at in doubtful:
            if types[at] or text[at].str.match(r" *(0[0-9]|[0-9]{16})", na=False).any():
                raw[at] = text[at]
    return raw


def _read(
    file: File, separator: str, mark: str | None, start: int, types: dict[int, Any]
) -> pd.DataFrame:
    opening = file.content[: 2**16]
    told = {at: taken for at, taken in types.items() if taken not in (None, _WORDS)}
    try:
        with warnings.catch_warnings():
            # A stray word leaves numbers and text in one column; both are converted afterwards.
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            return pd.read_csv(
                # From a path, pandas can read on several cores.
                file.path or io.BytesIO(file.content),
                sep=r"\s+" if separator == " " else separator,
                decimal=mark if mark and mark != separator else ".",
                header=None,
                names=list(types),
                skiprows=start,
                dtype=told or None,
                na_values={at: _EMPTY if t else [*_EMPTY, *BLANKS] for at, t in types.items()},
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=separator.encode() + b" " in opening or b' "' in opening,
                compression=None,
            )
    except pd.errors.EmptyDataError:
        return pd.DataFrame(columns=list(types))
    except pd.errors.ParserError as error:
        if longer := re.search(r"Expected \d+ fields in line \d+, saw (\d+)", str(error)):
            # The further cells may be empty, or a footer's; that is judged later.
            check_columns(int(longer[1]))
            further = range(len(types), max(int(longer[1]), 2 * len(types)))
            return _read(file, separator, mark, start, types | dict.fromkeys(further, str))
        if opened := re.search(r"EOF inside string starting at row (\d+)", str(error)):
            raise InputError(
                f"Row {int(opened[1]) + 1} opens a quotation mark that is never closed. "
                "Close or remove it."
            ) from None
        raise InputError(f"Its rows do not form a table: {error}") from None


def _maybe_codes(firsts: dict[int, np.ndarray], file: File, separator: str) -> list[int]:
    """The columns of whole numbers, if the file has codes such as 007, which must stay text."""
    numeric = {at: v[np.isfinite(v)] for at, v in firsts.items() if v.dtype.kind in "iuf"}
    whole = {at: v for at, v in numeric.items() if len(v) and not (v % 1).any()}
    if not whole:
        return []
    # Sorted codes repeat, and then the padded ones can be anywhere in the file.
    repeating = any(20 * np.count_nonzero(np.diff(v)) < len(v) for v in whole.values())
    text = file.content if repeating or len(file.content) < 2**20 else file.content[: 2**16]
    starts = (re.escape(start).encode() for start in (separator, "\n"))
    code = rb'[ "]*(?:0\d+|\d{16,})(?![\d:/.-])'
    found = any(re.compile(start + code).search(text) for start in starts)
    return list(whole) if found else []
