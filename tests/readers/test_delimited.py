"""Delimited text as people save it."""

import hashlib
import io

import numpy as np
import pandas as pd
import pytest

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers import Upload, grid, numbers, read, reading_of, sources

PAIRS = {
    "plain": "o,p\n1.5,2\n2.5,2\n",
    "decimal commas": "o;p\n1,5;2,0\n2,5;2,0\n",
    "semicolons and points": "o;p\n1.5;2.0\n2.5;2.0\n",
    "quoted decimal commas": 'o,p\n"1,5",2\n"2,5",2\n',
    "tabs and commas": "o\tp\n1,5\t2\n2,5\t2\n",
    "spaces": "  o    p\n 1.5  2.0\n 2.5  2.0\n",
    "spaces and commas": "o p\n1,5 2,0\n2,5 2,0\n",
    "Markdown": "| o | p |\n|---|---|\n| 1.5 | 2 |\n| 2.5 | 2 |\n",
    "fence": "```csv\no,p\n1.5,2\n2.5,2\n```\n",
    "sep line": "sep=;\no;p\n1,5;2\n2,5;2\n",
    "padding": ' "o" , "p" ,\n 1.5 , 2 ,\n 2.5 , 2 ,\n',
    "trailing separator in the data": "o,p\n1.5,2,\n2.5,2,\n",
    "old Mac": "o,p\r1.5,2\r2.5,2",
    "doubled returns": "o,p\r\r\n1.5,2\r\r\n2.5,2\r\r\n",
    "title": "Flows, 2019\n\no,p\n1.5,2\n2.5,2\n",
    "padded title": "Flows of 2019;\n;\no;p\n1,5;2\n2,5;2\n",
    "details": "Latitude,12.5\nLongitude,40.1\nRiver,Doce\no,p\n1.5,2\n2.5,2\n",
    "numeric title": "2019\no,p\n1.5,2\n2.5,2\n",
    "group row": "Field,Computed\no,p\n1.5,2\n2.5,2\n",
    "comments": "# made by hand, twice\no,p\n1.5,2\n# pump off, briefly\n2.5,2\n",
    "commented header": "# run 4\n# o p\n1.5 2\n2.5 2\n",
    "units": "o,p\nm3/s,m3/s\n1.5,2\n2.5,2\n",
    "repeated header": "o,p\n1.5,2\no,p\n2.5,2\n",
    "repeated header and units": "o,p\n(m),(m)\n1.5,2\no,p\n(m),(m)\n2.5,2\n",
    "blank rows": "\no,p\n\n1.5,2\n   \n,\n2.5,2\n,\n\n",
    "totals": "o,p\n1.5,2\n2.5,2\nTotal,4\n",
    "labelled totals": "id,o,p\na,1.5,2\nb,2.5,2\nTotal,4,4\nMédia,2,2\n",
    "totals in a spare column": ",o,p\n,1.5,2\n,2.5,2\nSum,4,4\n",
    "unlabelled totals": "date,o,p\n2020-01-01,1.5,2\n2020-01-02,2.5,2\n,4,4\n",
    "subtotals": "site,date,o,p\nA,2020-01-01,1.5,2\nA Total,,1.5,2\nB,2020-01-01,2.5,2\n",
    "pivot subtotals": "site,o,p\nA,1.5,2\nA Total,1.5,2\nB,2.5,2\nTotal,2.5,2\nTotal,4,4\n",
    "figures below": "date,o,p\n2020-01-01,1.5,2\n2020-01-02,2.5,2\nPeak flow,2.5,2\n",
    "another table": "site,o,p\nA,1.5,2\nB,2.5,2\n\nModel,RMSE,NSE\nM,0.5,0\n",
    "many details": "Area,12\nSlope,3\nWidth,4\nLength,3\no,p\n1.5,2\n2.5,2\n",
    "labels with spaces": "site,o,p\nStation 1,1.5,2\nStation 2,2.5,2\n",
    "aligned labels": "site      o    p\nMill Creek  1.5  2\nBig Run   2.5  2\n",
    "logger": "TOA5,CR1,12\nTIMESTAMP,o,p\nTS,m,m\n,Avg,Avg\n2020-01-01,1.5,2\n2020-01-02,2.5,2\n",
    "footer": "o,p\n1.5,2\n2.5,2\n\nSource: the lab, 2020, page 3\n",
    "Fortran": "o p\n0.15D+01 0.2D+01\n0.25d+01 2\n",
    "R": '"o" "p"\n"1" 1.5 2\n"2" 2.5 2\n',
    "percent": "o,p\n1.5%,2%\n2.5 %,2%\n",
    "wide digits": "o,p\n１.５,2\n2.5,2\n",
    "both marks": "o;p\n1,5;2.0\n2.5;2,0\n",
    "date and time among spaces": "time o p\n2020-01-01 00:00 1.5 2\n2020-01-01 01:00 2.5 2\n",
}


