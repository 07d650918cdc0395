"""The capstone on screen: review a flawed calibration report, then repair it in the panel."""

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from hydroreport.errors import InputError
from hydroreport.evaluation import Evaluation
from hydroreport.lessons.machinery.error_box import ErrorBox
from hydroreport.lessons.machinery.texts import paragraph, read_script, styles, view
from hydroreport.lessons.topics import capstone_study
from hydroreport.messages import Message
from hydroreport.panel import Panel
from hydroreport.panel.labels import words
from hydroreport.panel.widgets.controls import box, set_visible, styled, text


class Capstone:
    """The course's closing exercise. Show `review` in one cell and `repair` in the next."""

    def __init__(self) -> None:
        study = capstone_study.flawed()
        render = partial(paragraph, **capstone_study.quoted_numbers(study))
        self.repair = CapstoneRepair(study, render)
        self.review = CapstoneReview(render, on_done=self.repair.unlock)

    def __repr__(self) -> str:
        return words("capstone-repr")


class CapstoneReview(w.VBox):
    """The report, beside objections to it that are sound or not."""

    def __init__(self, render: Callable[[str], str], on_done: Callable[[], object]) -> None:
        self.render, self.on_done, self.script = render, on_done, read_script("capstone")
        self.ticks = {
            key: w.Checkbox(description=objection["claim"], indent=False)
            for key, objection in self.script["objection"].items()
        }
        self.errors, self.marks = ErrorBox(), text("prose")
        self.check = self.errors.button("capstone-check-review", self._check)
        report = text("exhibit", view("exhibit", list(map(render, self.script["report"]))))
        question = view("question", render(self.script["brief"]), render(self.script["ask"]))
        self.form = box("stack", text("prose", question), box("", *self.ticks.values()), self.check)
        sides = box("sides", report, box("stack", self.errors, self.form, self.marks))
        super().__init__([styles(), sides])
        styled(self, "panel lesson")

    def __repr__(self) -> str:
        return words("capstone-review-repr")

    def _check(self) -> None:
        marks = []
        for key, objection in self.script["objection"].items():
            is_sound, reason = "hint" in objection, self.render(objection["why"])
            marks.append((is_sound, self.ticks[key].value, objection["claim"], reason))
        self.marks.value = view("review", marks)
        set_visible(self.form, False)
        self.on_done()


class CapstoneRepair(w.VBox):
    """A panel with the report's set-up, above a button that tells what is still wrong."""

    def __init__(self, study: Evaluation, render: Callable[[str], str]) -> None:
        self.study, self.render, self.script = study, render, read_script("capstone")
        self.panel, self.errors, self.status = Panel(study), ErrorBox(), text("prose")
        self.advice = w.Dropdown(description=self.script["advise"], options=self.script["advice"])
        self.advice.index = None
        self.check = self.errors.button("capstone-check-repair", self._check)
        bar = box("row", styled(self.advice, "inline"), self.check)
        self.footer = box("panel lesson", box("stack talk", bar, self.errors, self.status))
        waiting = text("talk prose", render(self.script["waiting"]))
        super().__init__([box("panel lesson", styles(), waiting)])

    def __repr__(self) -> str:
        return words("capstone-repair-repr")

    def unlock(self) -> None:
        """Show the panel. It is hidden until the review is done, since its flags give answers."""
        self.children = [styles(), self.panel, self.footer]

    def _check(self) -> None:
        self.status.value = ""
        if (result := self.panel.result) is None:
            raise InputError(Message("capstone-no-result"))
        done, left = [], []
        for key, is_mended in capstone_study.mended(result, self.study).items():
            objection = self.script["objection"][key]
            if is_mended:
                done.append(objection["mended"])
            else:
                left.append((objection["claim"], self.render(objection["hint"])))
        self.status.value = view("repair", done, left) + ("" if left else self._conclusion())

    def _conclusion(self) -> str:
        if self.advice.value is None:
            return view("prompt", self.render(self.script["undecided"]))
        if [self.advice.value] != capstone_study.suitable_models(self.study):
            return view("prompt", self.render(self.script["mistaken"]))
        closing = view("prompt", self.render(self.script["conclusion"]))
        return closing + view("rule", self.render(self.script["rule"]))
