"""`hr.score`: indicators straight from two arrays, lean enough for a calibration loop."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydroreport.errors import InputError
from hydroreport.indicators.blocks import BLOCK
from hydroreport.indicators.catalogue import find, resolve
from hydroreport.indicators.indicator import Indicator, prepare
from hydroreport.indicators.labelled import aligned, in_unit, is_list_of_arrays, unit_of
from hydroreport.indicators.sums import Sums
from hydroreport.messages import Message


class Scores(dict[str, Any]):
    """Values by indicator key. Other names work too: `scores["MAPE"]` is `scores["pmare"]`."""

    n: Any  # pairs used
    left_out: Any  # pairs with a missing or infinite value
    # By key: why a value is NaN, or how many pairs it could not use.
    reasons: dict[str, Any]

    def __missing__(self, name: str) -> Any:
        try:
            key = find(name).key
        except InputError:
            key = name
        if key not in self:
            raise KeyError(name)
        return self[key]


def score(
    *,
    observed: Any,
    predicted: Any,
    indicators: str | Iterable[str] | None = None,
    axis: int | None = None,
    directions: bool = False,
) -> Scores:
    """Compute indicators for one set of pairs, or for each set along `axis` of an array.

    Pairs with a missing, masked or infinite value are left out and counted. Series and DataArrays
    are aligned by label. Predictions are converted to the observed unit where both sides state
    one, as pint quantities or in a `units` attribute. An undefined value is NaN, with its reason
    in `.reasons`. The default indicators are MAE, RMSE, PMARE, δ95 and ME.

    >>> score(observed=[1, 2, 3], predicted=[2, 3, 4], indicators=["rmse", "nse"])
    {'rmse': 1.0, 'nse': -0.5}
    """
    chosen = resolve("recommended" if indicators is None else indicators)
    if type(observed) is not np.ndarray or type(predicted) is not np.ndarray:
        observed, predicted = aligned(*_in_one_unit(observed, predicted, directions))
    o, p = _numbers(observed, "observed"), _numbers(predicted, "predicted")
    with np.errstate(all="ignore"):
        if axis is not None:
            return _along(o, p, chosen, axis, directions)
        o, p = (side.ravel() if side.size in (1, *side.shape) else side for side in (o, p))
        _check_shapes(o, p)
        if o.ndim > 1:
            raise InputError(Message("score-needs-axis", shape=o.shape))
        return _single(o, p, chosen, directions)


def _single(
    o: NDArray[Any], p: NDArray[Any], chosen: tuple[Indicator, ...], circular: bool
) -> Scores:
    sums = Sums(o, p, circular=circular)
    # The centres are needed anyway, and are finite only if every value is. A look at the first
    # block often spares the pass that would show they are not.
    gappy = len(o) > BLOCK and not math.isfinite(o[:BLOCK].dot(p[:BLOCK]))
    if gappy or not (len(o) and math.isfinite(sum(sums.centres))):
        sums = Sums(o, p, circular=circular, keep=_usable(o, p))
    prepare(sums, chosen)
    scores = Scores()
    scores.n, scores.left_out, scores.reasons = sums.size, len(o) - sums.size, {}
    for each in chosen:
        value, reason = each.score_quietly(sums)
        scores[each.key] = float(value)
        if not reason and (skipped := each.left_out(sums)):
            reason = f"{skipped:,.0f} of {sums.size:,} pairs left out: the observation is zero"
        if reason:
            scores.reasons[each.key] = reason
    return scores


def _along(
    o: NDArray[Any], p: NDArray[Any], chosen: tuple[Indicator, ...], axis: int, circular: bool
) -> Scores:
    if not -max(o.ndim, p.ndim) <= axis < max(o.ndim, p.ndim):
        raise InputError(Message("score-no-such-axis", axis=axis, shape=p.shape))
    o, p = (np.moveaxis(side, axis, -1) if side.ndim > 1 else side for side in (o, p))
    if o.ndim == 1 and o.shape == p.shape[-1:]:
        o = np.broadcast_to(o, p.shape)  # one record against many runs
    _check_shapes(o, p)
    keep = _usable(o, p)
    n = np.full(o.shape[:-1], o.shape[-1])
    if keep.all():
        flat = o.ravel(), p.ravel()
    else:
        n, flat = np.asarray(np.count_nonzero(keep, axis=-1)), (o[keep], p[keep])
    sums = Sums(*flat, np.cumsum([0, *n[n > 0].tolist()]), circular=circular)
    prepare(sums, chosen)
    scores = Scores()
    scores.n, scores.left_out, scores.reasons = n, o.shape[-1] - n, {}
    for each in chosen:
        values, reasons = np.full(n.shape, np.nan), np.full(n.shape, "no usable pairs", object)
        values[n > 0], reasons[n > 0] = each.score_quietly(sums)
        scores[each.key] = values
        if np.isnan(values).any():
            scores.reasons[each.key] = reasons
    return scores


def _usable(o: NDArray[Any], p: NDArray[Any]) -> NDArray[np.bool_]:
    keep = np.isfinite(o)
    keep &= np.isfinite(p)
    if not keep.any():
        raise InputError(Message("score-all-missing" if o.size else "score-empty", count=o.size))
    return keep


def _check_shapes(o: NDArray[Any], p: NDArray[Any]) -> None:
    if o.shape != p.shape:
        sizes = (len(o), len(p)) if o.ndim == p.ndim == 1 else (o.shape, p.shape)
        raise InputError(Message("score-unequal-lengths", observed=sizes[0], predicted=sizes[1]))


def _in_one_unit(observed: Any, predicted: Any, directions: bool) -> tuple[Any, Any]:
    unit = unit_of(observed)
    if unit is None:
        unit = unit_of(predicted)
    if unit is None:
        return observed, predicted
    if directions:
        from hydroreport.units import convertible

        if convertible(str(unit), "degree"):
            unit = "degree"
    return in_unit(observed, unit), in_unit(predicted, unit)


def _numbers(values: Any, side: str) -> NDArray[Any]:
    """An array of a real type, with NaN for whatever marks a missing value."""
    if is_list_of_arrays(values):
        values = [_numbers(row, side) for row in values]
    try:
        array = np.asanyarray(values)
    except ValueError:
        raise InputError(Message("score-ragged", side=side)) from None
    if array.dtype.kind not in "fiubOUS":
        raise InputError(Message("score-not-real", side=side, kind=array.dtype))
    masked = np.ma.getmask(array) if type(array) is not np.ndarray else False
    array = np.asarray(array)
    if array.dtype.kind in "OUS":
        import pandas as pd

        try:
            array = np.where(pd.isna(array) | masked, None, array).astype(np.float64)  # type: ignore[call-overload]
        except (TypeError, ValueError) as error:
            raise InputError(Message("score-not-numbers", side=side, cause=str(error))) from None
    return array if masked is False or not np.any(masked) else np.where(masked, np.nan, array)
