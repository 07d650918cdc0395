"""One way in for every source: tell its format by its content, and call that format's reader.

The readers of binary formats are imported when they are needed, since most studies have only text.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Unpack

import pandas as pd

from hydroreport.errors import InputError, unknown
from hydroreport.messages import Message
from hydroreport.readers.foreign_files import refuse_by_name, refuse_by_signature
from hydroreport.readers.formats.efdc import is_efdc, read_efdc
from hydroreport.readers.formats.frames import from_frame, read_frame, read_parquet
from hydroreport.readers.formats.gauge_files import with_published_facts
from hydroreport.readers.formats.hidroweb import from_hidroweb, hidroweb_kind
from hydroreport.readers.formats.pest import from_pest, is_pest
from hydroreport.readers.formats.samples import from_samples, sample_fields
from hydroreport.readers.formats.saved_table import SAVED_TABLE, read_saved_table
from hydroreport.readers.formats.signatures import DFS, DSS7, NETCDF, OLE, SWMM, ZIP
from hydroreport.readers.formats.swat_files import swat_output
from hydroreport.readers.formats.usgs_api import from_usgs_api, is_usgs_api
from hydroreport.readers.formats.usgs_rdb import as_rdb, read_rdb
from hydroreport.readers.limits import MAX_GRID_ROWS
from hydroreport.readers.reading import reading_of, with_record
from hydroreport.readers.sources import File, fetch, opening_of
from hydroreport.readers.tables.delimited import delimited_grid, read_delimited
from hydroreport.readers.wanted import EVERYTHING, LARGE_OUTPUT_BYTES, Wanted, only_wanted
from hydroreport.settings import ReadOptions, Settings
from hydroreport.settings.keywords import ReadKeywords
from hydroreport.settings.signatures import Data, shows_settings
from hydroreport.threads import thread_pool

_BYTES_WORTH_A_THREAD = 2**20


@shows_settings
def read(
    source: Data,
    *,
    stations: str | int | Iterable[str | int] | None = None,
    parameters: str | Iterable[str] | None = None,
    **options: Unpack[ReadKeywords],
) -> pd.DataFrame:
    """Read a file, pasted text, a DataFrame or an xarray object as a table.

    The format is told from the content. An option that is not given is inferred, or else asked for.

    Parameters
    ----------
    source : path, str, bytes, open file, DataFrame, Series or xarray object
        Text with a line break in it is the table itself, and not a path.
    stations, parameters : name or list of names, optional
        Keep only these, of a long table. The rest of a model's large output is never in memory.
    **options
        The reading options, such as `sheet`, `decimal` and `date_order`.

    Returns
    -------
    DataFrame
        The table. Its `attrs["reading"]` tells what was inferred and skipped.

    Examples
    --------
    >>> import hydroreport as hr
    >>> hr.read("obs;sim\\n1,5;2,5\\n3,0;4,0", decimal=",")["sim"].tolist()
    [2.5, 4.0]
    """
    for name in options.keys() - ReadOptions.options().keys():
        raise unknown(Message("noun-reading-option"), name, ReadOptions.options())
    chosen = Settings.of({"stations": stations, "parameters": parameters})
    wanted = Wanted(frozenset(chosen.stations), frozenset(chosen.parameters), stated=True)
    return only_wanted(load(source, ReadOptions.of(options), wanted), wanted)


def load(
    source: Any,
    options: ReadOptions | None = None,
    wanted: Wanted = EVERYTHING,
    control: Any = None,
) -> pd.DataFrame:
    """`read`, with the options in a record.

    A model's output is read only for what is `wanted`. `control` is a SWAT run's file.cio.
    """
    given = {name: getattr(options, name, None) for name in ReadOptions.options()}
    options = ReadOptions(**given)
    table = _table_of(source, options, wanted, control)
    return with_record(table, index=table.index)


def is_large_output(source: Any) -> bool:
    """Whether it is worth telling `load` what is wanted of this source."""
    file, size = opening_of(source)
    is_binary_output = file.content.startswith(SWMM) or DSS7.match(file.content)
    return size > LARGE_OUTPUT_BYTES and bool(is_binary_output or swat_output(file))


def _table_of(source: Any, options: ReadOptions, wanted: Wanted, control: Any) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame | pd.Series):
        return _recognised(read_frame(source, options))
    if _is_xarray(source):
        from hydroreport.readers.formats.netcdf import from_xarray

        return with_record(from_xarray(source, options), name="xarray", options=options)
    # A path is looked into before it is fetched, since an output may not fit in memory.
    output = swat_output(source)
    file = output.file if output else fetch(source)
    if output := output or swat_output(file):
        with _naming(file):
            return output.read(options, wanted, control)
    path = str(file.path) if file.path else None
    # hashlib lets go of the interpreter, so the file is hashed while it is read.
    threads = 1 if len(file.opening) > _BYTES_WORTH_A_THREAD else 0
    with _naming(file), thread_pool(threads) as pool:
        digest = pool.submit(file.sha256)
        if file.opening.startswith(SAVED_TABLE):
            # It keeps its own name and options, and goes the way that it went from memory.
            saved = read_saved_table(file.content)
            table = from_frame(with_record(saved, index=saved.index), options)
        else:
            table = with_record(_read_file(file, options, wanted), name=file.name, options=options)
    return with_record(table, path=path, sha256=digest.result())


def sheets(source: Any) -> list[str]:
    """The names of a workbook's sheets; none for any other source."""
    from hydroreport.readers.tables.workbooks import sheet_names

    if isinstance(source, pd.DataFrame | pd.Series) or _is_xarray(source) or swat_output(source):
        return []
    file = fetch(source)
    with _naming(file):
        return sheet_names(file.content) if file.opening.startswith((ZIP, OLE)) else []


