"""The ledgers: which observations and file rows were used, and why others were not."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from hydroreport.indicators.blocks import Indices
from hydroreport.messages import Message
from hydroreport.pairing.pairs import PARAMETER, STATION, Pairs
from hydroreport.readers.reading import Reading

# The first three add up to all the observations. "excluded" is by the user's own choice;
# "altered" counts values among those used, such as non-detects given a value.
Outcome = Literal["used", "left out", "excluded", "altered", "not data"]
COLUMNS = [PARAMETER, STATION, "outcome", "model", "reason", "count", "file", "code"]
FILE_COLUMNS = ["file", "outcome", "reason", "rows"]
MISSING = Message("ledger-missing-value")

LedgerRows = list[dict[str, Any]]


class LedgerEntry(NamedTuple):
    """Some pairs that have one outcome."""

    outcome: Outcome
    rows: Indices  # positions in the pairs
    # A Categorical has a reason for each of the pairs. None is a plain missing value.
    reason: Message | pd.Categorical | None = None
    model: str = ""  # the model that is the cause, if one is


def count_observations(
    pairs: Pairs, entries: Iterable[LedgerEntry], station_columns: Sequence[str]
) -> pd.DataFrame:
    """Count the observations by parameter, station and reason, and the rows that hold none.

    `code` is that of the reason's message, so that no program has to read the words.
    """
    places = [name for name in (PARAMETER, *station_columns) if name in pairs.labels]
    files = _file_names(pairs)
    file_of_pair = _file_of_pair(pairs, files)
    sizes = None
    if pairs.pair_of_observation is not None:
        sizes = np.bincount(pairs.pair_of_observation, minlength=len(pairs))
    rows = []
    for entry in entries:
        if not len(entry.rows):
            continue
        keys = [pd.Categorical(pairs.labels[name].array.take(entry.rows)) for name in places]
        keys += [_reasons(entry), file_of_pair[entry.rows]]
        # A day or month is marked as altered if any of its observations is, so it counts once.
        weights = None if sizes is None or entry.outcome == "altered" else sizes[entry.rows]
        codes = _codes_by_words(entry)
        for (*labels, reason, file), count in _counts(keys, weights):
            named = dict(zip(places, labels, strict=True))
            station = " · ".join(named[name] for name in station_columns)
            place = named.get(PARAMETER, ""), station
            code = codes.get(reason, "")
            rows.append((*place, entry.outcome, entry.model, reason, count, file, code))
    for table, file in zip(pairs.tables, files, strict=False):
        for skipped in table.reading.skipped:
            if skipped.outcome == "not data" or table.run is None:
                cause = table.run or "", str(skipped.reason)
                rows.append(
                    ("", "", skipped.outcome, *cause, skipped.count, file, skipped.reason.code)
                )
    return pd.DataFrame(rows, columns=COLUMNS)


def count_file_rows(
    pairs: Pairs, entries: Sequence[LedgerEntry], models: Sequence[str]
) -> pd.DataFrame:
    """Count every file's rows by outcome and reason. The first entry holds the pairs used."""
    outcomes, outcome_of_row = _outcomes_of_rows(pairs, entries, models)
    rows = []
    for table, file in zip(pairs.tables, _file_names(pairs), strict=False):
        codes = outcome_of_row[table.rows.start : table.rows.stop]
        if table.reading.rows is not None and not isinstance(table.reading.rows, range):
            # A row of the file that gave several rows of the table counts under the first outcome.
            codes = pd.Series(codes).groupby(table.reading.rows).min().to_numpy()
        counts: Counter[tuple[str, str]] = Counter()
        for outcome, count in zip(outcomes, np.bincount(codes).tolist(), strict=False):
            counts[outcome] += count
        for skipped in table.reading.skipped:
            counts[skipped.outcome, str(skipped.reason)] += skipped.count
        rows += [(file, *outcome, count) for outcome, count in counts.items() if count]
    return pd.DataFrame(rows, columns=FILE_COLUMNS)


def ledger_rows(ledger: pd.DataFrame) -> LedgerRows:
    """A ledger as plain rows. They are few, and pandas would take longer to group them."""
    columns = ledger.columns.tolist()
    return [dict(zip(columns, row, strict=True)) for row in ledger.to_numpy(object).tolist()]


def counts_by(rows: LedgerRows, column: str) -> Counter[str]:
    """The observations under each label of a column, in the order in which the labels come."""
    counts: Counter[str] = Counter()
    for row in rows:
        counts[row[column]] += row["count"]
    return counts


def file_name(path: str) -> str:
    """A path's last part, whichever system wrote it."""
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1]


