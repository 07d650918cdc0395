"""Tables for other programs, at full precision: CSV and Excel."""

import re
from collections.abc import Mapping
from datetime import datetime
from io import BytesIO
from typing import Any

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message

_EXCEL_ROWS = 1_048_575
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
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm"}
    with xlsxwriter.Workbook(buffer, options) as book:
        book.set_properties({"created": datetime(1980, 1, 1)})
        head = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EDF2F6"})
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        for name, frame in sheets.items():
            if len(frame) > _EXCEL_ROWS:
                raise InputError(Message("report-too-long-for-excel", rows=len(frame)))
            sheet = book.add_worksheet(name.replace("-", " ").capitalize())
            sheet.freeze_panes(1, 0)
            for column, (heading, values) in enumerate(frame.items()):
                texts = [heading, *(value for value in values if isinstance(value, str))]
                width = max(12, *(len(str(text)) + 2 for text in texts))
                sheet.set_column(column, column, min(width, 60), wrapped if width > 60 else None)
                sheet.write_string(0, column, str(heading), head)
                for row, value in enumerate(values.tolist(), 1):
                    if isinstance(value, str):
                        sheet.write_string(row, column, value)
                    elif not pd.isna(value):
                        sheet.write(row, column, value)
    return buffer.getvalue()
