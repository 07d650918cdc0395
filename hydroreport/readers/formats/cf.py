"""What the CF conventions say about a NetCDF variable's times and missing values."""

import re
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.dates import fixed_zone
from hydroreport.readers.formats.intervals import StatedTimes, over_intervals
from hydroreport.readers.number_text import ParsedNumbers
from hydroreport.readers.numeric import without_codes
from hydroreport.readers.sources import needed
from hydroreport.readers.tables.header_rows import text_of
from hydroreport.settings import ReadOptions

_METHODS = {"mean": "mean", "maximum": "max", "minimum": "min", "sum": "sum", "point": "instant"}
_MONTHS_SINCE = re.compile(r"(month|year)s? since +(\d{4}-\d\d?(?:-\d\d?)?)", re.IGNORECASE)
_ZONE = re.compile(r"\d:\d\d[\d:.]* ?(Z|UTC|[+-]\d[\d:]*)$")
# What NetCDF leaves in cells that were never written, by type. Bytes have no such value.
_UNWRITTEN = {"i2": -32767, "u2": 65535, "i4": -(2**31) + 1, "u4": 2**32 - 1, "i8": -(2**63) + 2}
_UNWRITTEN_FLOAT = 9.9692e36


def with_dates(data: Any) -> Any:
    """The dataset with its times as dates, also those in months or years, which xarray refuses."""
    for name, variable in dict(data.variables).items():
        if since := _MONTHS_SINCE.match(str(variable.attrs.get("units", ""))):
            encoding = {"units": since[0], "bounds": variable.attrs.get("bounds")}
            for counter in {name, variable.attrs.get("bounds")} & data.variables.keys():
                months = data[counter].values * (12 if since[1].lower() == "year" else 1)
                dates = _months_after(pd.Timestamp(since[2]), months)
                data = data.assign({counter: (data[counter].dims, dates, {}, encoding)})
    try:
        return needed("xarray", "netcdf").decode_cf(data, decode_timedelta=False)
    except (ValueError, OverflowError) as error:
        raise InputError(Message("netcdf-without-dates")) from error


def _months_after(base: pd.Timestamp, counts: np.ndarray) -> np.ndarray:
    dates = []
    for count in np.ravel(counts).astype(float).round(2):
        months, fraction = divmod(count, 1)
        start, end = (base + pd.DateOffset(months=int(months) + step) for step in (0, 1))
        dates.append(start + fraction * (end - start))
    return pd.DatetimeIndex(dates).round("s").to_numpy().reshape(counts.shape)


def time_coordinate(data: Any) -> Any:
    """The variable that holds the dates. One that is also a dimension is preferred."""
    for name in sorted(data.variables, key=lambda name: name not in data.dims):
        is_model_calendar = type(data.indexes.get(name)).__name__ == "CFTimeIndex"
        if is_model_calendar or (data[name].ndim and data[name].dtype.kind == "M"):
            return data[name]
    raise InputError(Message("netcdf-without-dates"))


def bounds_name(data: Any, time: Any) -> str | None:
    """The variable that gives the start and end of each time's interval (CF 7.1)."""
    stated = time.attrs.get("bounds", time.encoding.get("bounds"))
    for name in (stated, f"{time.name}_bnds", f"{time.name}_bounds"):
        if name in data.variables and data[name].size == 2 * time.size:
            return str(name)
    return None


