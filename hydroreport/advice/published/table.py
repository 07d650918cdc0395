"""Reading a published table of indicators, whichever way round it is laid out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from hydroreport import readers
from hydroreport.advice.published.headings import Heading, Printed, figure_in, heading_in, is_case
from hydroreport.advice.published.rounding import bare, is_number
from hydroreport.errors import InputError, listing
from hydroreport.indicators import Indicator
from hydroreport.readers.headers import key
from hydroreport.readers.numeric import marks_in

MOST_CELLS = 200_000

_MODEL = re.compile(
    r"(model|modelo|metodo|method|equation|equacao|ecuacion|formula|run|scenario|simulation"
    r"|algorithm|approach|scheme|version|estimator|product)e?s?(name|id)?|name"
)
_CASE = re.compile(r"case|caso|casestudy|n|pairs|period|year|month|season|fold|group|dataset")
# An average of indicators need not obey the identities that they obey.
_SUMMARY = re.compile(r"(overall|weighted)?(mean|average|avg|media|median|sd|std|min|max)(imum)?")

Grid = list[list[str]]


@dataclass(eq=False)
class Row:
    """One model's figures. Rows with the same `case` and `n` share their observations."""

    case: tuple[str, ...]
    model: str  # empty if the table does not show that its rows are rival models
    n: tuple[str, ...] = ()
    figures: dict[str, Printed] = field(default_factory=dict)


class Published(NamedTuple):
    indicators: list[Indicator]
    rows: list[Row]
    unknown: list[str]  # headings of numbers that are no known indicator


def read_published(source: Any) -> Published:
    grid = (
        _from_frame(source)
        if isinstance(source, pd.DataFrame | pd.Series)
        else readers.grid(source)
    )
    width = max(map(len, grid), default=0)
    if width * len(grid) > MOST_CELLS:
        raise InputError(
            f"The table has more than {MOST_CELLS:,} cells, the limit for a table of indicators. "
            "To score observed and predicted values, use `hydroreport report` or hr.evaluate."
        )
    grid = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in grid]
    # A caption or a footnote fills one cell.
    grid = [row for row in grid if sum(map(bool, row)) >= min(width, 2) > 0]
    turned = [list(column) for column in zip(*grid, strict=True)]
    layouts = [(*_header(lines), lines) for lines in (grid, turned)]
    score, at, lines = max(layouts, key=lambda layout: layout[0])
    if not score:
        raise InputError(
            f"No indicator with values is found among {listing(grid[0]) if grid else 'its cells'}. "
            "Give a table with indicators such as RMSE and NSE as its columns or rows. To score "
            "observed and predicted values, use `hydroreport report` or hr.evaluate."
        )
    return _rows(lines, at, turned=lines is turned)


