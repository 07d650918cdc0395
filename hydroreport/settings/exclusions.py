"""The text of an exclusion: what is excluded, then perhaps where, then perhaps why."""

import re
from typing import Any, Literal, NamedTuple

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.settings import values

_TIME = r"\d{4}(?:-\d\d?(?:-\d\d?(?:[T ]\d\d?:\d\d(?::\d\d)?)?)?)?"
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_SPAN = re.compile(rf"({_TIME})? ?(?:/|to|\.\.) ?({_TIME})?", re.I)
_VALUE = re.compile(rf"(observed |predicted )?values? ?=? ?({_NUMBER})", re.I)
# The colons of a clock time, and of a station such as MW:1, do not start the reason.
_BEFORE_REASON = re.compile(r":(?!\d)")


class Exclusion(NamedTuple):
    """Observations that the user does not want scored."""

    by: Literal["time", "observed", "predicted"]
    start: str = ""  # as typed; either end of a span may be open
    end: str = ""
    value: float = 0.0
    place: str = ""  # a station, a parameter, or both; empty for all
    reason: str = ""


def parse_exclusion(typed: str) -> Exclusion:
    """Read the text of an exclusion.

    >>> exclusion = parse_exclusion("2001-05-01/2001-06-10 at Bridge: ice")
    >>> exclusion.start, exclusion.end, exclusion.place, exclusion.reason
    ('2001-05-01', '2001-06-10', 'Bridge', 'ice')
    """
    subject, *reasons = _BEFORE_REASON.split(" ".join(typed.split()), maxsplit=1)
    what, *places = re.split(" at ", subject.strip(), maxsplit=1, flags=re.I)
    place, reason = "".join(places), "".join(reasons).strip()
    if match := _VALUE.fullmatch(what.replace("−", "-")):
        value = float(match[2])
        if what.lower().startswith("predicted"):
            return Exclusion("predicted", value=value, place=place, reason=reason)
        return Exclusion("observed", value=value, place=place, reason=reason)
    if re.fullmatch(_TIME, what):
        return Exclusion("time", what, what, place=place, reason=reason)
    if (match := _SPAN.fullmatch(what)) and any(match.groups()):
        return Exclusion("time", match[1] or "", match[2] or "", place=place, reason=reason)
    raise InputError(Message("expected-exclusion", value=repr(typed)))


def _checked(value: Any) -> str:
    typed = values.text(value).strip()
    parse_exclusion(typed)
    return typed


exclusion = values.Parser(_checked, "str | datetime.date")
