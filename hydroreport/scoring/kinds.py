"""The kinds of study, what each brings, and how a parameter's kind is decided."""

from collections.abc import Callable
from typing import NamedTuple

from hydroreport import units
from hydroreport.messages import Message
from hydroreport.pairing.pairs import Quantity
from hydroreport.vocabulary import names, word_set
from hydroreport.vocabulary.vectors import vector_part


class Kind(NamedTuple):
    """How a field judges its models. Indicators and figures are given by their keys."""

    key: str
    # What the findings speak in. The first is difference-based. Where relative errors mean
    # nothing, absolute ones stand in.
    measures: tuple[str, ...]
    # Stations of different size are compared on the first of these that suits the scale.
    station_measures: tuple[str, ...]
    # What a model must beat: the observed "mean" and, on a seasonal record, the "calendar".
    rivals: tuple[str, ...] = ("mean", "calendar")
    # The error that the field accepts, with its unit.
    tolerance: tuple[float, str] | None = None
    # What `recommended` stands for.
    indicators: tuple[str, ...] = ("recommended",)
    # The figures that a report has by default beside the general ones, if the data have times.
    figures: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The kind in words."""
        return str(Message(f"kind-{self.key}"))

    @property
    def tidal(self) -> bool:
        """Whether the values rise and fall with the tide."""
        return self.key in ("tide", "currents")

    def tolerance_in(self, unit: str) -> float | None:
        """The field's tolerance in this unit. None if it has none that can be given so."""
        unit = unit.partition(" ")[0]  # without the datum, as in "ft NAVD88"
        if self.tolerance is None or not units.convertible(self.tolerance[1], unit):
            return None
        scale, _ = units.conversion(self.tolerance[1], unit)
        return self.tolerance[0] * scale


# The tolerances are NOAA's, for its operational forecast systems (Hess et al., 2003).
RIVER_FLOW = Kind(
    "river_flow",
    ("mae", "nse", "rme"),
    ("nse", "srmse_mean"),
    indicators=("recommended", "nse"),
    figures=("duration", "monthly_means", "cumulative_volume", "events"),
)
TIDE = Kind(
    "tide",
    ("rmse", "me"),
    ("rsr",),
    rivals=("mean",),
    tolerance=(0.15, "m"),
    indicators=("recommended", "lag"),
)
CURRENTS = Kind(
    "currents",
    ("rmse", "me"),
    ("rsr",),
    rivals=("mean",),
    tolerance=(0.26, "m/s"),
    # A speed passes through zero at each slack, where relative errors mean nothing.
    indicators=("mae", "rmse", "srmse_range", "ae95", "me", "lag"),
)
WATER_QUALITY = Kind("water_quality", ("mae", "nse", "me"), ("srmse_mean", "rsr"))
EQUATIONS = Kind("equations", ("mae", "delta95", "me"), ("pmare", "rsr"), rivals=("mean",))
GENERAL = Kind("general", ("mae", "nse", "me"), ("srmse_mean", "rsr"))
KINDS = {kind.key: kind for kind in (RIVER_FLOW, TIDE, CURRENTS, WATER_QUALITY, EQUATIONS, GENERAL)}


def decide_kind(quantity: Quantity, has_times: bool, is_tidal: Callable[[], bool]) -> Kind:
    """A parameter's kind, by its name and unit. `is_tidal` looks at the data where these fail."""
    name, unit = quantity.name, quantity.unit
    known = names.quantity_mentioned(name)
    if names.says(name, "currents") and known in (None, "velocity", "direction"):
        return CURRENTS
    if quantity.circular:
        return GENERAL
    part, _ = vector_part(name) or ("", None)
    if part in ("east", "north") and units.convertible(unit, "m/s") and is_tidal():
        return CURRENTS
    if known in ("discharge", "runoff") or (known is None and units.convertible(unit, "m³/s")):
        on_a_bench = not has_times and unit in word_set("quantities", "bench_flow_units")
        return EQUATIONS if on_a_bench else RIVER_FLOW
    is_concentration = units.dimension(unit) == "concentration"
    if is_concentration or str(known).partition(" ")[0] in word_set("quantities", "water_quality"):
        return WATER_QUALITY
    if known == "velocity":
        return CURRENTS if is_tidal() else GENERAL
    is_length = units.dimension(unit) == "length"
    is_level = names.is_level(name) or (is_length and quantity.arbitrary_zero)
    is_surface_level = is_level and not names.says(name, "groundwater")
    if is_surface_level and (names.says(name, "tides") or is_tidal()):
        return TIDE
    if has_times or known or names.is_level(name):
        return GENERAL
    return EQUATIONS
