"""What each column of the observations or of a run is, in a long table or a wide one."""

from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial

import pandas as pd

from hydroreport import units
from hydroreport.errors import InputError, listing
from hydroreport.pairing import columns, names
from hydroreport.pairing.guessing import numeric_columns, time_columns
from hydroreport.pairing.names import header
from hydroreport.readers import counts_time, is_year, reading_of, role
from hydroreport.settings import Settings, fold

LAYER = "layer"


@dataclass(frozen=True, eq=False)
class Layout:
    """A side's columns by role."""

    table: pd.DataFrame
    run: str | None  # None for the observations
    time: str
    roles: Mapping[str, str]  # station, parameter, unit, statistic, depth -> column
    stations: pd.Categorical
    parameters: pd.Categorical
    # Column of values -> the (station, parameter) that its header gives; either may be empty.
    headers: Mapping[str, tuple[str, str]]
    # False if the only name of a parameter is the header of a lone column, which may be anything.
    names_parameters: bool

    @cached_property
    def station_names(self) -> set[str]:
        return {
            *map(str, self.stations.categories),
            *(station for station, _ in self.headers.values()),
        } - {""}

    @cached_property
    def parameter_names(self) -> set[str]:
        return {
            *map(str, self.parameters.categories),
            *(name for _, name in self.headers.values()),
        } - {""}


def layouts(
    observations: pd.DataFrame, runs: Mapping[str, pd.DataFrame], settings: Settings
) -> tuple[Layout, list[Layout]]:
    """Each side's layout. Headers are stations or parameters according to the other side."""
    with ThreadPoolExecutor() as pool:  # telling millions of station names apart takes a while
        tables, called = [observations, *runs.values()], [None, *runs]
        first, *drafts = pool.map(partial(_draft, settings=settings), tables, called)
    drafts = [_with_depth_scored(draft) if _predicts_depth(draft) else draft for draft in drafts]
    if any(role(column) == "depth" for draft in drafts for column in draft.headers):
        first = first if settings.observed else _with_depth_scored(first)
    alone = [_headed(draft, (), (), ()) for draft in drafts]
    stations = {name for each in alone for name in each.station_names}
    parameters = {name for each in alone for name in each.parameter_names}
    observed = _headed(
        first,
        {*stations, *(settings.station_map if stations or not parameters else ())},
        parameters,
        settings.parameter_map,
    )
    observed = _adopted(observed, stations, parameters, settings)
    stations = {*observed.station_names, *settings.station_map.values()}
    mapped = list(settings.parameter_map.values())
    return observed, [_headed(each, stations, observed.parameter_names, mapped) for each in drafts]


def _draft(table: pd.DataFrame, run: str | None, settings: Settings) -> Layout:
    table = columns.with_text_names(table)
    side = "The observations have" if run is None else f"Run {run!r} has"
    if table.empty:
        raise InputError(f"{side} no rows of data.")
    if settings.time and run is None:
        time = columns.column_named(table, settings.time)
    else:
        found = time_columns(table) or list(filter(counts_time, table.columns))
        alike = [column for column in table.columns if fold(column) == fold(settings.time)]
        fix = "Call the right one 'time'" + ", or name it with `time` (--time)" * (run is None)
        fix = fix if table.shape[1] > 1 else "Add one, or give a Series a time index"
        time = columns.one_time_column(table, alike or found, f"{fix}.")
    chosen = settings.observed if run is None else None
    named = [columns.column_named(table, chosen)] if chosen else []
    roles = {
        each: column
        for each in ("station", "parameter", "unit", "statistic", "depth")
        if (column := columns.with_role(table, each, [time, *named]))
    }
    layer = next((column for column in table.columns if fold(column) in (LAYER, "camada")), None)
    if layer:
        roles.setdefault("depth", layer)
    if is_year(time) and table.duplicated([time, *roles.values()]).any():
        raise InputError(
            f"{side} several rows for a year, and no month or day that can be read. Add a column "
            "'date', or columns 'month' and 'day'."
        )
    grouping = {fold(name) for name in settings.by or ()}
    taken = {time, layer, *roles.values()}
    numeric = [c for c in numeric_columns(table) if c not in taken and fold(c) not in grouping]
    values = named or _value_columns(numeric, "observed" if run is None else "predicted")
    if not values and "depth" in roles:
        values = [roles.pop("depth")]
    if not values and fold(roles.get("station")) in ("gauge", "gage", "river"):
        values = [roles.pop("station")]
    if not values:
        raise InputError(
            f"{side} no column of values among {listing(table.columns, 30)} "
            f"({reading_of(table).name}). Call it 'value'."
        )
    stations, parameters = (columns.label_in(table, roles.get(r)) for r in ("station", "parameter"))
    headers = dict.fromkeys(values, ("", ""))
    return Layout(table, run, time, roles, stations, parameters, headers, "parameter" in roles)


