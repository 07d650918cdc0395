"""Times as whole microseconds, and the way between clock times and instants."""

import re
from datetime import tzinfo

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.pairing.pairs import Ints, Rows
from hydroreport.records import frozen_record
from hydroreport.settings import Settings
from hydroreport.vocabulary.zones import zone_named

# Microseconds since 1970 reach any year that a model runs to.
STAMP = "datetime64[us]"
NO_TIME = np.iinfo(np.int64).min
MINUTE = 60_000_000
HOUR = 60 * MINUTE
DAY = 24 * HOUR
_ISO = re.compile(r"\d{4}(-\d\d?(-\d\d?([T ]\d\d?:\d\d(:\d\d)?)?)?)?")


@frozen_record
class Stamps:
    """A column of times. With no zone known, the clock stands for the instants too."""

    clock: Ints
    instants: Ints  # NO_TIME where daylight saving skips the clock time or leaves it in doubt
    zone: tzinfo | None

    @classmethod
    def of(cls, times: pd.DatetimeIndex, zone: tzinfo | None) -> "Stamps":
        """The stamps of some times. `zone` is for times that name none."""
        if times.tz is not None:
            return cls(_microseconds(times.tz_localize(None)), _microseconds(times), times.tz)
        clock = _microseconds(times)
        if zone is None:
            return cls(clock, clock, None)
        try:
            aware = times.tz_localize(zone, ambiguous="infer", nonexistent="NaT")
        except Exception:  # pandas 2 raises pytz's own error where pandas 3 raises ValueError
            aware = times.tz_localize(zone, ambiguous="NaT", nonexistent="NaT")
        return cls(clock, _microseconds(aware), zone)

    def take(self, rows: Rows) -> "Stamps":
        """The stamps at these positions."""
        clock = self.clock[rows]
        return Stamps(clock, clock if self.zone is None else self.instants[rows], self.zone)


def zone_setting(model: str | None) -> str:
    """The setting that gives the zone of a model's times or, for None, of the observed ones."""
    return "observed_zone" if model is None else "model_zone"


def zone_for(model: str | None, settings: Settings) -> tzinfo | None:
    """The zone that the settings give to a model's times or, for None, to the observed ones."""
    name = settings.observed_zone if model is None else settings.model_zone.of(model)
    if not name:
        return None
    zone = zone_named(name)
    if zone is None:
        raise InputError(Message("unknown-zone-setting", setting=zone_setting(model), name=name))
    return zone


def to_clock(instants: Ints, zone: tzinfo | None) -> Ints:
    """What the clocks of a zone show at these instants."""
    if zone is None:
        return instants
    aware = pd.DatetimeIndex(instants.view(STAMP), tz="UTC").tz_convert(zone)
    return _microseconds(aware.tz_localize(None))


def midnights(clock: Ints, zone: tzinfo | None) -> Ints:
    """The instants at which days begin, even where daylight saving skips or repeats midnight."""
    if zone is None:
        return clock
    first = np.ones(len(clock), bool)
    naive = pd.DatetimeIndex(clock.view(STAMP))
    return _microseconds(naive.tz_localize(zone, ambiguous=first, nonexistent="shift_forward"))


def has_daylight_saving(zone: tzinfo | None) -> bool:
    """Whether the zone's offset from UTC can change."""
    return zone is not None and zone.utcoffset(None) is None


def span_of(typed: str, what: Message) -> tuple[pd.Timestamp, pd.Timestamp]:
    """The first and last instants of a year, month, day or time: `2020` ends on 31 December."""
    try:
        if _ISO.fullmatch(typed.strip()):
            period = pd.Period(typed.strip())
            return period.start_time, period.end_time.floor("us")
    except ValueError:
        pass
    raise InputError(Message("not-a-date-in-setting", what=what, text=typed))


def written(clock: int) -> str:
    """A clock time as a message gives it."""
    return str(np.datetime64(int(clock), "us"))[:16].replace("T", " ")


def _microseconds(times: pd.DatetimeIndex) -> Ints:
    naive = times if times.tz is None else times.tz_convert(None)
    return naive.to_numpy().astype(STAMP, copy=False).view(np.int64)


def are_dates(clock: Ints) -> bool:
    """Whether every known time is at midnight."""
    return not (clock[clock != NO_TIME] % DAY).any()
