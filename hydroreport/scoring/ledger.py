"""The ledgers: which observations and file rows were used, and why others were not."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from hydroreport.indicators.blocks import Indices
from hydroreport.messages import Message
from hydroreport.pairing.pairs import PARAMETER, STATION, Pairs
from hydroreport.readers.reading import Reading

# The first three add up to all the observations. "excluded" is by the user's own choice;
# "altered" counts values among those used, such as non-detects given a value.
Outcome = Literal["used", "left out", "excluded", "altered", "not data"]
COLUMNS = [PARAMETER, STATION, "outcome", "model", "reason", "count", "file"]
FILE_COLUMNS = ["file", "outcome", "reason", "rows"]
MISSING = Message("ledger-missing-value")


class LedgerEntry(NamedTuple):
    """Some pairs that have one outcome."""

    outcome: Outcome
    rows: Indices  # positions in the pairs
    # A Categorical has a reason for each of the pairs. None is a plain missing value.
    reason: Message | pd.Categorical | None = None
    model: str = ""  # the model that is the cause, if one is


class InputFile(NamedTuple):
    """A file that was read, under the name that the ledgers give it."""

    name: str
    reading: Reading
    models: tuple[str, ...]  # none for the observations


def count_observations(
    pairs: Pairs, entries: Iterable[LedgerEntry], station_columns: Sequence[str]
) -> pd.DataFrame:
    """Count the observations by parameter, station and reason, and the rows that hold none."""
    places = [name for name in (PARAMETER, *station_columns) if name in pairs.labels]
    files = input_files(pairs)
    sizes = None
    if pairs.pair_of_observation is not None:
        sizes = np.bincount(pairs.pair_of_observation, minlength=len(pairs))
    rows = []
    for entry in entries:
        if not len(entry.rows):
            continue
        keys = [pd.Categorical(pairs.labels[name].array.take(entry.rows)) for name in places]
        # A day or month is marked as altered if any of its observations is, so it counts once.
        weights = None if sizes is None or entry.outcome == "altered" else sizes[entry.rows]
        for (*labels, reason), count in _counts([*keys, _reasons(entry)], weights):
            named = dict(zip(places, labels, strict=True))
            station = " · ".join(named[name] for name in station_columns)
            place = named.get(PARAMETER, ""), station
            rows.append((*place, entry.outcome, entry.model, reason, count, files[0].name))
    for file in files:
        model = ", ".join(file.models)
        rows += [
            ("", "", skipped.outcome, model, str(skipped.reason), skipped.count, file.name)
            for skipped in file.reading.skipped
            if skipped.outcome == "not data" or file is files[0]
        ]
    return pd.DataFrame(rows, columns=COLUMNS)


def count_file_rows(
    pairs: Pairs, entries: Sequence[LedgerEntry], models: Sequence[str]
) -> pd.DataFrame:
    """Count every file's rows by outcome and reason. The first entry holds the pairs used."""
    rows = []
    for place, file in enumerate(input_files(pairs)):
        if place == 0:
            counts = _observation_rows(pairs, entries, file.reading)
        else:
            counts = _run_rows(pairs, entries[0].rows, file, models)
        for skipped in file.reading.skipped:
            counts[skipped.outcome, str(skipped.reason)] += skipped.count
        rows += [(file.name, *outcome, count) for outcome, count in counts.items() if count]
    return pd.DataFrame(rows, columns=FILE_COLUMNS)


def input_files(pairs: Pairs) -> list[InputFile]:
    """The observations' file, then the runs'. A run's name tells files of one name apart."""
    observations, *runs = pairs.sources or (Reading(),)
    files = [InputFile(file_name(observations.name), observations, ())]
    for place, reading in enumerate(runs, 1):
        models = tuple(model for model, source in pairs.source_of_model.items() if source == place)
        files.append(InputFile(file_name(reading.name), reading, models))
    uses = Counter(file.name for file in files)
    for position, file in enumerate(files):
        if uses[file.name] > 1 and file.models:
            files[position] = file._replace(name=f"{file.name} ({', '.join(file.models)})")
    return files


def file_name(path: str) -> str:
    """A path's last part, whichever system wrote it."""
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1]


def _observation_rows(
    pairs: Pairs, entries: Sequence[LedgerEntry], reading: Reading
) -> Counter[tuple[str, str]]:
    outcomes: list[tuple[str, str]] = []
    outcome_of_pair = np.zeros(len(pairs), np.intp)
    for entry in entries:
        if entry.outcome != "altered":
            reasons = _reasons(entry)
            outcome_of_pair[entry.rows] = len(outcomes) + reasons.codes.astype(np.intp)
            outcomes += [(entry.outcome, reason) for reason in reasons.categories]
    if pairs.pair_of_observation is not None:
        outcome_of_pair = outcome_of_pair[pairs.pair_of_observation]
    table_rows = pairs.row_of_observation
    if pairs.pair_of_stacked_row is not None:
        outcome_of_pair, table_rows = outcome_of_pair[pairs.pair_of_stacked_row], None
    if table_rows is None:
        table_rows = np.arange(len(outcome_of_pair))
    return _count_rows(reading, table_rows, outcome_of_pair, outcomes)


def _run_rows(
    pairs: Pairs, used: Indices, file: InputFile, selected: Sequence[str]
) -> Counter[tuple[str, str]]:
    outcomes: list[tuple[str, str]] = [("used", "")]
    codes, positions = [], []
    for model in file.models:
        run = pairs.run_rows[model](used[~np.isnan(pairs.predicted[model].values[used])])
        positions.append(run.positions)
        if model in selected:
            reasons = _in_words(run.why)
            codes.append(np.where(run.used, 0, len(outcomes) + reasons.codes.astype(np.intp)))
            outcomes += [("left out", reason) for reason in reasons.categories]
        else:
            codes.append(np.full(len(run.used), len(outcomes)))
            outcomes.append(("excluded", str(Message("ledger-not-selected", what="model"))))
    if not codes:
        return Counter()
    return _count_rows(file.reading, np.concatenate(positions), np.concatenate(codes), outcomes)


def _count_rows(
    reading: Reading, table_rows: Indices, codes: Indices, outcomes: Sequence[tuple[str, str]]
) -> Counter[tuple[str, str]]:
    """Count a file's rows. A row with several values counts under the first of their outcomes."""
    file_rows = table_rows
    if reading.rows is not None and not isinstance(reading.rows, range):
        file_rows = reading.rows[table_rows]
    outcome_of_row = np.full(file_rows.max(initial=0) + 1, len(outcomes))
    np.minimum.at(outcome_of_row, file_rows, codes)
    counts: Counter[tuple[str, str]] = Counter()
    for outcome, count in zip(outcomes, np.bincount(outcome_of_row).tolist(), strict=False):
        counts[outcome] += count
    return counts


def _reasons(entry: LedgerEntry) -> pd.Categorical:
    """The reason for each of the entry's rows, in words."""
    if isinstance(entry.reason, pd.Categorical):
        return _in_words(entry.reason.take(entry.rows))
    words = "" if entry.outcome == "used" else str(entry.reason or MISSING)
    return pd.Categorical.from_codes(np.zeros(len(entry.rows), np.int8), [words], validate=False)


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
