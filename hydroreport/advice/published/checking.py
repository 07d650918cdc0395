"""hr.check: the review of a table of indicators whose data are not at hand."""

from collections.abc import Iterator, Sequence
from typing import Any

from hydroreport.advice.flags.cases import Case, merged
from hydroreport.advice.flags.flag import Flag, by_weight
from hydroreport.advice.flags.selection import support_flag
from hydroreport.advice.published.headings import Printed
from hydroreport.advice.published.identities import impossible, inconsistent
from hydroreport.advice.published.table import Row, read_published
from hydroreport.indicators import DISCOURAGED_ALONE

# Rank conflicts are sought against this many of a case's best models.
_MOST_RIVALS = 20


def check(table: Any) -> list[Flag]:
    """Review indicators that someone has already computed.

    `table` is a DataFrame, a path or pasted text, with the indicators as its columns or its rows.
    """
    indicators, rows, unknown = read_published(table)
    contests = list(_contests(rows))
    faults = [each for row in rows for each in impossible(row)]
    faults += [each for rivals in contests for each in inconsistent(rivals)]
    conflicts = [each for rivals in contests for each in _conflicts(rivals)]
    alone = {"weight": 0, "count": 1, "also": []}
    return by_weight(
        [
            support_flag(indicators, lambda each: each.symbol, unknown=unknown),
            merged("impossible-values", "warning", (alone | each for each in faults)),
            merged("rank-conflict", "warning", (alone | each for each in conflicts)),
        ]
    )


def _contests(rows: Sequence[Row]) -> Iterator[list[Row]]:
    cases: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        if row.model:
            cases.setdefault((row.case, row.n), []).append(row)
    # A model that is there twice shows that the table holds cases which it does not name.
    return (
        rivals for rivals in cases.values() if len({r.model for r in rivals}) == len(rivals) > 1
    )


def _conflicts(rivals: Sequence[Row]) -> Iterator[Case]:
    """For each model, the scores that prefer it to the best one that has smaller errors."""
    printed = {key for row in rivals for key in row.figures}
    errors = [key for key in ("rmse" if "rmse" in printed else "mse", "mae") if key in printed]
    rivals = [row for row in rivals if errors and all(key in row.figures for key in errors)]
    rivals.sort(key=lambda row: row.figures[errors[0]].number.value)
    for worse in rivals:
        for better in rivals[:_MOST_RIVALS]:
            beaten = all(_nearer(better.figures[key], worse.figures[key]) for key in errors)
            if beaten and (scores := _preferring(worse, better)):
                small, large = better.figures[errors[0]], worse.figures[errors[0]]
                ratio = large.number.value / small.number.value if small.number.value > 0 else 0
                yield {
                    "place": list(worse.case),
                    "indicators": scores,
                    "model": worse.model,
                    "better": better.model,
                    "error": large.heading.indicator.symbol,
                    "larger": large.number.value,
                    "smaller": small.number.value,
                    "unit": large.heading.unit,
                    "ratio": ratio,
                    "weight": ratio,
                }
                break


def _preferring(row: Row, other: Row) -> list[str]:
    """The efficiency, correlation and agreement scores by which `row` wins, beyond rounding."""
    return [
        figure.heading.indicator.symbol
        for key, figure in row.figures.items()
        if figure.heading.indicator.family in DISCOURAGED_ALONE
        and key in other.figures
        and _nearer(figure, other.figures[key])
    ]


def _nearer(first: Printed, second: Printed) -> bool:
    """Whether the first is nearer the ideal, beyond rounding."""
    ideal, a, b = first.heading.indicator.ideal, first.number, second.number
    return ideal is not None and abs(a.value - ideal) < abs(b.value - ideal) and a.apart(b)