def _from_frame(source: pd.DataFrame | pd.Series) -> Grid:
    table = (
        source.to_frame("" if source.name is None else source.name)
        if isinstance(source, pd.Series)
        else source
    )
    table = table.iloc[: MOST_CELLS // max(table.shape[1], 1) + 1]
    labelled = table.index.dtype.kind != "i" or table.index.name is not None
    index = table.index.to_frame(index=False).iloc[:, : table.index.nlevels * labelled]
    names = list(table.index.names)[: index.shape[1]]
    head = [
        [*([""] * len(names) if last else names), *table.columns.get_level_values(level)]
        for level, last in enumerate(reversed(range(table.columns.nlevels)))
    ]
    # Column by column, so that a float32 prints as it was typed.
    columns = [
        part.iloc[:, at].to_numpy() for part in (index, table) for at in range(part.shape[1])
    ]
    rows = [*head, *zip(*columns, strict=True)]
    return [
        ["" if pd.isna(cell) else re.sub(r"^Unnamed: \w+$", "", str(cell)) for cell in row]
        for row in rows
    ]


def _header(lines: Grid) -> tuple[tuple[float, int] | tuple[()], int]:
    """The line that best names the numbers below it as indicators, and how well it does."""
    best: tuple[tuple[float, int] | tuple[()], int] = ((), 0)
    for at, line in enumerate(lines[:8]):
        below = lines[at + 1 : at + 30]
        numeric = [
            cell for j, cell in enumerate(line[:100]) if any(is_number(row[j]) for row in below)
        ]
        # Models may be called C and D, but then not all of them read as indicators.
        if known := [cell for cell in numeric if heading_in(cell)]:
            score = len(known) / len(numeric), sum(len(cell) > 1 for cell in known)
            best = max(best, (score, at), key=lambda each: each[0])
        if len(known) == len(numeric) > 1:
            break
    return best


def _filled(cells: Sequence[str]) -> Iterator[str]:
    """A merged cell's text, in each of the cells that it spans."""
    last = ""
    for cell in cells:
        yield (last := cell or last)


def _rows(lines: Grid, at: int, *, turned: bool) -> Published:
    names, body = lines[at], lines[at + 1 :]
    columns = list(zip(*body, strict=True))
    numeric = [j for j, column in enumerate(columns) if any(map(is_number, column))]
    headings = {j: heading for j in numeric if (heading := heading_in(names[j]))}
    counts = [j for j in numeric if key(names[j]) in ("n", "pairs")]
    labels = {
        j: list(_filled(column))
        for j, column in enumerate(columns)
        if j not in (*headings, *counts) and _holds_labels(names[j], column, j < min(headings))
    }
    model = _model_column(names, labels, turned=turned)
    mark = _decimal_mark([bare(cell) for j in headings for cell in columns[j]])
    rows: dict[tuple[Any, ...], Row] = {}
    results = [
        (i, line)
        for i, line in enumerate(body)
        if not any(_SUMMARY.fullmatch(key(line[k])) for k in labels)
    ]
    for j, heading, over, repeat in _figure_columns(headings, lines[:at]):
        for i, line in results:
            if figure := figure_in(line[j], heading, mark):
                case = (*(labels[k][i] for k in labels if k != model), *over)
                row = Row(
                    tuple(filter(None, case)),
                    "" if model is None else labels[model][i],
                    (*(line[k] for k in counts), str(repeat)),
                )
                rows.setdefault((i, over, repeat), row).figures[heading.indicator.key] = figure
    return Published(
        list(dict.fromkeys(each.indicator for each in headings.values())),
        [rows[place] for place in sorted(rows)],
        [names[j] for j in numeric if names[j] and j not in (*headings, *labels, *counts)],
    )


def _holds_labels(name: str, cells: Sequence[str], leading: bool) -> bool:
    if not name and all(cell.isdigit() and len(cell) < 4 for cell in cells):
        return False  # the row numbers that pandas and R write
    return any(cells) and (leading or _names_case(name) or bool(_MODEL.fullmatch(key(name))))


def _decimal_mark(cells: Sequence[str]) -> str:
    return "," if marks_in(cells) == {","} or not any("." in cell for cell in cells) else "."


def _figure_columns(
    headings: dict[int, Heading], above: Grid
) -> Iterator[tuple[int, Heading, tuple[str, ...], int]]:
    """Each column with the case named over it, and how often its heading has come before there.

    A repeated heading starts another set of figures, such as those of validation.
    """
    spanning = [list(_filled(line)) for line in above]
    seen: Counter[tuple[Any, ...]] = Counter()
    for j, heading in headings.items():
        over = (*(line[j] for line in spanning), heading.case)
        yield j, heading, over, seen[heading, over]
        seen[heading, over] += 1


def _names_case(name: str) -> bool:
    return bool(_CASE.fullmatch(key(name)) or readers.role(name))


def _model_column(names: list[str], texts: dict[int, list[str]], *, turned: bool) -> int | None:
    """The labels that name rival models. In doubt there are none, and no rows are compared."""
    for j in texts:
        if _MODEL.fullmatch(key(names[j])):
            return j
    for j in list(texts)[-1:]:
        # In a turned table, the name is the corner cell, which speaks of the indicators.
        nameless = not names[j] or (turned and not _names_case(names[j]))
        if nameless and not any(is_case(text) or is_number(text) for text in texts[j]):
            return j
    return None
