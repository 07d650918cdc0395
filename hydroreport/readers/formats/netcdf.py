"""Series at stations in NetCDF files and xarray objects."""

import math
import re
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.formats import cf
from hydroreport.readers.formats.frames import from_frame, holds_pairs, values_and_unit
from hydroreport.readers.formats.long_table import MEMBER, LabelledValues, long_table
from hydroreport.readers.formats.netcdf_members import (
    member_dimensions,
    member_headings,
    side_by_side_dimension,
)
from hydroreport.readers.headers import key, role
from hydroreport.readers.limits import MAX_VALUES
from hydroreport.readers.reading import END_TIME, with_record
from hydroreport.readers.sources import File, needed, refusing_damage
from hydroreport.settings import ReadOptions
from hydroreport.vocabulary import meanings

_STATION_DIMENSION = re.compile(
    r"n?(station|site|gauge|gage|location|feature|point|reach|cross)|(sub)?basin|catchment|(riv)?id$"
)


def read_netcdf(file: File, options: ReadOptions) -> pd.DataFrame:
    xarray = needed("xarray", "netcdf")
    library = needed("netCDF4", "netcdf")
    with refusing_damage("NetCDF"):
        # From a path, the library would read what a cut-off file lacks as zeros.
        store = xarray.backends.NetCDF4DataStore(library.Dataset("upload", memory=file.content))
        with xarray.open_dataset(store, decode_times=False, decode_timedelta=False) as data:
            return from_xarray(data, options, "NetCDF")


def from_xarray(data: Any, options: ReadOptions, format: str = "xarray") -> pd.DataFrame:
    if not hasattr(data, "data_vars"):
        data = data.to_dataset(name=data.name or "value")
    for name, variable in dict(data.data_vars).items():
        plain, unit = values_and_unit(variable)
        if plain is not variable:
            data = data.assign({name: plain.assign_attrs(units=unit)})
    data = cf.with_dates(data)
    if sides := _stated_sides(data):
        return with_record(_stated_pairs(data, sides, options), format=format)
    if data.dims and holds_pairs(data.data_vars):
        return with_record(_side_by_side(data, options), format=format)
    data = _with_glm_depths(data)
    time = cf.time_coordinate(data)
    if any({"sample_dimension", "instance_dimension"} & set(v.attrs) for v in data.values()):
        raise InputError(Message("netcdf-ragged"))
    stations = _station_names(data, time)
    names = [name for name in data.data_vars if _changes_in_time(data[name], time)]
    at_stations = [name for name in names if set(data[name].dims) & stations.keys()]
    depths = {}
    for name in at_stations or names:
        layers = {d for d, size in data[name].sizes.items() if size > 1} - {*time.dims, *stations}
        layers -= set(member_dimensions(data[name]))
        depth = _depth(data, data[name], layers)
        if not layers or (len(layers) == 1 and depth is not None):
            depths[name] = depth
    if not depths:
        raise InputError(Message("netcdf-grid", dimensions=list(data.sizes)))
    _check_size(sum(data[name].size for name in depths))
    titles = [str(data[name].attrs.get("long_name", name)) for name in depths]
    parts, variables = [], {}
    members = side_by_side_dimension(data, depths)
    for (name, depth), title in zip(depths.items(), titles, strict=True):
        parameter = title if titles.count(title) == 1 and len(title) <= 30 else str(name)
        variables[parameter] = str(name)
        parts.append(_values(data, data[name], parameter, stations, depth, members, options))
    unread = [name for name in names if name not in depths]
    messages = [Message("variables-not-read", names=unread, count=len(unread))] if unread else []
    units = [str(depth.attrs.get("units", "")) for depth in depths.values() if depth is not None]
    table = long_table(parts, format, messages, depth_unit=units[0] if units else "")
    places: dict[str, dict[str, float]] = {}
    for along in stations.values():
        places |= _coordinates(data, list(map(cf.label_text, np.ravel(along.values))), along.dims)
    return with_record(table, variables=variables, station_coordinates=places)


def _coordinates(data: Any, stations: list[str], dims: Any) -> dict[str, dict[str, float]]:
    """Each station's longitude and latitude, or its x and y, as far as the dataset has them."""
    places: dict[str, dict[str, float]] = {}
    for name, variable in data.variables.items():
        fact = meanings("stations", "facts").get(key(name))
        is_place = fact in ("longitude", "latitude", "x", "y") and variable.dtype.kind in "fiu"
        if is_place and variable.dims == dims:
            for station, number in zip(stations, np.ravel(variable.values), strict=True):
                if np.isfinite(number):
                    places.setdefault(station, {})[str(fact)] = float(number)
    return places


