"""The flags as plain data."""

from collections.abc import Iterable
from typing import Any

from hydroreport.advice import Flag

_FIELDS = ("code", "level", "title", "finding", "paragraphs", "remedy", "source", "message")


def flag_values(flags: Iterable[Flag]) -> list[dict[str, Any]]:
    """Turn flags into dictionaries, because a template may see only plain data."""
    return [{name: getattr(flag, name) for name in _FIELDS} for flag in flags]