@pytest.mark.parametrize("text", PAIRS.values(), ids=PAIRS)
def test_every_spelling_gives_the_same_pairs(text):
    table = read(text)
    assert table[["o", "p"]].to_dict("list") == {"o": [1.5, 2.5], "p": [2.0, 2.0]}
    assert table.index.equals(pd.RangeIndex(2))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    table = read(Upload("a.csv", "Estação;Vazão (m³/s)\nSão João;1,5\n".encode(encoding)))
    assert table.to_dict("list") == {"Estação": ["São João"], "Vazão (m³/s)": [1.5]}
    assert reading_of(table).units == {"Vazão (m³/s)": "m³/s"}


def test_commas_in_names_over_decimal_commas():
    table = read("Q obs, m3/s;Q sim, m3/s\n1,5;2,0\n2,5;2,0\n")
    assert table.to_dict("list") == {"Q obs, m3/s": [1.5, 2.5], "Q sim, m3/s": [2, 2]}
    assert reading_of(table).units == {"Q obs, m3/s": "m3/s", "Q sim, m3/s": "m3/s"}


def test_names_with_spaces_over_aligned_columns():
    table = read("Q obs (m3/s)   Q sim (m3/s)\n   1.5    2\n   2.5    2\n")
    assert list(table) == ["Q obs (m3/s)", "Q sim (m3/s)"]


def test_what_was_inferred_is_recorded(tmp_path):
    path = tmp_path / "flows.txt"
    path.write_text("Title\ndata;Q\n;m³/s\n13/01/2020;1,5\n\n14/01/2020;-999\n", "utf-8")
    reading = reading_of(read(path))
    assert reading.inferred == {
        "separator": ";",
        "decimal": ",",
        "header_row": "2",
        "date_order": "dmy",
        "missing": "−999",
    }
    assert (reading.name, reading.path) == ("flows.txt", str(path))
    assert reading.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()
    assert list(reading.rows) == [4, 6]
    assert reading.units == {"Q": "m³/s"}


@pytest.mark.parametrize("name", ["station", "Posto", "plot"])
def test_codes_keep_their_zeros(name):
    table = read(f"{name},o\n" + "7,1.5\n" * 30_000 + "007,2.5\n")
    assert table[name].value_counts().to_dict() == {"7": 30_000, "007": 1}


def test_labels_that_look_like_missing_values_or_totals_stay():
    table = read("fraction,station,o\nDissolved,NA,1\nTotal,ND,2\nTotal,#3,3\n")
    assert table.station.tolist() == ["NA", "ND", "#3"]


def test_a_pair_that_happens_to_be_a_sum_stays():
    assert len(read("o,p\n1,2\n2,4\n3,6\n")) == 3


def test_an_unlabelled_row_of_sums_is_not_a_pair():
    table = read("o,p\n" + "".join(f"{n}.5,{n}\n" for n in range(1, 7)) + "24,21\n")
    assert len(table) == 6
    assert "totals" in reading_of(table).notes[0]


