"""The flags as plain data."""

from collections.abc import Iterable
from typing import Any

from hydroreport.advice import Flag

_FIELDS = (
    *("code", "level", "title", "finding", "paragraphs", "summary"),
    *("remedy", "source", "message"),
)


def flag_values(flags: Iterable[Flag]) -> list[dict[str, Any]]:
    """Turn flags into dictionaries, because a template may see only plain data."""
    values = []
    for flag in flags:
        table = flag.table
        fields = {name: getattr(flag, name) for name in _FIELDS}
        fields["is_published"] = bool(flag.references)
        values.append(fields | {"table": table._asdict() if table else None})
    return values
