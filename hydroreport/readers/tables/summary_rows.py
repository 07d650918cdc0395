"""Rows of totals, means and other statistics, which only their numbers can prove."""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.arrays import Floats, Ints, Mask
from hydroreport.readers.cells import kind_of
from hydroreport.readers.headers import key, role
from hydroreport.readers.numeric import parse_numbers
from hydroreport.readers.tables.body import Body
from hydroreport.settings import ReadOptions
from hydroreport.vocabulary import meanings, word_set

# What a row may hold for each word. Under `Total`, a column of rates often has its mean.
_STATISTICS: dict[str, list[Callable[[Floats], Any]]] = {
    "sum": [np.sum, np.mean],
    "mean": [np.mean],
    "median": [np.median],
    "min": [np.min],
    "max": [np.max],
    "count": [len],
    "std": [np.std, lambda values: pd.Series(values).std()],
    "fit": [],
}


@lru_cache(maxsize=4096)
def statistic_named(label: str) -> str | None:
    """The statistic in a label such as `Total`, `Annual mean` or `RMSE (m)`."""
    for word in [key(label), *_words(label)]:
        if word in word_set("summaries", "only_alone") and word != key(label):
            continue
        if word in word_set("summaries", "fit"):
            return "fit"
        if statistic := meanings("summaries", "statistics").get(word):
            return statistic
    return None


def _words(label: str) -> list[str]:
    """The words of a label, less what is in brackets."""
    return [key(word) for word in re.split(r"\(.*\)|[\s:=]", label) if key(word)]


def summary_rows(body: Body, skipped: Mask) -> Mask:
    """The rows that summarise others. One that only claims to, and could be scored, is refused."""
    summaries = np.zeros(len(skipped), bool)
    undated = body.has_value & ~body.has_time & ~skipped
    if not undated.any():
        return summaries
    claims = _claims(body, undated)
    plain = body.has_value & ~skipped
    for rows in claims.values():
        plain[rows] = False
    proof = _Proof(body, plain)
    # A label that may be a name needs more proof, and without it is one of the plain rows.
    for (column, label), rows in list(claims.items()):
        if not body.time_columns and _may_be_name(body, column, label):
            least = 2 if statistic_named(label) == "sum" else 3
            if not all(proof.shows(row, label, least) for row in rows):
                plain[claims.pop((column, label))] = True
    proof = _Proof(body, plain)
    for (column, label), rows in claims.items():
        recurs = len(rows) > 1 and role(body.head.names[column]) != "station"
        if recurs and not body.time_columns and not proof.shows(rows[0], label):
            continue  # a category, such as the fraction `Total`
        proven = np.array([proof.shows(row, label) for row in rows])
        # In a table with times the others stay, and are counted later as having no time.
        if not body.time_columns:
            _refuse_if_scored(body, proof, label, rows[~proven])
        summaries[rows] = proven
    # A row of sums and one of means may follow each other.
    for row in proof.last_plain_rows:
        if undated[row] and proof.shows_without_label(row, summaries):
            summaries[row] = True
    return summaries


def _claims(body: Body, undated: Mask) -> dict[tuple[int, str], Ints]:
    """The rows whose label names a statistic, by column and label."""
    claims = {}
    unclaimed = undated.copy()
    for column, dtype in enumerate(body.dtypes[: len(body.head.names)]):
        if dtype.kind != "O":
            continue
        cells = body.cells[column]
        if column in body.label_columns and not any(map(_is_claim, cells.cat.categories.tolist())):
            continue
        rows = np.flatnonzero(unclaimed)
        codes, labels = pd.factorize(cells.iloc[rows])
        for code, label in enumerate(labels.tolist()):
            if _is_claim(label):
                claims[column, label.strip()] = rows[codes == code]
                unclaimed[rows[codes == code]] = False
    return claims


def _is_claim(label: object) -> bool:
    return isinstance(label, str) and bool(re.search("[A-Za-z]", label) and statistic_named(label))


def _may_be_name(body: Body, column: int, label: str) -> bool:
    """`Soma`, `Total Creek` and `Total P` may be names, but not `Grand total` or `A total`."""
    name = body.head.names[column]
    if role(name) in ("parameter", "statistic", "unit"):
        return True
    if key(name) in word_set("summaries", "category_columns"):
        return True
    if label.casefold() in word_set("summaries", "also_names"):
        return True
    # `Total N` is nitrogen.
    others = [word for word in _words(label) if word == "n" or not statistic_named(word)]
    others = [word for word in others if word not in word_set("summaries", "qualifiers")]
    if column not in body.label_columns:
        return False
    labels = body.label_keys[column]
    if key(label) == "r2":
        return "r1" in labels
    return bool(others) and "".join(others) not in labels


def _refuse_if_scored(body: Body, proof: "_Proof", label: str, rows: Ints) -> None:
    """Refuse a row that is labelled as a summary and proves none, if it could make a pair."""
    if not len(proof.plain_rows):
        return
    for row in rows:
        figures = proof.figures(row)
        blank = [key(body.head.names[c]) for c in body.value_columns if c not in figures]
        observed = not any(name.startswith(("obs", "meas")) for name in blank)
        if observed and len(figures) >= min(2, len(body.value_columns)):
            raise InputError(Message("unproven-summary", row=body.cells.index[row], label=label))


