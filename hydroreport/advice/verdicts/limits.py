"""A limit on an indicator, and what requirements and ratings share in applying one."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hydroreport.errors import InputError, unknown
from hydroreport.indicators import Indicator
from hydroreport.indicators.blocks import Floats, Values
from hydroreport.messages import Message
from hydroreport.scoring import Study
from hydroreport.settings import Settings, fold

_RELATIONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}


@dataclass(frozen=True)
class Limit:
    """A limit on an indicator's value or, if `absolute`, on its size."""

    indicator: Indicator
    relation: str
    limit: float
    absolute: bool = False

    def holds(self, values: Floats) -> Values:
        """Whether each value meets the limit. An undefined value does not."""
        values = np.abs(values) if self.absolute else values
        # An error of 5% is 5.000000000000004% in binary.
        values = np.where(np.isclose(values, self.limit, 1e-12, 0), self.limit, values)
        return _RELATIONS[self.relation](values, self.limit)

    def verdicts(self, values: Floats, low: Floats, high: Floats) -> Values:
        """The verdict on each value, given the ends of its confidence interval."""
        met = self.holds(values)
        nearest_zero = np.clip(0, low, high)
        differs = np.any([self.holds(end) != met for end in (low, high, nearest_zero)], axis=0)
        return np.select(
            [np.isnan(values), differs & ~np.isnan(nearest_zero), met],
            ["undefined", "too close to call", "met"],
            "not met",
        ).astype(object)


def split_parameter(typed: str, study: Study, settings: Settings) -> tuple[list[str] | None, str]:
    """Split `salinity: rest` into the scored parameters named (None if none is) and the rest."""
    name, colon, rest = (part.strip() for part in typed.rpartition(":"))
    if not colon:
        return None, rest
    spellings = {
        str(key): (str(key), quantity.name) for key, quantity in study.pairs.quantities.items()
    }
    named = [key for key in spellings if name and fold(name) in map(fold, spellings[key])]
    if not named:
        known = [spelling for pair in spellings.values() for spelling in pair if spelling]
        fix = "" if known else Message("limit-data-name-no-parameter")
        raise unknown(Message("limit-parameter"), name, known, fix)
    scored = [key for key in named if key in study.scales]
    deselected = settings.parameters and fold(named[0]) not in map(fold, settings.parameters)
    if not scored and not deselected:
        raise InputError(Message("limit-parameter-without-pairs", name=name))
    return scored, rest


def with_columns(table: pd.DataFrame, study: Study, columns: Sequence[str]) -> pd.DataFrame:
    """The table of verdicts, with its columns even if it has no rows."""
    return table if len(table) else pd.DataFrame(columns=[*study.by, *columns])
