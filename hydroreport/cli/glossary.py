"""The catalogue as text for a terminal."""

from itertools import groupby

import click

from hydroreport.indicators import FAMILIES, PRESETS, REFERENCES, catalogue, find, resolve
from hydroreport.indicators.catalogue import NOTATION, NUMBERED_KEYS
from hydroreport.messages import Message


def overview() -> str:
    """Every indicator by family, then the numbered keys and the presets."""
    page = click.HelpFormatter(max_width=100)
    for family, members in groupby(catalogue(), lambda indicator: indicator.family):
        with page.section(FAMILIES[family]):
            page.write_dl([(f"{indicator.key:<14}", indicator.name) for indicator in members])
    with page.section(_words("numbered")):
        page.write_dl([(f"{key:<14}", meaning) for key, meaning in NUMBERED_KEYS.items()])
    with page.section(_words("presets")):
        page.write_dl([(f"{key:<14}", meaning) for key, meaning in PRESETS.items()])
    return page.getvalue() + "\n" + _words("hint")


def explanation(key: str) -> str:
    """An indicator's formula, range and pitfall, or the indicators that a preset holds."""
    preset = key.strip().lower()
    if preset in PRESETS:
        keys = ", ".join(indicator.key for indicator in resolve(preset))
        return f"{preset}: {PRESETS[preset]}\n{keys}"
    indicator = find(key)
    low, high = (f"{end:g}".replace("inf", "∞") for end in indicator.range)
    source = REFERENCES.get(indicator.reference)
    rows = {
        "key": ", ".join((indicator.key, *indicator.aliases)),
        "family": FAMILIES[indicator.family],
        "formula": indicator.formula,
        "notation": NOTATION,
        "range": _words("limits", low=low, high=high, ideal=indicator.ideal),
        "unit": indicator.unit_for(_words("unit-of-data")) or _words("no-unit"),
        "pitfall": indicator.pitfall,
        "source": source.entry if source else "",
    }
    page = click.HelpFormatter(max_width=100)
    with page.section(f"{indicator.name} ({indicator.symbol})"):
        page.write_dl([(_words(label), str(text)) for label, text in rows.items() if text])
    return page.getvalue().rstrip()


def _words(code: str, **values: object) -> str:
    return str(Message(f"glossary-{code}", **values))