def _stated_sides(data: Any) -> dict[str, str]:
    """The side of each variable whose attribute `kind` states it, if one is the observation."""
    kinds = {
        name: str(array.attrs.get("kind", "")).lower() for name, array in data.data_vars.items()
    }
    observed = [name for name, kind in kinds.items() if kind == "observation"]
    if len(observed) != 1:
        return {}
    # A model's output at its own times may be there too, along another dimension.
    dims = data[observed[0]].dims
    models = [name for name, kind in kinds.items() if kind == "model" and data[name].dims == dims]
    return {observed[0]: "observed", **dict.fromkeys(models, "predicted")} if models else {}


def _stated_pairs(data: Any, sides: dict[str, str], options: ReadOptions) -> pd.DataFrame:
    """Pairs as ModelSkill saves them, with the station in the dataset's attribute `name`."""
    observed = data[next(iter(sides))]
    station = cf.label_text(data.attrs.get("name", ""))
    places = _coordinates(data, [station], ())
    data = data.drop_dims(set(data.dims) - set(observed.dims))
    data = data.drop_vars(
        [name for name in ("x", "y", "z") if name in data and not data[name].ndim]
    )
    table = _side_by_side(data, options)
    for column, label in (("station", station), ("parameter", observed.attrs.get("long_name"))):
        if label and label != "Undefined" and column not in map(role, table.columns):
            table[column] = pd.Categorical([label]).repeat(len(table))
    return with_record(table, sides=sides, station_coordinates=places)


def _check_size(count: int) -> None:
    if count > MAX_VALUES:
        raise InputError(Message("netcdf-too-large", count=count, limit=MAX_VALUES))


def _side_by_side(data: Any, options: ReadOptions) -> pd.DataFrame:
    """Observations and predictions in one dataset are pairs already: a column for each."""
    largest = max(data.data_vars.values(), key=lambda v: (v.dtype.kind in "fiu", v.size))
    if any(data[dimension].dtype.kind == "M" for dimension in largest.dims):
        data = _at_interval_starts(data, largest)
    # A further dimension would repeat every pair, once for each step along it.
    further = set(data.dims) - set(largest.dims)
    kept = data.drop_dims(further)
    if further and not holds_pairs(kept.data_vars):
        raise InputError(Message("netcdf-pairs-apart", dimensions=list(data.dims)))
    _check_size(math.prod(kept.sizes.values()) * len(kept.variables))
    table = from_frame(kept.to_dataframe(), options)
    units, blanked = {}, {}
    for name, variable in kept.data_vars.items():
        if variable.dtype.kind in "fiu" and role(name) != "station":
            (parsed,) = cf.valid_values(variable, table[name].to_numpy()[np.newaxis], options)
            table[name], blanked[str(name)] = parsed.values, parsed.blanked
    for name in table.columns:
        if pd.api.types.infer_dtype(table[name]) == "bytes":
            table[name] = table[name].str.decode("utf-8", "replace").str.strip()
        if name in kept.variables and "units" in kept[name].attrs:
            units[str(name)] = str(kept[name].attrs["units"])
    return with_record(table, units=units, blanked=blanked)


def _at_interval_starts(data: Any, variable: Any) -> Any:
    """The dataset with each time at the start of its interval, and what its values stand for."""
    time = cf.time_coordinate(data)
    timing = cf.timing(data, variable, time)
    data = data.assign_coords({time.name: (time.dims, timing.start)})
    if timing.statistic:
        data["statistic"] = timing.statistic
    if timing.end is not None:
        data[END_TIME] = (time.dims, timing.end)
    return data


def _with_glm_depths(data: Any) -> Any:
    """Give GLM's layers a middle depth and a thickness. It writes the height of their tops."""
    name = "H" if "H" in data.variables else "z"
    if "NS" not in data.variables or name not in data.variables or data[name].ndim < 2:
        return data
    height, count = data[name].variable.to_base_variable(), data["NS"].variable
    layer = height.dims[1]
    top = height.where(count > type(height)(layer, np.arange(height.shape[1])))
    bottom = top.shift({layer: 1}, fill_value=0)
    depth = (top.max(layer) - (top + bottom) / 2).transpose(*height.dims)
    data = data.drop_vars([name, "NS"]).copy()
    for variable in data.variables.values():
        # GLM's users, and their field files, know the variables by their short names.
        variable.attrs.pop("long_name", None)
    return data.assign_coords(
        depth=(depth.dims, depth.data, {"units": "m", "positive": "down"}),
        glm_thickness=(top - bottom).transpose(*height.dims),
    )


