"""What a reader knows beyond the cells: where they came from, and what it inferred."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.arrays import Ints, Mask
from hydroreport.settings import ReadOptions

# The column of a long table that holds the end of the interval which starts at `time`.
END_TIME = "end time"
# The reason for a cell that holds an infinity, or the asterisks of a number that overflowed.
INFINITE = Message("infinite-value")


@dataclass(frozen=True)
class Upload:
    """A file held in memory: uploaded, or pasted as text."""

    name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class SkippedRows:
    """Rows of a file that are not in its table, all for one reason."""

    outcome: Literal["not data", "left out", "excluded"]
    reason: Message
    count: int


@dataclass(frozen=True, eq=False)
class Reading(dict[str, Any]):
    """The record that travels with a table in `table.attrs["reading"]`.

    It only labels and explains. Whatever decides a number lives in the table's own columns,
    which stay right however the table is filtered or sorted.
    """

    name: str = "table"
    path: str | None = None
    # Of the file's bytes, if there is a file.
    sha256: str | None = None
    format: str = "DataFrame"
    simulated: bool = False
    # Reading option -> the value taken for it.
    inferred: Mapping[str, str] = field(default_factory=dict)
    # What was skipped or assumed.
    messages: tuple[Message, ...] = ()
    # With the distinct `rows` and the one row of column names, these are all the file's rows.
    skipped: tuple[SkippedRows, ...] = ()
    # Column of times -> "monthly" or "yearly", if its cells name months or years and no days.
    time_steps: Mapping[str, str] = field(default_factory=dict)
    # Column -> unit, from its header or a units row.
    units: Mapping[str, str] = field(default_factory=dict)
    # Index label -> row of the source file, from 1.
    rows: Ints | range | None = None
    # The index that the table was read with. `rows` holds only while the table keeps it.
    index: pd.Index | None = field(default=None, repr=False)
    # Column -> reason -> index labels of cells that were made missing for it.
    blanked: Mapping[str, Mapping[Message, Ints]] = field(default_factory=dict)
    # Column -> the refusal to raise if the column, left as text, is used as times or numbers.
    unsettled: Mapping[str, InputError] = field(default_factory=dict)
    # A column of the file that was joined into another -> that other.
    joined: Mapping[str, str] = field(default_factory=dict)
    # Column -> "observed" or "predicted", where the format states it.
    sides: Mapping[str, str] = field(default_factory=dict)
    # A column that holds a member of an ensemble -> the heading of what it holds, such as "flow".
    members: Mapping[str, str] = field(default_factory=dict)
    # A parameter of a long table -> the name of its variable in the file.
    variables: Mapping[str, str] = field(default_factory=dict)
    # Station -> its longitude and latitude, or its x and y, where the format states them.
    station_coordinates: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    # The options that the user gave; they also hold for columns that are converted later.
    options: ReadOptions = field(default_factory=ReadOptions)

    # It is an empty dict only because `to_parquet` fails on attrs that JSON cannot write.
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__  # type: ignore[assignment]

    @property
    def notes(self) -> tuple[str, ...]:
        """The messages as sentences."""
        return tuple(map(str, self.messages))

    @property
    def is_in_memory(self) -> bool:
        """Whether the table was never a file, so that its rows simply count from 1."""
        return self.rows is None and self.format in ("DataFrame", "example")

    def blanked_among(self, index: pd.Index) -> dict[str, dict[Message, Ints]]:
        """`blanked` for the rows with these index labels, once they are numbered from 0."""
        return {
            column: {reason: np.flatnonzero(index.isin(rows)) for reason, rows in reasons.items()}
            for column, reasons in self.blanked.items()
        }

    def __bool__(self) -> bool:
        return True

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        # pandas deep-copies attrs at every operation.
        return self


def reading_of(table: pd.DataFrame) -> Reading:
    """The table's record, or a blank one for a table that no reader made."""
    reading = table.attrs.get("reading")
    return reading if isinstance(reading, Reading) else Reading()


def with_record(table: pd.DataFrame, **facts: Any) -> pd.DataFrame:
    """Set fields of the record of a table that is the reader's own, and return the table."""
    table.attrs["reading"] = replace(reading_of(table), **facts)
    return table


def cells_by_column(table: pd.DataFrame, columns: Sequence[Hashable]) -> dict[Hashable, pd.Series]:
    """The named columns. Asking pandas for each by its name is slow if they are hundreds."""
    if 2 * len(columns) < table.shape[1] or table.shape[1] < 20:
        return {column: table[column] for column in columns}
    bare = table.copy(deep=False)
    # pandas would copy the attrs to every column, and is slow to fetch a name that Arrow holds.
    bare.attrs, bare.columns = {}, table.columns.astype(object)
    return dict(bare.items())


def source_row(table: pd.DataFrame, position: int) -> int:
    """The row of the source that the table's row at `position` came from, counted from 1."""
    rows, label = reading_of(table).rows, table.index[position]
    if rows is not None and isinstance(label, int | np.integer) and 0 <= label < len(rows):
        return int(rows[label])
    return position + 1


def limit_column(column: str) -> str:
    """The name of the column that marks the non-detects of `column`.

    A non-detect is missing in `column`. Here it has its detection limit, or infinity if that is
    unknown; every other row is missing.
    """
    return f"{column} (detection limit)"


def excluding(table: pd.DataFrame, is_excluded: Mask, reason: Message) -> pd.DataFrame:
    """The table without some rows, which its record counts as excluded."""
    if not is_excluded.any():
        return table
    reading, kept = reading_of(table), table[~is_excluded]
    return with_record(
        kept.reset_index(drop=True),
        rows=np.asarray(reading.rows)[~is_excluded],
        blanked=reading.blanked_among(kept.index),
        skipped=(*reading.skipped, SkippedRows("excluded", reason, int(is_excluded.sum()))),
    )
