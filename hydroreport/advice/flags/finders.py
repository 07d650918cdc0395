"""The functions that look for each flag, in the order of their importance.

To add a flag, write a function that takes the `Evidence` and returns a `Flag` or None, word it in
templates/messages/flags.toml, and add it to `FLAG_FINDERS`.
"""

from collections.abc import Callable
from dataclasses import replace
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
from hydroreport.advice.flags.suspects import suspect_flags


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


# These would blame the model for a suspected mistake, so they pass over the series that has one.
# The paper's warnings are not among them.
_EXPLAINED_BY_MISTAKES = (
    "no-skill",
    "systematic-error",
    "outlier-driven",
    "range-dependence",
    "validation-degrades",
)


def raise_flags(evidence: Evidence) -> list[Flag]:
    """The flags that the evidence supports: warnings, then notes. Suspected mistakes lead."""
    suspected, unexplained = suspect_flags(evidence.study, evidence.settings)
    flags = []
    for finder in FLAG_FINDERS:
        if evidence.study.in_memory or not finder.needs_pairs:
            flag = finder.find(evidence)
            if suspected and flag and flag.code in _EXPLAINED_BY_MISTAKES:
                flag = _with_count_explained(
                    finder.find(evidence._replace(study=unexplained)), flag
                )
            flags.append(flag)
    return warnings_first([*suspected, *flags])


def _with_count_explained(flag: Flag | None, on_all_stations: Flag) -> Flag | None:
    """Let a flag say so if it counts fewer stations than the findings do."""
    if flag is None or flag.code != "no-skill":
        return flag
    most = max(case["stations"] for case in on_all_stations.numbers["cases"])
    passes_over = any(case["stations"] < most for case in flag.numbers["cases"])
    return replace(flag, numbers={**flag.numbers, "passes_over": passes_over})
