"""The capstone: review a flawed calibration report, then repair it in the panel."""

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from hydroreport.errors import InputError
from hydroreport.evaluation import Evaluation
from hydroreport.lessons.machinery.error_box import Guard
from hydroreport.lessons.machinery.scripts import script, styles, told, view
from hydroreport.lessons.topics import capstone_study
from hydroreport.panel import Panel
from hydroreport.panel.widgets.controls import box, dressed, reveal, text

Teller = Callable[[str], str]


class Capstone:
    """Show `review` in one cell and `repair` in the next."""

    def __init__(self) -> None:
        study = capstone_study.flawed()
        tell = partial(told, **capstone_study.figures_of(study))
        self.repair = Repair(study, tell)
        self.review = Review(tell, done=self.repair.unlock)

    def __repr__(self) -> str:
        return "Capstone (show its .review, and then its .repair)"


class Review(w.VBox):
    """The report, beside objections to it that are sound or not."""

    def __init__(self, tell: Teller, done: Callable[[], object]) -> None:
        self.tell, self.done, self.words = tell, done, script("capstone")
        self.ticks = {
            key: w.Checkbox(description=each["claim"], indent=False)
            for key, each in self.words["objection"].items()
        }
        self.guard, self.marks = Guard(), text("prose")
        self.check = self.guard.button("Check my review", self._check)
        report = text("exhibit", view("exhibit", [tell(each) for each in self.words["report"]]))
        ask = text("prose", view("question", tell(self.words["brief"]), tell(self.words["ask"])))
        self.form = box("stack", ask, box("", *self.ticks.values()), self.check)
        sides = box("sides", report, box("stack", self.guard, self.form, self.marks))
        super().__init__([styles(), sides])
        dressed(self, "panel lesson")

    def __repr__(self) -> str:
        return "The capstone's review (run this cell in JupyterLab)"

    def _check(self) -> None:
        marks = [
            ("hint" in each, self.ticks[key].value, each["claim"], self.tell(each["why"]))
            for key, each in self.words["objection"].items()
        ]
        self.marks.value = view("review", marks)
        reveal(self.form, False)
        self.done()


class Repair(w.VBox):
    """`panel` holds the report's set-up, and a button under it tells what is still wrong."""

    def __init__(self, study: Evaluation, tell: Teller) -> None:
        self.study, self.tell, self.words = study, tell, script("capstone")
        self.panel, self.guard, self.status = Panel(study), Guard(), text("prose")
        self.advice = w.Dropdown(description=self.words["advise"], options=self.words["advice"])
        self.advice.index = None
        self.check = self.guard.button("Check my repair", self._check)
        bar = box("row", dressed(self.advice, "inline"), self.check)
        self.desk = box("panel lesson", box("stack talk", bar, self.guard, self.status))
        # The panel's flags would give the review away.
        waiting = text("talk prose", tell(self.words["waiting"]))
        super().__init__([box("panel lesson", styles(), waiting)])

    def __repr__(self) -> str:
        return "The capstone's repair (run this cell in JupyterLab)"

    def unlock(self) -> None:
        self.children = [styles(), self.panel, self.desk]

    def _check(self) -> None:
        self.status.value = ""
        if (result := self.panel.result) is None:
            raise InputError("The panel has no result to check. Mend what it says, or press Undo.")
        mended, objections = capstone_study.mended(result, self.study), self.words["objection"]
        done = [objections[key]["mended"] for key in mended if mended[key]]
        left = [
            (objections[key]["claim"], self.tell(objections[key]["hint"]))
            for key in mended
            if not mended[key]
        ]
        self.status.value = view("repair", done, left) + ("" if left else self._conclusion())

    def _conclusion(self) -> str:
        if self.advice.value is None:
            return view("prompt", self.tell(self.words["undecided"]))
        if [self.advice.value] != capstone_study.suitable(self.study):
            return view("prompt", self.tell(self.words["mistaken"]))
        closing = view("prompt", self.tell(self.words["conclusion"]))
        return closing + view("rule", self.tell(self.words["rule"]))