def _station_names(data: Any, time: Any) -> dict[Any, Any]:
    """Dimension -> the names along it. A lone station stands under None."""

    def rank(name: Any) -> tuple[bool, bool]:
        return data[name].attrs.get("cf_role") == "timeseries_id", "name" in key(name)

    stations = {}
    for name in sorted(data.variables, key=rank):
        is_identifier, is_name = rank(name)
        dimension = data[name].dims[0] if data[name].dims else None
        along_stations = _STATION_DIMENSION.match(key(dimension)) and (is_name or name == dimension)
        if data[name].ndim <= 1 and (is_identifier or role(name) == "station" or along_stations):
            stations[dimension] = data[name]
    for dimension, size in data.sizes.items():
        if dimension not in (*stations, *time.dims) and _STATION_DIMENSION.match(key(dimension)):
            stations[dimension] = data[dimension].copy(data=np.arange(1, size + 1))
    return stations


def _changes_in_time(variable: Any, time: Any) -> bool:
    is_height = "positive" in variable.attrs or str(variable.name).startswith("zcoordinate")
    return set(time.dims) <= set(variable.dims) and variable.dtype.kind in "fiu" and not is_height


def _depth(data: Any, variable: Any, layers: set[Any]) -> Any:
    """The depth of a variable's values, if the dataset gives it. `layers` are dimensions."""
    for name in data.variables if layers else variable.coords:
        level = data[name]
        if not (layers <= set(level.dims) <= set(variable.dims)) or level.dtype.kind not in "fiu":
            continue
        if name == "zcoordinate_c" and "waterlevel" in data:  # D-Flow FM's layers
            return (data["waterlevel"] - level).assign_attrs(units=level.attrs.get("units", ""))
        positive = str(level.attrs.get("positive", "")).lower()
        if positive == "down" or (not positive and role(name) == "depth"):
            return level
        if positive == "up" and layers and level.max() <= 0:
            return (-level).assign_attrs(units=level.attrs.get("units", ""))
    return None


def _values(
    data: Any,
    variable: Any,
    name: str,
    stations: dict[Any, Any],
    depth: Any,
    members: Any,
    options: ReadOptions,
) -> LabelledValues:
    time = cf.time_coordinate(data)
    variable = variable.transpose(*member_dimensions(variable), ..., *time.dims)
    headings, cells = ["value"], variable.values
    if members is not None:
        headings, cells = member_headings(data, members), variable.transpose(members, ...).values
        variable = variable.isel({members: 0}, drop=True)

    def spread(other: Any, values: Any) -> np.ndarray:
        """Repeat `values`, which have the shape of `other`, for every cell of the variable."""
        array = type(variable.variable)(other.dims, np.reshape(values, other.shape))
        return np.ravel(array.set_dims(dict(variable.sizes)).transpose(*variable.dims).values)

    depths = None if depth is None else spread(depth, depth.values).astype(float)
    # A layer that is not in use has no depth.
    used = slice(None) if depths is None or depth.size == 1 else ~np.isnan(depths)

    def spread_names(names: Any) -> pd.Series:
        texts = pd.Categorical([cf.label_text(cell) for cell in np.ravel(names.values)])
        codes = spread(names, texts.codes)[used]
        return pd.Series(pd.Categorical.from_codes(codes, dtype=texts.dtype), copy=False)

    layers = variable.coords.get("glm_thickness")
    timing = cf.timing(data, variable, time)
    steps = spread(time, np.arange(time.size))[used]
    labels: dict[str, str | pd.Series] = {
        "parameter": "" if name == "value" else name,
        "unit": str(variable.attrs.get("units", "")),
        "statistic": timing.statistic,
    }
    if names := [names for d, names in stations.items() if d in variable.dims or d is None]:
        labels["station"] = spread_names(names[0])
    for dimension in member_dimensions(variable)[:1]:
        labels[MEMBER] = spread_names(data[dimension])
    cells = cells.reshape(len(headings), variable.size)[:, used]
    parsed = dict(zip(headings, cf.valid_values(variable, cells, options), strict=True))
    return LabelledValues(
        timing.start[steps],
        next(iter(parsed.values())),
        labels,
        depth=None if depths is None else depths[used],
        end_time=None if timing.end is None else timing.end[steps],
        thickness=None if layers is None else spread(layers, layers.values).astype(float)[used],
        members={} if members is None else parsed,
    )