@pytest.mark.parametrize("row", [0, 1, 2])
def test_a_stray_word_is_counted(row):
    cells = ["1.5", "2.5", "3.5"]
    cells[row] = "about 4"
    table = read("o,p\n" + "".join(f"{cell},1\n" for cell in cells))
    assert table.o.dtype == float
    assert np.flatnonzero(table.o.isna()).tolist() == [row]
    assert reading_of(table).blanked["o"][Message("text-for-number")].tolist() == [row]


def test_a_record_that_starts_frozen():
    days = pd.date_range("2020-01-01", periods=400)
    rows = [f"{day:%F},{'Ice' if n < 300 else n},1" for n, day in enumerate(days)]
    table = read("\n".join(["date,Q,p", *rows]))
    assert (len(table), table.Q.count()) == (400, 100)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('o,p\n"1,234.5",1\n"2,000",1\n', [1234.5, 2000]),
        ("o;p\n1.234,5;1\n2.000;1\n", [1234.5, 2000]),
        ("o;p\n1 234,5;1\n2\u00a0000;1\n", [1234.5, 2000]),
        ("o;p\n1.234;1,5\n987;1\n", [1234, 987]),
        ("o\tp\n1.234\t1\n2.345\t1\n", [1.234, 2.345]),
        ("o\tp\n1.234\t1\n2.345\t1\n", [1.234, 2.345]),
        ("o,p\n−1.5,1\n+2,1\n", [-1.5, 2]),
        ("o\n1,5\n2,25\n", [1.5, 2.25]),
    ],
)
def test_number_spellings(text, expected):
    assert read(text).o.tolist() == expected


@pytest.mark.parametrize("text", ['o,p\n987,1\n"1,234",1\n', "o;p\n987;1\n1,234;1\n"])
def test_a_mark_that_could_be_either_is_refused(text):
    with pytest.raises(InputError, match=r"Row 3, column 'o'.*'1,234'.*decimal"):
        numbers(read(text), "o")
    assert read(text, decimal=".").o.tolist() == [987, 1234]
    assert read(text, decimal=",").o.tolist() == [987, 1.234]


def test_headers_that_are_absent_blank_repeated_or_numbers():
    assert read("1,2\n3,4\n").to_dict("list") == {"column 1": [1, 3], "column 2": [2, 4]}
    assert list(read(",Q,Q\n1,2,3\n")) == ["column 1", "Q", "Q #2"]
    assert list(read("date,01646500,0.5\n2020-01-01,2,3\n")) == ["date", "01646500", "0.5"]
    assert list(read("A,,B,\nobs,sim,obs,sim\n1,2,3,4\n")) == ["A obs", "A sim", "B obs", "B sim"]
    assert list(read("10,20\n1,2\n", header_row=1)) == ["10", "20"]


def test_short_rows_end_in_missing_cells():
    assert read("o,p,q\n1,2\n3,4,5\n").q.isna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("o,p\n1,5,2,0\n2,5,2,0\n", "Row 2 has more cells.*decimal comma"),
        ("o,p\n" + "1,2\n" * 500 + "2,5,2\n", "Row 502 has more cells"),
        ("o p q\n1 2 3\n4 6\n7 8 9\n", "Row 3 has fewer cells"),
        ('o,p\n1,2\n"3,4\n5,6\n', "Row 3 opens a quotation mark"),
        ("o,p\n", "no rows of data"),
        ("\n \n", "empty"),
        ("o,p\n1,\0\n", "damaged"),
        ("<!DOCTYPE html>\n<p>Not found</p>\n", "HTML"),
        ("a," * 10_001 + "\n" + "1," * 10_001, "limit is 10,000"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_sources(tmp_path):
    assert read(io.StringIO("o\n1\n")).o.tolist() == read(io.BytesIO(b"o\n1\n")).o.tolist() == [1]
    (tmp_path / "flows.csv").write_text("o\n1\n")
    for source, message in [
        (tmp_path / "flow.csv", "not found.*Did you mean 'flows.csv'"),
        (tmp_path, "is a folder"),
        ("https://example.invalid/a.csv", "Download the file"),
        (42, "Give a path"),
    ]:
        with pytest.raises(InputError, match=message):
            read(source)
    with pytest.raises(InputError, match="Did you mean 'separator'"):
        read("o\n1\n", seperator=";")


def test_a_file_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 5)
    (tmp_path / "a.csv").write_text("o,p\n1,2\n")
    with pytest.raises(InputError, match="limit is 5"):
        read(tmp_path / "a.csv")


