"""Every row of a text file is in its table or counted, and none is dropped on a guess."""

import pytest

import hydroreport as hr
from hydroreport.errors import InputError
from hydroreport.readers import read, reading_of

SITES = "site,obs,sim\nA,10.5,11\nB,20.2,19\nC,33.1,51\n"
DAYS = "date,obs,sim\n2020-01-01,10.5,11\n2020-01-02,20.2,19\n2020-01-03,33.1,51\n"
PAIRS = "obs,sim\n10.5,11\n20.2,19\n33.1,51\n"


def skipped(text, **options):
    """The table, and its skipped rows by reason, once they are seen to add up to the file."""
    table = read(text, **options)
    reading = reading_of(table)
    counts = {rows.reason.code: rows.count for rows in reading.skipped}
    header_rows = 0 if reading.inferred["header_row"] == "0" else 1
    assert len(text.splitlines()) == header_rows + sum(counts.values()) + len(table)
    return table, counts


@pytest.mark.parametrize(
    "labels",
    [
        ("MW:1", "MW:2", "MW:3"),
        ("23:00", "24:00", "25:00"),
        ("0 days 05:00:00", "0 days 06:00:00", "0 days 07:00:00"),
        ("Reach 1: km 1", "Reach 2: km 2", "Reach 3: km 3"),
        ("Akhisar", "Bergama", "Soma"),
        ("Ames", "Total Creek", "Max Meadows"),
        ("R1", "R2", "R3"),
        ("SC", "SD", "N"),
        ("Mae Klong", "Pikes Peak", "Well N"),
        ("Nitrate", "P total", "N total"),
        ("Source:1", "Source:2", "Source:3"),
        ("# 1", "# 2", "# 3"),
    ],
)
@pytest.mark.parametrize("name", ["well", "label"])
def test_a_row_with_values_stays_whatever_its_label(name, labels):
    rows = [f"{label},{pair}\n" for label, pair in zip(labels, ["1,1", "2,9", "3,9"], strict=True)]
    table, counts = skipped(f"{name},obs,sim\n" + "".join(rows))
    assert (table.sim.tolist(), counts) == ([1, 9, 9], {})


def test_a_town_called_soma_is_scored():
    table = read("station,obs,sim\nAkhisar,10,11\nBergama,20,19\nSoma,33,51\n")
    result = hr.evaluate(table, by=[], indicators=["rmse"])
    assert result.table["rmse"].tolist() == pytest.approx([(326 / 3) ** 0.5])


@pytest.mark.parametrize("table", [SITES, DAYS])
@pytest.mark.parametrize(
    "rows",
    [
        "Total,63.8,81",
        "Soma,63.8,81",
        "Annual,63.8,81",
        "Grand total,64,81",
        "Mean,21.27,27",
        "Média anual,21.3,27.0",
        ",63.8,81",
        "Whole basin,63.8,81",
        "Min,10.5,11\nMax,33.1,51\nCount,3,3\nMedian,20.2,19\nStd dev,11.34,21.17",
        ",63.8,81\n,21.267,27",
    ],
)
def test_a_summary_is_proven_by_its_numbers(table, rows):
    table, counts = skipped(table + rows + "\n")
    assert (table.obs.tolist(), counts) == (
        [10.5, 20.2, 33.1],
        {"summary-row": rows.count("\n") + 1},
    )


def test_totals_above_the_data_and_below_each_group():
    rows = "Total,10,20\nA,1,2\nA,2,4\nA total,3,6\nB,3,6\nB,4,8\nB total,7,14\n"
    table, counts = skipped("site,obs,sim\n" + rows)
    assert (table.obs.tolist(), counts) == ([1, 2, 3, 4], {"summary-row": 3})


@pytest.mark.parametrize("row", ["Total,99,98", "Mean of all sites,5,6", "RMSE,0.5,0.7"])
def test_an_unproven_summary_is_asked_about_or_has_no_time(row):
    with pytest.raises(InputError, match=r"Row 5 is labelled.*delete the row"):
        read(SITES + row)
    assert skipped(DAYS + row)[0].date.isna().tolist() == [False, False, False, True]


