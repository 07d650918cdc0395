"""`hr.score`: indicators straight from two arrays, fast enough for a calibration loop."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydroreport.errors import InputError
from hydroreport.indicators.blocks import BLOCK
from hydroreport.indicators.catalogue import find, resolve
from hydroreport.indicators.ensemble import EnsembleIndicator, Members, with_width
from hydroreport.indicators.indicator import Indicator, prepare
from hydroreport.indicators.labelled import aligned, in_unit, is_list_of_arrays, times_of, unit_of
from hydroreport.indicators.run_sums import RunSums
from hydroreport.indicators.sums import Sums
from hydroreport.indicators.time_order import GaugeSeries, TimeOrderIndicator
from hydroreport.messages import Message

Array = NDArray[Any]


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
    ensemble: bool = False,
) -> Scores:
    """Compute indicators for one set of pairs, or for each series of an array.

    Pairs with a missing, masked or infinite value are left out and counted. No flags are raised.

    Parameters
    ----------
    observed, predicted : array_like
        Lists, arrays, Series, DataFrames or DataArrays. Those with labels are aligned by label,
        and a time index gives the times to the indicators that need them. If both sides state a
        unit (as pint quantities, or in a `units` attribute), `predicted` is converted.
    indicators : str or list of str, optional
        Keys or presets, such as "rmse,nse". The default is MAE, RMSE, PMARE, δ95 and ME.
    axis : int, optional
        The axis along which each series lies. `observed` may then be one record for all of them.
    directions : bool
        True if the values are degrees on a circle.
    ensemble : bool
        True if the series of `predicted` are the members of one prediction. Their median is
        scored, and the default indicators are CRPS, the P-factor and the R-factor.

    Returns
    -------
    Scores
        A dict of the values by key. An undefined value is NaN, and `.reasons` says why.
        `.n` counts the pairs used, and `.left_out` the others.

    Examples
    --------
    >>> import hydroreport as hr
    >>> hr.score(observed=[1, 2, 3], predicted=[2, 3, 4], indicators=["rmse", "nse"])
    {'rmse': 1.0, 'nse': -0.5}
    """
    if indicators is None:
        indicators = "crps,p_factor,r_factor" if ensemble else "recommended"
    chosen = resolve(indicators)
    labelled = type(observed) is not np.ndarray or type(predicted) is not np.ndarray
    if labelled:
        observed, predicted = aligned(*_in_one_unit(observed, predicted, directions))
    given = observed, predicted
    observed, predicted = _numbers(observed, "observed"), _numbers(predicted, "predicted")
    members = None
    if ensemble:
        observed, members = _with_members(observed, predicted, axis, directions)
        predicted, axis, chosen = members.median, None, with_width(chosen)
        unsorted = observed, predicted
    elif axis is None:
        observed, predicted = _as_one_series(observed, predicted)
    else:
        observed, predicted = _with_series_last(observed, predicted, axis)

    times = None
    if labelled and any(indicator.follows_time for indicator in chosen):
        times = times_of(given[0], axis)
        if times is None:
            times = times_of(given[1], axis)
    if times is not None and len(times) != observed.shape[-1]:
        times = None  # they lie along another axis
    if times is not None:
        order = times.argsort(kind="stable")
        observed, predicted, times = observed[..., order], predicted[..., order], times[order]

    with np.errstate(all="ignore"):
        if axis is not None:
            return _score_many(observed, predicted, times, chosen, directions)
        scores = _score_one(observed, predicted, times, chosen, directions)
        if members:
            _score_members(scores, *unsorted, members, chosen)
        return scores


def _with_members(
    observed: Array, predicted: Array, axis: int | None, directions: bool
) -> tuple[Array, Members]:
    """One observed record and its members. Their lengths may show the axis of the record."""
    if directions:
        raise InputError(Message("score-ensemble-of-directions"))
    if axis is None and observed.ndim == 1 and predicted.shape.count(len(observed)) == 1:
        axis = predicted.shape.index(len(observed))
    if axis is None or predicted.ndim != 2:
        raise InputError(Message("score-ensemble-shape", shape=predicted.shape))
    records, predicted = _with_series_last(observed, predicted, axis)
    is_repeated = observed.ndim == 1 or np.array_equal(records[1:], records[:-1], equal_nan=True)
    if len(predicted) < 2 or not is_repeated:
        raise InputError(Message("score-ensemble-shape", shape=predicted.shape))
    return records[0], Members.of(predicted, records[0])


def _score_members(
    scores: Scores, observed: Array, median: Array, members: Members, chosen: tuple[Indicator, ...]
) -> None:
    """Fill in the indicators that need the members."""
    keep = _usable(observed, median)
    sums = Sums(observed[keep], median[keep])
    for indicator in chosen:
        if isinstance(indicator, EnsembleIndicator):
            value, reason = indicator.score_members(
                sums, indicator.of_pairs(observed, members)[keep]
            )
            scores[indicator.key], scores.reasons[indicator.key] = value.item(), reason.item()
            if not reason.item():
                del scores.reasons[indicator.key]


def _as_one_series(observed: Array, predicted: Array) -> tuple[Array, Array]:
    """Flatten a single row or column, and refuse any other table."""
    if observed.size in (1, *observed.shape):
        observed = observed.ravel()
    if predicted.size in (1, *predicted.shape):
        predicted = predicted.ravel()
    _check_shapes(observed, predicted)
    if observed.ndim > 1:
        raise InputError(Message("score-needs-axis", shape=observed.shape))
    return observed, predicted


def _with_series_last(observed: Array, predicted: Array, axis: int) -> tuple[Array, Array]:
    """Two arrays of one shape, with each series along the last axis."""
    dimensions = max(observed.ndim, predicted.ndim)
    if not -dimensions <= axis < dimensions:
        raise InputError(Message("score-no-such-axis", axis=axis, shape=predicted.shape))
    if observed.ndim > 1:
        observed = np.moveaxis(observed, axis, -1)
    if predicted.ndim > 1:
        predicted = np.moveaxis(predicted, axis, -1)
    if observed.ndim == 1 and observed.shape == predicted.shape[-1:]:
        observed = np.broadcast_to(observed, predicted.shape)  # one record against many runs
    _check_shapes(observed, predicted)
    return observed, predicted


def _score_one(
    observed: Array, predicted: Array, times: Any, chosen: tuple[Indicator, ...], circular: bool
) -> Scores:
    sums = Sums(observed, predicted, circular=circular)
    # The centres are needed anyway, and they are finite only if every value is.
    # A long record that starts with gaps is spared that try.
    starts_with_gaps = len(observed) > BLOCK and np.isnan(observed[:BLOCK]).any()
    if starts_with_gaps or not (len(observed) and math.isfinite(sum(sums.centres))):
        sums = Sums(observed, predicted, circular=circular, keep=_usable(observed, predicted))
    prepare(sums, chosen)
    scores = Scores()
    scores.n, scores.left_out, scores.reasons = sums.size, len(observed) - sums.size, {}
    for indicator in chosen:
        if times is not None and isinstance(indicator, TimeOrderIndicator):
            value, reason = indicator.score_group([_series(observed, predicted, times)], circular)
        else:
            value, reason = indicator.score_unguarded(sums)
        scores[indicator.key] = float(value)
        if indicator.skips_zeros and not reason and (zeros := int(indicator.left_out(sums))):
            reason = str(Message("score-zeros-left-out", count=zeros, n=sums.size))
        if reason:
            scores.reasons[indicator.key] = reason
    return scores


def _score_many(
    observed: Array, predicted: Array, times: Any, chosen: tuple[Indicator, ...], circular: bool
) -> Scores:
    sums, n = _sums_by_series(observed, predicted, circular)
    prepare(sums, chosen)
    scores = Scores()
    scores.n, scores.left_out, scores.reasons = n, observed.shape[-1] - n, {}
    for indicator in chosen:
        values, reasons = np.full(n.shape, np.nan), np.full(n.shape, "", object)
        if times is not None and isinstance(indicator, TimeOrderIndicator):
            for position in map(tuple, np.argwhere(n > 0)):
                series = _series(observed[position], predicted[position], times)
                values[position], reasons[position] = indicator.score_group([series], circular)
        else:
            values[n > 0], reasons[n > 0] = indicator.score_unguarded(sums)
        if not n.all():
            reasons[n == 0] = str(Message("undefined-no-pairs"))
        scores[indicator.key] = values
        if np.isnan(values).any():
            scores.reasons[indicator.key] = reasons
    return scores


def _sums_by_series(observed: Array, predicted: Array, circular: bool) -> tuple[Sums, Array]:
    """The sums of each series that has usable pairs, and the number of them in every series."""
    # The rows of a broadcast record are all at one place in memory.
    is_one_record = observed.ndim == 2 and len(observed) > 1 and observed.strides[0] == 0
    if is_one_record and not circular and np.isfinite(observed[0]).any():
        run_sums = RunSums(observed[0], predicted)
        if np.isfinite(run_sums.centres).all():  # or else some run has gaps of its own
            return run_sums, run_sums.n.astype(int)
    keep = _usable(observed, predicted)
    if keep.all():
        n = np.full(observed.shape[:-1], observed.shape[-1])
        pairs = observed.ravel(), predicted.ravel()
    else:
        n = np.asarray(np.count_nonzero(keep, axis=-1))
        pairs = observed[keep], predicted[keep]
    return Sums(*pairs, np.cumsum([0, *n[n > 0].tolist()]), circular=circular), n


def _series(observed: Array, predicted: Array, times: Any) -> GaugeSeries:
    """The usable pairs with their times, which are a pandas index."""
    keep = _usable(observed, predicted)
    times = times[keep]
    clock = times.tz_localize(None).to_numpy()
    time = clock
    if times.tz is not None and times.tz.utcoffset(None) is None:  # the offset can change
        time = times.tz_convert(None).to_numpy()
    return GaugeSeries(observed[keep].astype(float), predicted[keep].astype(float), time, clock)


def _usable(observed: Array, predicted: Array) -> NDArray[np.bool_]:
    keep = np.isfinite(observed)
    keep &= np.isfinite(predicted)
    if not keep.any():
        code = "score-all-missing" if observed.size else "score-empty"
        raise InputError(Message(code, count=observed.size))
    return keep


def _check_shapes(observed: Array, predicted: Array) -> None:
    if observed.shape != predicted.shape:
        sizes = (
            (len(observed), len(predicted))
            if observed.ndim == predicted.ndim == 1
            else (observed.shape, predicted.shape)
        )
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


def _numbers(values: Any, side: str) -> Array:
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
    if masked is not False and np.any(masked):
        return np.where(masked, np.nan, array)
    return array
