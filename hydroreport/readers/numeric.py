"""A column as numbers, with the reason for each cell that is not one."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.errors import InputError
from hydroreport.readers.cells import NUMBER, digits_of
from hydroreport.readers.headers import find_column
from hydroreport.readers.reading import limit_column, reading_of, source_row
from hydroreport.settings import ReadOptions

Floats = NDArray[np.float64]
Positions = NDArray[np.int64]

TEXT = "text in place of a number"
INFINITE = "infinite value"
_REASONS = {
    "text": TEXT,
    "infinite": INFINITE,
    "error": "spreadsheet error",
    ">": "above the range of measurement",
}
USUAL_CODES = (-999, -9999, -99999, -999999, -999.9, -9999.9, -999.99, -9999.99, -999.999)
# These are often real, so they count as codes only where nothing else is negative.
SMALL_CODES = (-99, -99.9, -99.99)
# What NetCDF, HEC-DSS and MIKE leave in an exported cell that has no value.
FILLS = (9.96921e36, 3.40282e38, -3.40282e38, -1e-30, -1e-35)


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column's values, NaN where unusable. They may be a view of the table: never write."""

    values: Floats
    # The reason for each NaN that is neither plain missing nor a non-detect.
    why: pd.Categorical | None = None
    # As in `limit_column`.
    limits: Floats | None = None


@dataclass(eq=False)
class Parsed:
    """What a column's cells came to."""

    values: Floats
    blanked: dict[str, Positions] = field(default_factory=dict)
    limits: Floats | None = None
    percent: bool = False


class UnclearCell(InputError):
    """A cell that can be read in two ways. Whoever knows its row and column adds them."""

    def __init__(self, position: int, problem: str) -> None:
        super().__init__(problem)
        self.position, self.problem = position, problem

    def located(self, row: int, column: Hashable) -> str:
        return f"Row {row}, column {str(column)!r}: {self.problem}"


def numbers(table: pd.DataFrame, column: Hashable) -> Numbers:
    """The values of a column of any table, whether it holds numbers or their text."""
    column = find_column(table, column)
    cells, reading, name = table[column], reading_of(table), str(column)
    if name in reading.unsettled and cells.dtype.kind == "O" and not reading.options.decimal:
        raise InputError(reading.unsettled[name])
    try:
        parsed = parse_numbers(cells, reading.options)
        if cells.dtype.kind in "bcmM" or _only_text(parsed):
            first = int(parsed.blanked.get(TEXT, [0])[0])
            raise UnclearCell(
                first,
                f"{str(cells.iloc[first])[:60]!r} is not a number, nor is any other cell of the "
                "column. Choose another column, or set header_row if this is a heading.",
            )
    except UnclearCell as unclear:
        row = source_row(table, unclear.position)
        raise InputError(unclear.located(row, column)) from None
    values, limits = parsed.values, parsed.limits
    for reason, labels in reading.blanked.get(name, {}).items():
        at = np.flatnonzero(table.index.isin(labels))
        # After the index is reset, the labels point at other rows.
        if np.isnan(values[at]).all():
            parsed.blanked.setdefault(reason, at)
    if limit_column(name) in table.columns:
        stated = parse_numbers(table[limit_column(name)], reading.options, finite=False).values
        stated = np.where(np.isnan(values), stated, np.nan)
        limits = stated if limits is None else np.where(np.isnan(limits), stated, limits)
    return Numbers(values, _why(parsed), limits)


def _only_text(parsed: Parsed) -> bool:
    return TEXT in parsed.blanked and parsed.limits is None and bool(np.isnan(parsed.values).all())


def _why(parsed: Parsed) -> pd.Categorical | None:
    reasons = {reason: at for reason, at in parsed.blanked.items() if len(at)}
    if not reasons:
        return None
    codes = np.full(len(parsed.values), -1, np.int16)
    for code, at in enumerate(reasons.values()):
        codes[at] = code
    return pd.Categorical.from_codes(codes, list(reasons))


def parse_numbers(
    cells: pd.Series, options: ReadOptions, mark: str | None = None, *, finite: bool = True
) -> Parsed:
    """Convert cells of any type. `mark` is the decimal mark that the rest of the file uses."""
    if cells.dtype.kind in "bcmM":
        return Parsed(np.full(len(cells), np.nan)) if len(cells) else Parsed(np.empty(0))
    if cells.dtype == np.float64:
        parsed = Parsed(cells.to_numpy())
    elif cells.dtype.kind in "fiu":
        parsed = Parsed(cells.to_numpy(np.float64, na_value=np.nan))
    else:
        parsed = _from_text(cells, options, mark)
    if finite and len(cells):
        _blank_codes(parsed, options.missing)
    return parsed


def marks_in(cells: Iterable[object]) -> set[str]:
    """The decimal marks of those cells that can be read in only one way."""
    marks: set[str] = set()
    for cell in cells:
        if isinstance(cell, str) and ("," in cell or "." in cell):
            number = digits_of(cell)[1]
            fitting = [mark for mark, pattern in NUMBER.items() if re.fullmatch(pattern, number)]
            marks.update(fitting if len(fitting) == 1 else ())
    return marks


