"""Rows among the data that are not data: blanks, repeated headers, comments, totals, footers."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.errors import InputError
from hydroreport.readers.cells import kind_of
from hydroreport.readers.headers import key, role
from hydroreport.readers.tables.header_rows import Layout, text_of

Mask = NDArray[np.bool_]

_SUMMARY = (
    r"(?:grand |sub-? ?)?tota(?:l|ls|is|les)|sum|soma|suma|mean|average|avg|m[eé]dia|promedio"
    r"|median|mediana|min|max|minimum|maximum|m[ií]nim[oa]|m[aá]xim[oa]|count|overall"
    r"|st\.? ?d\.?(?: ?dev)?|stdev|standard deviation|desvio padr[aã]o|total gene?ral|total geral"
)
_ALONE = re.compile(rf"(?:{_SUMMARY}|rmse|nse|mae|r2|r²|bias|pbias|kge) ?[.:=]?", re.IGNORECASE)
_AMONG = rf"(?i)(?:^|\s)(?:{_SUMMARY})(?:$|[\s.:(])"
_COMMENT = r"^\s*(?:#(?:$|\s|[A-Za-z][a-z])|```|//)"
_SUBTOTAL = re.compile(r"^(?:grand |sub-? ?)?total\b:? ?| (?:sub-?)?total$", re.IGNORECASE)
_LAST_ROWS = 30


def blank_rows(raw: pd.DataFrame) -> Mask:
    first = next((raw[at].to_numpy() for at in raw if raw[at].dtype.kind in "if"), None)
    if first is not None and len(first) and not np.isnan(first.min()):
        return np.zeros(len(raw), bool)
    blank = np.ones(len(raw), bool)
    for at in sorted(raw.columns, key=lambda at: raw[at].dtype.kind == "O"):
        blank &= raw[at].isna().to_numpy()
        if not blank.any():
            break
    return blank


def stray_rows(raw: pd.DataFrame, layout: Layout) -> dict[str, Mask]:
    """The rows to skip, by what they are. Label columns are categorical by now."""
    kinds = dict(enumerate(layout.kinds))
    timed = [at for at in raw if kinds.get(at) == "time"]
    valued = [at for at in raw if kinds.get(at) == "number" and raw[at].dtype != "category"]
    header, comment, summary = np.zeros((3, len(raw)), bool)
    # A word in a column of values made pandas leave that column as text.
    worded = [at for at in timed + valued if raw[at].dtype.kind == "O"]
    for at in worded:
        name = layout.names[at] if at < len(layout.names) else ""
        unit = layout.units[at] if at < len(layout.units) else ""
        words = _words(raw[at])
        again = {key(name), key(unit)} - {""}
        header[[row for row, word in words.items() if key(word) in again]] = True
        summary[words.index[words.str.contains(_AMONG) | words.str.fullmatch(_ALONE)]] = True
        if at == raw.columns[0]:
            comment[words.index[words.str.contains(_COMMENT)]] = True
    if header.any():
        rows = np.flatnonzero(header)
        header[rows] = [_repeats(raw.iloc[row], layout) for row in rows]
    labels = [at for at in raw if raw[at].dtype == "category"]
    if timed and labels:
        undated = raw[timed].isna().all(axis=1).to_numpy()
        for at in labels if undated.any() else ():
            summary |= undated & raw[at].str.contains(_AMONG, na=False).to_numpy(bool)
    for at in labels[:1] if valued else ():
        summary |= _subtotals(raw[at], role(layout.names[at]) if at < len(layout.names) else None)
    if labels and labels[0] == raw.columns[0] and valued:
        marked = raw[labels[0]].cat.categories.str.contains(_COMMENT)
        if marked.any():
            rows = np.flatnonzero(np.append(marked, False)[raw[labels[0]].cat.codes])
            comment[rows] = [not _has_value(raw.iloc[row][valued + timed]) for row in rows]
    found = {"a repeated header": header, "a comment": comment, "totals or means": summary}
    found["another table"] = _second_table(raw, layout, valued, header)
    found["a footer"] = np.zeros(len(raw), bool)
    if valued:
        _mark_last_rows(raw, found, valued, timed, labels)
    return {what: rows for what, rows in found.items() if rows.any()}


def _subtotals(labels: pd.Series, holds: str | None) -> Mask:
    """Rows labelled `Total` among stations, or `A Total` among labels that include A."""
    names = labels.cat.categories.tolist()
    rests = [_SUBTOTAL.subn("", name) for name in names]
    known = set(names) | ({""} if holds == "station" else set())
    totals = [count > 0 and rest in known and holds != "parameter" for rest, count in rests]
    return (
        np.append(totals, False)[labels.cat.codes] if any(totals) else np.zeros(len(labels), bool)
    )


def _second_table(raw: pd.DataFrame, layout: Layout, valued: list[int], header: Mask) -> Mask:
    """The rows from a new heading on, which a blank row sets off from the data."""
    rest = np.zeros(len(raw), bool)
    if not valued or raw[valued[0]].dtype.kind != "O":
        return rest
    blank = blank_rows(raw)
    after = np.flatnonzero(blank[:-2] & ~blank[1:-1] & ~header[1:-1]) + 1
    for row in after[_words(raw[valued[0]].iloc[after]).index]:
        cells = raw.iloc[row].dropna()
        words = {cell for cell in cells if kind_of(cell) == "text"}
        headed = len(words) == len(cells) > 1 and valued[0] in cells.index
        if headed and not blank[:row].all() and not re.match(_COMMENT, str(cells.iloc[0])):
            if (~blank[row:]).sum() > _LAST_ROWS:
                raise InputError(
                    f"Row {layout.start + row + 1} starts another table. Keep one table in a "
                    "file or sheet, or set header_row to read the last."
                )
            rest[row:] = True
            break
    return rest


def _words(column: pd.Series) -> pd.Series:
    """The cells that start like a word, by position."""
    cells = column.reset_index(drop=True)
    if cells.dtype == object:
        cells = cells[[isinstance(cell, str) for cell in cells]].astype("string")
    return cells[cells.str.match(r"\s*[^0-9\s.,+<>-]", na=False).to_numpy(bool)].astype(object)


def _repeats(row: pd.Series, layout: Layout) -> bool:
    cells = [(at, key(text_of(cell))) for at, cell in row.dropna().items()]
    own = [{key(name), key(unit)} for name, unit in zip(layout.names, layout.units, strict=True)]
    return 2 * sum(at < len(own) and cell in own[at] for at, cell in cells) > len(cells)


def _has_value(cells: pd.Series) -> bool:
    return any(kind_of(cell) in ("number", "time") for cell in cells.dropna())


def _mark_last_rows(
    raw: pd.DataFrame,
    found: dict[str, Mask],
    valued: list[int],
    timed: list[int],
    labels: list[int],
) -> None:
    """Work up from the last row until one is data."""
    for row in range(len(raw) - 1, max(len(raw) - _LAST_ROWS, 0), -1):
        if any(rows[row] for rows in found.values()):
            continue
        cells = {at: cell for at in raw.columns[:40] if not pd.isna(cell := raw[at].iloc[row])}
        if not cells:
            continue
        at, first = next(iter(cells.items()))
        word = first.strip() if kind_of(first) == "text" and isinstance(first, str) else ""
        dated = any(kind_of(cells.get(column)) == "time" for column in timed)
        # `Total` is also a fraction and `Mean` a statistic, but then on many rows.
        once = bool(word) and (at not in labels or (raw[at] == first).sum() == 1)
        valueless = not _has_value(
            pd.Series([cells.get(column) for column in valued], dtype=object)
        )
        unlabelled = bool(timed or labels) and not cells.keys() & {*timed, *labels}
        if (
            once
            and not dated
            and (
                _ALONE.fullmatch(word)
                or (at in timed and not valueless and not re.search(r"\d", word))
            )
        ):
            found["totals or means"][row] = True
        elif once and not dated and (len(cells) == 1 or valueless or word.count(":")):
            # A label without values, or one word in place of a value, is still a row of data.
            wordy = ":" in word or (" " in word and (at not in labels or len(cells) == 1))
            if at not in timed and not wordy:
                return
            found["a footer"][row] = True
        elif (unlabelled or not (timed or labels)) and _adds_up(raw, row, valued, unlabelled):
            found["totals or means"][row] = True
        else:
            return


def _adds_up(raw: pd.DataFrame, row: int, valued: list[int], unlabelled: bool) -> bool:
    """Whether a row holds the sums of those above; or their means, if it alone has no labels."""
    filled = [at for at in valued if raw[at].dtype.kind != "O" and pd.notna(raw[at].iloc[row])]
    # In a few small numbers, a sum is easily chance.
    if not filled or (row < 2 if unlabelled else row < 5 or len(filled) < 2):
        return False
    tolerance = 5e-3 if unlabelled else 1e-7
    for at in filled:
        values = raw[at].to_numpy(np.float64)
        above = values[:row][np.isfinite(values[:row])] if unlabelled else values[:row]
        total = above.sum()
        summaries = [total, total / max(len(above), 1)] if unlabelled else [total]
        if not any(each and abs(values[row] - each) <= tolerance * abs(each) for each in summaries):
            return False
        if not unlabelled and np.count_nonzero(above) < 5:
            return False
    return True
