import math

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import hydroreport as hr

DAYS = pd.date_range("2001-01-01", "2004-03-31")
PEAKS = {"2001-04-10": 90, "2002-02-20": 60, "2003-07-05": 120}


@pytest.fixture
def flows():
    """Simulated: three floods on a steady river. The model is a day late and 20% low in them."""
    floods = sum(
        height * np.exp(-(((DAYS - pd.Timestamp(day)).days.to_numpy() / 2) ** 2))
        for day, height in PEAKS.items()
    )
    base = 10 + np.sin(np.arange(len(DAYS)) / 58)
    return pd.DataFrame(
        {"date": DAYS, "Q_obs": base + floods, "Q_sim": 1.1 * base + 0.8 * np.roll(floods, 1)}
    )


def error(frame):
    return 100 * (frame["Q_sim"] / frame["Q_obs"] - 1)


def test_volumes_and_peaks_agree_with_pandas(flows):
    series = flows.set_index("date")
    years = series[:"2003"].groupby(lambda day: day.year)  # 2004 is poorly covered
    jja, djf = (error(series[series.index.month.isin(m)].sum()) for m in ([6, 7, 8], [12, 1, 2]))
    expected = {
        "high10_volume": error(series.apply(lambda q: q.nlargest(math.ceil(len(q) / 10)).sum())),
        "low50_volume": error(series.apply(lambda q: q.nsmallest(math.ceil(len(q) / 2)).sum())),
        "annual_peak": error(years.max()).mean(),
        "annual_volume": max(error(years.sum()), key=abs),
        "jja_volume": jja,
        "seasonal_volume": jja - djf,
    }
    table = hr.evaluate(flows.sample(frac=1, random_state=0), indicators=list(expected)).table
    assert table.loc[0, list(expected)].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rows", "key", "reason"),
    [
        (slice(10), "low50_volume", "20 pairs"),
        (slice(200), "annual_peak", "no calendar year"),
        (slice(100), "jja_volume", "80% covered"),
        (slice(None, None, 7), "annual_peak", "once a day"),
        (slice(None, None, 7), "annual_volume", "once a day"),
    ],
)
def test_too_little_gives_a_reason(flows, rows, key, reason):
    result = hr.evaluate(flows[rows], indicators=key)
    assert result.table[key].isna().all()
    assert reason in result.remarks["reason"][0]


def test_each_step_agrees_with_pandas(flows, tmp_path):
    result = hr.evaluate(flows, aggregate=["yearly", "daily", "monthly"], indicators="mae")
    series = flows.set_index("date")
    means = series, series.resample("MS").mean(), series[:"2003"].resample("YS").mean()
    assert result.table["step"].tolist() == ["daily", "monthly", "yearly"]
    assert result.table["mae"].tolist() == pytest.approx(
        [(own["Q_sim"] - own["Q_obs"]).abs().mean() for own in means]
    )
    assert "Results by time step" in repr(result)
    assert hr.evaluate(result.save(tmp_path / "study.toml")).table.equals(result.table)
    short = hr.evaluate(flows[:100], aggregate="daily,yearly")
    assert set(short.table["step"]) == {"daily"}
    assert any("no yearly results" in note for note in short.notes)


def test_a_scheme_takes_its_own_step(flows):
    daily = hr.evaluate(flows, ratings="hspexp,moriasi2007").ratings
    yearly = hr.evaluate(flows, ratings="hspexp,moriasi2007", aggregate="yearly").ratings
    assert yearly["value"].tolist() == pytest.approx(daily["value"].tolist())
    low = hr.evaluate(flows.assign(Q_sim=0.88 * flows["Q_obs"]), ratings="hspexp").ratings
    assert low["rating"].tolist() == ["not met", "met", "not met", "met"]


def test_the_largest_floods(flows):
    events = hr.evaluate(flows).events
    assert events["peak_time"].tolist() == list(pd.to_datetime(sorted(PEAKS, key=PEAKS.get)[::-1]))
    assert events["time_error"].tolist() == [24, 24, 24]
    for event in events.itertuples():
        span = flows.set_index("date")[event.start : event.end]
        assert event.peak_error == pytest.approx(error(span.max()))
        assert event.volume_error == pytest.approx(error(span.sum()))


def test_listed_floods_and_gaps(flows):
    listed = ["2001-04-05/2001-04-20", "2002-02-10/2002-02-28", "1999-01-01/1999-01-09"]
    events = hr.evaluate(flows[flows["date"] != "2002-02-20"], events=listed).events
    span = flows.set_index("date")["2001-04-05":"2001-04-20"]
    assert events["volume_error"][0] == pytest.approx(error(span.sum()))
    assert events["peak_error"].isna().tolist() == [False, True, True]
    assert "beside a gap" in events["reason"][1] and "cover" in events["reason"][2]
    with pytest.raises(hr.InputError, match="start and its end"):
        hr.evaluate(flows, events="2001-04-05/")


def test_floods_need_the_flows_of_one_gauge(flows):
    scattered = flows[80:120].assign(station=[f"S{number}" for number in range(40)])
    assert "not one hydrograph" in hr.evaluate(scattered).events["reason"].item()
    levels = flows.set_axis(["date", "level_obs", "level_sim"], axis=1)
    with pytest.raises(hr.InputError, match="means nothing for levels"):
        hr.evaluate(levels, events="2001-04-05/2001-04-20")


