"""A stations file gives ids their names, places, areas and weights. The data are made up."""

import pandas as pd
import pytest

import hydroreport as hr

STATIONS = "Id,Station,Long,Lat,Area,Weight\n01,Bridge,18.5,54,86.4,3\n02,Weir,19,53.5,172.8,1\n"
PAIRS = "station,obs,sim\n01,1,2\n01,2,3\n02,1,4\n02,2,5\n"
DAYS = ["2023-02-01", "2023-03-01", "2023-04-01"]


@pytest.fixture
def evaluate(tmp_path):
    def with_stations(source=PAIRS, stations=STATIONS, **settings):
        path = tmp_path / "stations.csv"
        path.write_text(stations, "utf-8")
        return hr.evaluate(source, stations_file=path, indicators="me", **settings)

    return with_stations


def test_tables_keep_the_id_and_people_see_the_name(evaluate):
    result = evaluate()
    rows = result.table[["station", "station_name", "me"]].values.tolist()
    assert rows == [["01", "Bridge", 1], ["02", "Weir", 3]]
    assert "Weir" in repr(result)
    facts = result.assessment.study.station_facts["02"]
    assert (facts.longitude, facts.latitude, facts.area) == (19, 53.5, 172.8)
    assert any("taken as km²" in note for note in result.notes)


@pytest.mark.parametrize("station", ["02", "weir"])
def test_options_take_the_id_or_the_name(evaluate, station):
    assert evaluate(stations=STATIONS).replace(stations=station).table["me"].tolist() == [3]
    assert evaluate(datum_offset={station: 1}).table["me"].tolist() == [1, 4]
    assert evaluate(weights={station: 9}).station_means["me"][0] == (3 * 1 + 9 * 3) / 12
    assert set(evaluate().worst_pairs(station=station)["station"]) == {"02"}


def test_weights_feed_the_station_means(evaluate):
    assert evaluate().station_means["me"][0] == (3 * 1 + 1 * 3) / 4


def test_two_stations_of_one_name_stay_apart(evaluate):
    table = evaluate(stations="id,name\n01,Weir\n02,Weir\n").table
    assert table["station_name"].tolist() == ["Weir (01)", "Weir (02)"]


def test_integers_match_ids_with_leading_zeros(evaluate):
    pairs = pd.DataFrame({"station": [1, 1, 2, 2], "obs": [1, 2, 1, 2], "sim": [2, 3, 4, 5]})
    assert evaluate(pairs).table["station_name"].tolist() == ["Bridge", "Weir"]


@pytest.mark.parametrize(
    ("heading", "area"),
    [
        ("Area", 86.4),
        ("area_ha", 8640),
        ("Area (m²)", 86.4e6),
        ("area_sqmi", 86.4 / 2.589988110336),
    ],
)
def test_a_millimetre_a_day_on_86_square_kilometres_is_a_cubic_metre_a_second(
    evaluate, heading, area
):
    stations = f"id,{heading}\nA,{area}\nB,{2 * area}\n"
    pairs = "station,obs (m3/s),sim (mm/day)\nA,1,1\nA,2,2\nB,2,1\nB,4,2\n"
    assert evaluate(pairs, stations).table["me"].tolist() == pytest.approx([0, 0], abs=1e-9)


@pytest.mark.parametrize("turned", [False, True])
def test_millimetres_a_month_follow_the_length_of_each_month(evaluate, turned):
    depth = pd.DataFrame({"time": DAYS, "station": "01", "runoff (mm/month)": [28, 62, 90]})
    days = pd.date_range("2023-02-01", "2023-04-30")
    flow = pd.DataFrame({"time": days, "station": "01", "Q (m3/s)": days.month - 1.0})
    observed, run = (flow, depth) if turned else (depth, flow)
    table = evaluate(observed, runs={"A": run}).table
    assert table[["n", "me"]].values.tolist() == [[3, pytest.approx(0, abs=1e-9)]]


def test_without_an_area_the_refusal_names_the_setting(evaluate):
    pairs = "station,obs (mm/day),sim (m3/s)\n01,1,1\n01,2,2\n03,2,1\n03,4,2\n"
    with pytest.raises(hr.InputError, match="stations_file"):
        hr.evaluate(pairs)
    with pytest.raises(hr.InputError, match="area at '03'"):
        evaluate(pairs)


@pytest.mark.parametrize(
    ("stations", "words"),
    [
        ("id,name\n01,A\n01,B\n", "more than one row for '01'"),
        ("id,name\n7,A\n8,B\n", "No id"),
        ("id,area\n01,5\n02,-3\n", "Row 3"),
        ("id,area\n01,5\n02,large\n", "Row 3"),
        ("id,lat\n01,5\n02,95\n", "Row 3"),
        ("id,area (furlongs)\n01,5\n02,9\n", "no known unit of area"),
        ("a,b\n01,5\n02,9\n", "needs a column of ids"),
    ],
)
def test_a_bad_stations_file_is_refused(evaluate, stations, words):
    with pytest.raises(hr.InputError, match=words):
        evaluate(stations=stations)


def test_a_table_in_memory_is_saved_with_the_project(tmp_path):
    stations = pd.DataFrame({"id": [1, 2], "name": ["Bridge", "Weir"]})
    project = hr.evaluate(PAIRS, stations_file=stations).save(tmp_path / "study.toml")
    assert hr.evaluate(project).table["station_name"].tolist() == ["Bridge", "Weir"]


def test_the_file_is_no_data_is_kept_by_a_project_and_is_never_written_over(evaluate, tmp_path):
    (tmp_path / "01.csv").write_text("obs,sim\n1,2\n2,3\n")
    (tmp_path / "02.csv").write_text("obs,sim\n1,4\n2,5\n")
    result = evaluate(tmp_path)
    assert result.table["station_name"].tolist() == ["Bridge", "Weir"]
    with pytest.raises(hr.InputError):
        result.report(tmp_path / "stations.csv")
    assert (tmp_path / "stations.csv").read_text() == STATIONS
    project = result.save(tmp_path / "study.toml")
    assert 'stations_file = "stations.csv"' in project.read_text()


def test_a_named_model_in_millimetres_is_found_beside_a_discharge(evaluate):
    table = evaluate("station_name,obs (m3/s),HBV sim (mm/d)\n01,1,2\n01,2,3\n").table
    assert table[["station", "station_name"]].values.tolist() == [["01", "Bridge"]]
    assert table["me"][0] == pytest.approx(1)
