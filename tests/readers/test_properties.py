import csv
import datetime as dt
import io
import random
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hydroreport.errors import InputError
from hydroreport.readers import Upload, numbers, read, reading_of, times

ROW = st.fixed_dictionaries(
    {
        "Station": st.sampled_from(["007", "7", "São João", "Mill, upper", 'The "Gut"', "NA"]),
        "Date": st.dates(dt.date(1950, 1, 1), dt.date(2035, 1, 1)),
        "Obs (m³/s)": st.floats(-90, 98).map(lambda value: round(value, 2)),
        "Model A": st.none() | st.floats(-90, 98).map(lambda value: round(value, 4)),
    }
)
SETTLING = {"Station": "A", "Date": dt.date(1999, 1, 31), "Obs (m³/s)": 0.5, "Model A": 0.5}


@given(
    rows=st.lists(ROW, min_size=1, max_size=12),
    names=st.permutations(list(SETTLING)),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    date=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d-%b-%Y", "%Y%m%d"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    above=st.sampled_from([[], [["Survey of 2020"], []], [["# Source: lab"]], [["Area", "12"]]]),
    below=st.sampled_from([[], [[]], [["Source: the lab"]], [["", "", "", ""]]]),
)
def test_random_tables_in_random_dialects_read_back_equal(
    rows, names, separator, decimal, date, quoting, end, encoding, above, below
):
    def spelled(cell):
        if isinstance(cell, float):
            return repr(cell).replace(".", decimal)
        return cell.strftime(date) if isinstance(cell, dt.date) else cell

    rows = [*rows, SETTLING]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=end)
    writer.writerows([*above, names, *([spelled(row[n]) for n in names] for row in rows), *below])
    table = read(Upload("a.csv", text.getvalue().encode(encoding)))
    expected = pd.DataFrame(rows, columns=names).astype({"Date": "M8[us]", "Model A": float})
    pd.testing.assert_frame_equal(table, expected, check_dtype=False, rtol=1e-12)
    assert sum(rows.count for rows in reading_of(table).skipped) == len(above) + len(below)


def garbled(content, chance):
    content = bytearray(content)
    if chance.random() < 0.3:
        return bytes(content[: chance.randrange(len(content))])
    for _ in range(chance.randint(1, 4)):
        position = chance.randrange(len(content))
        piece = chance.choices(b'\n\t ,;."-:#e019a\xff', k=chance.randint(0, 3))
        content[position : position + chance.randint(0, 6)] = piece
    return bytes(content)


@pytest.mark.parametrize(
    "name", ["csv", "spaces", "xlsx", "rdb", "efdc", "export", "hidroweb", "portal"]
)
def test_damaged_files_raise_only_input_errors(samples, name, trials=40):
    text = (
        "Flows\nsite;date;time;o;p\n;;;m;m\n007;13/01/2020;07:30;1,5;<2\nB;1/2/2020;8:00;-999;3\n"
    )
    spaces = "year month day o p\n2020 1 2 1.5 2\n2020 1 3 2.5D+00 3\n"
    content = (samples | {"csv": text, "spaces": spaces, "xlsx": ""})[name].encode()
    if name == "xlsx":
        read(text).to_excel(stream := io.BytesIO(), engine="xlsxwriter")
        content = stream.getvalue()
    assert len(read(Upload("a", content))) > 1
    chance = random.Random(name)
    for _ in range(trials):
        with suppress(InputError):
            table = read(Upload("a", garbled(content, chance)))
            for column in table:
                for convert in (numbers, times):
                    with suppress(InputError):
                        assert convert(table, column) is not None