def test_the_kind_brings_its_own_and_leaves_out_the_rest(flows, tmp_path):
    river = hr.evaluate(flows, resamples=0)
    lake = river.replace(kind="water_quality")
    assert "nse" in river.table and "nse" not in lake.table
    assert "discouraged-indicator" not in [flag.code for flag in river.flags]
    assert set(river.assessment.selection.plots) - set(lake.assessment.selection.plots) == {
        *("duration", "monthly_means", "cumulative_volume", "events")
    }
    for result, shown in (river, True), (lake, False):
        text = " ".join(result.report(tmp_path / "report.txt").read_text("utf-8").split())
        assert ("largest independent floods" in text) == shown
        assert ("yearly flood peaks" in text) == shown


def test_the_default_nse_is_not_pooled(flows):
    large = flows.assign(station="B", Q_obs=flows["Q_obs"] + 500, Q_sim=flows["Q_sim"] + 500)
    result = hr.evaluate(pd.concat([flows.assign(station="A"), large]), resamples=0)
    assert result.table["nse"].notna().all() and result.composite["nse"].isna().all()
    assert "pooling-inflates" not in [flag.code for flag in result.flags]
    assert result.replace(indicators="recommended,nse").composite["nse"].item() > 0.99


def test_the_figures_show_what_pandas_computes(flows):
    flows["Rain (mm)"] = np.where(flows["date"].isin(pd.to_datetime(list(PEAKS))), 40.0, 0)
    result = hr.evaluate(flows, observed_unit="m3/s")
    means = flows.groupby(flows["date"].dt.month)["Q_obs"].mean()
    assert result.figure("monthly_means").axes[0].lines[0].get_ydata() == pytest.approx(means)
    volume = result.figure("cumulative_volume").axes[0].lines[0].get_ydata()[-1]
    assert volume == pytest.approx(flows["Q_obs"].sum() * 86400 / 1e6)
    assert len(result.figure("events").axes) == 3
    (rain,) = result.figure("time_series").axes[0].collections
    assert len(rain.get_segments()) == 3


def test_the_vistula(real_data):
    result = hr.evaluate(
        runs={"sim2": real_data / "studies/vistula/sim2"},
        indicators="watershed",
        aggregate="daily,monthly",
    )
    table = result.table.set_index(["step", "station"])
    keys = ["nse", "rme", "high10_volume", "low50_volume", "seasonal_skill", "annual_peak"]
    for gauge, (*daily, monthly_nse) in {
        "6458010": (0.6216, 5.4565, 8.5398, 5.5688, 0.4149, -1.4821, 0.7089),
        "6458406": (0.2789, -29.4253, -39.3159, -16.9691, 0.1928, -52.4526, 0.2093),
        "6458715": (-0.4786, 16.3552, 35.4282, 4.4177, -0.8520, 81.4723, -0.2437),
    }.items():
        assert table.loc[("daily", gauge), keys].tolist() == pytest.approx(daily, abs=1e-4)
        assert table.loc[("monthly", gauge), "nse"] == pytest.approx(monthly_nse, abs=1e-4)


def test_a_flood_is_not_compared_with_the_answer_to_another_storm():
    def storms(first, second):
        days = np.arange(len(DAYS))
        return 10 + np.interp(days, [95, 100, 110, 120, 130], [0, first, 40, second, 0])

    table = pd.DataFrame({"date": DAYS, "Q_obs": storms(100, 70), "Q_sim": storms(60, 90)})
    flood = hr.evaluate(table).events.iloc[0]
    assert (flood.end, flood.peak_predicted, flood.time_error) == (DAYS[110], 70, 0)
    both = hr.evaluate(table, events="2001-04-01/2001-05-15").events.iloc[0]
    assert (both.peak_predicted, both.time_error) == (100, 480)
    table["Q_obs"] = 10 + np.interp(np.arange(len(DAYS)), [95, 100, 160], [0, 100, 0])
    flood = hr.evaluate(table).events.iloc[0]
    assert flood.end > DAYS[120] and (flood.peak_predicted, flood.time_error) == (70, 0)


def test_the_worst_flood_can_be_required(flows):
    result = hr.evaluate(flows, require=["flood_peak_error<=10", "flood_time_error<=1 day"])
    peaks = [error(flows.iloc[:, 1:][abs(DAYS - pd.Timestamp(day)) < "5D"].max()) for day in PEAKS]
    assert result.requirements["value"].tolist() == pytest.approx([min(peaks), 24])
    assert result.requirements["verdict"].tolist() == ["not met", "met"]


def test_rain_is_drawn_from_separate_observations(flows):
    gauge = pd.DataFrame({"date": DAYS, "Flow": flows["Q_obs"], "Rain (mm)": DAYS.day % 8})
    run = pd.DataFrame({"date": DAYS, "Flow": flows["Q_sim"]})
    figure = hr.evaluate(gauge, runs={"A": run}).figure("time_series")
    assert any("rain up to 7" in text.get_text() for text in figure.findobj(Text))