def timing(data: Any, variable: Any, time: Any) -> StatedTimes:
    """What each of a variable's values stands for in time, by its bounds and cell methods."""
    method = _method(variable, time)
    stamps = _dates(time.variable.to_index() if time.ndim == 1 else np.ravel(time.values), time)
    if method == "instant":
        return StatedTimes(stamps, "instant")
    # Where other variables state a method and this one does not, the bounds are theirs alone.
    is_exempt = not method and any(_method(other, time) for other in data.data_vars.values())
    if (name := bounds_name(data, time)) and not is_exempt:
        bounds = np.sort(data[name].transpose(*time.dims, ...).values.reshape(-1, 2))
        start = _dates(bounds[:, 0], time)
        end = start + pd.to_timedelta(bounds[:, 1] - bounds[:, 0])
        return over_intervals(start.round("s"), end.round("s"), method)
    days = pd.Series(stamps).diff().median() / pd.Timedelta(days=1) if len(stamps) > 1 else 0
    # A stamp inside a day or a month names it. A stamp on its edge may start or end it.
    is_inside = (days == 1 and stamps[0].hour > 0) or (28 <= days <= 31 and stamps[0].day > 1)
    if method and "bounds" in time.attrs and not is_inside:
        raise InputError(Message("netcdf-bounds-lost", name=time.attrs["bounds"]))
    if method and days == 1:
        return StatedTimes(stamps.normalize(), f"daily {method}")
    if 28 <= days <= 31 and (method or _MONTHS_SINCE.match(time.encoding.get("units", ""))):
        start = stamps.normalize() - pd.to_timedelta(stamps.day - 1, "D")
        return over_intervals(start, start + pd.DateOffset(months=1), method)
    return StatedTimes(stamps)


def _method(variable: Any, time: Any) -> str:
    """The method over time in `cell_methods`, such as `area: time: mean`."""
    pattern = rf"\b(?:time|{re.escape(str(time.name))}): *(?:\w+: *)*(\w+)"
    methods = re.findall(pattern, str(variable.attrs.get("cell_methods", "")))
    return _METHODS.get(methods[-1].lower(), "") if methods else ""


def _dates(values: Any, time: Any) -> pd.DatetimeIndex:
    if values.dtype == object:
        try:
            values = pd.to_datetime([date.isoformat() for date in values], format="ISO8601")
        except ValueError:
            raise InputError(Message("netcdf-model-calendar")) from None
    dates = pd.DatetimeIndex(values)
    if dates.tz is None and (zone := _ZONE.search(time.encoding.get("units", ""))):
        # xarray has moved the times to UTC already.
        return dates.tz_localize("UTC").tz_convert(fixed_zone(zone[1]))
    return dates


def valid_values(variable: Any, cells: np.ndarray, options: ReadOptions) -> list[ParsedNumbers]:
    """Each row of a variable's cells as numbers, less those never written or out of its range."""
    values = np.array(cells, np.float64, order="C")
    attrs, encoding = variable.attrs, variable.encoding
    stored_type = np.dtype(encoding.get("dtype", variable.dtype))
    stored = values
    if {"add_offset", "scale_factor"} & set(encoding):
        stored = (values - encoding.get("add_offset", 0)) / encoding.get("scale_factor", 1)
    if stored_type.kind in "iu":
        stored = stored.round()
    if (huge := stored > _UNWRITTEN_FLOAT).any():
        values[huge & (stored < 1e37)] = np.nan
    if "_FillValue" not in encoding and stored_type.str[1:] in _UNWRITTEN:
        values[stored == _UNWRITTEN[stored_type.str[1:]]] = np.nan

    limits = np.ravel(attrs.get("valid_range", ()))
    low, high = limits if len(limits) == 2 else (attrs.get("valid_min"), attrs.get("valid_max"))
    invalid = np.zeros(values.shape, bool)
    for limit, is_beyond in ((np.array(low), np.less), (np.array(high), np.greater)):
        if limit.dtype.kind in "iu" or limit.dtype == stored_type:
            invalid |= is_beyond(stored, limit)
        elif limit.dtype.kind == "f":
            # A limit of another type than the packed one is in unpacked units.
            invalid |= is_beyond(values, limit) & ~np.isclose(values, limit, 1e-7, 0)
    if invalid.any():
        invalid &= np.isfinite(values)
        values[invalid] = np.nan
    parsed = [without_codes(row, options) for row in values]
    for row in np.flatnonzero(invalid.any(axis=1)):
        parsed[row].blanked[Message("outside-valid-range")] = np.flatnonzero(invalid[row])
    return parsed


def label_text(cell: Any) -> str:
    """The name of a station or a member. A file may hold it as padded bytes."""
    return text_of(cell.decode(errors="replace") if isinstance(cell, bytes) else cell).strip("\0")
