"""Keeping the set-up: as a project to open again, and as the Python call that redoes it."""

from functools import partial
from pathlib import Path

from hydroreport.errors import InputError
from hydroreport.evaluation.saving import python_call
from hydroreport.files import expanded
from hydroreport.panel.controller import Desk
from hydroreport.panel.state import projects
from hydroreport.panel.state.outcome import Outcome, Stage
from hydroreport.panel.state.session import Message
from hydroreport.panel.steps.data_sidebar import take
from hydroreport.panel.steps.explore import waiting
from hydroreport.panel.widgets.controls import box, button, heading, path_box, text, uploader
from hydroreport.panel.widgets.downloads import Delivery, stem_of
from hydroreport.panel.widgets.fragments import fragment
from hydroreport.settings.project import project_text


class ProjectStep:
    def __init__(self, desk: Desk, delivery: Delivery) -> None:
        def save(path: str) -> None:
            desk.do(lambda: self._save(expanded(path).absolute()))

        self.session = desk.session
        self.written: dict[Path, bytes] = {}
        self.side = box(
            "",
            heading("Save"),
            button("Download the project", lambda: delivery.hand(self._packed), "primary"),
            text("hint", "One zip file with the settings and the data, to open here again."),
            path_box("Save as", "study.toml", "Save", save),
            text(
                "hint",
                "A project file that points to your files, so that the report follows each new "
                "model run. Uploaded data go in a folder beside it.",
            ),
            heading("Open"),
            uploader("Upload a project", partial(take, desk)),
            text("hint", "A project's zip file, or a .toml file together with its data files."),
            path_box("Path of a project", "study.toml", "Open", lambda path: take(desk, [path])),
        )
        self.listing = text("listings")
        self.main = box("scroll", self.listing)

    def show(self, now: Outcome) -> None:
        inputs = now.state.inputs
        if now.stage is Stage.EMPTY:
            self.listing.value = waiting(now)
        else:
            listings = python_call(inputs), project_text(now.settings)
            self.listing.value = fragment("listings", *listings, inputs.source or inputs.runs)

    def _current(self) -> Outcome:
        self.session.refresh()
        if self.session.now.state.no_models:
            raise InputError(self.session.now.problem)
        return self.session.now

    def _packed(self) -> tuple[str, bytes]:
        now = self._current()
        stem = stem_of(now.settings, "study")
        content = projects.packed(now, stem)
        if now.settings.templates:
            self.session.message = Message("The folder of templates is not in the zip.", "info")
        return f"{stem}-project.zip", content

    def _save(self, path: Path, *, replace: bool = False) -> None:
        now, path = self._current(), path if path.suffix else path.with_name(f"{path.name}.toml")
        if not replace and projects.would_replace(now, path, self.written):
            again = partial(self._save, path, replace=True)
            words = f"{path} exists and holds another set-up. Replace it, or give another name."
            self.session.message = Message(words, "question", "Replace it", again)
        else:
            self.written[path] = projects.save(now, path)
            self.session.message = Message(f"Saved {path}.", "done")