def _predicts_depth(run: Layout) -> bool:
    """Whether a run's depth is the water's, changing from one time to the next, and not a place."""
    if not _is_wide_with_depth(run):
        return False
    where = [run.roles["station"]] if "station" in run.roles else []
    moves = run.table[run.roles["depth"]].nunique() > max(len(run.station_names), 1)
    return moves and not run.table.duplicated([run.time, *where]).any()


def _is_wide_with_depth(draft: Layout) -> bool:
    long = "parameter" in draft.roles or any(role(column) == "value" for column in draft.headers)
    return not long and role(draft.roles.get("depth")) == "depth"


def _with_depth_scored(draft: Layout) -> Layout:
    if not _is_wide_with_depth(draft):
        return draft
    roles = dict(draft.roles)
    return replace(draft, headers={roles.pop("depth"): ("", ""), **draft.headers}, roles=roles)


def _value_columns(numeric: list[str], side: str) -> list[str]:
    if plain := [column for column in numeric if role(column) == "value"]:
        return plain
    usable = [column for column in numeric if not names.is_annotation(header(column).name)]
    # A table saved with its index has a first column without a name.
    usable = [column for column in usable if column != "column 1"] or usable
    own = [column for column in usable if header(column).side == side]
    # A file that holds both sides gives its own; so does one with "obs" among other numbers.
    both = any(header(column).side not in (None, side) for column in usable)
    return own if own and (both or not all(header(c).stem for c in own)) else usable


def _headed(
    draft: Layout, stations: Collection[str], parameters: Collection[str], mapped: Iterable[str]
) -> Layout:
    """Read the headers of the value columns, given the names that the other side uses."""
    typed = {column: header(column).name for column in draft.headers}
    split = {column: name.partition(":") for column, name in typed.items()}
    if "station" not in draft.roles and all(
        header(station).stem and header(name).stem for station, _, name in split.values()
    ):
        both = {c: (station.strip(), name.strip()) for c, (station, _, name) in split.items()}
        return replace(draft, headers=both, names_parameters=True)
    verbatim = {fold(name) for name in (*mapped, *stations)}
    sided = all(header(column).side for column in typed)
    stems = {
        column: name if fold(name) in verbatim or (len(typed) > 1 and not sided) else stem
        for column, name in typed.items()
        for stem in ["" if role(column) == "value" else header(column).stem]
    }
    if _are_stations(draft, stems, stations, {*parameters, *mapped}):
        return replace(draft, headers={column: (stem, "") for column, stem in stems.items()})
    if "parameter" in draft.roles and len(stems) == 1:
        return draft
    if "parameter" in draft.roles or len({fold(stem) for stem in stems.values()}) < len(stems):
        side = "the observations" if draft.run is None else f"run {draft.run!r}"
        fix = "Name one with `observed` (--observed)." if draft.run is None else "Call it 'value'."
        raise InputError(f"Cannot tell which of {listing(stems)} holds the values of {side}. {fix}")
    headers = {column: ("", stem) for column, stem in stems.items()}
    return replace(draft, headers=headers, names_parameters=len(stems) > 1)


def _are_stations(
    draft: Layout, stems: Mapping[str, str], stations: Collection[str], parameters: Collection[str]
) -> bool:
    called = set(stems.values())
    if "station" in draft.roles or "" in called or len(called) < len(stems):
        return False
    places, keys = set(map(names.station_key, stations)), set(map(names.key, parameters))
    known = [names.station_key(name) in places for name in called]
    if len(called) == 1 or all(known):
        return all(known)
    if "parameter" in draft.roles:
        return True
    stated = list(filter(None, {columns.unit_of(draft.table, column) for column in stems}))
    if any(map(names.meaning, called)) or not all(units.convertible(u, stated[0]) for u in stated):
        return False
    kinds = set(map(names.mentioned, called))
    several_kinds = None not in kinds and len(kinds) > 1
    return any(known) or not (several_kinds or any(names.key(name) in keys for name in called))


def _adopted(
    observed: Layout, stations: Collection[str], parameters: Collection[str], settings: Settings
) -> Layout:
    """Observations that name no station or parameter take the one selected among the runs'."""
    headers = observed.headers
    station, parameter = (
        next((name for name in known if [fold(name)] == list(map(fold, chosen))), None)
        for known, chosen in ((stations, settings.stations), (parameters, settings.parameters))
    )
    if station and not observed.station_names:
        headers = {column: (station, name) for column, (_, name) in headers.items()}
    if parameter and not observed.names_parameters:
        headers = {column: (place, parameter) for column, (place, _) in headers.items()}
    named = observed.names_parameters or bool(parameter)
    return replace(observed, headers=headers, names_parameters=named)
