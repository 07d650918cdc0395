"""What the panel tells someone whose files or entries are not yet right."""

import ipywidgets as w
import pytest


def series(stations, hours, zone, shift=0):
    rows = (f"2024-03-01 {h:02}:00{zone},{s},{shift + 1}\n" for s in stations for h in hours)
    return f"time,station,value\n{''.join(rows)}".encode()


@pytest.fixture
def unpaired(user):
    """Observations in UTC, and a run that is 0.5 higher, with other names and a local clock."""
    me = user()
    me.upload("Upload a file", {"gauges.csv": series(["Pier", "Buoy"], (4, 5), "Z")})
    assert "observations alone" in me.text
    me.upload("Upload run files", {"a.csv": series(["P", "B"], (1, 2), "", 0.5)})
    return me


def test_a_refusal_brings_the_box_that_settles_it(unpaired):
    me = unpaired
    assert "“Station map”" in me.text
    assert "--station-map" not in me.text
    assert "2024-03-01 04:00 UTC" in me.text
    me.set("Station map", "Pier = P\nBuoy = B")
    me.set("Model zone", "UTC-3")
    assert list(me.panel.result.table["me"]) == [0.5, 0.5]
    assert "Model zone" not in [each.description for each in me.widgets(w.Text)]


def test_a_corrected_file_keeps_a_set_up_that_is_half_done(unpaired):
    me = unpaired
    me.set("Station map", "Pier = P\nBuoy = B")
    me.upload("Upload a file", {"gauges.csv": series(["Pier", "Buoy"], (4, 5, 6), "Z")})
    me.set("Model zone", "UTC-3")
    assert me.panel.result.settings.station_map == {"Pier": "P", "Buoy": "B"}


def test_dates_that_were_not_understood_are_pointed_out(user):
    me = user("date,obs,sim\n01/02/2020,1,2\n03/04/2020,2,3\n05/06/2020,3,5\n", plots="none")
    me.click("Data")
    assert "scored without their times" in me.text
    me.set("Date order", "dmy")
    assert "scored without" not in me.text
    assert "2020-04-03" in me.text


def test_a_refused_entry_keeps_its_reason_after_the_next_click(user, flows):
    me = user(flows, plots="none")
    me.click("Tolerance and requirements")
    me.set("Requirements", "<b>rsme<=1")
    me.click("Download report")
    assert "Not applied" in me.text
    assert "<b>rsme" in me.text


def test_a_users_name_that_looks_like_a_setting_stays_as_it_is_and_brings_no_box(user):
    me = user()
    me.upload("Upload a file", {"gauges.csv": series(["`max_gap`", "B (--x)"], (4, 5), "Z")})
    me.upload("Upload run files", {"a.csv": series(["P", "Q"], (4, 5), "Z")})
    assert "'`max_gap`'" in me.text
    assert "'B (--x)'" in me.text
    assert "Max gap" not in [box.description for box in me.widgets(w.Text)]


def test_each_reading_of_a_runs_file_is_a_button(user, gauge):
    me = user(gauge[0], plots="none")
    me.click("Data")
    me.upload(
        "Upload run files", {"a.csv": b"time,value\n01/03/2024 00:00,0\n01/03/2024 01:00,4\n"}
    )
    assert "“Date order” for the file of a" in me.text
    assert "1 March 2024" not in me.text  # only its button says so
    assert "run_reading" not in me.text
    assert me.find("It is 1 March 2024").tooltip == "“Date order” (day first) for the file of a"
    me.click("It is 1 March 2024")
    assert list(me.panel.result.table["mae"]) == [0]


def test_stations_can_be_pooled(user):
    me = user("site,obs,sim\n" + "a,1,2\na,2,3\nb,5,8\nb,6,9\n" * 3, plots="none")
    assert list(me.panel.result.table["mae"]) == [1, 3]
    me.click("Periods and groups")
    me.set("Pool the stations", True)
    assert list(me.panel.result.table["mae"]) == [2]
    me.set("Pool the stations", False)
    assert list(me.panel.result.table["mae"]) == [1, 3]


def test_no_grouping_is_offered_that_the_table_lacks(user):
    me = user("obs,sim\n" + "1,2\n2,3\n5,8\n6,9\n" * 3, plots="none")
    me.click("Periods and groups")
    labels = [box.description for box in me.widgets(w.Checkbox)]
    assert not {"Pool the stations", "obs"} & set(labels)
    assert labels.count("sim") == 1  # as a model


def test_the_encoding_and_no_missing_codes_can_be_set(user):
    me = user(plots="none")
    me.upload(
        "Upload a file", {"a.csv": "site,obs,sim\nŁódź,1,2\nŁódź,-999,-998\n".encode("cp1250")}
    )
    me.click("Data")
    me.set("Encoding", "cp1250")
    me.set("Missing codes", "none")
    assert "Łódź" in me.text
    assert me.panel.result.settings.missing == ()
    assert me.find("Missing codes").value == "none"
