"""The cells of a published table: the headings that name indicators, and the values under them."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from hydroreport import units
from hydroreport.advice.published.rounding import (
    RoundedNumber,
    Span,
    is_number,
    number_in,
    without_remarks,
)
from hydroreport.errors import InputError
from hydroreport.indicators import Indicator, catalogue, find
from hydroreport.messages import Message
from hydroreport.readers import split_unit
from hydroreport.readers.headers import key
from hydroreport.vocabulary import topic

# RMSE over the observed mean or range: either way, over one number for all of a case's models.
_SCALED_RMSE = replace(find("srmse_mean"), key="srmse", symbol="SRMSE")
# A name, and a qualifier in brackets or as its last word.
_QUALIFIED = re.compile(r"(.+?)\s*[(\[]([^()\[\]]*)[)\]]|(.+)[ _,]+([^ _,]+)")
_BOUND_OR_SPREAD = re.compile(r"[<>≤≥±#]|\+/?-")


class IndicatorHeading(NamedTuple):
    """What the heading of a column of values says."""

    indicator: Indicator
    unit: str = ""
    case: str = ""  # as in `NSE (validation)`


class PrintedValue(NamedTuple):
    """The value of an indicator, as a table prints it."""

    heading: IndicatorHeading
    text: str
    number: RoundedNumber

    @property
    def indicator(self) -> Indicator:
        return self.heading.indicator

    @property
    def span(self) -> Span:
        return self.number.span()


def reads_as(label: str, meaning: str) -> bool:
    """Whether the whole label fits one of the patterns for published tables in the vocabulary."""
    return bool(re.fullmatch(topic("review")["published"][meaning], key(label)))


def is_case(label: str) -> bool:
    """Whether a label reads as a period, a case or a station, and so not as a model."""
    return bool(re.search(topic("review")["published"]["case_label"], key(label)))


@lru_cache(maxsize=1024)
def _indicator_named(name: str) -> Indicator | None:
    try:
        return find(name)
    except InputError:
        if reads_as(name, "scaled_rmse"):
            return _SCALED_RMSE
        by_full_name = {key(indicator.name): indicator for indicator in reversed(catalogue())}
        return by_full_name.get(key(name))


def heading_in(cell: str) -> IndicatorHeading | None:
    """Read a heading such as `RMSE`, `RMSE (m³/s)`, `RMSE_cal` or `Mean absolute error (MAE)`."""
    if not cell or len(cell) > 80 or is_number(cell):
        return None
    if indicator := _indicator_named(cell):
        return IndicatorHeading(indicator, "%" if "%" in cell else "")
    parts = _QUALIFIED.fullmatch(cell)
    if not parts:
        return None
    name, qualifier = (part for part in parts.groups() if part is not None)
    unit = split_unit(f"{name} ({qualifier})")[1]
    if (unit or qualifier == "-") and (heading := heading_in(name)):
        return heading._replace(unit=units.printed(unit))
    if is_case(qualifier) and (heading := heading_in(name)):
        return heading._replace(case=qualifier)
    # A long name may be followed by its symbol in brackets.
    if parts[1] and len(name) > 8 and (indicator := _indicator_named(qualifier)):
        return IndicatorHeading(indicator)
    return None


def value_in(cell: str, heading: IndicatorHeading, decimal_mark: str) -> PrintedValue | None:
    """Read the value in a cell. A bound, or a mean with its spread, is not one result."""
    number = number_in(cell, decimal_mark)
    if number is None:
        if re.search(r"\d", cell) and not _BOUND_OR_SPREAD.search(cell) and not heading_in(cell):
            raise InputError(
                Message("published-not-a-number", cell=cell[:40], symbol=heading.indicator.symbol)
            )
        return None
    if "%" in cell:
        heading = heading._replace(unit="%")
    # NSE (%) is 93.8, but a table may head it so and still print 0.938.
    percent = "%" in cell or (heading.unit == "%" and abs(number.value) > 1)
    if percent and heading.indicator.ideal == 1:
        number = RoundedNumber(*(part / 100 for part in number))
    return PrintedValue(heading, without_remarks(cell).replace("-", "−"), number)
