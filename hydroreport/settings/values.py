"""Turning what users type (in Python, a shell, a project file or a widget) into setting values."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, timedelta
from numbers import Real
from typing import Any, Generic, TypeVar

from hydroreport.errors import InputError, unknown

Value = TypeVar("Value")
Parser = Callable[[Any], Any]

EVERY = "*"


class Named(Mapping[str, Value], Generic[Value]):
    """An immutable, ordered, hashable mapping. The name `*` stands for every name not given."""

    def __init__(self, items: Mapping[str, Value] | Iterable[tuple[str, Value]] = ()) -> None:
        self._items = dict(items)

    def __getitem__(self, name: str) -> Value:
        return self._items[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __eq__(self, other: object) -> bool:
        # Order is meaning here: it is the order of runs, periods and sections in the report.
        return isinstance(other, Mapping) and list(self.items()) == list(other.items())

    def __repr__(self) -> str:
        return repr(self._items)

    def of(self, *names: str) -> Value | None:
        """The value for the first of `names` that has one (in any case), else that for `*`."""
        for name in (*names, EVERY):
            if name in self._items:
                return self._items[name]
            for key, value in self._items.items():
                if fold(key) == fold(name):
                    return value
        return None


def fold(name: object) -> str:
    """A name as it is compared: whatever its case or padding."""
    return " ".join(str(name).split()).casefold()


def text(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.15g}s"
    if isinstance(value, bool) or not isinstance(value, str | Real):
        raise InputError(f"expected text, not {type(value).__name__}")
    return str(value)


def encoding(value: Any) -> str:
    try:
        b"\0\0\0\0".decode(text(value))
    except (LookupError, ValueError):
        raise InputError(f"expected an encoding such as cp1250 or gbk, not {value!r}") from None
    return text(value)


def number(low: float = -math.inf, high: float = math.inf, *, suffix: str = "") -> Parser:
    def parse(value: Any) -> float:
        try:
            result = float(text(value).strip().removesuffix(suffix))
        except ValueError:
            raise InputError(f"expected a number, not {value!r}") from None
        if not (math.isfinite(result) and low <= result <= high):
            bounds = f"from {low:g} to {high:g}" if math.isfinite(high) else f"of {low:g} or more"
            wanted = f"a number {bounds}" if math.isfinite(low) else "a finite number"
            raise InputError(f"expected {wanted}, not {value!r}")
        return result

    return parse


def whole(low: int, high: int) -> Parser:
    def parse(value: Any) -> int:
        result = number(low, high)(value)
        if not result.is_integer():
            raise InputError(f"expected a whole number, not {value!r}")
        return int(result)

    return parse


def truth(value: Any) -> bool:
    answers = {"true": True, "yes": True, "false": False, "no": False}
    if fold(value) not in answers:
        raise InputError(f"expected true or false, not {value!r}")
    return answers[fold(value)]


def choice(*options: str) -> Parser:
    def parse(value: Any) -> str:
        word = fold(text(value))
        if word not in options:
            raise unknown("value", value, options)
        return word

    return parse


def duration(value: Any) -> str:
    """A length of time with its unit, kept as typed: `90min`, `2h`, `30D`."""
    import pandas as pd

    typed = text(value).strip()
    try:
        # A bare number would be read as nanoseconds.
        if any(letter.isalpha() for letter in typed):
            typed = typed[:-1] + "D" if typed[-1] == "d" and typed[-2:-1].isdigit() else typed
            if pd.Timedelta(typed) >= pd.Timedelta(0):
                return typed
    except (ValueError, OverflowError):
        pass
    raise InputError(f"expected a length of time such as 90min, 2h or 30D, not {value!r}")


def span(value: Any) -> str:
    """`START/END`, from that text or from a pair of dates. Either end may be left empty."""
    if isinstance(value, list | tuple):
        value = "/".join("" if end is None else text(end) for end in value)
    if text(value).count("/") != 1:
        raise InputError(f"expected START/END such as 2020-01-01/2020-12-31, not {value!r}")
    return text(value)


def several(item: Parser = text, *, commas: bool = False) -> Parser:
    """One value or a list of them, without repeats. `commas` also splits text at commas."""

    def parse(value: Any) -> tuple[Any, ...]:
        if isinstance(value, Mapping):
            raise InputError("expected a list")
        values = [value] if isinstance(value, str) or not isinstance(value, Iterable) else value
        if commas:
            values = [word.strip() for part in values for word in text(part).split(",")]
            values = [word for word in values if word]
        return tuple(dict.fromkeys(item(each) for each in values))

    return parse


def named(item: Parser = text, *, shared: bool = False) -> Parser:
    """Values by name. With `shared`, a single value stands for every name."""

    def parse(value: Any) -> Named[Any]:
        if not isinstance(value, Mapping):
            if not shared:
                raise InputError(f"expected values by name, such as {{'A': ...}}, not {value!r}")
            value = {EVERY: value}
        return Named({text(name): item(each) for name, each in value.items()})

    return parse