def _file_names(pairs: Pairs) -> list[str]:
    """The name of each table's file. A run's name tells files of one name apart."""
    names = [table.reading.name for table in pairs.tables]
    uses = Counter(names)
    return [
        f"{name} ({table.run})" if uses[name] > 1 and table.run else name
        for name, table in zip(names, pairs.tables, strict=True)
    ] or [Reading().name]


def _file_of_pair(pairs: Pairs, files: Sequence[str]) -> pd.Categorical:
    """The file of each pair's observation, or of the last of them."""
    places = np.zeros(len(pairs), np.intp)
    if pairs.row_of_observation is not None:
        own = slice(None) if pairs.pair_of_observation is None else pairs.pair_of_observation
        ends = [table.rows.stop for table in pairs.tables]
        places[own] = np.searchsorted(ends, pairs.row_of_observation, "right")
    codes, names = pd.factorize(np.array(files, object))
    return pd.Categorical.from_codes(codes[places], names)


def _outcomes_of_rows(
    pairs: Pairs, entries: Sequence[LedgerEntry], models: Sequence[str]
) -> tuple[list[tuple[str, str]], Indices]:
    """The outcomes with their reasons, "used" first, and the first that each study row has."""
    outcomes: list[tuple[str, str]] = [("used", "")]
    outcome_of_pair = np.zeros(len(pairs), np.intp)
    for entry in entries[1:]:
        if entry.outcome != "altered":
            reasons = _reasons(entry)
            outcome_of_pair[entry.rows] = len(outcomes) + reasons.codes.astype(np.intp)
            outcomes += [(entry.outcome, reason) for reason in reasons.categories]
    own = outcome_of_pair
    if pairs.pair_of_observation is not None:
        own = outcome_of_pair[pairs.pair_of_observation]
    rows = np.arange(len(own)) if pairs.row_of_observation is None else pairs.row_of_observation
    parts = [(rows, own)]
    if pairs.repeated_rows:
        parts.append((pairs.repeated_rows[0], outcome_of_pair[pairs.repeated_rows[1]]))
    used = entries[0].rows
    columns = pairs.members or {model: pairs.predicted[model] for model in models}
    for model in columns if pairs.has_runs else ():
        run = pairs.run_rows[model](used[~np.isnan(columns[model].values[used])])
        reasons = _in_words(run.why)
        codes = np.where(run.used, 0, len(outcomes) + reasons.codes.astype(np.intp))
        parts.append((run.positions, codes))
        outcomes += [("left out", reason) for reason in reasons.categories]
    # What no selected model accounts for belongs to another.
    size = pairs.tables[-1].rows.stop if pairs.tables else len(own)
    outcome_of_row = np.full(size, len(outcomes))
    outcomes.append(("excluded", str(Message("ledger-not-selected", what="model"))))
    for rows, codes in parts:
        np.minimum.at(outcome_of_row, rows, codes)
    return outcomes, outcome_of_row


def _reasons(entry: LedgerEntry) -> pd.Categorical:
    """The reason for each of the entry's rows, in words."""
    if isinstance(entry.reason, pd.Categorical):
        return _in_words(entry.reason.take(entry.rows))
    words = "" if entry.outcome == "used" else str(entry.reason or MISSING)
    return pd.Categorical.from_codes(np.zeros(len(entry.rows), np.int8), [words], validate=False)


def _codes_by_words(entry: LedgerEntry) -> dict[str, str]:
    reasons = (
        entry.reason.categories if isinstance(entry.reason, pd.Categorical) else [entry.reason]
    )
    return {
        str(reason): reason.code for reason in (MISSING, *reasons) if isinstance(reason, Message)
    }


def _in_words(reasons: pd.Categorical) -> pd.Categorical:
    codes, words = pd.factorize(np.array([str(MISSING), *map(str, reasons.categories)], object))
    return pd.Categorical.from_codes(codes[reasons.codes.astype(np.intp) + 1], words)


def _counts(
    keys: Sequence[pd.Categorical], weights: Indices | None
) -> Iterable[tuple[Sequence[str], int]]:
    shape = [len(key.categories) + 1 for key in keys]
    flat = np.ravel_multi_index([key.codes.astype(np.intp) + 1 for key in keys], shape)
    counts = pd.Series(flat if weights is None else flat.repeat(weights)).value_counts()
    counts = counts.sort_index()
    labels = [
        np.array(["", *map(str, key.categories)], object)[codes]
        for key, codes in zip(keys, np.unravel_index(counts.index, shape), strict=True)
    ]
    return zip(zip(*labels, strict=True), counts.tolist(), strict=True)
