"""The flags as plain data."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from hydroreport.advice import Flag

_NUMBER = re.compile(r"[−+]?\d|–$")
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
        fields["table"] = None
        if table:
            columns = zip(*table.rows, strict=True)
            numeric = [all(map(_NUMBER.match, column)) for column in columns]
            fields["table"] = table._asdict() | {"numeric": numeric}
        values.append(fields)
    return values


def in_brief(flag: Flag, leader: str) -> dict[str, Any]:
    """Give one case for page one, and the other models to which the flag applies.

    The case is that of the `leader`, if it has one, because the verdict is about that model.
    """
    cases = sorted(flag.numbers.get("cases", ()), key=lambda case: case.get("model") != leader)
    if not cases or "model" not in cases[0]:
        return {"brief": flag.summary[0], "other_models": []}
    models = list(dict.fromkeys(case["model"] for case in cases if "model" in case))
    reordered = replace(flag, numbers={**flag.numbers, "cases": cases})
    return {"brief": reordered.summary[0], "other_models": models[1:]}
