"""hr.check: the flags that a table of indicators raises by itself."""

from collections.abc import Iterator, Sequence
from typing import Any

from hydroreport.advice.flags.cases import Case, flag_cases, new_case
from hydroreport.advice.flags.flag import Flag, warnings_first
from hydroreport.advice.flags.ranking import RANK_CONFLICT_REFERENCES
from hydroreport.advice.flags.selection import scores_beside_errors, scores_without_errors
from hydroreport.advice.published.headings import PrintedValue
from hydroreport.advice.published.identities import impossible_values, inconsistent_models
from hydroreport.advice.published.table import PublishedRow, read_published
from hydroreport.indicators import DISCOURAGED_ALONE
from hydroreport.settings.signatures import Data

# Rank conflicts are sought against this many of a case's best models.
_MOST_RIVALS = 20
# Each impossible value needs its own correction, so more are named than in other flags.
_MOST_IMPOSSIBLE = 12


def check(table: Data) -> list[Flag]:
    """Review indicators that someone has already computed, when their data are not at hand.

    Parameters
    ----------
    table : path, pasted text or DataFrame
        The indicators may be its columns or its rows.

    Returns
    -------
    list of Flag
        What is impossible, in conflict or missing. Warnings come first.

    Examples
    --------
    >>> import hydroreport as hr
    >>> flags = hr.check("model,MAE,RMSE\\nA,2.0,1.0")  # RMSE is never below MAE
    >>> [flag.code for flag in flags]
    ['impossible-values']
    """
    indicators, rows, unknown = read_published(table)
    labels = {indicator: indicator.symbol for indicator in indicators}
    contests = _rival_rows(rows)
    conflicts = [case for rivals in contests for case in _rank_conflicts(rivals)]
    return warnings_first(
        [
            scores_without_errors(labels, unknown),
            _impossible_flag(rows, contests),
            flag_cases("rank-conflict", "warning", conflicts, RANK_CONFLICT_REFERENCES),
            scores_beside_errors(labels),
        ]
    )


def _rival_rows(rows: Sequence[PublishedRow]) -> list[list[PublishedRow]]:
    """The rows of the models that can be compared, case by case."""
    by_case: dict[tuple[Any, ...], list[PublishedRow]] = {}
    for row in rows:
        if row.model:
            by_case.setdefault((row.case, row.n), []).append(row)
    # A model that is there twice shows that the table holds cases which it does not name.
    return [
        rivals
        for rivals in by_case.values()
        if len(rivals) > 1 and len({row.model for row in rivals}) == len(rivals)
    ]


def _impossible_flag(
    rows: Sequence[PublishedRow], contests: Sequence[Sequence[PublishedRow]]
) -> Flag | None:
    within_models = [case for row in rows for case in impossible_values(row)]
    between_models = [case for rivals in contests for case in inconsistent_models(rivals)]
    if not (within_models or between_models):
        return None
    numbers = {"cases": within_models + between_models, "between_models": bool(between_models)}
    return Flag("impossible-values", "warning", numbers, most_cases=_MOST_IMPOSSIBLE)


def _rank_conflicts(rivals: Sequence[PublishedRow]) -> Iterator[Case]:
    """For each model, the scores that prefer it to the best one that has smaller errors."""
    printed = {key for row in rivals for key in row.values}
    squared_error = "rmse" if "rmse" in printed else "mse"
    errors = [key for key in (squared_error, "mae") if key in printed]
    if not errors:
        return
    rivals = [row for row in rivals if all(key in row.values for key in errors)]
    rivals.sort(key=lambda row: row.values[errors[0]].number.value)
    for worse in rivals:
        for better in rivals[:_MOST_RIVALS]:
            beaten = all(_nearer_ideal(better.values[key], worse.values[key]) for key in errors)
            if beaten and (scores := _scores_preferring(worse, better)):
                error = worse.values[errors[0]]
                larger, smaller = error.number.value, better.values[errors[0]].number.value
                ratio = larger / smaller if smaller > 0 else 0
                yield new_case(
                    worse.case,
                    weight=ratio,
                    indicators=scores,
                    count=len(scores),
                    model=worse.model,
                    better=better.model,
                    error=error.indicator.symbol,
                    larger=larger,
                    smaller=smaller,
                    unit=error.heading.unit,
                    ratio=ratio,
                )
                break


def _scores_preferring(row: PublishedRow, other: PublishedRow) -> list[str]:
    """The efficiency, correlation and agreement scores by which `row` wins, beyond rounding."""
    return [
        value.indicator.symbol
        for key, value in row.values.items()
        if value.indicator.family in DISCOURAGED_ALONE
        and key in other.values
        and _nearer_ideal(value, other.values[key])
    ]


def _nearer_ideal(first: PrintedValue, second: PrintedValue) -> bool:
    """Whether the first is nearer the ideal, beyond rounding."""
    ideal = first.indicator.ideal
    if ideal is None or not first.number.differs(second.number):
        return False
    return abs(first.number.value - ideal) < abs(second.number.value - ideal)
