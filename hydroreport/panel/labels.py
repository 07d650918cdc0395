"""The panel's words, from templates/messages/panel.toml, and its names for the settings."""

import logging
from collections.abc import Mapping
from typing import Any

from hydroreport.errors import InputError
from hydroreport.messages import Message, naming_options
from hydroreport.panel.box_text import NONE
from hydroreport.panel.state.entries import Entry
from hydroreport.settings import EVERY

# The values of the dropdowns for reading a file, each with the code of its label.
READING_VALUES = {
    "separator": {
        ",": "panel-comma",
        ";": "panel-semicolon",
        "tab": "panel-tab",
        "space": "panel-space",
        "|": "panel-bar",
    },
    "decimal": {".": "panel-point", ",": "panel-comma"},
    "date_order": {"dmy": "panel-day-first", "mdy": "panel-month-first", "ymd": "panel-year-first"},
}


def words(code: str, /, **values: Any) -> str:
    """Word a message at once, since a widget takes only text."""
    return str(Message(code, **values))


def setting_label(setting: str) -> str:
    """The label of a setting's box."""
    return words("panel-setting-label", setting=setting)


def value_labels(setting: str) -> dict[str, str]:
    """The labels of a setting's values, if the panel has its own for them."""
    return {value: words(code) for value, code in READING_VALUES.get(setting, {}).items()}


def panel_option(setting: str, value: Any) -> str:
    """Name a setting in a message by the label of its box, with what to put there.

    >>> panel_option("run_reading", {"A": {"date_order": "dmy"}})
    '“Date order” (day first) for the file of A'
    """
    if setting == "run_reading" and isinstance(value, Mapping):
        parts = []
        for run, options in value.items():
            code = "panel-option-of-every-run" if run == EVERY else "panel-option-of-run"
            parts += [words(code, box=panel_option(*pair), run=run) for pair in options.items()]
        return ", ".join(parts)
    if setting == "by" and value in ([], ()):
        return words("panel-option", label=words("panel-pool-stations"))
    label = setting_label(setting)
    if value is None or value is ...:
        return words("panel-option", label=label)
    typed = _suggested_text(value)
    typed = value_labels(setting).get(typed, typed)
    return words("panel-option-and-value", label=label, value=typed)


def entry_label(entry: Entry) -> str:
    """Name one value of a setting, as in “Periods” (dry = 2020/2021)."""
    value = entry.value if entry.name is None else {entry.name: entry.value}
    return panel_option(entry.setting, value)


def _suggested_text(value: Any) -> str:
    if isinstance(value, Mapping):
        parts = []
        for name, item in value.items():
            prefix = "" if name == EVERY else f"{_suggested_text(name)} = "
            parts.append(prefix + _suggested_text(item))
        return "; ".join(parts)
    if isinstance(value, list | tuple):
        return ", ".join(map(_suggested_text, value)) or NONE
    if isinstance(value, bool):
        return str(value).lower()
    return "…" if value is ... else str(value)


def settings_named_by(refusal: InputError) -> list[str]:
    """The settings in a refusal's choices, and those that its message names with `option`."""
    settings = []

    def collect(setting: str, value: Any) -> str:
        settings.append(setting)
        return ""

    with naming_options(collect):
        str(refusal)
    return settings


def error_text(error: Exception) -> str:
    """Word a refusal for the panel, or say that any other error is hydroreport's own fault."""
    if isinstance(error, InputError):
        with naming_options(panel_option):
            return str(error)
    logging.getLogger(__name__).debug("The panel met an error", exc_info=error)
    return words("panel-crashed", kind=type(error).__name__, error=error)
