"""A box or a dropdown for any setting, made from the settings record's own description."""

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as w
from markupsafe import escape

from hydroreport.panel.box_text import as_text, as_value
from hydroreport.panel.controller import Desk, explained
from hydroreport.panel.labels import label_of, reworded
from hydroreport.panel.state.outcome import Outcome, Stage, State
from hydroreport.panel.widgets.controls import Pick, box, button, dressed, mark, text
from hydroreport.settings import Settings
from hydroreport.settings.options import Option

_OPTIONS, _DEFAULTS = Settings.options(), Settings()
# A change to how data are read or paired may need a second one before there is a result again.
_NEEDS = {"read": Stage.UNREAD, "pair": Stage.READ}
_HINTS = {
    "require": "delta95<=5\nrmse<=0.15",
    "periods": "calibration = 2020-01-01/2020-12-31\nvalidation = 2021-01-01/",
    "tolerance": "10",
    "absolute_tolerance": "0.15, or salinity = 1.5; level = 0.1",
    "warm_up": "2020-03-01, or 30D",
    "observed_zone": "UTC-3, or America/Sao_Paulo",
    "model_zone": "UTC, or run A = UTC",
    "datum_offset": "0.12, or Pier = 0.12",
    "station_map": "observed station = model station",
    "parameter_map": "observed parameter = model parameter",
    "title": "",
    "sections": "findings\ntables",
    "stations": "One on each line",
    "parameters": "One on each line",
    "date": "today",
    "authors": "One on each line",
}


def _hint(option: Option) -> str:
    """The shell's `[PARAMETER=]UNIT` as `unit, or parameter = unit`."""
    names, _, value = option.metavar.lower().removeprefix("[").rpartition("]")
    named = f", or {names.partition('=')[0]}={value}" if names else ""
    return f"{value}{named}".replace("|", " or ").replace("=", " = ").replace("'", "")


class Field(w.VBox):
    """One setting. `live` sends each keystroke; `change` is for a value kept elsewhere."""

    def __init__(
        self,
        desk: Desk,
        name: str,
        *,
        live: bool = False,
        change: Callable[[Outcome, Any], State] | None = None,
    ) -> None:
        super().__init__()
        self.desk, self.name, self.live, self.option = desk, name, live, _OPTIONS[name]
        self.change = change or (lambda now, value: now.state.changed(**{name: value}))
        option, label = self.option, label_of(name)
        self.default = as_text(getattr(_DEFAULTS, name), option)
        # The setting as we last knew it. Text is replaced only if something else changes it.
        self.known = self.default
        worded = option.form == "one" and "|" in option.metavar and option.metavar.islower()
        self.choices = option.metavar.split("|") if worded else []
        lines = option.form in ("list", "named")
        if self.choices:
            self.entry = Pick(desk, label, self._commit, option.help)
        else:
            self.entry = (w.Textarea if lines else w.Text)(
                description=label,
                tooltip=option.help,
                placeholder=_HINTS.get(name, self.default or _hint(option)),
                continuous_update=live,
            )
            desk.watch(self.entry, self._commit)
        self.refusal = text("refusal")
        self.children = [self.entry, self.refusal]
        if not (live or change):
            # Leaving a box sends it. The button is somewhere to leave it for.
            apply = (
                [button("Apply", lambda: self._commit(self.entry.value), "apply")] if lines else []
            )
            self.children += (box("row top help", text("hint grow", option.help), *apply),)
        dressed(self, "field")

    def show(self, value: Any) -> None:
        typed = as_text(value, self.option)
        shown = "" if typed == self.default else typed
        if self.choices:
            others = [each for each in self.choices if each != self.default]
            self.entry.show(self.default or "not set", others, shown)
        elif typed != self.known:
            self.entry.value, self.known = shown, typed
            self._refuse("")

    def _refuse(self, reason: str) -> None:
        """The reason stays by the box, since the click that leaves it closes any message."""
        self.refusal.value = reason and escape(f"Not applied. {reworded(reason)}")
        mark(self, "refused", reason)

    def _commit(self, typed: str) -> None:
        def job() -> None:
            try:
                value = as_value(typed, self.option)
                typist = self if self.live else None
                needs = _NEEDS.get(self.option.stage, Stage.SCORED)
                session.apply(lambda now: self.change(now, value), needs, typist)
            except Exception as error:
                self._refuse("" if self.choices else explained(error))
                raise
            self._refuse("")
            parsed = getattr(_DEFAULTS.replace(**{self.name: value}), self.name)
            self.known = as_text(parsed, self.option)

        session = self.desk.session
        self.desk.do(job, typing=self.live)


class Fields(w.VBox):
    def __init__(self, desk: Desk, names: Iterable[str], *, live: bool = False) -> None:
        super().__init__([Field(desk, name, live=live) for name in names])
        dressed(self, "stack")

    def show(self, settings: Settings) -> None:
        for field in self.children:
            field.show(getattr(settings, field.name))


def of_stages(*stages: str, but: Iterable[str]) -> list[str]:
    """The settings of these stages that have no control of their own."""
    taken = set(but)
    return [n for n, each in _OPTIONS.items() if each.stage in stages and n not in taken]
