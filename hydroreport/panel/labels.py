"""Settings as the panel labels them, in its boxes and in refusals written for Python or a shell."""

import re
from collections.abc import Mapping
from typing import Any

from hydroreport.errors import InputError
from hydroreport.messages import naming_options
from hydroreport.panel.box_text import NONE
from hydroreport.settings import EVERY, Settings

_LABELS = {
    "require": "Requirements",
    "tolerance": "Tolerance, %",
    "missing": "Missing codes",
    "non_detects": "Non-detects",
    "warm_up": "Warm-up",
    "by": "Score by",
    "run_reading": "File",
    "runs": "Model runs",
    "source": "Observations or pairs",
    "plots": "Figures",
    "ratings": "Rating schemes",
}
POOL_STATIONS = "Pool the stations"
# How the dropdowns for reading a file show their values.
VALUE_LABELS = {
    "separator": {",": "comma", ";": "semicolon", "tab": "tab", "space": "space", "|": "bar"},
    "decimal": {".": "point", ",": "comma"},
    "date_order": {"dmy": "day first", "mdy": "month first", "ymd": "year first"},
}
_SHELL_OPTION = re.compile(r" \(--[^()]*\)")
_SETTING = re.compile(r"`(\w+)`|(?<=[Ss]et )(date_order|base_date|header_row)\b")


def label_of(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " ").capitalize())


def panel_option(setting: str, value: Any) -> str:
    """A setting as the label of its box, with what to put there.

    >>> panel_option("run_reading", {"A": {"date_order": "dmy"}})
    '“Date order” (day first) for the file of A'
    """
    if setting == "run_reading" and isinstance(value, Mapping):
        return ", ".join(
            f"{panel_option(name, given)} for the file of {'each run' if run == EVERY else run}"
            for run, options in value.items()
            for name, given in options.items()
        )
    if setting == "by" and value in ([], ()):
        return f"“{POOL_STATIONS}”"
    label = f"“{label_of(setting)}”"
    if value is None or value is ...:
        return label
    typed = _as_typed(value)
    return f"{label} ({VALUE_LABELS.get(setting, {}).get(typed, typed)})"


def _as_typed(value: Any) -> str:
    if isinstance(value, Mapping):
        return "; ".join(
            _as_typed(item) if name == EVERY else f"{_as_typed(name)} = {_as_typed(item)}"
            for name, item in value.items()
        )
    if isinstance(value, list | tuple):
        return ", ".join(map(_as_typed, value)) or NONE
    if isinstance(value, bool):
        return str(value).lower()
    return "…" if value is ... else str(value)


def has_blank(value: Any) -> bool:
    """Whether a suggested value holds `...`, which stands for one that only the user knows."""
    if isinstance(value, Mapping):
        value = list(value.items())
    return any(map(has_blank, value)) if isinstance(value, list | tuple) else value is ...


def settings_in(refusal: InputError) -> list[str]:
    """The settings that a refusal names, in its choices or in its message."""
    settings = []

    def collect(setting: str, value: Any) -> str:
        settings.append(setting)
        return ""

    with naming_options(collect):
        words = str(refusal)
    return settings or [match[1] or match[2] for match in _SETTING.finditer(words)]


def reworded(words: str) -> str:
    def labelled(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        return f"“{label_of(name)}”" if name in Settings.options() else found[0]

    return _SETTING.sub(labelled, _SHELL_OPTION.sub("", words))