def test_the_grid_keeps_cells_as_printed():
    assert grid("model;NSE\nMean;0,020\n") == [["model", "NSE"], ["Mean", "0,020"]]


def test_one_name_in_several_spellings():
    table = read("parameter,o\nFlow,1\nFLOW,2\nFlow.,3\nFlow,4\nCo,5\nCO,6\n")
    assert table.parameter.tolist() == ["Flow"] * 4 + ["Co", "CO"]


@pytest.mark.parametrize("last", ["Sé,1.5,2.5", "007,1.5,2.5"])
def test_a_large_file_is_judged_whole_and_hashed_as_it_was_read(tmp_path, last):
    path = tmp_path / "large.csv"
    content = ("site,obs,sim\n" + "1234567,1.25,2.25\n" * 300_000 + last).encode("cp1252")
    path.write_bytes(content)
    table = read(path)
    assert table.iloc[-1].tolist() == [last.split(",")[0], 1.5, 2.5]
    assert reading_of(table).sha256 == hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize("first", ["007", "Bridge", "TRUE"])
def test_repeated_stations_keep_their_spelling(first):
    stations = [first, first, "007", "7", "1.10", "1.1"]
    table = read("station,obs\n" + "".join(f"{station},1.5\n" for station in stations))
    assert list(table["station"]) == stations


@pytest.mark.parametrize("code", ["007", "1.50", "TRUE"])
def test_codes_far_below_the_names_stay_as_written(tmp_path, code):
    path = tmp_path / "large.csv"
    path.write_text("station,obs,sim\n" + "Mouth,1.5,2.5\n" * 9 + f"{code},1.25,2.25\n" * 700_000)
    assert read(path)["station"].value_counts().to_dict() == {code: 700_000, "Mouth": 9}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_large_file_with_a_unit_in_its_header(tmp_path, encoding):
    path = tmp_path / "large.csv"
    path.write_text("obs (m³/s),sim (m³/s)\n" + "1.25,2.25\n" * 300_000, encoding)
    assert read(path).sum().to_dict() == {"obs (m³/s)": 375_000, "sim (m³/s)": 675_000}


@pytest.mark.parametrize("text", PAIRS.values(), ids=PAIRS)
def test_every_line_is_counted(text):
    table = read(text)
    skipped = sum(rows.count for rows in reading_of(table).skipped)
    assert 1 + skipped + len(table) == len(text.replace("\r\r", "\r").splitlines())


@pytest.mark.parametrize(
    "text",
    [
        "date        obs   sim\n            cfs   m3/s\n2020-01-01  1.5   2.5\n",
        "date obs sim\ncfs m3/s\n2020-01-01 1.5 2.5\n",
        "date        n  obs  sim\n               cfs  m3/s\n2020-01-01  1  1.5  2.5\n",
        "date             obs   sim\n                 (cfs) (m3/s)\n2020-01-01 06:00 1.5   2.5\n",
        "site        obs   sim\n            cfs   m3/s\nMill Creek  1.5   2.5\n"
        "Big Run     1.5   2.5\nOld Ford    1.5   2.5\nNew Ford    1.5   2.5\n",
        "# Unit of measure: cfs\ndate,obs,sim (m3/s)\n2020-01-01,1.5,2.5\n",
        "Units,cfs\nArea unit,km2\ndate,obs,sim (m3/s)\n2020-01-01,1.5,2.5\n",
    ],
)
def test_units_reach_their_own_columns(text):
    assert reading_of(read(text)).units == {"obs": "cfs", list(read(text))[-1]: "m3/s"}


