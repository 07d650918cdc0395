import datetime as dt
import io
import zipfile

import openpyxl
import pandas as pd
import pytest

from hydroreport.errors import InputError
from hydroreport.readers import Upload, read, reading_of, sheets, times
from hydroreport.readers.tables import workbooks


def workbook(change=None, **contents):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in contents.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(sheet)
    book.save(stream := io.BytesIO())
    return Upload("book.xlsx", stream.getvalue())


def test_a_sheet_as_people_lay_it_out():
    rows = [
        [],
        [None, "Survey of 2020"],
        [None, "Station", "Date", "Time", "Q"],
        [None, None, None, None, "m³/s"],
        [None, "007", dt.date(2020, 1, 2), dt.time(7, 30), 1.234],
        [None, 7, dt.date(2020, 1, 3), dt.time(8), "2,5"],
        [None, "Total", None, None, 3.734],
    ]
    table = read(workbook(Notes=[["Checked", 2020]], Data=rows))
    assert table.to_dict("list") == {
        "Station": ["007", "7"],
        "Date": [pd.Timestamp("2020-01-02 07:30"), pd.Timestamp("2020-01-03 08:00")],
        "Q": [1.234, 2.5],
    }
    reading = reading_of(table)
    assert (list(reading.rows), reading.units) == ([5, 6], {"Q": "m³/s"})
    assert reading.inferred["sheet"] == "Data"


def test_choosing_a_sheet():
    book = workbook(First=[["o"], [1]], Second=[["o"], [2]])
    assert sheets(book) == ["First", "Second"]
    assert sheets("o\n1\n") == []
    assert [read(book, sheet=sheet).o[0] for sheet in (None, "second", 2)] == [1, 2, 2]
    with pytest.raises(InputError, match="Did you mean 'Second'"):
        read(book, sheet="Secnd")


def test_a_merged_label_stands_for_its_rows():
    rows = [["site", "o"], ["A", 1.5], [None, 2.5], ["B", 3.5]]
    table = read(workbook(lambda sheet: sheet.merge_cells("A2:A3"), Data=rows))
    assert table.site.tolist() == ["A", "A", "B"]


def test_dates_half_swapped_by_a_spreadsheet_are_refused():
    rows = [["date", "o"], [dt.date(2025, 10, 6), 1], ["23/06/2025", 2]]
    with pytest.raises(InputError, match="swapped day and month"):
        times(read(workbook(Data=rows)), "date")


def test_limits(monkeypatch):
    rows = [["o"], [1]]
    with pytest.raises(InputError, match="cells in one sheet"):
        read(workbook(lambda sheet: sheet.cell(100_000, 1000, "x"), Data=rows))
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_WORKBOOK_BYTES", 100)
    with pytest.raises(InputError, match="when unpacked"):
        read(workbook(Data=rows))


def test_an_archive_and_an_empty_sheet_are_refused():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", "o\n1\n")
    with pytest.raises(InputError, match="Unpack it"):
        read(Upload("a.zip", stream.getvalue()))
    with pytest.raises(InputError, match="empty"):
        read(workbook(Data=[]))


def test_ods():
    cells = [
        '<table:table-cell office:value-type="string"><text:p>o</text:p></table:table-cell>',
        '<table:table-cell office:value-type="float" office:value="1.5"/>',
    ]
    rows = "".join(f"<table:table-row>{cell}</table:table-row>" for cell in cells)
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{rows}</table:table>')
    assert read(Upload("a.ods", stream.getvalue())).o.tolist() == [1.5]


@pytest.mark.parametrize("shown", ["h:mm", "[h]:mm"])
def test_the_end_of_a_day(shown):
    def as_times(sheet):
        for cell in sheet["B"]:
            cell.number_format = shown

    rows = [["Date", "Time", "o"]] + [[dt.date(2020, 1, 2), h / 24, 1] for h in (0, 12, 18, 24)]
    offsets = read(workbook(as_times, Data=rows)).Date - pd.Timestamp("2020-01-02")
    assert (offsets / pd.Timedelta("1h")).tolist() == [0, 12, 18, 24]


def as_percentages(*columns):
    def change(sheet):
        for column in columns:
            for cell in sheet[column][1:]:
                cell.number_format = "0.0%"

    return change


@pytest.mark.parametrize("unit", ["", " (%)"])
@pytest.mark.parametrize(("columns", "predicted"), [("AB", [0.85, 0.07]), ("A", [85, 7])])
def test_percentages_are_read_as_shown(unit, columns, predicted):
    rows = [[f"obs{unit}", f"sim{unit}"], [0.85, predicted[0]], [0.07, predicted[1]]]
    table = read(workbook(as_percentages(*columns), Data=rows))
    assert table.to_numpy().tolist() == [[85, 85], [7, 7]]
    assert reading_of(table).units[f"obs{unit}"] == "%"


def test_percentages_beside_plain_numbers():
    table = read(workbook(as_percentages("A"), Data=[["obs", "sim"], [0.85, 0.8], [0.5, 0.6]]))
    assert table.to_numpy().tolist() == [[0.85, 0.8], [0.5, 0.6]]
    with pytest.raises(InputError, match="Format both alike"):
        read(workbook(as_percentages("A"), Data=[["obs", "sim"], [0.85, 8], [0.5, 6]]))


@pytest.mark.parametrize("footer", [[], [["Source: the lab"]]])
def test_hours_that_a_formula_added_up_are_rounded(footer):
    hours = pd.date_range("2020-01-01 22:00", periods=4, freq="h")
    rows = [[hour - pd.Timedelta(milliseconds=n), 1.5] for n, hour in enumerate(hours)]
    assert read(workbook(Data=[["time", "o"], *rows, *footer])).time.tolist() == hours.tolist()


def test_day_numbers_in_a_1904_workbook():
    def from_1904(sheet):
        sheet.parent.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904

    day = (dt.date(2020, 1, 1) - dt.date(1904, 1, 1)).days
    table = read(workbook(from_1904, Data=[["date", "o"], [day, 1.5], [day + 1, 2.5]]))
    assert table.date.tolist() == [pd.Timestamp("2020-01-01"), pd.Timestamp("2020-01-02")]


def test_a_stray_cell_far_below_is_counted():
    rows = [["Title"], ["site", "o"], ["A", 1.5], ["B", 2.5]]
    table = read(workbook(lambda sheet: sheet.cell(1_000_001, 1, "x"), Data=rows))
    assert table.o.tolist() == [1.5, 2.5]
    assert 1 + sum(rows.count for rows in reading_of(table).skipped) + 2 == 1_000_001
