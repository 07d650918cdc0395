from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers import numbers, read, reading_of
from hydroreport.readers.reading import INFINITE

nan, inf = np.nan, np.inf


def of(cells, **options):
    return numbers(read(pd.DataFrame({"o": cells}), **options), "o")


@pytest.mark.parametrize(
    "cells",
    [
        [1.0, nan, 3.0],
        pd.array([1, None, 3], "Int64"),
        pd.array([1, None, 3], "Float32"),
        [Decimal(1), pd.NA, "3"],
        ["1", " n/a ", "3,0"],
        pd.Categorical([1, None, 3]),
        np.ma.array([1, 2, 3], mask=[0, 1, 0]),
    ],
)
def test_plain_missing_values_need_no_reason(cells):
    parsed = of(cells)
    assert_array_equal(parsed.values, [1, nan, 3])
    assert (parsed.values.dtype, parsed.why, parsed.limits) == (np.float64, None, None)


def test_reasons():
    parsed = of([1, -999, "-9999", inf, "Ice", "#DIV/0!", ">200", None])
    assert_array_equal(parsed.values, [1] + [nan] * 7)
    assert list(map(str, parsed.why[1:7])) == [
        "missing-value code −999",
        "missing-value code −9999",
        "infinite value",
        "text in place of a number",
        "spreadsheet error",
        "above the range of measurement",
    ]


def test_non_detects_in_a_file_and_in_a_dataframe():
    cells = ["<0.10", "0.2", "BDL", "< LOD", "ND", "<0,5"]
    for parsed in (of(cells), numbers(read("o;p\n" + ";1\n".join(cells) + ";1"), "o")):
        assert_array_equal(parsed.values, [nan, 0.2, nan, nan, nan, nan])
        assert_array_equal(parsed.limits, [0.1, nan, inf, inf, inf, 0.5])


def test_codes_that_are_real_values_stay():
    assert_array_equal(of([-1200, -999, -850, 400]).values, [-1200, -999, -850, 400])
    assert_array_equal(of([-99, -73, 55]).values, [-99, -73, 55])
    assert_array_equal(of([-99, 3, 5]).values, [nan, 3, 5])
    assert_array_equal(of([-1200.37, -999, -850.11]).values, [-1200.37, nan, -850.11])
    assert_array_equal(of(np.float32([-999.9, 1])).values, [nan, 1])


@pytest.mark.parametrize(
    "code",
    [
        99,
        999,
        9999,
        -99,
        -888,
        -8888,
        -999.9,
        -32768,
        32767,
        65535,
        1e20,
        1e30,
        -1e30,
        3e30,
        -1e-35,
    ],
)
@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_codes_far_from_their_series_are_missing(code, precision):
    parsed = of(precision([1.25, code, code, -0.5]))
    assert_array_equal(parsed.values, [1.25, nan, nan, -0.5])
    assert parsed.why[1] == Message("missing-code", number=code)


@pytest.mark.parametrize(
    "cells",
    [
        [300, 999, 1400, 520],
        [85, 99, 99, 99, 97, 92],
        [1.2, 99.0, 40, 7.5],
        [1017.2, 999.9, 1003.4],
        [1e300, 2e300, 3e300],
        [1, 2, 3.7e25],
        [99],
    ],
)
def test_real_values_of_a_codes_shape_stay(cells):
    assert_array_equal(of(cells).values, cells)


def test_a_doubtful_code_is_asked_about_and_both_answers_work():
    text = "o,p\n2,1\n12,1\n99,1\n-9999,1\n"
    assert_array_equal(numbers(read(text), "p").values, [1] * 4)
    with pytest.raises(InputError, match="Row 4, column 'o': 99") as refusal:
        numbers(read(text), "o")
    for choice, meant in zip(refusal.value.choices, (nan, 99), strict=True):
        table = read(text, **{choice.setting: choice.value})
        assert_array_equal(numbers(table, "o").values, [2, 12, meant, nan])


