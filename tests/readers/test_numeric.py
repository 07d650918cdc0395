from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from hydroreport.errors import InputError
from hydroreport.readers import numbers, read, reading_of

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
    found = of(cells)
    assert_array_equal(found.values, [1, nan, 3])
    assert (found.values.dtype, found.why, found.limits) == (np.float64, None, None)


def test_reasons():
    found = of([1, -999, "-9999", inf, "Ice", "#DIV/0!", ">200", None])
    assert_array_equal(found.values, [1] + [nan] * 7)
    assert list(map(str, found.why[1:7])) == [
        "missing-value code −999",
        "missing-value code −9999",
        "infinite value",
        "text in place of a number",
        "spreadsheet error",
        "above the range of measurement",
    ]


def test_non_detects_in_a_file_and_in_a_dataframe():
    cells = ["<0.10", "0.2", "BDL", "< LOD", "ND", "<0,5"]
    for found in (of(cells), numbers(read("o;p\n" + ";1\n".join(cells) + ";1"), "o")):
        assert_array_equal(found.values, [nan, 0.2, nan, nan, nan, nan])
        assert_array_equal(found.limits, [0.1, nan, inf, inf, inf, 0.5])


def test_codes_that_are_real_values_stay():
    assert_array_equal(of([-1200, -999, -850, 400]).values, [-1200, -999, -850, 400])
    assert_array_equal(of([-99, -73, 55]).values, [-99, -73, 55])
    assert_array_equal(of([-99, 3, 5]).values, [nan, 3, 5])
    assert_array_equal(of([-1200.37, -999, -850.11]).values, [-1200.37, nan, -850.11])
    assert_array_equal(of(np.float32([-999.9, 1])).values, [nan, 1])


def test_given_codes_add_to_the_proven_ones():
    assert_array_equal(of([-999, 9999, "M"], missing=[9999, "M"]).values, [nan, nan, nan])
    table = read(read("o\n-999\n0\n", missing=["0", "not -999"]))
    assert_array_equal(numbers(table, "o").values, [-999, nan])


def test_numbers_survive_sorting_filtering_and_a_new_index():
    table = read("o,p\n-999,4\n<0.2,3\n5,2\n6,1\n")
    for changed in (table[::-1], table.sort_values("p").reset_index(drop=True)):
        for each in (changed, read(changed)):
            found = numbers(each, "o")
            assert_array_equal(found.values, [6, 5, nan, nan])
            assert_array_equal(found.limits, [nan, nan, 0.2, nan])
            assert found.why is None or found.why.isna()[:3].all()
    kept = read(table[table.p != 3].sort_values("p"))
    assert list(reading_of(kept).rows) == [5, 4, 2]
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
