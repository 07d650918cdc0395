"""A setting's value as the text in its box, and back."""

import re
from collections.abc import Mapping
from typing import Any

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.settings import EVERY
from hydroreport.settings.options import Option

# An empty box means the default, so this word stands for an empty list.
NONE = "none"


def as_text(value: Any, option: Option) -> str:
    """Write a setting's value as the user would type it."""
    if isinstance(value, Mapping):
        parts = []
        for name, item in value.items():
            prefix = "" if name == EVERY else f"{name} = "
            parts.append(prefix + as_text(item, option))
        return ("; " if option.form == "shared" else "\n").join(parts)
    if isinstance(value, tuple):
        return "\n".join(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def as_value(text: str, option: Option) -> Any:
    """Read typed text as `Settings.replace` takes it. An empty box gives None, the default."""
    if not text.strip() or option.form == "one":
        return text.strip() or None
    if option.form == "named":
        # A semicolon can be part of a name. Between two named values, it separates them.
        text = re.sub(r"(=[^=;\n]*);(?=.*=)", "\\1\n", text)
    parts = re.split("[;\n]" if option.form == "shared" else "\n", text)
    parts = [part.strip() for part in parts if part.strip()]
    if option.form == "list":
        return parts
    values = {}
    for part in parts:
        name, _, value = map(str.strip, part.rpartition("="))
        if not name and option.form == "named":
            raise InputError(Message("panel-line-needs-name", form=option.metavar, line=part))
        if (name or EVERY) in values:
            raise InputError(Message("panel-two-values", name=name))
        values[name or EVERY] = value
    return values
