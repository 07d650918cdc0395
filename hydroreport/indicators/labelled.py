"""The labels, times and units of what `hr.score` is given: pandas, xarray and pint objects.

Whoever passes such data has already imported its library, so none is imported here.
"""

import sys
from typing import Any

import numpy as np

from hydroreport.errors import InputError
from hydroreport.messages import Message


def is_list_of_arrays(values: Any) -> bool:
    """Whether the items of a list may have masks or units, which NumPy would drop."""
    if not isinstance(values, list | tuple) or not values:
        return False
    if isinstance(values[0], list | tuple):
        return any(_is_array(row) or is_list_of_arrays(row) for row in values)
    return _is_array(values[0])


def unit_of(values: Any) -> Any:
    """The pint unit or the `units` attribute of the values, or None."""
    if is_list_of_arrays(values):
        return next((unit for row in values if (unit := unit_of(row)) is not None), None)
    if _is_quantity(values):
        return values.units
    if _is_data_array(values) and _is_quantity(values.data):
        return values.data.units
    return str(getattr(values, "attrs", {}).get("units") or "").strip() or None


def in_unit(values: Any, unit: Any) -> Any:
    """The values in `unit`, with their labels. Values that state no unit are taken to be in it."""
    if is_list_of_arrays(values):
        return [in_unit(row, unit) for row in values]
    own_unit = unit_of(values)
    if own_unit is None:
        return values
    if _is_data_array(values) and _is_quantity(values.data):
        return values.copy(data=in_unit(values.data, unit))
    if _is_quantity(values):
        # pint knows more units than hydroreport, but would misread a label: `ppt` is a picopint.
        if not isinstance(unit, str) and values.is_compatible_with(_label(unit)):
            return values.m_as(_label(unit))
        values = np.asanyarray(values.magnitude)
    if _label(own_unit) == _label(unit):
        return values
    from hydroreport.units import conversion

    scale, shift = conversion(_label(own_unit), _label(unit))
    return values if (scale, shift) == (1, 0) else values.astype(float) * scale + shift


def aligned(observed: Any, predicted: Any) -> tuple[Any, Any]:
    """Match the two sides by label, if both have labels."""
    if _is_data_array(observed) and _is_pandas(predicted):
        predicted = _as_data_array(predicted, observed)
    elif _is_pandas(observed) and _is_data_array(predicted):
        observed = _as_data_array(observed, predicted)
    if _is_data_array(observed) and _is_data_array(predicted):
        return _aligned_data_arrays(observed, predicted)
    if _is_pandas(observed) and _is_pandas(predicted):
        return _aligned_pandas(observed, predicted)
    return observed, predicted


def times_of(values: Any, axis: int | None) -> Any:
    """The pandas index of the times along `axis`, or None if the values have no such index."""
    if _is_pandas(values):
        indexes = values.axes
    elif _is_data_array(values):
        indexes = [values.indexes.get(name) for name in values.dims]
    else:
        return None
    if not indexes:
        return None
    if axis is None or len(indexes) == 1:
        axis = int(np.argmax(values.shape))
    pd = sys.modules["pandas"]
    index = indexes[axis]
    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp()
    if index is not None and index.inferred_type in ("datetime64", "date"):
        return pd.DatetimeIndex(index)
    return None


def _is_array(values: Any) -> bool:
    return getattr(values, "ndim", 0) > 0 or _is_quantity(values)


def _is_quantity(values: Any) -> bool:
    return "pint" in sys.modules and isinstance(values, sys.modules["pint"].Quantity)


def _is_data_array(values: Any) -> bool:
    return "xarray" in sys.modules and isinstance(values, sys.modules["xarray"].DataArray)


def _is_pandas(values: Any) -> bool:
    pd = sys.modules.get("pandas")
    return pd is not None and isinstance(values, pd.Series | pd.DataFrame)


def _label(unit: Any) -> str:
    return unit if isinstance(unit, str) else f"{unit:D}"


def _has_only_positions(index: Any) -> bool:
    return index.equals(sys.modules["pandas"].RangeIndex(len(index)))


def _as_data_array(table: Any, other: Any) -> Any:
    """A Series or DataFrame on the dimensions of a DataArray, or as it is if labels are lacking."""
    if not other.indexes:
        return table
    if table.ndim == 2:
        table = table.squeeze("columns")
    if table.ndim == 1 and table.index.nlevels > 1 and table.index.is_unique:
        if set(table.index.names) != set(other.dims):
            raise InputError(Message("score-no-shared-labels"))
        return table.to_xarray()
    coordinates: dict[Any, Any] = {}
    for index in table.axes:
        free = [name for name in other.dims if name not in coordinates]
        sharing = [name for name in free if name in other.indexes]
        sharing = [name for name in sharing if other.indexes[name].isin(index).any()]
        if index.name in sharing:
            sharing = [index.name]
        if not sharing and _has_only_positions(table.index):
            return table
        if coordinates and len(free) == 1 and not sharing:
            coordinates[free[0]] = None  # columns with other names go by position
        elif len(sharing) == 1:
            coordinates[sharing[0]] = index.rename(sharing[0])
        else:
            raise InputError(Message("score-no-shared-labels"))
    labelled = {name: index for name, index in coordinates.items() if index is not None}
    return sys.modules["xarray"].DataArray(table.to_numpy(), labelled, list(coordinates))


def _aligned_data_arrays(observed: Any, predicted: Any) -> tuple[Any, Any]:
    xr = sys.modules["xarray"]
    observed, predicted = _with_plain_names(observed), _with_plain_names(predicted)
    try:
        observed, predicted = xr.align(observed, predicted, join="outer", copy=False)
    except (ValueError, TypeError) as error:
        raise InputError(Message("score-cannot-align", cause=str(error))) from None
    if set(observed.dims) == set(predicted.dims):
        predicted = predicted.transpose(*observed.dims)
    return observed, predicted


def _with_plain_names(array: Any) -> Any:
    """xarray cannot align labels that have pandas' own type of text."""
    names = [name for name, index in array.indexes.items() if index.inferred_type == "string"]
    return array.assign_coords({name: array.indexes[name].to_numpy(str) for name in names})


def _aligned_pandas(observed: Any, predicted: Any) -> tuple[Any, Any]:
    pd = sys.modules["pandas"]
    observed, predicted = (
        side.squeeze("columns") if side.ndim == 2 else side for side in (observed, predicted)
    )
    if observed.ndim == predicted.ndim == 2:
        labelled = not all(
            isinstance(side.columns, pd.RangeIndex) for side in (observed, predicted)
        )
        if labelled and predicted.columns.is_unique and set(observed) & set(predicted):
            predicted = predicted.reindex(columns=observed.columns)
    left, right = observed.index, predicted.index
    if left.equals(right):
        return observed, predicted
    if _has_only_positions(left) and _has_only_positions(right):
        return observed, predicted  # unequal lengths are a mistake
    if not (left.is_unique and right.is_unique):
        raise InputError(Message("score-repeated-labels"))
    if not left.isin(right).any():
        raise InputError(Message("score-no-shared-labels"))
    return observed.align(predicted, axis=0)
