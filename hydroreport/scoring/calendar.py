"""Time in a study: named periods, the warm-up, and months, seasons and years."""

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.pairing.pairs import Pairs, Times
from hydroreport.pairing.zones import span_of
from hydroreport.settings import fold
from hydroreport.settings.values import duration

CALENDAR = ("month", "season", "year", "water_year")
# By initials, which mean the same in both hemispheres.
_SEASONS = ("DJF", "MAM", "JJA", "SON")


def calendar_key(name: str) -> str | None:
    """The entry of CALENDAR that a `by` name stands for, if any."""
    key = fold(name).replace(" ", "_").replace("-", "_")
    return key if key in CALENDAR else None


def times_for(pairs: Pairs, purpose: Message) -> Times:
    """The pairs' times, or a refusal that says what needed them."""
    if pairs.time is None:
        raise pairs.time_refusal or InputError(Message("times-needed", purpose=purpose))
    return pairs.time


def period_limits(name: str, span: str) -> tuple[pd.Timestamp | None, pd.Timestamp | None]:
    """The first and last instants of `START/END`; None for an open end."""
    what = Message("period-named", name=name)
    first, last = span.split("/")
    start = span_of(first, what)[0] if first.strip() else None
    end = span_of(last, what)[1] if last.strip() else None
    if start is not None and end is not None and end < start:
        raise InputError(Message("period-backwards", name=name, span=span))
    return start, end


def warm_up_end(typed: str, start: np.datetime64) -> pd.Timestamp:
    """The first instant after a warm-up given as a date or as a length of time."""
    if typed.strip()[-1:].isalpha():
        try:
            return pd.Timestamp(start) + pd.Timedelta(duration(typed))
        except InputError as error:
            raise error.within("warm-up-not-understood") from None
    return span_of(typed, Message("warm-up-setting"))[0]


def calendar_labels(time: Times, key: str, water_year_start: int) -> pd.Categorical:
    """Each time's month (1 to 12), season, year or water year (named for the year it ends in)."""
    months = time.astype("datetime64[M]").astype(np.int64)
    if key == "season":
        return pd.Categorical.from_codes((months + 1) % 12 // 3, _SEASONS)
    if key == "month":
        return pd.Categorical.from_codes(months % 12, range(1, 13))
    shift = (13 - water_year_start) % 12 if key == "water_year" else 0
    return pd.Categorical((months + shift) // 12 + 1970)
