"""Whether values are amounts, rates or states, going by their names and their unit."""

from collections.abc import Sequence

from hydroreport import units
from hydroreport.vocabulary import names


def adds_up(called: Sequence[str], unit: str) -> bool | None:
    """Whether values are amounts for each step, as rain in mm is. None if they may be."""
    name = " ".join(called)
    amount_or_rate = names.says(name, "amounts_or_rates")
    if names.says(name, "stores") or (names.says(name, "states") and not amount_or_rate):
        return False
    dimension = units.dimension(unit)
    if dimension is None:
        return None if amount_or_rate and "/" not in unit else False
    if dimension not in ("length", "volume", "mass", "mass per area"):
        return False
    if dimension == "length" and unit not in ("mm", "in"):
        return amount_or_rate and not names.is_level(name)
    if "eta" in names.words(name):
        return None  # in lower case it is as often a water level as the actual evapotranspiration
    if names.says(name, "amounts"):
        return True
    # A mass of nitrogen may be a load or a store, while a wave height in mm is no amount.
    return False if names.quantity_mentioned(name) and dimension == "length" else None


def may_be_samples(called: Sequence[str], unit: str) -> bool:
    """Whether a value on each 1st may well be a sample or a state, and no mean for the month."""
    name = " ".join(called)
    flows = ("discharge", "runoff", "rain", "evapotranspiration", "potential_evapotranspiration")
    quantities = set(filter(None, map(names.quantity_mentioned, called)))
    if names.says(name, "means") or units.dimension(unit) == "rate" or quantities & set(flows):
        return False
    if adds_up(called, unit) is not False:
        return False
    return bool(quantities or unit) or names.is_level(name) or names.says(name, "stores")
