"""What a rating scheme asks about a parameter: which variable it is, and at which time step."""

import re

import numpy as np

from hydroreport import units
from hydroreport.pairing.pairs import Quantity
from hydroreport.scoring import Study
from hydroreport.vocabulary import topic
from hydroreport.vocabulary.names import is_level, plain_words, quantity_mentioned, says

# A quantity that is known to be none of the variables, and one that could be any.
OTHER, UNKNOWN = "other", "unknown"
# The shortest spacing of each step, in days. A day has 23 hours when the clocks change.
SHORTEST_DAYS = {"daily": 23 / 24, "monthly": 28}
LONGEST_DAYS = {"daily": 1.5, "monthly": 45}


def variable_of(quantity: Quantity) -> str:
    """The key of `variables` in review.toml that the name shows, or else the unit."""
    if quantity.circular:
        return OTHER
    known = quantity_mentioned(quantity.name)
    # The known quantity stands beside the words: "Vazão" is searched as "vazao discharge".
    name = " ".join([*plain_words(quantity.name), known or ""])
    for variable, pattern in topic("review")["variables"].items():
        if re.search(pattern, name):
            return variable
    if is_level(quantity.name):
        return "level"
    if known or says(quantity.name, "amounts"):
        return OTHER
    for variable, unit in topic("review")["variable_units"].items():
        # A wave height is in metres too, but only a level has an arbitrary zero.
        if units.convertible(quantity.unit, unit) and (unit != "m" or quantity.arbitrary_zero):
            return variable
    return UNKNOWN


def could_be(quantity: Quantity, variable: str) -> bool:
    """Whether the unit allows this variable: a flow is no concentration and no mass."""
    carries_mass = units.dimension(quantity.unit) in ("concentration", "mass", "mass per area")
    carries_mass |= any(units.convertible(quantity.unit, unit) for unit in ("kg/d", "kg/ha/d"))
    return not (variable == "flow" and carries_mass)


def step_in_days(study: Study, parameter: str) -> float | None:
    """The median time between a gauge's pairs. None if they have no times, or lie on a cluster."""
    if not study.in_memory or study.pairs.time is None:
        return None
    spacings = []
    for sample in study.samples:
        if sample.parameter == parameter:
            ordered = sample.pooled.chronological
            assert ordered.time is not None
            days = np.diff(ordered.time) / np.timedelta64(1, "D")
            spacings.append(days[(days > 0) & (np.diff(ordered.series) == 0)])
    days = np.concatenate(spacings)
    return float(np.median(days)) if len(days) else None
