"""The indicators to tick, by family, with presets and a search."""

from contextlib import suppress
from functools import partial

import ipywidgets as w

from hydroreport.errors import InputError
from hydroreport.indicators import FAMILIES, PRESETS, Indicator, catalogue, find
from hydroreport.panel.controller import Desk
from hydroreport.panel.state import changes
from hydroreport.panel.state.outcome import Outcome, Stage
from hydroreport.panel.widgets.controls import (
    Ticks,
    box,
    button,
    dressed,
    heading,
    mark,
    reveal,
    text,
)
from hydroreport.panel.widgets.fragments import fragment
from hydroreport.settings import fold

_PRESET_LABELS = {"efdc": "EFDC"}
# Symbols that say too little away from a table.
_LABELS = {
    "kge_alpha": "KGE α",
    "kge_beta": "KGE β",
    "kge_gamma": "KGE′ γ",
    "share_over": "Share over",
    "share_under": "Share under",
    "spearman": "Spearman",
    "persistence": "Persistence",
}


def matching(search: str) -> list[Indicator]:
    """The indicator of that very name, which may be a numbered one, then those that mention it."""
    found = []
    with suppress(InputError):
        found.append(find(search))
    for each in catalogue():
        words = fold(" ".join([each.key, each.symbol, each.name, each.family, *each.aliases]))
        if all(word in words for word in fold(search).split()):
            found.append(each)
    return list(dict.fromkeys(found))


class IndicatorList(w.VBox):
    def __init__(self, desk: Desk) -> None:
        def tick(key: str, on: bool) -> None:
            desk.change(lambda now: changes.with_indicator(now, key, on), Stage.PAIRED)

        def clear() -> None:
            desk.change(lambda now: now.state.changed(indicators=()), Stage.PAIRED)

        self.presets = {
            name: button(
                _PRESET_LABELS.get(name, name.capitalize()),
                partial(desk.set, indicators=name),
                "chip",
                summary,
            )
            for name, summary in PRESETS.items()
        }
        search = dressed(w.Text(placeholder="Search indicators: bias, Nash, within20"), "search")
        desk.watch(search, lambda typed: desk.look(search=typed.strip()))
        self.families = {family: Ticks(desk, tick, "dense") for family in FAMILIES}
        self.groups = {
            family: box("family", text("label", FAMILIES[family]), ticks)
            for family, ticks in self.families.items()
        }
        self.card = text()
        # Numbered indicators stay on the list once they have been ticked.
        self.numbered: dict[Indicator, None] = {}
        chips = box("chips", *self.presets.values(), button("None", clear, "chip"))
        super().__init__([heading("Indicators"), chips, search, *self.groups.values(), self.card])
        dressed(self, "stack")

    def show(self, now: Outcome, search: str) -> None:
        ticked = now.indicators
        self.numbered |= dict.fromkeys(map(find, ticked))
        listed = matching(search) if search else list(dict.fromkeys([*catalogue(), *self.numbered]))
        for family, ticks in self.families.items():
            own = [each for each in listed if each.family == family]
            tips = {each.key: f"{each.name}. {each.pitfall}" for each in own}
            ticks.show({each.key: _LABELS.get(each.key, each.symbol) for each in own}, ticked, tips)
            reveal(self.groups[family], own)
        for name, chip in self.presets.items():
            mark(chip, "chosen", now.settings.indicators == (name,))
        if search and listed:
            self.card.value = fragment("formulas", listed[:3], "")
        else:
            self.card.value = search and fragment("notice", "info", "No indicator matches.")
