"""The flags: what a reviewer would point out about a study.

To add a flag, write a function that takes the `Evidence` and returns a `Flag` or None, word it in
templates/messages/flags.toml, and add it to `FLAG_FINDERS`.
"""

from collections.abc import Callable
from typing import NamedTuple

from hydroreport.advice.flags import (
    inputs,
    left_out,
    ranking,
    residuals,
    scores,
    selection,
    skill,
    validation,
)
from hydroreport.advice.flags.evidence import Evidence
from hydroreport.advice.flags.flag import Flag, warnings_first

__all__ = ["FLAG_FINDERS", "Evidence", "Flag", "raise_flags"]


class FlagFinder(NamedTuple):
    """The function that looks for one flag."""

    find: Callable[[Evidence], Flag | None]
    needs_pairs: bool = True  # a study that is too large for memory keeps only its sums


# The most important first.
FLAG_FINDERS = [
    FlagFinder(selection.no_difference_indicator, needs_pairs=False),
    FlagFinder(inputs.incomplete_run, needs_pairs=False),
    FlagFinder(inputs.unit_overruled, needs_pairs=False),
    FlagFinder(skill.no_skill),
    FlagFinder(scores.masked_error),
    FlagFinder(ranking.rank_conflict),
    FlagFinder(selection.unfit_relative_error, needs_pairs=False),
    FlagFinder(validation.validation_degrades),
    FlagFinder(scores.pooling_inflates),
    FlagFinder(selection.no_graphical_analysis, needs_pairs=False),
    FlagFinder(left_out.left_out_pairs, needs_pairs=False),
    FlagFinder(ranking.no_clear_winner),
    FlagFinder(residuals.systematic_error),
    FlagFinder(residuals.outlier_driven),
    FlagFinder(scores.range_dependence),
    FlagFinder(residuals.few_pairs),
    FlagFinder(selection.discouraged_indicator, needs_pairs=False),
]


def raise_flags(evidence: Evidence) -> list[Flag]:
    """The flags that the evidence supports: warnings, then notes."""
    return warnings_first(
        finder.find(evidence)
        for finder in FLAG_FINDERS
        if evidence.study.in_memory or not finder.needs_pairs
    )
