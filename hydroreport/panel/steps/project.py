"""The Project step: the set-up as a project to open again, and as a Python call."""

from functools import partial
from pathlib import Path

from hydroreport.errors import InputError
from hydroreport.evaluation.saving import python_call
from hydroreport.files import expanded
from hydroreport.messages import Message
from hydroreport.panel.controller import Controller
from hydroreport.panel.labels import words
from hydroreport.panel.state import projects
from hydroreport.panel.state.session import Notice
from hydroreport.panel.state.setup import Outcome, Stage
from hydroreport.panel.steps.data_sidebar import open_files
from hydroreport.panel.widgets.controls import box, button, heading, path_box, text, upload_button
from hydroreport.panel.widgets.downloads import DownloadLink, file_stem
from hydroreport.panel.widgets.fragments import fragment, no_result_html
from hydroreport.settings.project import project_text


class ProjectStep:
    """Saves and opens projects, and shows the settings as Python and as TOML."""

    def __init__(self, controller: Controller, link: DownloadLink) -> None:
        def save(path: str) -> None:
            controller.submit(lambda: self._save(expanded(path).absolute()))

        def open_path(path: str) -> None:
            open_files(controller, [path])

        self.session = controller.session
        # What was last saved at each path, and from which data.
        self.written: dict[Path, tuple[bytes, object]] = {}
        self.sidebar = box(
            "",
            heading("panel-save"),
            button("panel-download-project", lambda: link.send(self._zip_file), "primary"),
            text("hint", words("panel-download-project-hint")),
            path_box("panel-save-as", "study.toml", "panel-save", save),
            text("hint", words("panel-save-as-hint")),
            heading("panel-open"),
            upload_button("panel-upload-project", partial(open_files, controller)),
            text("hint", words("panel-upload-project-hint")),
            path_box("panel-project-path", "study.toml", "panel-open", open_path),
        )
        self.listings = text("listings")
        self.main = box("scroll", self.listings)

    def show(self, outcome: Outcome) -> None:
        """Draw the step."""
        inputs = outcome.setup.inputs
        if outcome.stage is Stage.EMPTY:
            self.listings.value = no_result_html(outcome)
        else:
            listings = python_call(inputs), project_text(outcome.settings)
            self.listings.value = fragment("listings", *listings, inputs.source or inputs.runs)

    def _outcome_to_save(self) -> Outcome:
        self.session.refresh()
        if self.session.outcome.setup.no_models:
            raise InputError(Message("panel-no-model"))
        return self.session.outcome

    def _zip_file(self) -> tuple[str, bytes]:
        outcome = self._outcome_to_save()
        stem = file_stem(outcome.settings, "study")
        content = projects.project_zip(outcome, stem)
        if outcome.settings.templates:
            self.session.notice = Notice(Message("panel-templates-not-in-zip"), "info")
        return f"{stem}-project.zip", content

    def _save(self, path: Path, *, replace: bool = False) -> None:
        outcome = self._outcome_to_save()
        if not path.suffix:
            path = path.with_name(f"{path.name}.toml")
        data = outcome.setup.given_files, outcome.settings.example, outcome.setup.inputs.project
        content, saved_data = self.written.get(path, (None, None))
        own_content = content if saved_data == data else None
        if not replace and projects.would_replace(outcome, path, own_content):
            question = Message("panel-project-exists", path=path)
            insist = partial(self._save, path, replace=True)
            self.session.notice = Notice(question, "question", Message("panel-replace"), insist)
        else:
            self.written[path] = projects.save(outcome, path), data
            self.session.notice = Notice(Message("panel-saved", path=path), "done")
