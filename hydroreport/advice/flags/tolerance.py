"""Whether a model's errors keep within what the application can bear."""

from typing import Any, NamedTuple

import numpy as np

from hydroreport.advice.groups import scores
from hydroreport.indicators.blocks import Floats, Values
from hydroreport.scoring import Sample


class ErrorBound(NamedTuple):
    """The error that 95% of each group's pairs keep within, and the tolerance for it."""

    errors: Floats
    tolerance: float
    relative: bool
    unit: str

    @property
    def excess(self) -> Values:
        """How far each error exceeds the tolerance, but for binary rounding."""
        return self.errors - self.tolerance * (1 + 1e-9)

    @property
    def numbers(self) -> dict[str, Any]:
        """What a flag's wording needs."""
        return {"error": self.errors, "relative": self.relative, "error_unit": self.unit}


def error_bound(sample: Sample, model: str) -> ErrorBound | None:
    """The bound by the user's tolerance, the field's or the default; None if there is none."""
    scale, absolute = sample.scale, sample.scale.bearable_error
    if scale.relative and (absolute is None or scale.given_tolerance is not None):
        return ErrorBound(scores(sample, "delta95", model), scale.tolerance, True, "%")
    if absolute is None:
        return None
    return ErrorBound(scores(sample, "ae95", model), absolute, False, sample.quantity.unit)


def within_tolerance(sample: Sample, model: str) -> Values:
    """Whether each group's errors are within the tolerance. They are not if there is none."""
    bound = error_bound(sample, model)
    return np.zeros(len(sample.groups), bool) if bound is None else bound.excess <= 0
