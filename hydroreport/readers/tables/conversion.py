"""From the raw cells of a text file or a sheet to a table of numbers, times and labels."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.errors import InputError, listing
from hydroreport.formatting import counted
from hydroreport.messages import Message
from hydroreport.readers.cells import kind_of, tidy
from hydroreport.readers.date_parts import CALENDAR, is_clock, join_times
from hydroreport.readers.dates import iso_times, parse_times
from hydroreport.readers.headers import holds_measurements, key, role, split_unit
from hydroreport.readers.numeric import TEXT, Parsed, UnclearCell, parse_numbers, series_labels
from hydroreport.readers.reading import limit_column
from hydroreport.readers.tables.draft import Draft
from hydroreport.readers.tables.header_rows import Layout, names_values, text_of
from hydroreport.readers.tables.non_data_rows import blank_rows, stray_rows
from hydroreport.settings import ReadOptions

_CODE_NAME = re.compile(r"(?i:(^|[\W_])(id|code|c[oó]digo|name|nome))$|[a-z]ID$")
# Whole numbers under these names count things, and should print as 2019, not 2019.0.
_COUNTERS = {name for names in CALENDAR for name in names} | {"layer", "run", "wateryear"}


def is_label(name: str) -> bool:
    """Whether a column of this name holds labels even where they look like numbers."""
    return role(name) in ("station", "parameter", "unit") or bool(_CODE_NAME.search(name))


def typed_table(
    raw: pd.DataFrame,
    layout: Layout,
    options: ReadOptions,
    mark: str | None = None,
    *,
    spaced: bool = False,
) -> pd.DataFrame:
    """Convert the rows below the header. The columns of `raw` are numbered from 0."""
    names = _names(layout, raw.shape[1])
    kinds = layout.kinds + ["blank"] * raw.shape[1]
    untouched: dict[int, pd.Series] = {}  # labels that need no tidying, and so no second copy
    for at, name in enumerate(names):
        if raw[at].dtype.kind != "O" or holds_measurements(name, raw[at]):
            continue
        if kinds[at] == "time" and not is_label(name) and (plain := iso_times(raw[at])) is not None:
            raw[at] = plain
        elif is_label(name) or (kinds[at] == "text" and role(name) is None and _wordy(raw[at])):
            written = raw[at]
            raw[at], same = _labels(written)
            untouched |= {at: written} if same else {}
    raw, rows, notes = _data_rows(raw, layout)
    _check_widths(raw, layout, rows, spaced)
    draft = Draft(rows, options, notes)
    draft.labels = series_labels((name, raw[at]) for at, name in enumerate(names))
    draft.inferred["header_row"] = str(0 if layout.header is None else layout.header + 1)
    for at, name in enumerate(names):
        unnamed = at >= len(layout.names) or not layout.names[at]
        if unnamed and raw[at].isna().all():
            continue
        if unit := split_unit(name)[1] or (layout.units[at] if at < len(layout.units) else ""):
            draft.units[name] = unit
        _convert(draft, name, raw[at].rename(name), mark, untouched.get(at))
    join_times(draft)
    return draft.finished()


def _names(layout: Layout, width: int) -> list[str]:
    names: dict[str, None] = {}
    for at in range(width):
        name = (layout.names[at] if at < len(layout.names) else "") or f"column {at + 1}"
        name = unicodedata.normalize("NFC", name)
        repeats = (f"{name} #{n}" if n > 1 else name for n in range(1, width + 2))
        names[next(each for each in repeats if each not in names)] = None
    return list(names)


def _wordy(cells: pd.Series) -> bool:
    """Whether a column that starts with words goes on so. A frozen river starts with `Ice`."""
    spread = cells.iloc[:: len(cells) // 40 + 1].dropna()
    return not any(kind_of(cell) in ("number", "time") for cell in spread.unique())


def _labels(cells: pd.Series) -> tuple[pd.Series, bool]:
    """Labels without padding and with one spelling of each accent, and whether they were so."""
    if cells.dtype == "category":
        codes, distinct = cells.array.codes, cells.array.categories
    else:
        codes, distinct = pd.factorize(cells)
    texts = [unicodedata.normalize("NFC", text_of(cell)) or None for cell in distinct.tolist()]
    merged, labels = pd.factorize(np.array(texts, object))
    codes = codes if len(labels) == len(texts) else np.append(merged, -1)[codes]
    tidied = pd.Series(pd.Categorical.from_codes(codes, labels, validate=False), cells.index)
    return tidied, texts == distinct.tolist() and cells.dtype == tidied.cat.categories.dtype


def _data_rows(
    raw: pd.DataFrame, layout: Layout
) -> tuple[pd.DataFrame, NDArray[np.int64] | range, list[str]]:
    first = layout.start + 1
    skipped = blank_rows(raw)
    notes = []
    for what, found in stray_rows(raw, layout).items():
        if len(at := np.flatnonzero(found & ~skipped)):
            listed = ", ".join(str(row + first) for row in at[:5]) + (", …" if len(at) > 5 else "")
            notes.append(f"Skipped {counted(len(at), 'row')} holding {what} (row {listed}).")
            skipped |= found
    if skipped.all():
        raise InputError("It has a header but no rows of data.")
    if not skipped.any():
        return raw, range(first, first + len(raw)), notes
    return raw[~skipped].reset_index(drop=True), np.flatnonzero(~skipped) + first, notes


def _check_widths(
    raw: pd.DataFrame, layout: Layout, rows: NDArray[np.int64] | range, spaced: bool
) -> None:
    """Refuse rows whose cells may have slipped into the wrong columns."""
    named = len(layout.names)
    extra = raw.iloc[:, named:].notna().any(axis=1) if raw.shape[1] > named else None
    if extra is not None and extra.any():
        raise InputError(
            f"Row {rows[int(extra.argmax())]} has more cells than the header's {named}. A decimal "
            "comma or a name may hold the separator: quote such cells or save with semicolons. "
            "If the table was misjudged, set separator or header_row."
        )
    short = raw[named - 1].isna() if spaced and named else None
    if short is not None and short.any() and layout.kinds[named - 1] != "text":
        first = int(short.argmax())
        if (layout.kinds[:named].count("number") > 1) and raw.iloc[first].notna().sum() < named:
            raise InputError(
                f"Row {rows[first]} has fewer cells than the header's {named}, and spaces do not "
                "show which is missing. Write NA in its place, or set separator."
            )


def _convert(
    draft: Draft, name: str, cells: pd.Series, mark: str | None, written: pd.Series | None = None
) -> None:
    if cells.dtype == "category":
        labels = cells.array.categories.array
        if role(name) in ("station", "parameter"):
            labels = _one_spelling(draft, name, cells.array)
        respelled = not cells.array.categories.equals(pd.Index(labels))
        if written is None or len(written) != len(cells) or respelled:
            written = pd.Series(labels.take(cells.array.codes, allow_fill=True), copy=False)
        draft.columns[name] = written
        return
    if cells.dtype.kind in "bM":
        draft.columns[name] = cells
        return
    first = cells.iloc[:: len(cells) // 40 + 1].dropna() if cells.dtype.kind == "O" else ()
    kinds = [kind_of(cell) for cell in first]
    timely = 2 * kinds.count("time") > len(kinds) - kinds.count("blank") or role(name) == "time"
    if timely and _as_times(draft, name, cells, timely="time" in kinds):
        return
    try:
        parsed = parse_numbers(cells, draft.options, mark, labels=draft.labels)
    except UnclearCell as unclear:
        draft.leave(name, cells, unclear)
        return
    if cells.dtype.kind == "O" and _holds_labels(cells, parsed):
        _convert(draft, name, _labels(cells)[0], mark)
        return
    values = parsed.values
    counts = key(name) in _COUNTERS and not (values % 1 != 0).any() and abs(values).max() < 1e9
    draft.columns[name] = pd.Series(values.astype(np.int64) if counts else values, copy=False)
    draft.blank(name, parsed.blanked)
    if parsed.limits is not None:
        draft.columns[limit_column(name)] = pd.Series(parsed.limits)
    if parsed.percent:
        draft.units.setdefault(name, "%")


def _one_spelling(draft: Draft, name: str, cells: pd.Categorical) -> Any:
    """The categories, with `FLOW` and `Flow.` spelled as the commoner `Flow`."""
    labels = cells.categories.tolist()
    # Cobalt is not carbon monoxide.
    alike = [t if len(t) < 3 and t.isalpha() else tidy(t).casefold().rstrip(".") for t in labels]
    if len(set(alike)) == len(labels):
        return cells.categories.array
    counts = np.bincount(cells.codes[cells.codes >= 0], minlength=len(labels))
    usual = {alike[at]: labels[at] for at in np.argsort(counts, kind="stable")}
    merged = [usual[each] for each in alike]
    odd = listing(label for label, new in zip(labels, merged, strict=True) if label != new)
    draft.notes.append(f"Column {name!r}: took {odd} as the same name in its usual spelling.")
    return pd.Index(merged).array


def _holds_labels(cells: pd.Series, parsed: Parsed) -> bool:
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


def _as_times(draft: Draft, name: str, cells: pd.Series, *, timely: bool) -> bool:
    if timely and is_clock(cells):
        _convert(draft, name, _labels(cells)[0], None)
        return True
    # `data` is a date in Portuguese, but may be values in English.
    if key(name) == "data" and cells.dtype.kind in "if" and (cells.diff() < 0).mean() > 0.2:
        return False
    try:
        stamps = parse_times(cells, draft.options)
    except UnclearCell as unclear:
        if timely:
            draft.leave(name, cells, unclear)
        return timely
    draft.columns[name] = pd.Series(stamps.times)
    draft.blank(name, {Message("cell-not-date"): stamps.unreadable})
    if stamps.order:
        draft.inferred["date_order"] = stamps.order
    if stamps.note:
        draft.notes.append(stamps.note)
    if stamps.step:
        draft.time_steps[name] = stamps.step
    return True
