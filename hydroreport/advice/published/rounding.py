"""A printed number, and the values that it can stand for."""

import math
import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from hydroreport.readers.cells import NUMBER, digits_of, tidy

# The arithmetic behind a table is not exact either, and may be in single precision.
_SLACK = 2e-6
_POWER = re.compile(r" ?[×x·*] ?10\^?([+-]?\d+)$")
# Stars, a letter or a remark in brackets, after the number.
_REMARK = re.compile(r"(?<=[\d%]) ?([*†]+|[a-df-z]|\([^()]*\))$")


class Span(NamedTuple):
    """A value, and the least and the most that it can be."""

    value: float
    low: float
    high: float

    def times(self, other: "Span") -> "Span":
        ends = [a * b if a and b else 0.0 for a in self[1:] for b in other[1:]]
        return Span(self.value * other.value, min(ends), max(ends))

    def size(self) -> "Span":
        return Span(abs(self.value), max(self.low, -self.high, 0.0), max(-self.low, self.high))

    def squared(self) -> "Span":
        return self.size().times(self.size())

    def root(self) -> "Span":
        return Span(*(math.sqrt(max(end, 0)) for end in self))

    def subtracted_from(self, number: float) -> "Span":
        return Span(number - self.value, number - self.high, number - self.low)

    def inverse(self) -> "Span":
        """Of the size."""
        value, low, high = self.size()
        return Span(*(1 / end if end else math.inf for end in (value, high, low)))

    def is_below(self, other: "Span") -> bool:
        return self.high < other.low

    def differs(self, other: "Span") -> bool:
        return self.is_below(other) or other.is_below(self)


def exact(value: float) -> Span:
    return Span(value, value, value)


class Number(NamedTuple):
    """A number as it is printed."""

    value: float
    step: float  # of its last digit
    # The same if its last zeros are padding: programs write 1200 and 1200.0 for 1.2×10³.
    widest: float

    def span(self, *, literal: bool = False) -> Span:
        """What it can stand for, rounded or truncated. `literal` trusts the zero of 2.0 or 20."""
        size = abs(self.value)
        step = self.step if literal and size < 100 else self.widest
        high = (size + step) * (1 + _SLACK)
        span = Span(size, (size - step / 2) * (1 - _SLACK) if size else -high, high)
        return span.subtracted_from(0) if self.value < 0 else span

    def apart(self, other: "Number") -> bool:
        """Whether two numbers of one column differ by more than their rounding."""
        return abs(self.value - other.value) > (self.step + other.step) / 2 * (1 + _SLACK)


@lru_cache(maxsize=4096)
def bare(cell: str) -> str:
    """The cell's number without remarks, and with `e` for a power of ten."""
    return _POWER.sub(r"e\1", _REMARK.sub("", tidy(cell)))


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    return bool(digits_of(bare(cell))[1])


def number_in(cell: str, mark: str) -> Number | None:
    """None if the cell is not a plain number. `mark` settles a number such as 1,234."""
    said, text = digits_of(bare(cell))
    if not text or said not in ("", "%"):
        return None
    if not re.fullmatch(NUMBER[mark], text):
        mark = "," if mark == "." else "."
    text = re.sub(f"[ '{',' if mark == '.' else '.'}]", "", text).replace(",", ".")
    if len(text) > 40 or re.search(r"[eE][+-]?\d{3}", text) or abs(float(text)) > 1e100:
        return None
    whole = "." not in text.removesuffix(".0")
    forms = Decimal(text), Decimal(text).normalize() if whole else Decimal(text)
    return Number(float(text), *(float(f"1e{each.as_tuple().exponent}") for each in forms))