def test_a_preamble_as_grdc_writes_it():
    table = read(
        "# Title:  GRDC STATION DATA FILE\n# Field delimiter: ;\n# Catchment area (km²): 1200.0\n"
        "# Unit of measure:      m³/s\n# Table Header:\n#     YYYY-MM-DD - Date\n# DATA\n"
        "YYYY-MM-DD;hh:mm; Value\n1990-01-01;--:--;     12.300\n1990-01-02;--:--;     13.100\n"
    )
    assert table["Value"].tolist() == [12.3, 13.1]
    assert table["YYYY-MM-DD"].dt.day.tolist() == [1, 2]
    assert reading_of(table).units == {"Value": "m³/s"}


@pytest.mark.parametrize(
    "text", ["n\to p\n1\t1.5  2\n2\t2.5  2\n", "n o p\n1\t1.5\t2\n2\t2.5\t2\n"]
)
def test_tabs_mixed_with_spaces(text):
    assert read(text).to_dict("list") == {"n": [1, 2], "o": [1.5, 2.5], "p": [2, 2]}


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0", "an image"),
        (b"\xff\xd8\xff\xe0\0", "an image"),
        (b"%PDF-1.7\n\0", "PDF"),
        (b"SQLite format 3\0", "SQLite"),
        (b"\x01\0\0\0" * 6 + b"HEAD            \x0a\0\0\0", "MODFLOW"),
        (b"\x01\0\0\0\x02", "binary file.*export"),
    ],
)
def test_other_kinds_of_file_are_named(content, kind):
    with pytest.raises(InputError, match=kind):
        read(content)


def test_a_stated_encoding():
    assert list(read("Łódź,o\n1,2\n".encode("cp1250"), encoding="cp1250")) == ["Łódź", "o"]


@pytest.mark.parametrize(
    "text",
    ["# Discharge in cfs\ndate,Q\n", "Q unit = cfs\ndate,Q\n", "date,Q（cfs）\n", "# Units: cfs\n"],
)
def test_the_unit_of_a_single_series(text):
    table = read(text + "2020-01-01,1.5\n2020-01-02,2.5\n")
    assert reading_of(table).units == {table.columns[1]: "cfs"}


def test_long_runs_of_stations_keep_their_names_though_later_ones_look_like_numbers():
    stations = ["Bridge"] * 15_000 + ["NA"] * 5000 + ["", "Bridge"] + ["007"] * 5000
    table = read("station,obs\n" + "".join(f"{station},1.5\n" for station in stations))
    assert table["station"].fillna("").tolist() == stations


def test_a_table_that_was_read_can_be_changed():
    table = read("date,obs,sim\n2020-01-01,1.5,2.5\n2020-01-02,3.5,-999\n")
    table.loc[0, ["obs", "sim"]] = 7.0
    table.loc[0, "date"] = pd.Timestamp("2019-12-31")
    assert table.iloc[0].tolist() == [pd.Timestamp("2019-12-31"), 7.0, 7.0]


@pytest.mark.parametrize("header", ["", "obs,sim\r\n", "A title\r\n\r\nobs,sim\r\n"])
def test_a_file_from_excel_on_windows_is_read_from_its_path(tmp_path, header):
    path = tmp_path / "pairs.csv"
    path.write_bytes(f"{header}1.5,2.5\r\n\r\n3.5,NA\r\n4.5,5.5\r\n".encode("utf-8-sig"))
    assert read(path).fillna(0).to_numpy().tolist() == [[1.5, 2.5], [3.5, 0], [4.5, 5.5]]
