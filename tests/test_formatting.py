import math

import pytest

from hydroreport.formatting import share, significant, with_unit


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.000512349, "0.000512"),
        (37.42, "37.4"),
        (9.996, "10.0"),
        (12345.6, "12,346"),
        (-0.5, "−0.500"),
        (2.6e-7, "2.60×10⁻⁷"),
        (0, "0"),
        (math.nan, "–"),
    ],
)
def test_significant_figures(value, text):
    assert significant(value) == text


def test_a_near_miss_is_not_rounded_to_the_ideal():
    texts = [significant(value, ideal=1) for value in (0.99931, 0.99962, 0.999996, 1.0004, 1)]
    assert texts == ["0.9993", "0.9996", "0.999996", "1.0004", "1.00"]


def test_units():
    assert [with_unit("5", unit) for unit in ("%", "m", "")] == ["5%", "5 m", "5"]


def test_a_share_reads_0_or_100_only_if_it_is():
    texts = [share(percent) for percent in (0, 0.31, 4.1, 66.7, 99.96, 100 - 1e-9, 100)]
    assert texts == ["0%", "0.31%", "4%", "67%", "99.96%", "100%", "100%"]
