"""The cells of a published table: the headings that name indicators, and the figures."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from hydroreport import units
from hydroreport.advice.published.rounding import Number, Span, bare, is_number, number_in
from hydroreport.errors import InputError
from hydroreport.indicators import Indicator, catalogue, find
from hydroreport.readers import split_unit
from hydroreport.readers.headers import key

# RMSE over the observed mean or range: either way, over one number for all of a case's models.
_SCALED_RMSE = replace(find("srmse_mean"), key="srmse", symbol="SRMSE")
_CASE = re.compile(r"calib|valid|verif|train|test|^(cal|val)$|^(case|station|site|gau?ge)|^\d{4}")
_QUALIFIED = re.compile(r"(.+?)\s*[(\[]([^()\[\]]*)[)\]]|(.+)[ _,]+([^ _,]+)")


class Heading(NamedTuple):
    indicator: Indicator
    unit: str = ""
    case: str = ""  # as in `NSE (validation)`


class Printed(NamedTuple):
    heading: Heading
    text: str
    number: Number

    @property
    def span(self) -> Span:
        return self.number.span()


def is_case(label: str) -> bool:
    """Whether a label reads as a period, a case or a station, and so not as a model."""
    return bool(_CASE.search(key(label)))


@lru_cache(maxsize=1024)
def _spelled_out(name: str) -> Indicator | None:
    if name in ("srmse", "nrmse"):
        return _SCALED_RMSE
    return next((each for each in catalogue() if key(each.name) == name), None)


def _indicator(name: str) -> Indicator | None:
    try:
        return find(name)
    except InputError:
        return _spelled_out(key(name))


def heading_in(cell: str) -> Heading | None:
    """Of `RMSE`, `RMSE (m³/s)`, `RMSE_cal` or `Root mean square error (RMSE)`."""
    if not cell or len(cell) > 80 or is_number(cell):
        return None
    if found := _indicator(cell):
        return Heading(found, "%" if "%" in cell else "")
    if not (parts := _QUALIFIED.fullmatch(cell)):
        return None
    name, more = (part for part in parts.groups() if part is not None)
    unit = split_unit(f"{name} ({more})")[1]
    if (unit or more == "-") and (inner := heading_in(name)):
        return inner._replace(unit=units.printed(unit))
    if is_case(more) and (inner := heading_in(name)):
        return inner._replace(case=more)
    abbreviated = parts[1] and len(name) > 8 and _indicator(more)
    return Heading(abbreviated) if abbreviated else None


def figure_in(cell: str, heading: Heading, mark: str) -> Printed | None:
    number = number_in(cell, mark)
    if number is None:
        # A bound, or a mean with its spread, is not one result.
        if (
            re.search(r"\d", cell)
            and not re.search(r"[<>≤≥±#]|\+/?-", cell)
            and not heading_in(cell)
        ):
            raise InputError(
                f"{cell[:40]!r}, given for {heading.indicator.symbol}, is not a number. Correct "
                "it, or leave the cell empty."
            )
        return None
    if "%" in cell:
        heading = heading._replace(unit="%")
    # NSE (%) is 93.8, but a table may head it so and still print 0.938.
    percent = "%" in cell or (heading.unit == "%" and abs(number.value) > 1)
    if percent and heading.indicator.ideal == 1:
        number = Number(*(part / 100 for part in number))
    return Printed(heading, bare(cell).replace("-", "−"), number)