def _from_text(cells: pd.Series, options: ReadOptions, mark: str | None) -> Parsed:
    codes, distinct = pd.factorize(cells.astype(object) if cells.dtype == "category" else cells)
    found = np.asarray(distinct, object)
    # One slot more, for the code -1 of missing cells.
    values = np.full(len(found) + 1, np.nan)
    said = np.full(len(found) + 1, "", "U8")
    written = np.fromiter((isinstance(cell, str) for cell in found), bool, len(found))
    for at in np.flatnonzero(~written):
        if isinstance(found[at], Real | Decimal) and not isinstance(found[at], bool):
            values[at] = found[at]
        elif found[at] is not np.ma.masked:
            said[at] = "text"
    at_text = np.flatnonzero(written)
    text = pd.Series(found[written], dtype="string")
    odd = np.flatnonzero(~_matches(text, "|".join(NUMBER.values())))
    if len(odd):
        said[at_text[odd]], digits = zip(*map(digits_of, found[at_text[odd]]), strict=True)
        text.iloc[odd] = list(digits)
        named = [at for at in at_text[odd] if found[at].strip() in (options.missing or ())]
        said[named] = "blank"
    try:
        values[at_text] = _convert(text, options.decimal, mark)
    except UnclearCell as unclear:
        position = int(np.argmax(codes == at_text[unclear.position]))
        raise UnclearCell(position, unclear.problem) from None
    limits = np.where(said == "<", np.where(values > 0, values, np.inf), np.nan)
    values[(said != "") & (said != "%")] = np.nan
    blanked = {
        reason: np.flatnonzero((said == word)[codes])
        for word, reason in _REASONS.items()
        if word in said
    }
    return Parsed(values[codes], blanked, limits[codes] if "<" in said else None, "%" in said)


def _matches(text: pd.Series, pattern: str) -> NDArray[np.bool_]:
    return text.str.fullmatch(f"(?:{pattern})").to_numpy(bool)


def _convert(text: pd.Series, given: str | None, mark: str | None) -> Floats:
    point, comma = _matches(text, NUMBER["."]), _matches(text, NUMBER[","])
    either = point & comma & text.str.contains("[.,]").to_numpy(bool)
    if either.any():
        own = {m for m, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}
        mark = given or _settle(text, either, own, mark)
        point = point & ~either if mark == "," else point
    comma = comma & ~point
    values = np.full(len(text), np.nan)
    values[point] = text[point].str.replace("[, ']", "", regex=True).to_numpy(object)
    values[comma] = (
        text[comma].str.replace("[. ']", "", regex=True).str.replace(",", ".").to_numpy(object)
    )
    return values


def _settle(text: pd.Series, either: NDArray[np.bool_], own: set[str], mark: str | None) -> str:
    """The decimal mark of a column with cells such as 1,234, which fit both."""
    if len(own) == 1:
        return own.pop()
    used = {m for m in ".," if text[either].str.contains(m, regex=False).any()}
    # Beside 987, 1.234 may well be a thousand and more.
    hundreds = _matches(text, "[+-]?[0-9]{3}").any()
    if not own and len(used) == 1:
        if mark and (mark in used or hundreds or used == {","}):
            return mark
        if mark is None and used == {"."} and not hundreds:
            return "."
    first = int(np.argmax(either))
    cell = text.iloc[first]
    raise UnclearCell(
        first,
        f"{cell!r} can mean {cell.replace(',', '.')} or {re.sub('[.,]', '', cell)}. "
        "Set decimal to '.' or ',' (--decimal).",
    )


def _blank_codes(parsed: Parsed, missing: tuple[str, ...] | None) -> None:
    values = parsed.values
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    found = {INFINITE: np.isinf(values)} if np.isinf(low) or np.isinf(high) else {}
    if missing is None:
        codes = _usual_codes(values) if low <= max(SMALL_CODES) else []
        tiny = np.unique(values[(values < 0) & (values > -1e-29)])[:9] if low < 0 else ()
        # Nearly equal, since single precision and pandas 2's parser both round.
        codes += [x for x in (low, high, *tiny) if any(abs(x - f) < 1e-5 * abs(f) for f in FILLS)]
    else:
        codes = [float(n.replace(",", ".")) for n in _plain_numbers(missing)]
    for code in codes:
        found[f"missing-value code {code:.10g}".replace(" -", " −")] = _equal(values, code)
    for reason, where in found.items():
        if where.any():
            parsed.values = np.where(where, np.nan, parsed.values)
            parsed.blanked[reason] = np.union1d(
                parsed.blanked.get(reason, np.empty(0, np.int64)), np.flatnonzero(where)
            )


def _plain_numbers(texts: Iterable[str]) -> list[str]:
    found = (digits_of(text)[1] for text in texts)
    return [text for text in found if re.fullmatch(r"[+-]?\d*[.,]?\d*(?i:e[+-]?\d+)?", text or "?")]


def _equal(values: Floats, code: float) -> NDArray[np.bool_]:
    # Single precision holds −999.9 only nearly.
    with np.errstate(over="ignore"):
        return (values == code) | (values == float(np.float32(code)))


def _usual_codes(values: Floats) -> list[float]:
    """The usual codes that occur in `values` and stand apart from the rest."""
    others = values[values < 0]
    counts = {code: int(_equal(others, code).sum()) for code in USUAL_CODES + SMALL_CODES}
    counts = {code: count for code, count in counts.items() if count}
    for code in counts:
        others = others[~_equal(others, code)]
    codes: list[float] = []
    for code, count in counts.items():
        if code in SMALL_CODES:
            real = len(others) > 0
        else:
            # A tidal flow in whole numbers passes through −999 as through its neighbours.
            near = others[(others > 1.5 * code) & (others < code / 1.5)]
            alike = near[np.round(near, 0 if code == int(code) else 2) == near]
            often = np.unique(alike, return_counts=True)[1].max(initial=0)
            real = 20 * len(alike) > len(near) and count <= 2 * often
        if not real:
            codes.append(code)
    return codes
