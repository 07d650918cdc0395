"""A lesson: predict, experiment, check, and one rule."""

from typing import Any

import ipywidgets as w

from hydroreport.errors import InputError
from hydroreport.evaluation import Evaluation
from hydroreport.lessons.machinery.error_box import Guard
from hydroreport.lessons.machinery.experiment_view import Bench
from hydroreport.lessons.machinery.scripts import script, styles, told, view
from hydroreport.lessons.topics import (
    agreement,
    correlation,
    evidence,
    observed_range,
    outliers,
    patterns,
    pooling,
    zeros,
)
from hydroreport.panel.widgets.controls import box, dressed, reveal, text

# Each module has its EXPERIMENTS, and a script of the same name in templates/lessons.
SYLLABUS = dict(
    enumerate(
        (correlation, observed_range, agreement, outliers, zeros, patterns, pooling, evidence), 1
    )
)


class Lesson(w.VBox):
    """One of the course's lessons, by its number. `result` is the evaluation on screen."""

    def __init__(self, number: int) -> None:
        if number not in SYLLABUS:
            raise InputError(f"There is no lesson {number!r}. Give 1 to {len(SYLLABUS)}.")
        module = SYLLABUS[number]
        self.number, self.experiments = number, module.EXPERIMENTS
        self.script = script(module.__name__.rpartition(".")[2])
        self.guard = guard = Guard()
        self.steps, self.card, self.rule = text("grow"), text("grow prose"), text("grow prose")
        self.choice = w.RadioButtons()
        self.predict = guard.button("Lock in my prediction", self._predict)
        self.check = guard.button("Check my prediction", self._check)
        self.onward = guard.button("Next question", lambda: self._ask(self.place + 1))
        self.again = guard.button("Start again", lambda: self._ask(0), "quiet")
        self.answer, self.slot = box("stack answer", self.choice, self.predict), box("")
        talk = box("row", self.card, self.check, self.onward)
        super().__init__(
            [
                styles(),
                box("row header", self.steps, self.again),
                box("stack talk", guard, talk, self.answer, self.rule),
                self.slot,
            ]
        )
        dressed(self, "panel lesson")
        self.choice.observe(self._chosen, "index")
        self._ask(0)

    @property
    def result(self) -> Evaluation:
        self.bench.worker.wait()
        return self.bench.trial.result

    @property
    def words(self) -> dict[str, Any]:
        return self.script["experiment"][self.place]

    def __repr__(self) -> str:
        return f"Lesson {self.number} (run this cell in JupyterLab to take it)"

    def _ask(self, place: int) -> None:
        self.bench = Bench(self.experiments[place], self.script["experiment"][place], self._moved)
        self.place = place
        self.choice.options = self.words["options"]
        self.choice.index = None
        self.predict.disabled = self.check.disabled = True
        situation, question = (
            told(self.words[part], first=self.bench.start) for part in ("situation", "question")
        )
        self._show("Predict", view("question", situation, question))

    def _chosen(self, _: object) -> None:
        self.predict.disabled = self.choice.index is None

    def _predict(self) -> None:
        self._show("Experiment", view("task", self.choice.value, told(self.words["task"])))

    def _moved(self) -> None:
        self.check.disabled = False

    def _check(self) -> None:
        experiment, words = self.experiments[self.place], self.words
        # An explanation may take a second to compute.
        self.check.disabled = True
        explanation = told(
            words["explanation"],
            first=self.bench.start,
            then=experiment.at(**experiment.asked),
            at=experiment.at,
            **experiment.facts(experiment),
        )
        self.bench.move(**experiment.asked)
        self._show("Check", view("verdict", self.choice.value, words["answer"], explanation))

    def _show(self, step: str, card: str) -> None:
        count = len(self.experiments)
        last, checked = self.place == count - 1, step == "Check"
        simulated = any(
            source.simulated for source in self.bench.start.result.assessment.study.pairs.sources
        )
        self.steps.value = view("steps", step, self.place + 1, count, simulated)
        self.card.value = card
        self.rule.value = view("rule", told(self.script["rule"])) if checked and last else ""
        # The evidence is not on the page at all until the prediction is made.
        self.slot.children = [] if step == "Predict" else [self.bench]
        reveal(self.answer, step == "Predict")
        reveal(self.check, step == "Experiment")
        reveal(self.onward, checked and not last)
        reveal(self.again, step != "Predict" or self.place)
