"""A column as numbers, with the reason for each cell that is not one."""

import math
import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.readers.arrays import Floats, Ints
from hydroreport.readers.cells import UnclearCell, digits_of
from hydroreport.readers.headers import find_column, holds_measurements, is_year, role, split_unit
from hydroreport.readers.missing_codes import code_shaped, judge_codes, lone_negatives, rows_holding
from hydroreport.readers.number_text import NO_FILE, TEXT, ParsedNumbers, numbers_from_text
from hydroreport.readers.reading import (
    INFINITE,
    cells_by_column,
    limit_column,
    reading_of,
    source_row,
)
from hydroreport.records import frozen_record
from hydroreport.settings import ReadOptions
from hydroreport.vocabulary.names import quantity_mentioned


@frozen_record
class Numbers:
    """A column's values, NaN where unusable. They may be a view of the table: never write."""

    values: Floats
    # The reason, as a Message, for each NaN that is neither plain missing nor a non-detect.
    why: pd.Categorical | None = None
    # As in `limit_column`.
    limits: Floats | None = None

    @property
    def reasons(self) -> np.ndarray:
        """`why` with an entry for every cell, even if none has a reason."""
        return np.full(len(self.values), None) if self.why is None else np.asarray(self.why)


def numbers(
    table: pd.DataFrame, column: Hashable, labels: list[pd.Series] | None = None
) -> Numbers:
    """The values of a column of any table, whether it holds numbers or their text.

    `labels` are the columns that tell one series from another. By default their names show them.
    """
    column = find_column(table, column)
    if labels is None:
        others = (other for other in table.columns if role(other) and other != column)
        labels = series_labels((other, table[other]) for other in others)
    return numbers_by_column(table, [column], labels)[column]


def numbers_by_column(
    table: pd.DataFrame, columns: Sequence[Hashable], labels: Sequence[pd.Series]
) -> dict[Hashable, Numbers]:
    """`numbers` for many columns, by their exact names. What they share is worked out once."""
    reading, names = reading_of(table), set(table.columns.tolist())
    proven = codes_among(reason for reasons in reading.blanked.values() for reason in reasons)
    cells = cells_by_column(table, columns)
    return {
        column: _numbers_of(
            table,
            cells[column],
            table[limits] if (limits := limit_column(str(column))) in names else None,
            labels,
            proven,
        )
        for column in columns
    }


def _numbers_of(
    table: pd.DataFrame,
    cells: pd.Series,
    limit_cells: pd.Series | None,
    labels: Sequence[pd.Series],
    proven: Collection[float],
) -> Numbers:
    reading, name = reading_of(table), str(cells.name)
    if name in reading.unsettled and cells.dtype.kind == "O" and not reading.options.decimal:
        raise InputError(reading.unsettled[name].message, reading.unsettled[name].choices)
    try:
        parsed = _parse_cells(cells, reading.options, NO_FILE)
        if cells.dtype.kind in "bcmM" or _only_text(parsed):
            first = int(parsed.blanked.get(TEXT, [0])[0])
            cell = "".join(cells.iloc[first : first + 1].astype("string").dropna())[:60]
            raise UnclearCell(first, Message("column-without-numbers", cell=cell))
        low, high = _bounds(parsed.values)
        _blank_codes(parsed, low, high, reading.options.missing, labels, proven)
        if parsed.question:
            raise parsed.question
        if low < 0 and reading.options.missing != ():
            _check_lone_negatives(parsed.values, name, reading.options.missing or (), labels)
    except UnclearCell as unclear:
        raise unclear.located(source_row(table, unclear.position), cells.name) from None
    for reason, index in reading.blanked.get(name, {}).items():
        rows = np.flatnonzero(table.index.isin(index))
        # After the index is reset, its labels point at other rows.
        if np.isnan(parsed.values[rows]).all():
            _blank(parsed, reason, rows)
    if math.isinf(low) or math.isinf(high):
        _blank(parsed, INFINITE, np.flatnonzero(np.isinf(parsed.values)))
    values, limits = parsed.values, parsed.limits
    if limit_cells is not None:
        stated = _parse_cells(limit_cells, reading.options, NO_FILE).values
        stated = np.where(np.isnan(values), stated, np.nan)
        limits = stated if limits is None else np.where(np.isnan(limits), stated, limits)
    return Numbers(values, _why(parsed), limits)


def series_labels(columns: Iterable[tuple[Hashable, pd.Series]]) -> list[pd.Series]:
    """Of a table's names and columns, the columns that tell one series from another."""
    return [
        cells
        for name, cells in columns
        if role(name) in ("station", "parameter") and not holds_measurements(name, cells)
    ]


def codes_among(reasons: Iterable[Message]) -> list[float]:
    """The missing-value codes that these reasons name."""
    return [reason.values["number"] for reason in reasons if reason.code == "missing-code"]


def _only_text(parsed: ParsedNumbers) -> bool:
    return TEXT in parsed.blanked and parsed.limits is None and bool(np.isnan(parsed.values).all())


