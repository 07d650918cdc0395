"""A setting's value as the text in its box, and back."""

import re
from collections.abc import Mapping
from typing import Any

from hydroreport.errors import InputError
from hydroreport.settings import EVERY
from hydroreport.settings.options import Option

# An empty box means the default, so this stands for no missing codes at all.
NONE = "none"


def as_text(value: Any, option: Option) -> str:
    if isinstance(value, Mapping):
        parts = (f"{'' if k == EVERY else f'{k} = '}{as_text(v, option)}" for k, v in value.items())
        return ("; " if option.form == "shared" else "\n").join(parts)
    if isinstance(value, tuple):
        return "\n".join(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def as_value(text: str, option: Option) -> Any:
    """What `Settings.replace` takes; None, for the default, if nothing is typed."""
    if not text.strip() or option.form == "one":
        return text.strip() or None
    parts = re.split("[;\n]" if option.form == "shared" else "\n", text)
    parts = [part.strip() for part in parts if part.strip()]
    if option.form == "list":
        return parts
    named = {}
    for part in parts:
        name, _, value = (each.strip() for each in part.rpartition("="))
        if not name and option.form == "named":
            raise InputError(f"Write each line as {option.metavar}; {part!r} is not.")
        if (name or EVERY) in named:
            raise InputError(f"There are two values for {name or 'all'}. Keep one.")
        named[name or EVERY] = value
    return named
