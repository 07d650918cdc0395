"""Tables for other programs, at full precision: CSV and Excel."""

import re
from collections.abc import Mapping
from datetime import datetime
from io import BytesIO
from typing import Any

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.garbage import collecting_rarely
from hydroreport.messages import Message

_EXCEL_ROWS = 1_048_575
_DATE_FORMAT = "yyyy-mm-dd hh:mm"
# Excel counts a 29 February 1900, so only later dates are plain counts of days.
_EXCEL_DAY_0, _EXCEL_LEAP_DAY = datetime(1899, 12, 30), datetime(1900, 3, 1)
_FORMULA = re.compile(r"(?![-+]\d+(\.\d+)?\Z)(\s*[-+=@]|[\t\r])")


def _as_inert_text(value: Any) -> Any:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return "'" + value if isinstance(value, str) and _FORMULA.match(value) else value


def table_csv(frame: pd.DataFrame) -> str:
    """Write the table as CSV. An undefined value is an empty cell."""
    safe = frame.rename(columns=_as_inert_text)
    for position, kind in enumerate(frame.dtypes):
        if kind.kind not in "biufM":
            safe.isetitem(position, frame.iloc[:, position].astype(object).map(_as_inert_text))
    return safe.to_csv(index=False, lineterminator="\n")


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """Write a CSV file. Excel reads it as UTF-8 only if it starts with a byte-order mark."""
    text = table_csv(frame)
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """Write an Excel workbook with a sheet for each table. Text never becomes a formula."""
    import xlsxwriter

    buffer = BytesIO()
    options = {"in_memory": True, "default_date_format": _DATE_FORMAT}
    with collecting_rarely(), xlsxwriter.Workbook(buffer, options) as book:
        book.set_properties({"created": datetime(1980, 1, 1)})
        head = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EDF2F6"})
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        dated = book.add_format({"num_format": _DATE_FORMAT})
        for name, frame in sheets.items():
            if len(frame) > _EXCEL_ROWS:
                raise InputError(Message("report-too-long-for-excel", rows=len(frame)))
            sheet = book.add_worksheet(name.replace("-", " ").capitalize())
            sheet.freeze_panes(1, 0)
            for column, (heading, values) in enumerate(frame.items()):
                texts = [heading, *(value for value in values.unique() if isinstance(value, str))]
                width = max(12, *(len(str(text)) + 2 for text in texts))
                sheet.set_column(column, column, min(width, 60), wrapped if width > 60 else None)
                sheet.write_string(0, column, str(heading), head)
                _write_column(sheet, column, values, dated)
    return buffer.getvalue()


def _write_column(sheet: Any, column: int, values: pd.Series, dated: Any) -> None:
    """Write the cells below a heading. Asking each for its type would take most of the time."""
    values = values.set_axis(range(1, len(values) + 1)).dropna()
    if values.dtype.kind == "M" and (values > _EXCEL_LEAP_DAY).all():
        for row, days in ((values - _EXCEL_DAY_0) / pd.Timedelta(days=1)).items():
            sheet.write_number(row, column, days, dated)
    elif values.dtype.kind in "iuf":
        for row, number in values.items():
            sheet.write_number(row, column, number)
    else:
        for row, value in zip(values.index, values.tolist(), strict=True):
            if not isinstance(value, str):
                sheet.write(row, column, value)
            elif value:
                sheet.write_string(row, column, value)
