"""Time zones, as files and users name them."""

import re
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from hydroreport.vocabulary.topics import topic

_OFFSET = re.compile(r"(?:UTC|GMT)? *([-+−–]) *(\d\d?)(?::?([0-5]\d))?")
_MOST_HOURS = 14


def hours_from_utc(name: str) -> float | None:
    """The hours that an abbreviation or an offset such as `UTC-3` stands for, or None."""
    name = name.strip().upper()
    if offset := _OFFSET.fullmatch(name):
        hours = int(offset[2]) + int(offset[3] or 0) / 60
        if hours > _MOST_HOURS:
            return None
        return hours if offset[1] == "+" else -hours
    return topic("zones").get(name, {}).get("hours")


def region_of(abbreviation: str) -> str | None:
    """The zone whose summer time has this abbreviation."""
    return topic("zones").get(abbreviation.strip().upper(), {}).get("region")


def zone_named(name: str) -> tzinfo | None:
    """The zone of an abbreviation, an offset or a name such as `America/Sao_Paulo`, or None."""
    hours = hours_from_utc(name)
    if hours is not None:
        return timezone(timedelta(hours=hours))
    try:
        return ZoneInfo(name.strip())
    except (KeyError, ValueError, OSError):
        return None
