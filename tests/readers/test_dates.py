import datetime as dt

import pandas as pd
import pytest

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers import find_column, read, reading_of, times


def column(*cells, name="time", **options):
    return read(f"{name};Q\n" + "".join(f"{cell};1\n" for cell in cells), **options)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (("10/06/2025", "23/06/2025"), ("2025-06-10", "2025-06-23")),
        (("6/10/2025", "6/23/2025"), ("2025-06-10", "2025-06-23")),
        (("10.06.25", "23.06.25"), ("2025-06-10", "2025-06-23")),
        (("01-Jul-99 00:00", "2-JUL-55 7:30"), ("1999-07-01", "1955-07-02 07:30")),
        (("June 3rd, 2025", "Tue, 3 Jun 2025 14:00"), ("2025-06-03", "2025-06-03 14:00")),
        (("3 de março de 2025", "04/dez/2025 7h30"), ("2025-03-03", "2025-12-04 07:30")),
        (("1/13/2025 12:05 AM", "1/13/2025 1 pm"), ("2025-01-13 00:05", "2025-01-13 13:00")),
        (("2025-12-31 23:00", "2025-12-31 24:00"), ("2025-12-31 23:00", "2026-01-01")),
        (("2025-01-02", "2025/1/3T04:05:06.5"), ("2025-01-02", "2025-01-03 04:05:06.5")),
        (("2025-01", "02/2025", "Mar-25"), ("2025-01-01", "2025-02-01", "2025-03-01")),
        (("20250102", "20250103"), ("2025-01-02", "2025-01-03")),
        (("202501020330", "202501030000"), ("2025-01-02 03:30", "2025-01-03")),
        (("45658", "45658.04167"), ("2025-01-01", "2025-01-01 01:00")),
        (("01/01/2025", "02/02/2025"), ("2025-01-01", "2025-02-02")),
        (("2025-01-02", "", "NA", "2025-02-30"), ("2025-01-02", None, None, None)),
    ],
)
def test_spellings(cells, expected):
    table = column(*cells)
    assert table.time.dtype.kind == "M"
    assert times(table, "time").tolist() == [pd.Timestamp(each) for each in expected]


def test_an_open_order_is_refused_only_when_the_times_are_used():
    table = column("01/02/2024", "01/03/2024")
    assert table.Q.tolist() == [1, 1]
    with pytest.raises(InputError, match=r"Row 2, column 'time'.*date_order"):
        times(table, "time")
    assert times(read(table, date_order="dmy"), "time").month.tolist() == [2, 3]
    assert column("01/02/2024", "01/03/2024", date_order="mdy").time.dt.day.tolist() == [2, 3]


def test_one_late_date_settles_the_whole_column():
    assert column(*["01/02/2024"] * 5000, "13/02/2024").time.dt.month.unique().tolist() == [2]


def test_orders_that_conflict_are_refused():
    with pytest.raises(InputError, match="order day and month differently"):
        times(column("13/01/2024", "01/13/2024"), "time")
    with pytest.raises(InputError, match="does not fit date_order"):
        times(column("13/01/2024", date_order="mdy"), "time")


@pytest.mark.parametrize("clock", ["07:30", "7:30:00 AM", "730", "0730", "0.3125"])
def test_date_and_time_in_two_columns(clock):
    table = read(f"Date,Time,Q\n2020-01-13,{clock},1\n")
    assert table.to_dict("list") == {"Date": [pd.Timestamp("2020-01-13 07:30")], "Q": [1]}
    assert find_column(table, "time") == "Date"


def test_the_time_of_day_waits_with_an_open_date():
    table = read(read("Date,Time,Q\n01/02/2020,07:30,1\n"), date_order="dmy")
    assert times(table, "Date")[0] == pd.Timestamp("2020-02-01 07:30")


def test_dates_in_parts():
    table = read("Year,Month,Day,Hour,Q\n2020,2,29,24,1\n")
    assert table.date.tolist() == [pd.Timestamp("2020-03-01")]
    assert table.Year.dtype.kind == "i"


def test_offsets_that_change_give_the_right_instants():
    found = column("2024-03-10T01:30-05:00", "2024-03-10T03:00-04:00").time
    assert found.diff()[1] == pd.Timedelta("30min")
    assert found[1].utcoffset() == dt.timedelta(hours=-5)


def test_a_zone_in_the_header():
    found = times(column("2024-01-01 09:00", name="time (UTC-3)"), "time")
    assert found[0] == pd.Timestamp("2024-01-01 12:00Z")


def test_some_times_with_a_zone_and_some_without_are_refused():
    with pytest.raises(InputError, match=r"Row 3.*names no zone"):
        times(column("2024-01-01 09:00Z", "2024-01-01 10:00"), "time")


def test_plain_numbers_need_a_base_date():
    with pytest.raises(InputError, match="base_date"):
        times(column("0", "1.5"), "time")
    found = column("0", "1.5", base_date="1999-01-01").time
    assert found.tolist() == [pd.Timestamp("1999-01-01"), pd.Timestamp("1999-01-02 12:00")]


def test_a_word_among_dates_is_counted():
    table = column("2024-01-01", "lost", "2024-01-03")
    assert reading_of(table).blanked["time"][Message("cell-not-date")].tolist() == [1]


def test_times_of_any_table():
    table = pd.DataFrame(
        {
            "objects": [dt.date(2020, 1, 2), None],
            "periods": pd.PeriodIndex(["2020-01-02", None], freq="D"),
            "categories": pd.Categorical(["2 Jan 2020", None]),
            "words": ["a", "b"],
        }
    )
    for name in ("objects", "periods", "categories"):
        assert times(table, name).tolist() == [pd.Timestamp("2020-01-02"), pd.NaT]
    with pytest.raises(InputError, match="'a' is not a date"):
        times(table, "words")
