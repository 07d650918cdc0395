"""From the raw cells of a text file or a sheet to a table of numbers, times and labels."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.cells import UnclearCell, kind_of, tidy
from hydroreport.readers.date_parts import CALENDAR, is_clock, join_times, names_clock
from hydroreport.readers.dates import counts_time, iso_times, parse_times
from hydroreport.readers.headers import holds_measurements, key, role, split_unit
from hydroreport.readers.labels import number_labels, sample_of
from hydroreport.readers.number_text import TEXT, ParsedNumbers
from hydroreport.readers.numeric import parse_numbers, series_labels
from hydroreport.readers.reading import SkippedRows, limit_column, with_record
from hydroreport.readers.tables.body import Body
from hydroreport.readers.tables.header_rows import TableHead, names_values, text_of
from hydroreport.readers.tables.non_data_rows import non_data_rows
from hydroreport.readers.tables.preamble import stated_codes, stated_unit
from hydroreport.readers.tables.typed_columns import TypedColumns
from hydroreport.settings import ReadOptions
from hydroreport.vocabulary import word_set
from hydroreport.vocabulary.names import side_words, spelling_key

_CODE_NAME = re.compile(r"(?i:(^|[\W_])(id|code|c[oó]digo|name|nome))$|[a-z]ID$")
_WIDE_BRACKETS = str.maketrans("（）［］", "()[]")
# Whole numbers under these names count things, and should print as 2019, not 2019.0.
_COUNTERS = {name for names in CALENDAR for name in names} | {"layer", "run", "wateryear"}


def is_label(name: str) -> bool:
    """Whether a column of this name holds labels even where they look like numbers."""
    if key(name) in word_set("sides", "members"):
        return True
    return role(name) in ("station", "parameter", "unit") or bool(_CODE_NAME.search(name))


def typed_table(
    raw: pd.DataFrame, head: TableHead, row_count: int, options: ReadOptions, mark: str | None
) -> pd.DataFrame:
    """Convert the rows below the header of a file or sheet that has `row_count` rows in all.

    `raw` has no blank rows. Its index is the file's row numbers, and its columns count from 0.
    """
    names = _distinct_names(head.names + [""] * (raw.shape[1] - len(head.names)))
    _convert_labels_and_plain_times(raw, names, head)
    raw, skipped, notes = _data_rows(raw, head, row_count, mark)
    if raw.shape[1] > len(head.names):
        too_long = raw.iloc[:, len(head.names) :].notna().any(axis=1)
        if too_long.any():
            raise InputError(Message("row-too-long", row=too_long.idxmax(), count=len(head.names)))
    first, last = raw.index[0], raw.index[-1]
    rows = range(first, last + 1) if last - first < len(raw) else raw.index.to_numpy()
    raw = raw.reset_index(drop=True)
    raw.columns = names
    columns = list(raw.items())
    codes = stated_codes(head.preamble)
    if codes and options.missing != ():
        options = options.replace(missing=(*(options.missing or ()), *codes))
    typed = TypedColumns(rows, options, notes)
    typed.labels = series_labels(columns)
    typed.inferred["header_row"] = str(0 if head.header_row is None else head.header_row + 1)
    for (name, cells), written, unit in zip(columns, head.names, head.units, strict=False):
        if not written and cells.isna().all():
            continue
        if unit := split_unit(name.translate(_WIDE_BRACKETS))[1] or unit:
            typed.units[name] = unit
        _convert(typed, name, cells, mark)
    join_times(typed)
    if head.preamble:
        _take_stated_units(typed, head.preamble)
    return with_record(typed.finished(), skipped=skipped)


def _convert_labels_and_plain_times(raw: pd.DataFrame, names: list[str], head: TableHead) -> None:
    """Convert the columns that show which rows are data. The others wait until that is known."""
    for column, (name, kind, dtype) in enumerate(zip(names, head.kinds, raw.dtypes, strict=False)):
        if dtype.kind != "O" or holds_measurements(name, cells := raw[column]):
            continue
        if kind == "time" and not is_label(name) and (stamps := iso_times(cells)) is not None:
            raw[column] = stamps
        elif is_label(name) or (kind == "text" and role(name) is None and _only_words(cells)):
            raw[column] = _labels(cells)


def _take_stated_units(typed: TypedColumns, preamble: list[str]) -> None:
    """Give the columns of values that have no unit the one stated above the table."""
    for name, cells in typed.columns.items():
        holds_values = (cells.dtype.kind == "f" or name in typed.unsettled) and cells.notna().any()
        is_open = holds_values and role(name) in (None, "value") and name not in typed.units
        if is_open and (unit := stated_unit(preamble, name)):
            typed.units[name] = unit


def _data_rows(
    raw: pd.DataFrame, head: TableHead, row_count: int, mark: str | None
) -> tuple[pd.DataFrame, tuple[SkippedRows, ...], list[Message]]:
    """The rows of data, the count of all other rows by reason, and notes that say which."""
    if raw.empty:
        raise InputError(Message("no-rows-of-data"))
    above = head.first_data_row if head.header_row is None else head.header_row
    counts = {
        "row-above-header": above,
        "row-under-header": max(head.first_data_row - above - 1, 0),
        "blank-row": row_count - head.first_data_row - len(raw),
    }
    notes = []
    is_data = np.ones(len(raw), bool)
    for reason, marked in non_data_rows(Body(raw, head, mark)).items():
        if marked.any():
            rows = raw.index[marked].tolist()
            counts[reason] = len(rows)
            notes.append(
                Message("rows-skipped", count=len(rows), reason=Message(reason), rows=rows)
            )
            is_data &= ~marked
    if not is_data.any():
        raise InputError(Message("no-rows-of-data"))
    skipped = [SkippedRows("not data", Message(code), n) for code, n in counts.items() if n]
    return raw[is_data] if notes else raw, tuple(skipped), notes


def _distinct_names(written: list[str]) -> list[str]:
    """Name blank columns `column 3`, and the second of two alike `Q #2`."""
    names: dict[str, None] = {}
    for number, name in enumerate(written, 1):
        name = unicodedata.normalize("NFC", name or f"column {number}")
        distinct, repeat = name, 1
        while distinct in names:
            repeat += 1
            distinct = f"{name} #{repeat}"
        names[distinct] = None
    return list(names)


def _only_words(cells: pd.Series) -> bool:
    """Whether a column that starts with words goes on so. A frozen river starts with `Ice`."""
    spread = sample_of(cells, 40)
    return not any(kind_of(cell) in ("number", "time") for cell in spread.unique())


def _labels(cells: pd.Series) -> pd.Series:
    """Labels as categories, without padding and with one spelling of each accent."""
    codes, distinct = number_labels(cells)
    texts = [unicodedata.normalize("NFC", text_of(cell)) or None for cell in distinct.tolist()]
    merged, labels = pd.factorize(np.array(texts, object))
    codes = codes if len(labels) == len(texts) else np.append(merged, -1)[codes]
    return pd.Series(pd.Categorical.from_codes(codes, labels, validate=False), cells.index)


def _convert(typed: TypedColumns, name: str, cells: pd.Series, mark: str | None) -> None:
    if cells.dtype == "category":
        labels = cells.array.categories.array
        if role(name) in ("station", "parameter"):
            labels = _one_spelling(typed, name, cells.array)
        typed.columns[name] = pd.Series(labels.take(cells.array.codes, allow_fill=True), copy=False)
        return
    if cells.dtype.kind in "bM":
        typed.columns[name] = cells
        return
    first = sample_of(cells, 40) if cells.dtype.kind == "O" else ()
    kinds = [kind_of(cell) for cell in first]
    may_be_times = (
        2 * kinds.count("time") > len(kinds) - kinds.count("blank") or role(name) == "time"
    )
    if may_be_times and as_times(typed, name, cells, has_times="time" in kinds):
        return
    options = typed.options
    is_count = key(name) in _COUNTERS or role(name) == "time"
    if options.missing and (is_count or names_clock(name) or counts_time(name)):
        # Where 0 marks a missing value, hour 0 is still midnight.
        options = options.replace(missing=(*options.missing, "not 0"))
    try:
        parsed = parse_numbers(cells, options, mark, labels=typed.labels)
    except UnclearCell as unclear:
        typed.leave(name, cells, unclear)
        return
    # Among the runs 1, 2 and 3, `control` is another run, and no missing number.
    names_runs = TEXT in parsed.blanked and key(name) in word_set("sides", "runs") - side_words()
    if cells.dtype.kind == "O" and (names_runs or _holds_labels(cells, parsed)):
        _convert(typed, name, _labels(cells), mark)
        return
    values = parsed.values
    if key(name) in _COUNTERS and abs(values).max() < 1e9 and not (values % 1).any():
        typed.columns[name] = pd.Series(values.astype(np.int64), copy=False)
    elif cells.dtype == np.float64 and not parsed.blanked:
        typed.columns[name] = cells  # `values` is a view of them, which the user could not change
    else:
        typed.columns[name] = pd.Series(values, copy=False)
    typed.blank(name, parsed.blanked)
    if parsed.limits is not None:
        typed.columns[limit_column(name)] = pd.Series(parsed.limits)
    if parsed.percent:
        typed.units.setdefault(name, "%")


def _one_spelling(typed: TypedColumns, name: str, cells: pd.Categorical) -> Any:
    """The categories, with `FLOW` and `Flow.` spelled as the commoner `Flow`."""
    labels = cells.categories.tolist()
    alike = [spelling_key(tidy(label)) for label in labels]
    if len(set(alike)) == len(labels):
        return cells.categories.array
    counts = np.bincount(cells.codes[cells.codes >= 0], minlength=len(labels))
    usual = {alike[code]: labels[code] for code in np.argsort(counts, kind="stable")}
    merged = [usual[spelling] for spelling in alike]
    changed = [label for label, new in zip(labels, merged, strict=True) if label != new]
    typed.notes.append(Message("labels-respelled", column=name, labels=changed))
    return pd.Index(merged).array


def _holds_labels(cells: pd.Series, parsed: ParsedNumbers) -> bool:
    words = cells.iloc[parsed.blanked.get(TEXT, [])].unique()
    values = pd.unique(parsed.values[np.isfinite(parsed.values)])
    limited = parsed.limits is not None and np.isfinite(parsed.limits).any()
    # `ND` alone can be a condition or a state; `numbers` still reads it as a non-detect.
    if len(words) > len(values) + limited or (
        parsed.limits is not None and not (len(values) or limited)
    ):
        return True
    if (values % 1 != 0).any():
        return False
    # Whole numbers beside 007 or 12a are codes.
    code = re.compile(r"0\d+|\d{16,}|\d+-?[A-Za-z]|[A-Za-z]{1,3}[-_]?\d+")
    coded = any(isinstance(cell, str) and code.fullmatch(cell.strip()) for cell in cells.unique())
    return coded and key(cells.name) not in _COUNTERS and not names_values(str(cells.name))


def as_times(typed: TypedColumns, name: str, cells: pd.Series, *, has_times: bool) -> bool:
    """Convert a column to times, and tell whether it holds them."""
    if has_times and is_clock(cells):
        _convert(typed, name, _labels(cells), None)
        return True
    # `data` is a date in Portuguese, but may be values in English.
    if key(name) == "data" and cells.dtype.kind in "if" and (cells.diff() < 0).mean() > 0.2:
        return False
    try:
        stamps = parse_times(cells, typed.options)
    except UnclearCell as unclear:
        if has_times:
            typed.leave(name, cells, unclear)
        return has_times
    typed.columns[name] = pd.Series(stamps.times)
    typed.blank(name, {Message("cell-not-date"): stamps.unreadable})
    if stamps.order:
        typed.inferred["date_order"] = stamps.order
    if stamps.note:
        typed.notes.append(stamps.note)
    if stamps.step:
        typed.time_steps[name] = stamps.step
    return True
