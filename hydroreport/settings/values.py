"""Turns what users type (in Python, a shell, a project file or the panel) into setting values."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from numbers import Real
from typing import Any, TypeVar

from hydroreport.errors import InputError, unknown
from hydroreport.messages import Message

Value = TypeVar("Value")

EVERY = "*"


class Named(Mapping[str, Value]):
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
        # The order matters: it is the order of runs, periods and sections in the report.
        return isinstance(other, Mapping) and list(self.items()) == list(other.items())

    def __repr__(self) -> str:
        return repr(self._items)

    @cached_property
    def by_folded_name(self) -> dict[str, str]:
        """Each name as it was given, by the form in which it is compared."""
        return {fold(name): name for name in self._items}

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


@dataclass(frozen=True)
class Parser:
    """Checks a value that a user gave, and converts it to the form that is stored."""

    convert: Callable[[Any], Any]
    # The type that users may pass, as Python code. It is written into keywords.py.
    accepts: str

    def __call__(self, value: Any) -> Any:
        return self.convert(value)

    def accepting(self, accepts: str) -> "Parser":
        """The same parser, for a setting whose users pass another type."""
        return replace(self, accepts=accepts)


def _expected(kind: str, value: Any, **limits: float) -> InputError:
    return InputError(Message(f"expected-{kind}", value=repr(value), **limits))


def _text(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.15g}s"
    if isinstance(value, bool) or not isinstance(value, str | Real):
        raise InputError(Message("expected-text", type=type(value).__name__))
    return str(value)


def _encoding(value: Any) -> str:
    try:
        b"\0\0\0\0".decode(_text(value))
    except (LookupError, ValueError):
        raise _expected("encoding", value) from None
    return _text(value)


def _boolean(value: Any) -> bool:
    answers = {"true": True, "yes": True, "false": False, "no": False}
    if fold(value) not in answers:
        raise _expected("true-or-false", value)
    return answers[fold(value)]


def _duration(value: Any) -> str:
    """A length of time with its unit, kept as typed: `90min`, `2h`, `30D`."""
    import pandas as pd

    typed = _text(value).strip()
    if typed.endswith("d") and typed[-2:-1].isdigit():
        typed = typed[:-1] + "D"  # pandas warns of a small d
    has_unit = any(letter.isalpha() for letter in typed)  # a bare number would be nanoseconds
    try:
        if has_unit and pd.Timedelta(typed) >= pd.Timedelta(0):
            return typed
    except (ValueError, OverflowError):
        pass
    raise _expected("duration", value)


def _time_shift(value: Any) -> str:
    """A length of time with or without a sign: `-1h`, `+30min`."""
    import pandas as pd

    typed = _text(value).strip().replace("−", "-")
    try:
        length = _duration(typed[1:] if typed.startswith(("+", "-")) else typed)
    except InputError:
        raise _expected("time-shift", value) from None
    if pd.Timedelta(length) > pd.Timedelta(days=366):
        raise _expected("time-shift", value)
    return f"-{length}" if typed.startswith("-") else length


def _period(value: Any) -> str:
    """`START/END`, from that text or from a pair of dates. Either end may be left empty."""
    if isinstance(value, list | tuple):
        value = "/".join("" if end is None else _text(end) for end in value)
    if _text(value).count("/") != 1:
        raise _expected("period", value)
    return _text(value)


def _event(value: Any) -> str:
    """A period that has both its ends."""
    if not all(end.strip() for end in _period(value).split("/")):
        raise _expected("event", value)
    return _period(value)


def _paths(value: Any) -> str | tuple[str, ...]:
    """A file, a folder or a pattern, or a list of them."""
    if not isinstance(value, list | tuple):
        return _text(value)
    if not value:
        raise _expected("paths", value)
    paths = tuple(dict.fromkeys(map(_text, value)))
    return paths if len(paths) > 1 else paths[0]


text = Parser(_text, "str")
label = Parser(_text, "str | int")  # columns, sheets and stations may be numbered
path = Parser(_text, "str | PathLike[str]")
paths = Parser(_paths, "Data")
day = Parser(_text, "str | datetime.date")
encoding = Parser(_encoding, "str")
boolean = Parser(_boolean, "bool")
duration = Parser(_duration, "str | datetime.timedelta")
time_shift = Parser(_time_shift, "str | datetime.timedelta")
event = Parser(_event, "str | Sequence[str | datetime.date]")
period = Parser(_period, "str | Sequence[str | int | datetime.date | None]")


def number(low: float = -math.inf, high: float = math.inf, *, percent: bool = False) -> Parser:
    """A finite number from `low` to `high`. A percentage may also be typed as `5%`."""

    def convert(value: Any) -> float:
        try:
            typed = _text(value).strip()
            result = float(typed.removesuffix("%") if percent else typed)
        except ValueError:
            raise _expected("number", value) from None
        if math.isfinite(result) and low <= result <= high:
            return result
        if math.isfinite(high):
            raise _expected("number-between", value, low=low, high=high)
        if math.isfinite(low):
            raise _expected("number-from", value, low=low)
        raise _expected("finite-number", value)

    return Parser(convert, "float | str" if percent else "float")


def whole_number(low: int, high: int) -> Parser:
    """A whole number from `low` to `high`."""

    def convert(value: Any) -> int:
        result = number(low, high)(value)
        if not result.is_integer():
            raise _expected("whole-number", value)
        return int(result)

    return Parser(convert, "int")


def choice(*words: str) -> Parser:
    """One of these words, in any case."""

    def convert(value: Any) -> str:
        word = fold(_text(value))
        if word not in words:
            raise unknown(Message("noun-setting-value"), value, words)
        return word

    return Parser(convert, f"Literal{list(words)}")


def list_of(parser: Parser = text, *, commas: bool = False) -> Parser:
    """One value or a list of them, without repeats. `commas` also splits text at commas."""

    def convert(items: Any) -> tuple[Any, ...]:
        if isinstance(items, Mapping):
            raise _expected("list", items)
        if isinstance(items, str) or not isinstance(items, Iterable):
            items = [items]
        if commas:
            words = ",".join(map(_text, items)).split(",")
            items = [word.strip() for word in words if word.strip()]
        return tuple(dict.fromkeys(map(parser, items)))

    item_type = "str" if commas else parser.accepts
    return Parser(convert, f"{item_type} | Iterable[{item_type}]")


def by_name(parser: Parser = text, *, shared: bool = False, names: str = "str") -> Parser:
    """Values by name, where `names` is the names' type. With `shared`, one value may serve all."""

    def convert(items: Any) -> Named[Any]:
        if not isinstance(items, Mapping):
            if not shared:
                raise _expected("values-by-name", items)
            items = {EVERY: items}
        return Named({_text(name): parser(value) for name, value in items.items()})

    mapping = f"Mapping[{names}, {parser.accepts}]"
    return Parser(convert, f"{parser.accepts} | {mapping}" if shared else mapping)
