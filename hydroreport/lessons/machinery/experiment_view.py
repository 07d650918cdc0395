"""An experiment on screen: its sliders beside the indicators, figures and flags that they move."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import ipywidgets as w

from hydroreport.lessons.displays import figures_html, flags_html
from hydroreport.lessons.machinery.error_box import Guard
from hydroreport.lessons.machinery.experiment import Experiment, Trial
from hydroreport.lessons.machinery.scripts import told, view
from hydroreport.panel.controller import from_browser
from hydroreport.panel.widgets.controls import box, dressed, text
from hydroreport.panel.worker import Worker


class Bench(w.VBox):
    """`words` is the experiment's part of the script. `moved` hears of each move of a slider."""

    def __init__(
        self, experiment: Experiment, words: Mapping[str, Any], moved: Callable[[], object]
    ) -> None:
        self.experiment, self.words, self.moved = experiment, words, moved
        self.start = self.trial = experiment.at()
        self.sliders = {
            name: w.SelectionSlider(
                options=[(each.form.format(v).replace("-", "−"), v) for v in each.values],
                value=each.start,
                description=words["sliders"][name],
            )
            for name, each in experiment.sliders.items()
        }
        self.table, self.plots, self.flags = text("scores"), text("plots"), text("findings")
        self.guard = Guard()
        self._drawn: dict[tuple[Any, ...], str] = {}
        controls = box("stack controls", *self.sliders.values(), self.table)
        shown = box("stack shown", self.guard, self.plots, self.flags)
        super().__init__([controls, shown])
        dressed(self, "bench")
        # Not guarded: a lesson that cannot start fails its cell.
        self._draw()
        # A drag sends many values. The worker draws the latest, and skips those that it overtook.
        self.worker = Worker(partial(self.guard.run, self._draw), lambda busy: None)
        for slider in self.sliders.values():
            slider.observe(self._follow, "value")

    def move(self, **position: Any) -> None:
        for name, value in position.items():
            self.sliders[name].value = value

    def _follow(self, _: object) -> None:
        self.worker.submit(partial(self.guard.run, self.moved))
        if not from_browser():
            self.worker.wait()

    def _draw(self) -> None:
        position = {name: slider.value for name, slider in self.sliders.items()}
        self.trial = trial = self.experiment.at(**position)
        self.table.value = self._scores(trial)
        self.flags.value = flags_html(trial.result.flags, opened=1)
        # The figures take nine tenths of the time, and a slider goes back and forth.
        if (place := tuple(position.values())) not in self._drawn:
            self._drawn[place] = figures_html(trial.result, self.experiment.figure_size)
        self.plots.value = self._drawn[place]

    def _scores(self, trial: Trial) -> str:
        *others, last = models = trial.result.assessment.study.models
        columns = [(model, trial, model) for model in models]
        if self.experiment.keeps_start:
            first, now = (f"{last} at first", f"{last} now") if others else ("At first", "Now")
            columns[-1:] = [(first, self.start, ""), (now, trial, "")]
        readers: list[tuple[str, str, Callable[[Trial, str], str]]] = [
            (each.symbol, each.name, partial(_number, each.key))
            for each in trial.result.assessment.selection.indicators
        ]
        units = {
            each.symbol: trial.unit(each) for each in trial.result.assessment.selection.indicators
        }
        extra = self.words.get("rows", {})
        readers += [(label, label, partial(_worded, source)) for label, source in extra.items()]
        rows = [
            (label, name, units.get(label), _cells(read, columns, self.start))
            for label, name, read in readers
        ]
        remark = told(self.words.get("remark", ""), now=trial)
        return view("scores", [heading for heading, _, _ in columns], rows, remark)


def _number(key: str, trial: Trial, model: str) -> str:
    return trial.number(key, model)


def _worded(source: str, trial: Trial, _: str) -> str:
    return told(source, now=trial)


def _cells(
    read: Callable[[Trial, str], str], columns: list[tuple[str, Trial, str]], start: Trial
) -> list[tuple[str, bool]]:
    """Each cell of a row, and whether it has changed since the start."""
    cells = [(read(trial, model), read(start, model)) for _, trial, model in columns]
    return [(now, now != before) for now, before in cells]
