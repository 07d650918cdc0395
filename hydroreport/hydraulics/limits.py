"""What the equations accept: values that can exist, within the range where each one holds."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hydroreport.errors import InputError
from hydroreport.messages import Message

Floats = NDArray[np.float64]

# A ratio such as 0.01/0.1 must not fall outside its limit by rounding.
_SLACK = 1e-12


def as_arrays(**arguments: ArrayLike) -> list[Floats]:
    """Turn the arguments into float arrays that broadcast together, with NaN where missing."""
    arrays = {}
    for name, value in arguments.items():
        try:
            arrays[name] = np.asarray(value, dtype=float)
        except (TypeError, ValueError) as error:
            raise InputError(Message("hydraulics-not-numbers", name=name, error=error)) from None
        if isinstance(value, np.ma.MaskedArray):
            arrays[name] = np.where(np.ma.getmaskarray(value), np.nan, arrays[name])
        refuse(np.isinf(arrays[name]), arrays[name], "hydraulics-infinite", name=name)
    shapes = {name: array.shape for name, array in arrays.items() if array.ndim}
    try:
        np.broadcast_shapes(*shapes.values())
    except ValueError:
        raise InputError(Message("hydraulics-unequal-shapes", shapes=shapes)) from None
    return list(arrays.values())


def check_positive(**arguments: Floats) -> None:
    """Refuse values of zero or less."""
    for name, values in arguments.items():
        refuse(values <= 0, values, "hydraulics-not-positive", name=name)


def check_range(
    name: Message | str, values: Floats, low: float, high: float | None, equation: Message | str
) -> None:
    """Refuse values outside the range in which an equation holds. `high` is None for no limit."""
    wrong = values < low * (1 - _SLACK)
    if high is not None:
        wrong |= values > high * (1 + _SLACK)
    limits = {"name": name, "low": low, "high": high, "equation": equation}
    refuse(wrong, values, "hydraulics-out-of-range", **limits)


def refuse(wrong: NDArray[np.bool_], values: ArrayLike, code: str, **details: Any) -> None:
    """Raise the message `code` if any value is wrong, showing the first one and their count."""
    if wrong.any():
        first = np.broadcast_to(values, wrong.shape)[wrong][0]
        shown = Message("hydraulics-wrong-value", value=first, count=wrong.sum(), total=wrong.size)
        raise InputError(Message(code, wrong=shown, **details))
