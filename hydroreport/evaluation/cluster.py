"""Partitioned data on whatever Dask cluster is active: shuffled by station, scored in parts."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.errors import InputError, unknown
from hydroreport.evaluation.held_data import HeldData, is_dask
from hydroreport.evaluation.inputs import Inputs
from hydroreport.evaluation.member_columns import with_members_as_models
from hydroreport.evaluation.step_cache import StepCache
from hydroreport.files import state_of
from hydroreport.indicators import resolve
from hydroreport.messages import Message
from hydroreport.pairing import make_pairs
from hydroreport.readers import TableSet, find_column, load, role
from hydroreport.readers.file_sets import is_meant_as_data, is_plainly_no_data
from hydroreport.readers.sources import needed
from hydroreport.scoring import Study
from hydroreport.scoring.calendar import calendar_key
from hydroreport.scoring.study import PERIOD
from hydroreport.settings import EVERY, Settings, fold

_ORDER, _STATION = "\0order", "\0station"  # no table has these columns
# The first rows, which show the column of stations.
_FIRST_ROWS = 50_000
# Stations with this many rows on average are kept apart, whatever the first rows suggest.
_MANY_ROWS = 20
MOST_VALUES_FETCHED = 100_000_000
# As Dask, Spark, DuckDB and Arrow name the files of one table.
_PARTITION_NAME = re.compile(r"(part|data)[-_.]?\d|[0-9a-f]{32}")


def partitioned(inputs: Inputs) -> Hashable | None:
    """For a Dask DataFrame or a folder of Parquet files, a key that changes when the data do."""
    if inputs.source:
        return inputs.source if is_dask(inputs.source.data) else None
    folder = inputs.settings.source
    if inputs.given_runs or not (isinstance(folder, str) and Path(folder).is_dir()):
        return None
    files = sorted(Path(folder).glob("**/*.parquet"))
    if not files or not _are_partitions(Path(folder), files, inputs.settings):
        return None
    return tuple(map(state_of, files))


def _are_partitions(folder: Path, files: Sequence[Path], settings: Settings) -> bool:
    """Whether a folder is one table. If it is not, its files are read one by one like any others.

    It is not if it has data in other formats, or if only its files' names tell the stations.
    """
    others = [path.name for path in folder.iterdir() if path.suffix != ".parquet"]
    if any(is_meant_as_data(name) and not is_plainly_no_data(name) for name in others):
        return False
    if len(files) == 1 or files[0].parent != folder or _PARTITION_NAME.match(files[0].name):
        return True
    try:
        columns = needed("pyarrow.parquet", "parquet").read_schema(files[0]).names
    except (OSError, ValueError):
        return False
    groups = set(map(fold, settings.by or ()))
    return any(role(column) == "station" or fold(column) in groups for column in columns)


def cluster_study(inputs: Inputs) -> Study | Message:
    """Score every station where its rows are, or give the reason why the rows must be fetched."""
    settings = inputs.settings
    if settings.ensemble:
        return Message("partitions-ensemble")
    _check_settings(inputs)
    frame = _dask_frame(inputs)
    station, apart = _station_column(frame, settings)
    groups = _group_columns(frame, settings)
    if settings.stations_file or inputs.stations_table:
        return Message("partitions-refuse-setting", setting="stations_file")
    if settings.against:
        return Message("partitions-refuse-setting", setting="against")
    if settings.by is None and station and apart:
        groups = [station]
        settings = settings.replace(by=groups)
    if not groups:
        return Message("partitions-pooled")
    # Missing-value codes are judged series by series, so a station's rows must stay together.
    whole_series = station in groups
    columns = [str(station)] if whole_series else groups
    state = partitioned(inputs)

    def spread(task: Callable[[pd.DataFrame], Any]) -> Sequence[Any]:
        if partitioned(inputs) != state:
            raise InputError(Message("parquet-files-changed"))
        return _map_stations(frame, columns, task)

    # Imported here, so that a study in memory does not wait for it.
    from hydroreport.scoring.partitions import gather_study

    # Whether relative errors apply is not known yet, so both sets of indicators are gathered.
    relative = resolve(settings.indicators, relative=True)
    absolute = resolve(settings.indicators, relative=False)
    indicators = list(dict.fromkeys([*relative, *absolute]))
    return gather_study(spread, settings, indicators, whole_series=whole_series)


def _check_settings(inputs: Inputs) -> None:
    """Refuse the settings that cannot be applied to one partition at a time."""
    settings = inputs.settings
    if inputs.given_runs:
        raise InputError(Message("partitions-refuse-setting", setting="runs"))
    for setting in ("parameters", "exclude", "time_shift", "model_factor"):
        if getattr(settings, setting):
            raise InputError(Message("partitions-refuse-setting", setting=setting))
    if set(settings.datum_offset) - {EVERY}:
        raise InputError(Message("partitions-refuse-named-offset"))
    if settings.warm_up and settings.warm_up[-1].isalpha():
        raise InputError(Message("partitions-refuse-warm-up-length"))


def collected(inputs: Inputs, cache: StepCache, cause: Message | None) -> Inputs:
    """The inputs in memory: just the selected stations or, for the given `cause`, all the rows."""
    settings = inputs.settings

    def fetch() -> HeldData:
        frame = _dask_frame(inputs)
        if cause is None:
            return HeldData(_bare_rows(_selected_stations(frame, settings)))
        rows = len(frame)
        if rows * len(frame.columns) > MOST_VALUES_FETCHED:
            limits = {"rows": rows, "limit": MOST_VALUES_FETCHED}
            raise InputError(Message("partitions-too-large", cause=cause, **limits))
        return HeldData(_bare_rows(frame.compute()))

    source = cache.get("collect", (partitioned(inputs), settings.stations, settings.by), fetch)
    return replace(inputs, source=source, settings=settings.replace(source=None))


def _selected_stations(frame: Any, settings: Settings) -> pd.DataFrame:
    station, _ = _station_column(frame, settings)
    columns = [station] if station else _group_columns(frame, settings)
    if not columns:
        raise InputError(Message("partitions-pooled"))
    names = frame[columns[0]].astype(str)
    wanted = [name.strip().lower() for name in settings.stations]
    table = frame[names.str.strip().str.lower().isin(wanted)].compute()
    if table.empty:
        raise unknown(Message("a-station"), settings.stations[0], names.unique().compute())
    return table


def _bare_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows without an index or a reader's record, which describe some other table."""
    rows = rows.reset_index(drop=True)
    rows.attrs = {}
    return rows


