"""A case is one place where a flag applies, such as one model in one period."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from hydroreport.advice.flags.flag import MOST_NAMED, Flag, Level
from hydroreport.advice.groups import group_name
from hydroreport.indicators.blocks import Indices
from hydroreport.scoring import Sample, Study

# Cases are plain data, because users get them in `Flag.numbers`.
Case = dict[str, Any]


def new_case(
    place: Iterable[str] = (),
    weight: float = 0,
    also: Sequence[str] = (),
    group_count: int = 1,
    **numbers: Any,
) -> Case:
    """Make a case from the numbers that its wording needs.

    `place` holds labels such as the station, and `weight` orders the case among the others. If it
    stands for several groups, `also` names the next few and `group_count` counts them all.
    """
    case = {
        "place": [label for label in place if label],
        "weight": float(weight),
        "also": list(also),
        "group_count": group_count,
    }
    for name, number in numbers.items():
        case[name] = number.item() if isinstance(number, np.generic) else number
    return case


def group_case(sample: Sample, groups: Indices | list[int], weight: float, **numbers: Any) -> Case:
    """The case of the first of these groups, or of the whole sample if there are none."""
    names = [group_name(sample, group) for group in groups[: MOST_NAMED + 1]]
    parameter = sample.parameter if len(sample.pairs.quantities) > 1 else ""
    return new_case(
        (parameter, *names[:1], sample.period),
        weight,
        also=names[1:],
        group_count=max(len(groups), 1),
        unit=sample.quantity.unit,
        **numbers,
    )


def parameter_label(study: Study, parameter: str) -> str:
    """The parameter's name, or nothing if the data have only one."""
    return parameter if len(study.pairs.quantities) > 1 else ""


def flag_cases(
    code: str, level: Level, cases: Iterable[Case | None], references: tuple[str, ...] = ()
) -> Flag | None:
    """One flag for all the cases, the largest weight first; None if there is no case."""
    ordered = sorted(filter(None, cases), key=lambda case: -case["weight"])
    return Flag(code, level, {"cases": ordered}, references) if ordered else None
