"""The whole course as one page. Its words are those of the notebooks, so they are written once."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.resources import files

import ipywidgets as w

from hydroreport.lessons.course import START
from hydroreport.lessons.machinery.capstone import Capstone
from hydroreport.lessons.machinery.error_box import ErrorBox
from hydroreport.lessons.machinery.lesson import Lesson
from hydroreport.lessons.machinery.texts import styles
from hydroreport.lessons.topics import SYLLABUS
from hydroreport.panel.labels import words
from hydroreport.panel.widgets.controls import box, named_button, set_class, styled, text
from hydroreport.report.markup import parse
from hydroreport.report.writers.html import HtmlWriter


@dataclass(frozen=True)
class Chapter:
    """A notebook's Markdown cells, with None for each code cell, and what makes their widgets."""

    cells: list[str | None]
    make_widgets: Callable[[], list[w.Widget]]

    @property
    def title(self) -> str:
        return str(self.cells[0]).splitlines()[0].removeprefix("# ")

    def widgets(self) -> list[w.Widget]:
        """The text and the exercises, in the notebook's order."""
        exercises = iter(self.make_widgets())
        return [next(exercises) if cell is None else _prose(cell) for cell in self.cells]


class Course(w.VBox):
    """The start page, every lesson and the capstone. Each stays as the learner left it."""

    def __init__(self) -> None:
        self.chapters, self.errors = _chapters(), ErrorBox()
        self.pages: dict[int, w.VBox] = {}
        self.links = [
            self._link(chapter.title, place, "quiet") for place, chapter in enumerate(self.chapters)
        ]
        contents = box("panel lesson contents", *self.links)
        self.reading = box("reading")
        super().__init__([styles(), contents, self.reading])
        styled(self, "course")
        self.show_chapter(0)

    def __repr__(self) -> str:
        return words("course-repr")

    def show_chapter(self, place: int) -> None:
        """Show the chapter at this place in the contents. It is made when it is first opened."""
        for number, link in enumerate(self.links):
            set_class(link, "current", number == place)
        self.errors.run(partial(self._make_page, place))
        page = self.pages.get(place) or box("panel lesson talk", self.errors)
        self.reading.children = [page]

    def _make_page(self, place: int) -> None:
        if place in self.pages:
            return
        widgets = self.chapters[place].widgets()
        if place + 1 < len(self.chapters):
            label = words("course-next", title=self.chapters[place + 1].title)
            widgets.append(box("panel lesson text stack", self._link(label, place + 1, "primary")))
        self.pages[place] = box("chapter", *widgets)

    def _link(self, label: str, place: int, classes: str) -> w.Button:
        return named_button(label, partial(self.show_chapter, place), classes, label)


def _chapters() -> list[Chapter]:
    """The start page, and then the lessons and the capstone in the order of its links."""
    folder = files("hydroreport.notebooks")
    start = (folder / START).read_text("utf-8")
    exercises: dict[str, Callable[[], list[w.Widget]]] = {
        f"lessons.Lesson({number})": partial(_lesson_widgets, number) for number in SYLLABUS
    }
    exercises["lessons.Capstone()"] = _capstone_widgets
    chapters = [Chapter(_cells(start), list)]
    for name in re.findall(r"\]\(([\w-]+\.ipynb)\)", start):
        notebook = (folder / name).read_text("utf-8")
        for call, make_widgets in exercises.items():
            if call in notebook:
                chapters.append(Chapter(_cells(notebook), make_widgets))
    return chapters


def _lesson_widgets(number: int) -> list[w.Widget]:
    return [Lesson(number)]


def _capstone_widgets() -> list[w.Widget]:
    capstone = Capstone()
    return [capstone.review, capstone.repair]


def _cells(notebook: str) -> list[str | None]:
    """A notebook's cells, without those that tell how to run a cell or lead to another notebook."""
    return [
        "".join(cell["source"]) if cell["cell_type"] == "markdown" else None
        for cell in json.loads(notebook)["cells"]
        if "notebook-only" not in cell["metadata"].get("tags", ())
    ]


def _prose(markdown: str) -> w.VBox:
    return box("panel lesson text", text("prose", HtmlWriter().write(parse(markdown))))
