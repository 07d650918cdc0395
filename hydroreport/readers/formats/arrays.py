"""Station series held as arrays: xarray objects, NetCDF files and DHI's dfs0."""

import math
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.errors import InputError, listing
from hydroreport.readers.dates import fixed_zone
from hydroreport.readers.formats.frames import from_frame
from hydroreport.readers.formats.long_table import Series, long_table
from hydroreport.readers.headers import key, role
from hydroreport.readers.limits import MAX_VALUES, check_limit
from hydroreport.readers.numeric import parse_numbers
from hydroreport.readers.reading import recorded
from hydroreport.readers.sources import File, needed
from hydroreport.readers.tables.header_rows import text_of
from hydroreport.settings import ReadOptions
from hydroreport.units import is_unit, printed

NETCDF = (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")
DFS = b"DHI_DFS"
# What NetCDF leaves in cells that were never written.
_UNWRITTEN = 9.9692e36
_SELECT = "Select variables with xarray, and pass the result."
_OBSERVED = re.compile(r"^q?obs(erved)?(_|$)|_obs$|^measured", re.IGNORECASE)
_PREDICTED = re.compile(r"sim|pred|mod|run", re.IGNORECASE)
_METHODS = {"mean": "mean", "maximum": "max", "minimum": "min", "sum": "sum"}
_STATION_DIMENSION = re.compile(
    r"n?(station|site|gauge|gage|location|feature|point|reach|cross)|(sub)?basin|catchment|(riv)?id$"
)


def read_netcdf(file: File, options: ReadOptions) -> pd.DataFrame:
    xarray = needed("xarray", "netcdf")
    library = needed("netCDF4", "netcdf")
    try:
        # From a path, the library would read what a cut-off file lacks as zeros.
        store = xarray.backends.NetCDF4DataStore(library.Dataset("upload", memory=file.content))
        with xarray.open_dataset(store, decode_timedelta=False) as data:
            return from_xarray(data, options, "NetCDF")
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"It is damaged or cut short ({type(error).__name__}).") from error


def from_xarray(data: Any, options: ReadOptions, format: str = "xarray") -> pd.DataFrame:
    if not hasattr(data, "data_vars"):
        data = data.to_dataset(name=data.name or "value")
    called = [str(name) for name in data.data_vars]
    if data.dims and any(map(_OBSERVED.search, called)) and any(map(_PREDICTED.search, called)):
        return recorded(_side_by_side(data, options), format=format)
    time = _time_coordinate(data)
    if any({"sample_dimension", "instance_dimension"} & set(v.attrs) for v in data.values()):
        raise InputError("Its series are ragged arrays. Pass them as a long DataFrame.")
    stations = _station_names(data, time)
    names = [
        name
        for name, each in data.data_vars.items()
        if set(time.dims) <= set(each.dims) and each.dtype.kind in "fiu" and not _is_height(each)
    ]
    located = [name for name in names if set(data[name].dims) & stations.keys()]
    depths = {name: _depth(data, data[name], {*time.dims, *stations}) for name in located or names}
    usable = {name: depth for name, depth in depths.items() if depth is not False}
    if not usable:
        raise InputError(
            f"It holds no series at stations (its dimensions are {listing(data.sizes)}). "
            "Select points from the grid with xarray, and pass the result."
        )
    size = sum(data[name].size for name in usable)
    check_limit(size, MAX_VALUES, "values", _SELECT)
    titles = [str(data[name].attrs.get("long_name", name)) for name in usable]
    series = []
    for (name, depth), title in zip(usable.items(), titles, strict=True):
        title = title if titles.count(title) == 1 and len(title) <= 30 else str(name)
        series.append(_series(data[name], title, time, stations, depth, options))
    skipped = [name for name in names if name not in usable]
    notes = [f"Skipped {listing(skipped, 4)}: not series at stations."] if skipped else []
    units = [depth.attrs.get("units", "") for depth in usable.values() if depth is not None]
    return long_table(series, format, notes, str(units[0]) if units else "")


def _side_by_side(data: Any, options: ReadOptions) -> pd.DataFrame:
    """Observations and predictions in one dataset are pairs already: a column for each."""
    size = math.prod(data.sizes.values()) * len(data.variables)
    check_limit(size, MAX_VALUES, "values", _SELECT)
    units = {str(name): str(v.attrs["units"]) for name, v in data.items() if "units" in v.attrs}
    table = from_frame(data.to_dataframe(), options)
    for name in [name for name in table if pd.api.types.infer_dtype(table[name]) == "bytes"]:
        table[name] = table[name].str.decode("utf-8", "replace").str.strip()
    return recorded(table, units=units)


def _time_coordinate(data: Any) -> Any:
    for name, each in sorted(data.variables.items(), key=lambda item: item[0] not in data.dims):
        if each.ndim and each.dtype.kind == "M":
            return data[name]
        if each.ndim == 1 and type(data.indexes.get(name)).__name__ == "CFTimeIndex":
            try:
                return data[name].copy(data=pd.to_datetime([t.isoformat() for t in each.values]))
            except ValueError:
                raise InputError(
                    "Its calendar has days that the real one lacks. Convert it with xarray's "
                    "convert_calendar, and pass the result."
                ) from None
    raise InputError("It has no coordinate of dates. Give its time a unit like 'days since …'.")


