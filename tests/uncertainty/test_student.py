import numpy as np
import pytest
from scipy import stats

from hydroreport.uncertainty import student_t


@pytest.mark.parametrize("probability", [0.99, 0.5, 0.2, 0.05, 0.01, 1e-4, 1e-7, 1e-12])
def test_the_critical_value_is_scipys(probability):
    freedom = np.array([1, 1.3, 2, 2.5, 3, 4, 7.7, 20, 255, 1e4, 1e6, np.inf])
    expected = stats.t.isf(probability / 2, freedom)
    assert student_t(probability, freedom) == pytest.approx(expected, rel=1e-5)


def test_one_number_gives_the_value_in_the_printed_tables():
    assert student_t(0.05, 2) == pytest.approx(4.303, abs=5e-4)