class _Proof:
    """Compares a row with the statistics of the plain rows, those that claim to be nothing else."""

    def __init__(self, body: Body, plain: Mask) -> None:
        self.body = body
        self.numbers = cache(self._numbers)
        self.plain = plain

    @cached_property
    def plain_rows(self) -> Ints:
        return np.flatnonzero(self.plain)

    @cached_property
    def last_plain_rows(self) -> Ints:
        """The last two. A long table seldom needs a list of all the others."""
        size = len(self.plain)
        return np.arange(max(size - 2, 0), size) if self.plain[-2:].all() else self.plain_rows[-2:]

    @cached_property
    def run_starts(self) -> Ints:
        """The places in `plain_rows` where a run of them starts."""
        return np.flatnonzero(np.diff(self.plain_rows, prepend=-2) > 1)

    def figures(self, row: int) -> dict[int, float]:
        """The row's numbers by column."""
        cells = {column: self.body.cells[column].iloc[row] for column in self.body.value_columns}
        filled = [column for column, cell in cells.items() if kind_of(cell) == "number"]
        return {column: self.numbers(column)[row] for column in filled}

    def shows(self, row: int, label: str, least: int = 1) -> bool:
        """Whether most of a row's numbers are its label's statistic, of `least` rows or more."""
        statistics, figures = _STATISTICS[statistic_named(label) or "fit"], self.figures(row)
        for group in self._groups(row):
            matches = sum(
                _is_statistic(figure, self.numbers(column)[group], statistics)
                for column, figure in figures.items()
            )
            if len(group) >= least and 2 * matches > len(figures):
                return True
        return False

    def shows_without_label(self, row: int, summaries: Mask) -> bool:
        """Whether a last row holds the sums of those above, beyond what chance would give."""
        is_last = row == self.last_plain_rows[-1]
        if not (is_last or self.body.time_columns or self.body.label_columns):
            return False
        above = self.plain & ~summaries
        above[row:] = False
        count = int(np.count_nonzero(above))
        if count < 2:
            return False
        # A row stands apart if it alone lacks a time, or a label. Then a mean is proof too.
        if self.body.time_columns:
            text = "".join(map(str, self.body.cells.iloc[row][self.body.time_columns].dropna()))
            apart = bool(self.body.has_time[above].all()) and not re.search(r"\d", text)
        else:
            labelled = np.zeros(len(above), bool)
            for column in self.body.label_columns:
                labelled |= self.body.cells[column].array.codes >= 0
            apart = not labelled[row] and bool(labelled.any() and labelled[above].all())
        if not (apart or is_last):
            return False
        figures = self.figures(row)
        if not apart:
            # A good model repeats a chance sum such as 10, 20, 30, so the plainest column counts.
            digits = [len(f"{abs(x):.9g}".replace(".", "").strip("0")) for x in figures.values()]
            by_chance = count < 5 and min(digits, default=0) < (2 if count > 2 else 3)
            if by_chance or len(figures) < 2:
                return False
        for column, figure in figures.items():
            values = self.numbers(column)[:row] if count == row else self.numbers(column)[above]
            if apart:
                proven = _is_statistic(figure, values, _STATISTICS["sum"], within=5e-3)
            else:
                # Spare a long table the search for codes, if its first rows outweigh the figure.
                smaller_half = np.sort(values[:1000])[:500]
                if count > 1000 and 0 < figure < smaller_half.sum() and not (values < 0).any():
                    return False
                # In 1, 1, 2, 4, 8 every number is the sum of those before.
                doubled = figure == 2 * values[-1]
                if doubled or np.count_nonzero(values) < min(5, count):
                    return False
                proven = _is_statistic(figure, values, [np.sum], within=1e-7)
            if not proven:
                return False
        return bool(figures)

    def _groups(self, row: int) -> list[Ints]:
        """What a row may summarise: the run above it, that run's last group, or the whole table."""
        end = int(np.searchsorted(self.plain_rows, row))
        groups = [self.plain_rows] if end in (0, len(self.plain_rows)) else []
        if end:
            start = self.run_starts[np.searchsorted(self.run_starts, end) - 1]
            run = self.plain_rows[start:end]
            groups.append(run)
            for column in self.body.label_columns:
                codes = self.body.cells[column].array.codes[run]
                if np.count_nonzero(codes == codes[-1]) > 1:
                    groups.append(run[codes == codes[-1]])
        return groups

    def _numbers(self, column: int) -> Floats:
        cells, mark = self.body.cells[column].reset_index(drop=True), self.body.decimal_mark
        return parse_numbers(cells, ReadOptions(decimal=mark or ".", missing=()), mark).values


def _is_statistic(
    figure: float, values: Floats, statistics: list[Callable[[Floats], Any]], within: float = 1
) -> bool:
    """Whether a figure is a statistic of the values, to its decimals and a share `within`."""
    if not np.isfinite(figure):
        return False
    values = values[np.isfinite(values)]
    decimals = len(f"{figure:.9f}".rstrip("0").partition(".")[2])
    tolerance = 0.5 * 10.0**-decimals + 1e-9 * abs(figure)
    for counted in _with_and_without_codes(values):
        if not len(counted):
            continue
        for statistic in statistics:
            # A sum of numbers that were rounded for printing is off by more.
            rounded = statistic is np.sum and (counted % 1).any() and decimals
            allowed = tolerance * (1 + np.sqrt(len(counted))) if rounded else tolerance
            with np.errstate(all="ignore"):
                if abs(statistic(counted) - figure) <= min(allowed, within * abs(figure)):
                    return True
    return False


def _with_and_without_codes(values: Floats) -> Iterator[Floats]:
    """Whoever made a summary may have left out the codes for missing values, or not."""
    yield values
    without = parse_numbers(pd.Series(values), ReadOptions()).values
    yield without[np.isfinite(without)]
