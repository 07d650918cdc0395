"""Files and columns that are long enough to be read in parts."""

import hashlib

import numpy as np
import pandas as pd
import pytest

from hydroreport.errors import InputError
from hydroreport.readers import read, reading_of
from hydroreport.readers.labels import number_labels

ROWS = 250_000
TIMES = pd.date_range("2000-01-01", periods=ROWS, freq="10min", unit="us")


@pytest.fixture(scope="module")
def text():
    table = pd.DataFrame({"time": TIMES, "station": "Bridge", "obs": 1.5})
    return table.to_csv(index=False, lineterminator="\n").encode()


def test_a_large_file_has_every_time_and_the_checksum_of_all_its_bytes(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text)
    table = read(tmp_path / "a.csv")
    assert table["time"].tolist() == TIMES.tolist()
    assert reading_of(table).sha256 == hashlib.sha256(text).hexdigest()


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
def test_the_last_row_of_a_large_file_can_show_its_encoding(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text + "2010-01-01 00:00:00,Brücke,2\n".encode(encoding))
    assert read(tmp_path / "a.csv")["station"].iloc[-1] == "Brücke"


def test_a_space_before_a_quoted_name_far_down_a_file():
    rows = ["obs,station", *["1.5,Bridge"] * 20_000, '2.5, "Bridge, old"']
    assert read("\n".join(rows))["station"].iloc[-1] == "Bridge, old"


def test_a_large_file_that_ends_in_zero_bytes_is_no_text(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text + bytes(100))
    with pytest.raises(InputError, match="text"):
        read(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2010-02-30 00:00:00", "NaT"),
        ("2010-13-01 00:00:00", "NaT"),
        ("2010-02-28 24:00:00", "2010-03-01 00:00:00"),
    ],
)
def test_a_time_that_numpy_refuses_among_thousands(written, expected):
    rows = [f"{time},1.5" for time in (*TIMES[:2000], written)]
    times = read("\n".join(["time,obs", *rows]))["time"]
    assert list(map(str, times[-2:])) == [str(TIMES[1999]), expected]


@pytest.mark.parametrize("last", ["G0", None, pd.NA, 7])
@pytest.mark.parametrize("repeats", [1, 100])
def test_labels_that_are_each_a_string_of_their_own(last, repeats):
    labels = [f"G{number}" for number in (np.arange(50_000) // repeats % 300).tolist()]
    cells = pd.Series([*labels, last], dtype=object)
    codes, distinct = number_labels(cells)
    expected_codes, expected = pd.factorize(cells)
    assert codes.tolist() == expected_codes.tolist()
    assert distinct.tolist() == expected.tolist()
