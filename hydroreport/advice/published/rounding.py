"""A printed number, and the values that it can stand for."""

import math
import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from hydroreport.readers.cells import NUMBER, digits_of, tidy

# The arithmetic behind a table is not exact either, and may be in single precision.
_SLACK = 2e-6
_OTHER_MARK = {".": ",", ",": "."}
_POWER = re.compile(r" ?[×x·*] ?10\^?([+-]?\d+)$")
# Stars, a letter or a remark in brackets, after the number.
_REMARK = re.compile(r"(?<=[\d%]) ?([*†]+|[a-df-z]|\([^()]*\))$")


class Span(NamedTuple):
    """A value, and the least and the most that it can be."""

    value: float
    low: float
    high: float

    def times(self, other: "Span") -> "Span":
        """The product of two values."""
        ends = [a * b if a and b else 0.0 for a in self[1:] for b in other[1:]]
        return Span(self.value * other.value, min(ends), max(ends))

    def size(self) -> "Span":
        """The absolute value."""
        return Span(abs(self.value), max(self.low, -self.high, 0.0), max(-self.low, self.high))

    def squared(self) -> "Span":
        """The square."""
        return self.size().times(self.size())

    def root(self) -> "Span":
        """The square root, or 0 for a negative value."""
        return Span(*(math.sqrt(max(end, 0)) for end in self))

    def subtracted_from(self, number: float) -> "Span":
        """The number less this value."""
        return Span(number - self.value, number - self.high, number - self.low)

    def inverse(self) -> "Span":
        """One over the absolute value."""
        value, low, high = self.size()
        return Span(*(1 / end if end else math.inf for end in (value, high, low)))

    def is_below(self, other: "Span") -> bool:
        """Whether it is certainly less than the other."""
        return self.high < other.low

    def differs(self, other: "Span") -> bool:
        """Whether the two cannot be equal."""
        return self.is_below(other) or other.is_below(self)


def exact(value: float) -> Span:
    """A value that has not been rounded."""
    return Span(value, value, value)


class RoundedNumber(NamedTuple):
    """A number as it is printed."""

    value: float
    step: float  # of its last digit
    # The same if its last zeros are padding: programs write 1200 and 1200.0 for 1.2×10³.
    padded_step: float

    def span(self, *, literal: bool = False) -> Span:
        """What it can stand for, rounded or truncated. `literal` trusts the zero of 2.0 or 20."""
        size = abs(self.value)
        step = self.step if literal and size < 100 else self.padded_step
        high = (size + step) * (1 + _SLACK)
        span = Span(size, (size - step / 2) * (1 - _SLACK) if size else -high, high)
        return span.subtracted_from(0) if self.value < 0 else span

    def differs(self, other: "RoundedNumber") -> bool:
        """Whether two numbers of one column differ by more than their rounding."""
        return abs(self.value - other.value) > (self.step + other.step) / 2 * (1 + _SLACK)


@lru_cache(maxsize=4096)
def without_remarks(cell: str) -> str:
    """The cell's number without remarks, and with `e` for a power of ten."""
    return _POWER.sub(r"e\1", _REMARK.sub("", tidy(cell)))


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    """Whether the cell holds a number, with or without remarks."""
    return bool(digits_of(without_remarks(cell))[1])


def number_in(cell: str, decimal_mark: str) -> RoundedNumber | None:
    """Read a plain number, or give None. `decimal_mark` settles a number such as 1,234."""
    qualifier, text = digits_of(without_remarks(cell))
    if not text or qualifier not in ("", "%"):
        return None
    if not re.fullmatch(NUMBER[decimal_mark], text):
        decimal_mark = _OTHER_MARK[decimal_mark]
    text = re.sub(f"[ '{_OTHER_MARK[decimal_mark]}]", "", text).replace(",", ".")
    if len(text) > 40 or re.search(r"[eE][+-]?\d{3}", text) or abs(float(text)) > 1e100:
        return None
    printed = Decimal(text)
    is_whole = "." not in text.removesuffix(".0")
    unpadded = printed.normalize() if is_whole else printed
    return RoundedNumber(float(text), _last_digit(printed), _last_digit(unpadded))


def _last_digit(number: Decimal) -> float:
    """The value of one in the number's last place: 0.01 for 3.14."""
    return float(f"1e{number.as_tuple().exponent}")
