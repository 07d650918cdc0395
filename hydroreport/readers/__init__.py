"""Readers: any file, paste or array that users have, as a table with a record of its reading."""

from hydroreport.readers.dates import counts_time, times
from hydroreport.readers.file_sets import TableSet
from hydroreport.readers.headers import find_column, is_year, role, split_unit
from hydroreport.readers.loading import grid, load, read, sheets
from hydroreport.readers.numeric import Numbers, numbers
from hydroreport.readers.reading import Reading, Upload, limit_column, reading_of

__all__ = [
    "Numbers",
    "Reading",
    "TableSet",
    "Upload",
    "counts_time",
    "find_column",
    "grid",
    "is_year",
    "limit_column",
    "load",
    "numbers",
    "read",
    "reading_of",
    "role",
    "sheets",
    "split_unit",
    "times",
]