def test_codes_are_judged_series_by_series():
    series = {"flow": [5, -99, 7], "level": [-120, -99, -80], "waves": [1, 99, 99], "DO": [98, 99]}
    rows = [(name, value) for name, values in series.items() for value in values]
    frame = pd.DataFrame([*rows, ("dry", 99)], columns=["parameter", "o"])
    expected = [5, nan, 7, -120, -99, -80, 1, nan, nan, 98, 99, nan]
    assert_array_equal(numbers(frame, "o").values, expected)
    assert_array_equal(read(frame.to_csv(index=False))["o"], expected)
    assert_array_equal(numbers(frame[3:11], "o").values, expected[3:11])


def test_a_code_proven_in_one_column_holds_for_a_column_with_nothing_else():
    table = read("waves,gusts\n1.1,99.0\n99.00,99.0\n")
    assert_array_equal(numbers(table, "gusts").values, [nan, nan])


def test_one_row_a_well_is_compared_with_the_other_wells():
    assert_array_equal(numbers(read("well,o\nA,97\nB,99\nC,-999\n"), "o").values, [97, 99, nan])


@pytest.mark.parametrize("cell", ["inf", "-Infinity", "********", "1.#INF00", "-1.#IND"])
def test_an_overflow_stays_in_the_table_with_its_reason(cell):
    table = read(f"o,p\n3,{cell}\n2,1.5\n1,2.5\n").sort_values("o").reset_index(drop=True)
    assert np.isinf(table["p"][2])
    assert_array_equal(numbers(table, "p").values, [2.5, 1.5, nan])
    assert numbers(table, "p").why[2] == INFINITE


def test_points_that_may_group_thousands_are_asked_about():
    text = "date;o;p\n13/01/2023;9.104;9.909\n14/01/2023;10.250;9.871\n"
    with pytest.raises(InputError) as refusal:
        numbers(read(text), "o")
    tables = [read(text, **{choice.setting: choice.value}) for choice in refusal.value.choices]
    assert [table["o"][0] for table in tables] == [9.104, 9104]
    for proof in ("0.512", "12.5", "1234.567", "-999.000"):
        assert numbers(read(text.replace("9.871", proof)), "o").values[0] == 9.104
    assert numbers(read(text.replace(";", ",")), "o").values[0] == 9.104
    assert of(["9.104", "10.250"]).values[0] == 9.104


def test_no_codes_keeps_every_number():
    assert_array_equal(of([1, -9999], missing=[]).values, [1, -9999])


def test_given_codes_add_to_the_proven_ones():
    assert_array_equal(of([-999, 9999, "M"], missing=[9999, "M"]).values, [nan, nan, nan])
    table = read(read("o\n-999\n0\n", missing=["0", "not -999"]))
    assert_array_equal(numbers(table, "o").values, [-999, nan])


def test_numbers_survive_sorting_filtering_and_a_new_index():
    table = read("o,p\n-999,4\n<0.2,3\n5,2\n6,1\n")
    for changed in (table[::-1], table.sort_values("p").reset_index(drop=True)):
        for version in (changed, read(changed)):
            parsed = numbers(version, "o")
            assert_array_equal(parsed.values, [6, 5, nan, nan])
            assert_array_equal(parsed.limits, [nan, nan, 0.2, nan])
            assert parsed.why is None or parsed.why.isna()[:3].all()
    kept = read(table[table.p != 3].sort_values("p"))
    assert list(reading_of(kept).rows) == [1, 2, 3]
    assert str(numbers(kept, "o").why[2]) == "missing-value code −999"


def test_the_table_is_never_changed():
    table = pd.DataFrame({"o": [1.0, -999]}, pd.date_range("2020", periods=2))
    before = table.copy()
    loaded = read(table)
    numbers(loaded, "o")
    pd.testing.assert_frame_equal(table, before)
    assert (list(loaded), table.attrs) == (["time", "o"], {})


@pytest.mark.parametrize("cells", [["a", "b"], [True, False], pd.date_range("2020", periods=2)])
def test_a_column_without_numbers_is_refused(cells):
    with pytest.raises(InputError, match=r"Row 1, column 'o'.*not a number"):
        of(cells)