def _why(parsed: ParsedNumbers) -> pd.Categorical | None:
    if not parsed.blanked:
        return None
    codes = np.full(len(parsed.values), -1, np.int16)
    for code, rows in enumerate(parsed.blanked.values()):
        codes[rows] = code
    return pd.Categorical.from_codes(codes, list(parsed.blanked))


def parse_numbers(
    cells: pd.Series,
    options: ReadOptions,
    mark: str | None = None,
    *,
    labels: Sequence[pd.Series] = (),
) -> ParsedNumbers:
    """Convert cells of any type, and blank the missing-value codes among them.

    `mark` is the decimal mark that the file has shown, if any. If the cells hold several series,
    `labels` are the columns that tell them apart, from `series_labels`.
    """
    parsed = _parse_cells(cells, options, mark)
    if options.missing != () and not is_year(cells.name):  # there, 99 is 1999
        _blank_codes(parsed, *_bounds(parsed.values), options.missing, labels)
    return parsed


def without_codes(values: Floats, options: ReadOptions) -> ParsedNumbers:
    """`parse_numbers` for values that are numbers already, and of one series."""
    parsed = ParsedNumbers(values)
    _blank_codes(parsed, *_bounds(values), options.missing, ())
    return parsed


def _parse_cells(cells: pd.Series, options: ReadOptions, mark: str | None) -> ParsedNumbers:
    if cells.dtype.kind in "bcmM":
        return ParsedNumbers(np.full(len(cells), np.nan))
    if cells.dtype == np.float64:
        return ParsedNumbers(cells.to_numpy())
    if cells.dtype.kind in "fiu":
        return ParsedNumbers(cells.to_numpy(np.float64, na_value=np.nan))
    return numbers_from_text(cells, options, mark)


def _bounds(values: Floats) -> tuple[float, float]:
    low, high = np.fmin.reduce(values, initial=np.nan), np.fmax.reduce(values, initial=np.nan)
    return float(low), float(high)


def _blank_codes(
    parsed: ParsedNumbers,
    low: float,
    high: float,
    missing: tuple[str, ...] | None,
    labels: Sequence[pd.Series],
    proven_in_file: Collection[float] = (),
) -> None:
    """Blank the codes that `missing` states, then those that the data prove."""
    if missing == ():
        return
    typed = missing or ()
    stated, real = _codes_and_real_numbers(typed)
    for code in stated:
        _blank(parsed, Message("missing-code", number=code), rows_holding(parsed.values, code))
    shaped = code_shaped(parsed.values, low, high)
    shaped = {code: rows for code, rows in shaped.items() if code not in real}
    if not shaped:
        return
    proven: dict[float, list[Ints]] = {}
    for code, rows, verdict in judge_codes(parsed.values, shaped, labels, proven_in_file):
        if verdict == "code":
            proven.setdefault(code, []).append(rows)
        elif verdict == "unclear" and parsed.question is None:
            parsed.question = _code_or_value(code, rows, typed)
    for code, parts in proven.items():
        _blank(parsed, Message("missing-code", number=code), np.concatenate(parts))


def _check_lone_negatives(
    values: Floats, column: str, missing: tuple[str, ...], labels: Sequence[pd.Series]
) -> None:
    is_flow = quantity_mentioned(split_unit(column)[0]) == "discharge"
    for rows in lone_negatives(values, labels, is_flow):
        if values[rows[0]] not in _codes_and_real_numbers(missing)[1]:
            raise _code_or_value(values[rows[0]], rows, missing)


def _code_or_value(code: float, rows: Ints, missing: tuple[str, ...]) -> UnclearCell:
    """The question whether a number is a code. Each answer adds to what `missing` has."""
    number = f"{code:.15g}"
    choices = [
        Choice(Message("number-is-code", number=number), "missing", [*missing, number]),
        Choice(Message("number-is-value", number=number), "missing", [*missing, f"not {number}"]),
    ]
    return UnclearCell(int(rows[0]), Message("unclear-missing-code", number=number), choices)


@lru_cache(maxsize=64)
def _codes_and_real_numbers(missing: tuple[str, ...]) -> tuple[list[float], list[float]]:
    """The numbers that `missing` states to be codes, and those that it states to be values."""
    real = _typed_numbers(text[4:] for text in missing if text.startswith("not "))
    return [code for code in _typed_numbers(missing) if code not in real], real


def _blank(parsed: ParsedNumbers, reason: Message, rows: Ints) -> None:
    if len(rows):
        parsed.values = parsed.values.copy()  # it may be a view of the user's table
        parsed.values[rows] = np.nan
        parsed.blanked[reason] = np.sort(np.append(parsed.blanked.get(reason, rows[:0]), rows))


def _typed_numbers(texts: Iterable[str]) -> list[float]:
    digits = (digits_of(text)[1].replace(",", ".") for text in texts)
    return [
        float(text)
        for text in digits
        if re.fullmatch(r"[+-]?\d*\.?\d*(?i:e[+-]?\d+)?", text or "?")
    ]
