"""The rows below a table's header before they are converted, and which hold a value or a time."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from hydroreport.readers.arrays import Ints, Mask
from hydroreport.readers.cells import kind_of
from hydroreport.readers.headers import key, role
from hydroreport.readers.tables.header_rows import TableHead, text_of

_PLAIN_DATE = r" *(?:\d+[-/. ]\w+[-/. ]\d|\d+:\d\d|\d{4}-\d\d$|\w{3} \d\d?,? \d{4})"
_PLAIN_NUMBER = r"[-+ ]*\d[\d.,]* *$"


class Body:
    """`cells` has no blank rows, the file's row numbers as its index, and labels as categories.

    Everything else counts rows by their position in `cells`.
    """

    def __init__(self, cells: pd.DataFrame, head: TableHead, decimal_mark: str | None) -> None:
        self.cells, self.head, self.decimal_mark = cells, head, decimal_mark
        self.dtypes = cells.dtypes.tolist()
        self.name_keys = set(map(key, head.names)) - {""}
        self.label_columns, self.time_columns, self.value_columns = [], [], []
        for column, name in enumerate(head.names):
            kind = head.kinds[column]
            if isinstance(self.dtypes[column], pd.CategoricalDtype):
                self.label_columns.append(column)
            elif kind == "time" or (
                kind == "number" and role(name) == "time" and key(name) != "data"
            ):
                self.time_columns.append(column)
            elif kind == "number" or name:
                self.value_columns.append(column)
        self.has_value = self._any_figure(self.value_columns)
        self.has_time = self._any_figure(self.time_columns)

    @cached_property
    def last_value(self) -> int:
        return len(self.cells) - 1 - int(self.has_value[::-1].argmax())

    @cached_property
    def after_blank(self) -> Mask:
        return np.diff(self.cells.index, prepend=self.head.first_data_row) > 1

    @cached_property
    def label_keys(self) -> dict[int, set[str]]:
        return {c: set(map(key, self.cells[c].cat.categories)) for c in self.label_columns}

    def doubtful_rows(self) -> Ints:
        """The rows without a time that lack a value, or have a word where one belongs."""
        has_text = any(dtype.kind == "O" for dtype in self.dtypes)
        if self.has_time.all() or (not has_text and self.has_value.all()):
            return np.empty(0, np.intp)
        worded = np.zeros(len(self.cells), bool)
        for column in self.time_columns + self.value_columns:
            if self.dtypes[column].kind == "O" and self.head.kinds[column] in ("number", "time"):
                worded |= self.cells[column].notna().to_numpy() & ~self._any_figure([column])
        is_data = self.has_value.copy()
        if not is_data.all():
            for column, labels in self._known_labels.items():
                is_data |= self.cells[column].isin(labels).to_numpy()
        return np.flatnonzero(~self.has_time & (worded | ~is_data))

    def filled_cells(self, rows: Ints) -> Iterator[tuple[int, dict[int, str]]]:
        """Each of the rows that has any text, with the text of its cells by column."""
        if not len(rows):
            return
        chosen = self.cells.iloc[rows].astype(object)
        for row, cells in zip(rows, chosen.where(chosen.notna(), None).to_numpy(), strict=True):
            if texts := {column: text for column, c in enumerate(cells) if (text := text_of(c))}:
                yield int(row), texts

    def has_known_label(self, cells: dict[int, str]) -> bool:
        """Whether a row shares a label with the rows that hold values."""
        return any(cells.get(column) in labels for column, labels in self._known_labels.items())

    @cached_property
    def _known_labels(self) -> dict[int, set[str]]:
        return {c: set(self.cells[c][self.has_value].dropna().unique()) for c in self.label_columns}

    def _any_figure(self, columns: list[int]) -> Mask:
        """The rows with a number or a time in any of the columns."""
        filled = np.zeros(len(self.cells), bool)
        for column in sorted(columns, key=lambda column: self.dtypes[column].kind == "O"):
            if filled.all():
                break
            cells = self.cells[column]
            if cells.dtype.kind != "O":
                filled |= ~cells.array.isna()
                continue
            # Among written dates a plain number is no time. It may be the year in a footer.
            dates = self.head.kinds[column] == "time"
            # Nearly every cell is plainly a figure. Only the others are looked at one by one.
            plain = cells.astype("string").str.match(_PLAIN_DATE if dates else _PLAIN_NUMBER)
            filled |= plain.to_numpy(bool, na_value=False)
            codes, distinct = pd.factorize(cells[~filled])
            wanted = ("time",) if dates else ("time", "number")
            figures = [kind_of(cell) in wanted for cell in distinct]
            filled[~filled] = np.array([*figures, False])[codes]
        return filled
