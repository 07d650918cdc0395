import pandas as pd
import pytest

from hydroreport.errors import InputError
from hydroreport.readers import find_column, read, role, split_unit


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Q (m³/s)", ("Q", "m³/s")),
        ("Level[m]", ("Level", "m")),
        ("Q obs, m3/s", ("Q obs", "m3/s")),
        ("Yield (bu/ac)", ("Yield", "bu/ac")),
        ("Flow (cfs) observed", ("Flow observed", "cfs")),
        ("Flow [cfs] (observed)", ("Flow (observed)", "cfs")),
        ("Flow, cfs, observed", ("Flow, observed", "cfs")),
        ("Sub36 (observed) [m3/s]", ("Sub36 (observed)", "m3/s")),
        ("Q_cfs_obs", ("Q_obs", "cfs")),
        ("Q_cms_sim", ("Q_sim", "cms")),
        ("Q m3/s model A", ("Q model A", "m3/s")),
        ("Level_m_obs", ("Level_obs", "m")),
        ("NH4_mg_L_obs", ("NH4_obs", "mg_L")),
        ("Q_mm_day_obs", ("Q_obs", "mm/day")),
        ("Q(m3s-1)", ("Q", "m3s-1")),
        ("obs_m3s", ("obs", "m3s")),
        ("obs (masl)", ("obs", "masl")),
        ("Runoff_mm_month", ("Runoff_mm_month", "")),
        ("Gauge (S) flow", ("Gauge (S) flow", "")),
        ("Rain in basin", ("Rain in basin", "")),
        ("Moisture 10 cm obs", ("Moisture 10 cm obs", "")),
        ("Temp (1 m) obs", ("Temp (1 m) obs", "")),
        ("Flow (inflow) obs", ("Flow (inflow) obs", "")),
        ("Shaikh et al. (2015)", ("Shaikh et al. (2015)", "")),
        ("Model (calibrated)", ("Model (calibrated)", "")),
        ("Model (C)", ("Model (C)", "")),
        ("Temperature, water", ("Temperature, water", "")),
    ],
)
def test_split_unit(header, expected):
    assert split_unit(header) == expected


def test_roles():
    names = ["Date/Time", "ESTAÇÃO", "Characteristic Name", "Valor", "Depth (m)", "Unidad"]
    assert [role(name) for name in names] == "time station parameter value depth unit".split()  # noqa: SIM905
    assert [role(name) for name in ("Depth (observed)", "Travel time", "obs", 3)] == [None] * 4


def test_station_words_alone_or_with_a_suffix():
    assert {role(name) for name in ("well", "basin_id", "Gauge No.")} == {"station"}
    assert role("Reservoir (m)") is None


def test_a_station_word_can_head_measured_values():
    assert read("gauge,sim\n1.5,2\nIce,2\n2.25,3\n")["gauge"].sum() == 3.75
    assert read("gauge,obs,sim\n007,1,2\n7,2,3\n")["gauge"].tolist() == ["007", "7"]


def test_find_column():
    table = pd.DataFrame(columns=["q", "Q", " Level (m) ", "T (°C)", "T (°F)", 5])
    assert [find_column(table, name) for name in ("Q", "LEVEL", "5")] == ["Q", " Level (m) ", 5]
    with pytest.raises(InputError, match="Several columns"):
        find_column(table, "T")
    with pytest.raises(InputError, match="Did you mean ' Level"):
        find_column(table, "levl (m)")
