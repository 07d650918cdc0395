import html
import re

import pytest

import hydroreport as hr


class Learner:
    """Takes a lesson by its controls."""

    def __init__(self, number, question=1):
        self.lesson = hr.lessons.Lesson(number)
        for _ in range(question - 1):
            self.predict()
            self.lesson.check.click()
            self.lesson.next.click()

    def predict(self, option=None):
        self.lesson.choice.value = option or self.lesson.texts["answer"]
        self.lesson.predict.click()

    def move(self, **position):
        """The pooled indicators, by model, with the sliders there."""
        for name, value in position.items():
            self.lesson.experiment_view.sliders[name].value = value
        assert self.lesson.experiment_view.errors.value == ""
        return self.lesson.result.composite.set_index("model")

    @property
    def flags(self):
        """The codes of those on screen."""
        return set(re.findall(r'data-flag="(.+?)"', self.lesson.experiment_view.flags.value))


@pytest.fixture
def learner():
    return Learner


@pytest.fixture
def read():
    """The words that an HTML widget shows."""
    return lambda widget: " ".join(html.unescape(re.sub("<[^>]+>", "", widget.value)).split())


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """The course saves in the working folder."""
    monkeypatch.chdir(tmp_path)
