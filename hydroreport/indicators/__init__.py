"""The catalogue of indicators, and the sums that they are computed from."""

from hydroreport.indicators.arrays import Scores, score
from hydroreport.indicators.blocks import errors
from hydroreport.indicators.catalogue import (
    EFDC_LABELS,
    PRESETS,
    catalogue,
    find,
    register,
    resolve,
)
from hydroreport.indicators.indicator import DISCOURAGED_ALONE, FAMILIES, Indicator, Score
from hydroreport.indicators.references import REFERENCES, Reference
from hydroreport.indicators.sums import Sums
from hydroreport.indicators.time_order import GaugeSeries, TimeOrderIndicator

__all__ = [
    "DISCOURAGED_ALONE",
    "EFDC_LABELS",
    "FAMILIES",
    "PRESETS",
    "REFERENCES",
    "GaugeSeries",
    "Indicator",
    "Reference",
    "Score",
    "Scores",
    "Sums",
    "TimeOrderIndicator",
    "catalogue",
    "errors",
    "find",
    "register",
    "resolve",
    "score",
]
