"""The USGS's and ANA's services: units, codes, and an account of every row."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from hydroreport.readers import Upload, numbers, read, reading_of
from hydroreport.units import conversion

API = """x,value,time,statistic_id,monitoring_location_id,unit_of_measure,parameter_code,qualifier
-77.1,110,2020-01-02,00003,USGS-01234567,ft^3/s,00060,
-77.1,100,2020-01-01,00003,USGS-01234567,ft^3/s,00060,['ESTIMATED']
-77.1,4.5,2020-01-01,00001,USGS-01234567,degC,00010,
-77.1,3.5,2020-01-01,00003,USGS-01234567,degC,00010,
"""
RDB = """agency_cd\tsite_no\tdatetime\t1_00060_00003\t2_00010_00001\t3_00010_00003
5s\t15s\t20d\t14n\t14n\t14n
USGS\t01234567\t2020-01-01\t100\t4.5\t3.5
USGS\t01234567\t2020-01-02\t110\t\t
USGS\t01234567\t2020-01-03\t\t\t
"""


def counted_rows(table):
    reading = reading_of(table)
    header = 0 if reading.format.startswith("EFDC") else 1
    return header + sum(entry.count for entry in reading.skipped) + len(set(reading.rows))


def test_the_water_data_api_gives_what_rdb_gives():
    frame = pd.read_csv(io.StringIO(API))
    saved_again = frame.rename(columns=str.upper).to_csv(index=False)
    for source in (API, frame, saved_again, frame.set_index("time")):
        pd.testing.assert_frame_equal(read(source), read(RDB))
    assert list(reading_of(read(API)).rows) == [3, 2, 4, 5]


def test_the_api_keeps_qualifiers_and_a_column_that_was_added():
    frame = pd.read_csv(io.StringIO(API)).assign(sim=[1.5, 2.5, 3.5, 4.5])
    table = read(frame.assign(qualifier=["['LESSTHAN']", "", "", ""]))
    assert table.sim.tolist() == [2.5, 1.5, 3.5, 4.5]
    assert_array_equal(numbers(table, "value").limits, [np.nan, 110, np.nan, np.nan])


@pytest.mark.parametrize(
    ("description", "unit", "size"),
    [
        ("Reservoir storage, thousand acre feet", "m3", 1_233_482),
        ("Volume, million cubic feet (Mean)", "m3", 28_316.8),
        ("Discharge, cubic feet per day", "m3/d", 0.0283168),
        ("Flow rate of well, gallons per minute", "L/s", 0.0630902),
        ("Withdrawal, million gallons per day, [Pump 2]", "m3/d", 3785.41),
        ("Depth to water level, feet below land surface", "m", 0.3048),
        ("Stream level above NAVD 1988, in feet", "m", 0.3048),
        ("Nitrate, water, milligrams per liter as nitrogen, 3 feet deep", "mg/L as N", 1),
    ],
)
def test_rdb_passes_on_the_whole_unit(description, unit, size):
    table = read(f"#    1   99999   {description}\n" + RDB.replace("00060", "99999"))
    assert conversion(table.unit[0], unit)[0] == pytest.approx(size, rel=1e-5)


@pytest.mark.parametrize("name", ["rdb", "efdc", "export", "hidroweb", "portal", "api", "gaps"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_every_row_is_accounted_for(samples, name, end):
    text = (samples | {"api": API, "gaps": f"{RDB}\n# Next site\n{RDB}"})[name]
    table = read(Upload("a", text.replace("\n", end).encode()))
    assert counted_rows(table) == text.count("\n")


@pytest.mark.parametrize(
    "name",
    [
        "usgs_instantaneous.txt",
        "usgs_daily_two_sites.rdb",
        "usgs_samples.csv",
        "hidroweb_flows.csv",
        "formats/hidroweb_stages.csv",
    ],
)
def test_every_row_of_a_real_file_is_accounted_for(real_data, name):
    assert counted_rows(read(real_data / name)) == len((real_data / name).read_bytes().splitlines())


def test_hidroweb_stages_lose_no_month(real_data):
    path = real_data / "formats/hidroweb_stages.csv"
    frame = pd.read_csv(path, sep=";", skiprows=13, encoding="latin-1", index_col=False)
    table = read(path)
    assert set(table.time.dt.strftime("01/%m/%Y")) == set(frame.Data)
    assert set(table.time[table.statistic == "instant"].dt.hour) == {7}
    pd.testing.assert_frame_equal(read(frame), table)


def test_hidroweb_keeps_a_month_of_single_readings_and_counts_doubtful_values():
    days = [f"Cota{day:02}" for day in range(1, 32)]
    header = ["EstacaoCodigo;NivelConsistencia;Data;Hora;MediaDiaria", *days, "Cota01Status"]
    table = read(
        f"{';'.join(header)}\n1;1;01/01/2020;;1{';12' * 31};3\n"
        f"1;1;01/01/2020;01/01/1900 07:00:00;0{';11' * 31};3\n"
        f"1;1;01/03/2020;01/01/1900 17:00:00;0{';13' * 31};2\n"
    )
    assert table.value.tolist() == [12] * 31 + [13] * 31
    assert table.time.dt.hour.tolist() == [0] * 31 + [17] * 31
    counts = {message.code: message.values["count"] for message in reading_of(table).messages}
    assert counts == {"hidroweb-estimated": 1, "hidroweb-doubtful": 1}


def test_a_dataframe_of_samples_is_read_as_its_file(samples):
    frame = pd.read_csv(io.StringIO(samples["portal"]))
    pd.testing.assert_frame_equal(read(frame), read(samples["portal"]))
    assert "sim" in read(frame.assign(sim=0.5))
