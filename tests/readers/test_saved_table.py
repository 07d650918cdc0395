"""A table saved in version 1 of the format must open in every release. Never rewrite the sample."""

from dataclasses import replace
from pathlib import Path

import pytest

import hydroreport as hr
from hydroreport.readers.formats.saved_table import saved_table_bytes

SAMPLE = Path(__file__).with_name("saved_table_1.json")


def test_the_sample_opens_with_its_facts():
    table = hr.read(SAMPLE)
    reading = table.attrs["reading"]
    assert table["station"].tolist() == ["007"] * 3
    assert table["time"][0].isoformat() == "2020-01-01T06:00:00+01:00"
    assert reading.units == {"obs": "ft", "sim": "m"}
    assert list(reading.rows) == [4, 5, 6]
    assert sum(rows.count for rows in reading.skipped) == 2
    assert [choice.value for choice in reading.unsettled["sent"].choices] == ["dmy", "mdy"]
    assert "missing-value code −999" in " ".join(reading.notes)


def test_the_sample_is_scored_in_its_units():
    table = hr.evaluate(SAMPLE, time="time", indicators=["rmse"]).table
    assert (table["n"][0], table["rmse"][0]) == (2, pytest.approx(0, abs=1e-12))


def test_a_table_is_still_written_as_the_sample_is():
    table = hr.read(SAMPLE)
    table.attrs["reading"] = replace(table.attrs["reading"], sha256=None)
    assert saved_table_bytes(table).strip() == SAMPLE.read_bytes().strip()