def grid(source: Any) -> list[list[str]]:
    """Every row of a small text file or sheet as text, with nothing interpreted."""
    file = fetch(source)
    with _naming(file):
        if file.opening.startswith((ZIP, OLE)):
            from hydroreport.readers.tables.workbooks import workbook_grid

            rows = workbook_grid(file.content, MAX_GRID_ROWS + 1)
        else:
            rows = delimited_grid(file.as_utf8().with_line_feeds(), MAX_GRID_ROWS + 1)
        if len(rows) > MAX_GRID_ROWS:
            raise InputError(Message("too-many-printed-rows", limit=MAX_GRID_ROWS))
    return rows


def _is_xarray(source: Any) -> bool:
    return hasattr(source, "coords") and hasattr(source, "dims")


@contextmanager
def _naming(file: File) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.within("cannot-read-file", name=file.name) from error.__cause__


def _read_file(file: File, options: ReadOptions, wanted: Wanted) -> pd.DataFrame:
    opening = file.opening
    if opening.startswith(SWMM):
        from hydroreport.readers.formats.swmm import read_swmm

        return read_swmm(file, wanted)
    if DSS7.match(opening):
        from hydroreport.readers.formats.dss import read_dss

        return read_dss(file, wanted)
    if opening.startswith(NETCDF):
        from hydroreport.readers.formats.netcdf import read_netcdf

        # HEC-RAS and MATLAB write HDF5, as NetCDF does.
        refuse_by_signature(file.content)
        return read_netcdf(file, options)
    if opening.startswith(DFS):
        from hydroreport.readers.formats.dfs0 import read_dfs0

        refuse_by_name(file.name)
        return read_dfs0(file, options)
    if opening.startswith(b"PAR1") and b"\0" in opening[:256]:
        return _recognised(read_parquet(file.content, options))
    if opening.startswith((ZIP, OLE)):
        from hydroreport.readers.tables.workbooks import read_workbook

        return _recognised(read_workbook(file.content, options))
    file = file.as_utf8(options.encoding)
    # Whoever sets the layout wants a plain table.
    if options.header_row is None and options.separator is None and is_efdc(file):
        return read_efdc(file.with_line_feeds(), options)
    if rdb := as_rdb(file):
        return read_rdb(rdb, options)
    return _recognised(read_delimited(file, options), file)


def _recognised(table: pd.DataFrame, file: File | None = None) -> pd.DataFrame:
    """The series in a table whose columns are those of a known service; any other as it is."""
    reading = reading_of(table)
    if not table.columns.is_unique:
        return table
    if kind := hidroweb_kind(table):
        table = from_hidroweb(table, kind)
    elif is_usgs_api(table):
        table = from_usgs_api(table)
    elif fields := sample_fields(table):
        table = from_samples(table, fields)
    elif is_pest(table):
        table = from_pest(table)
    else:
        table = with_published_facts(table, file)
    return with_record(
        table, inferred=reading.inferred, options=reading.options, simulated=reading.simulated
    )