def _dask_frame(inputs: Inputs) -> Any:
    frame = (
        inputs.source.data if inputs.source else _read_parquet_folder(str(inputs.settings.source))
    )
    return frame.reset_index() if frame.index.name else frame


def _read_parquet_folder(folder: str) -> Any:
    try:
        import dask.dataframe as dd
        import pyarrow as pa
        from pyarrow.dataset import partitioning
    except ImportError:
        raise InputError(Message("parquet-folder-needs-dask")) from None
    # A folder such as `station=01646500` names a station, and Arrow would make a number of it.
    file = next(Path(folder).glob("**/*.parquet"))
    keys = [part.partition("=")[0] for part in file.relative_to(folder).parts[:-1] if "=" in part]
    options = {}
    if keys:
        schema = pa.schema([(key, pa.string()) for key in keys])
        options["dataset"] = {"partitioning": partitioning(schema, flavor="hive")}
    try:
        return dd.read_parquet(folder, **options)
    except (OSError, ValueError) as error:
        raise InputError(Message("parquet-folder-unreadable", cause=str(error))) from None


def _station_column(frame: Any, settings: Settings) -> tuple[str | None, bool]:
    """The column that pairing takes for stations, and whether it scores them apart by default."""
    count = 1
    while True:
        head = frame.partitions[:count].map_partitions(pd.DataFrame.head, _FIRST_ROWS).compute()
        if len(head) >= _FIRST_ROWS or count >= frame.npartitions:
            break
        count *= 8
    table = load(_bare_rows(head), settings.reading())
    if settings.ensemble:
        settings = with_members_as_models(TableSet((table,)), settings)
    pairs = make_pairs(table, {}, settings)
    if pairs.station not in frame.columns:
        return None, False
    apart = pairs.station in pairs.by
    if not apart and len(head) >= _FIRST_ROWS:
        apart = len(frame) >= _MANY_ROWS * frame[pairs.station].nunique().compute()
    return pairs.station, apart


def _group_columns(frame: Any, settings: Settings) -> list[str]:
    """The columns in `by` that tell stations apart, as against parameters, periods and months."""
    headings = pd.DataFrame(columns=frame.columns)
    named = [
        name
        for name in settings.by or ()
        if not calendar_key(name) and fold(name) != PERIOD and role(name) != "parameter"
    ]
    return [str(find_column(headings, name)) for name in named]


def _map_stations(
    frame: Any, columns: list[str], task: Callable[[pd.DataFrame], Any]
) -> Sequence[Any]:
    """Run the task on whole stations. Each pass shuffles again, as memory may not hold the rows."""
    import dask

    meta = frame._meta.assign(**{_ORDER: 0, _STATION: np.uint64(0)})
    numbered = frame.map_partitions(_numbered, columns, meta=meta)
    parts = numbered.shuffle(_STATION, ignore_index=True).to_delayed()
    work = dask.delayed(partial(_in_order, task))
    return dask.compute(*map(work, parts))


def _numbered(
    rows: pd.DataFrame, columns: list[str], partition_info: dict[str, Any] | None = None
) -> pd.DataFrame:
    """Add each row's place in the table, and a number that a station has however it is spelled."""
    start = partition_info["number"] << 40 if partition_info else 0
    station = np.zeros(len(rows), np.uint64)
    for column in columns:
        codes, labels = pd.factorize(rows[column])
        # The last entry serves the code -1, which means no label.
        names = np.array([*map(fold, labels), ""], object)
        station += pd.util.hash_array(names)[codes]
    return rows.assign(**{_ORDER: np.arange(start, start + len(rows)), _STATION: station})


def _in_order(task: Callable[[pd.DataFrame], Any], rows: pd.DataFrame) -> Any:
    """Run the task on the rows in their first order, so that a shuffle cannot change a result."""
    rows = rows.drop(columns=_STATION).set_index(_ORDER).rename_axis(None).sort_index()
    rows.attrs = {}
    return task(rows)