def _station_names(data: Any, time: Any) -> dict[Any, Any]:
    """Dimension -> the names along it. A lone station stands under None."""

    def rank(name: Any) -> tuple[bool, bool]:
        return data[name].attrs.get("cf_role") == "timeseries_id", "name" in key(name)

    found = {}
    for name in sorted(data.variables, key=rank):
        each = data[name]
        dimension = each.dims[0] if each.dims else None
        named = rank(name)[0] or role(name) == "station"
        placed = _STATION_DIMENSION.match(key(dimension)) and (rank(name)[1] or name == dimension)
        if each.ndim <= 1 and (named or placed):
            found[dimension] = each
    for dimension, size in data.sizes.items():
        if dimension not in (*found, *time.dims) and _STATION_DIMENSION.match(key(dimension)):
            found[dimension] = data[dimension].copy(data=np.arange(1, size + 1))
    return found


def _is_height(variable: Any) -> bool:
    return "positive" in variable.attrs or str(variable.name).startswith("zcoordinate")


def _depth(data: Any, variable: Any, known: set[Any]) -> Any:
    """The depth of each value; None without layers; False if other dimensions remain."""
    further = {d for d in variable.dims if d not in known and variable.sizes[d] > 1}
    for name in data.variables:
        each = data[name]
        if not (further <= set(each.dims) <= set(variable.dims)) or each.dtype.kind not in "fiu":
            continue
        if not further and name not in variable.coords:
            continue
        if name == "zcoordinate_c" and "waterlevel" in data:  # D-Flow FM's layers
            return (data["waterlevel"] - each).assign_attrs(units=each.attrs.get("units", ""))
        positive = str(each.attrs.get("positive", "")).lower()
        if positive == "down" or (not positive and role(name) == "depth"):
            return each
        if positive == "up" and further and each.max() <= 0:
            return (-each).assign_attrs(units=each.attrs.get("units", ""))
    return False if further else None


def _series(
    variable: Any, title: str, time: Any, stations: dict[Any, Any], depth: Any, options: ReadOptions
) -> Series:
    variable = variable.transpose(..., *time.dims)

    def spread(other: Any, values: Any = None) -> np.ndarray:
        plain = other.variable if values is None else type(variable.variable)(other.dims, values)
        return np.ravel(plain.set_dims(dict(variable.sizes)).transpose(*variable.dims).values)

    stamps = pd.DatetimeIndex(time.variable.to_index() if time.ndim == 1 else np.ravel(time.values))
    named = re.search(r"\d:\d\d[\d:.]* ?(Z|UTC|[+-]\d[\d:]*)$", time.encoding.get("units", ""))
    if named and stamps.tz is None:
        # xarray has moved the times to UTC already.
        stamps = stamps.tz_localize("UTC").tz_convert(fixed_zone(named[1]))
    stamps = stamps[spread(time, np.arange(time.size).reshape(time.shape))]
    labels: dict[str, str | pd.Series] = {
        "parameter": "" if title == "value" else title,
        "unit": str(variable.attrs.get("units", "")),
        "statistic": _statistic(variable, time),
    }
    if names := [each for d, each in stations.items() if d in variable.dims or d is None]:
        codes, distinct = pd.factorize(np.ravel(names[0].values))
        texts = [t.decode(errors="replace") if isinstance(t, bytes) else t for t in distinct]
        merged, distinct = pd.factorize(pd.Series([*(text_of(t).strip("\0") for t in texts), ""]))
        at = spread(names[0], merged[codes].reshape(names[0].shape))
        labels["station"] = pd.Series(pd.Categorical.from_codes(at, distinct))
    values = pd.Series(np.ravel(variable.values), dtype=np.float64)
    parsed = parse_numbers(values.mask(values.between(_UNWRITTEN, 1e37)), options)
    return Series(stamps, parsed, labels, None if depth is None else spread(depth).astype(float))


def _statistic(variable: Any, time: Any) -> str:
    method = re.search(r"time: (\w+)", str(variable.attrs.get("cell_methods", "")))
    if method and method[1] == "point":
        return "instant"
    if not (method and method[1] in _METHODS and time.ndim == 1 and time.size > 1):
        return ""
    days = pd.Series(time.values).diff().median() / pd.Timedelta(days=1)
    step = "daily" if days == 1 else "monthly" if 28 <= days <= 31 else ""
    return f"{step} {_METHODS[method[1]]}" if step else ""


def read_dfs0(file: File, options: ReadOptions) -> pd.DataFrame:
    mikeio = needed("mikeio", "dfs0")
    # mikeio reads only from a path with the right suffix.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "series.dfs0")
        path.write_bytes(file.content)
        try:
            data = mikeio.read(path)
        except Exception as error:
            raise InputError("It is damaged, or a MIKE file other than dfs0.") from error
    series = []
    for item in data:
        # MIKE names the items of a point output `Station: Quantity`.
        station, _, parameter = item.name.rpartition(": ")
        unit = "" if item.unit.name == "undefined" else item.unit.name.replace("_", " ")
        unit = unit.replace(" pow ", "")
        labels: dict[str, str | pd.Series] = {
            "station": station.strip(),
            "parameter": parameter.strip(),
            "unit": printed(unit) if is_unit(unit) or not unit else item.unit.short_name,
        }
        parsed = parse_numbers(pd.Series(np.ravel(item.values)), options)
        series.append(Series(pd.DatetimeIndex(data.time), parsed, labels))
    return long_table(series, "dfs0")