@pytest.mark.parametrize(
    "text",
    [
        "obs,sim\n1,2\n2,4\n3,6\n",
        "obs,sim\n1,1\n1,1\n2,2\n4,4\n8,8\n16,16\n32,32\n",
        "site,obs,sim\nA,1,1\n,2,2\n,3,3\n",
        "fraction,obs,sim\nDissolved,1,1\nTotal,1,1\nDissolved,2,2\nTotal,3,4\n",
        "parameter,obs,sim\nNitrate,1,1\nTotal,3,4\n",
        SITES + "D,,\n",
        SITES + "Mill Creek,,\n",
        DAYS + "2020-01-04,,\n",
        PAIRS + "Ice,Ice\n",
        PAIRS + "not converged,not converged\n",
        PAIRS + "NA,NA\n1,2\n",
        PAIRS + "********,********\n",
        'obs\n1\n""\n3\n',
        "obs sim\n1 2\n3 NA\n5 6\n",
    ],
)
def test_rows_that_are_data(text):
    assert skipped(text)[1] == {}


@pytest.mark.parametrize("table", [SITES, DAYS, PAIRS, "ID,Date,obs\nA,2020-01-01,1\n"])
@pytest.mark.parametrize(
    "footer",
    [
        "DISCLAIMER",
        "\nPROVISIONAL",
        "Source: the lab, 2020, page 3",
        "These data may yet be revised",
    ],
)
def test_rows_without_values_are_not_data(table, footer):
    with_footer, counts = skipped(f"{table}{footer}\n")
    assert (len(with_footer), counts["remark-row"]) == (len(read(table)), 1)


def test_each_kind_of_row_is_counted():
    text = "Flows\n\ndate,Q\n,cfs\n2020-01-01,1\n\n# pump off\ndate,Q\n2020-01-02,2\nTotal,3\n\n"
    assert skipped(text)[1] == {
        "row-above-header": 2,
        "row-under-header": 1,
        "blank-row": 2,
        "remark-row": 1,
        "repeated-header-row": 1,
        "summary-row": 1,
    }


@pytest.mark.parametrize(
    "text",
    [
        PAIRS + "sim,obs\n1,2\n",
        SITES + "\nwell,measured,modelled\nD,1,2\n",
        "obs,sim\nm,m\n1,2\n3,4\nobs,sim\nft,ft\n5,6\n",
    ],
)
def test_more_data_under_other_names_or_units_is_refused(text):
    with pytest.raises(InputError, match="another table"):
        read(text)


@pytest.mark.parametrize(
    "text", ["1,2\n3,4\nobs,sim\n5,6\n7,8\n9,1\n", "a,b\n1,2\n3,4\n\nobs,sim\n5,6\n7,8\n9,1\n"]
)
def test_data_above_the_header_are_asked_about(text):
    with pytest.raises(InputError, match="looks like data") as refusal:
        read(text)
    (choice,) = refusal.value.choices
    assert skipped(text, **{choice.setting: choice.value})[0].obs.tolist() == [5, 7, 9]


@pytest.mark.parametrize("name", ["flow (cfs)", "0"])
@pytest.mark.parametrize("index", [("2020-01-01", "2020-01-02"), (0, 1)])
def test_a_series_as_pandas_writes_it(name, index):
    table, counts = skipped(f",{name}\n{index[0]},100\n{index[1]},110\n")
    assert (table[name].tolist(), counts) == ([100, 110], {})


def test_a_total_counts_the_stations_whose_names_are_like_statistics():
    assert skipped("site,obs,sim\nSoma,1,2\nMae Klong,3,5\nA,4,4\nTotal,8,11\n")[1] == {
        "summary-row": 1
    }


def test_values_that_a_name_has_pushed_out_are_not_a_footer():
    with pytest.raises(InputError, match="Row 5 has more cells"):
        read(SITES + "Mill Creek, left bank, above the weir,1,2\n")


@pytest.mark.parametrize("total", ["63.8", "-935.2"])
def test_a_total_with_or_without_the_missing_value_code(total):
    assert skipped(f"{SITES}D,-999,1\nTotal,{total},82\n")[1] == {"summary-row": 1}
