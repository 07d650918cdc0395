"""The controls that bring data in: uploads, paths, pasted text, examples and runs."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

import ipywidgets as w

from hydroreport.errors import InputError
from hydroreport.evaluation.inputs import parts_of
from hydroreport.examples import EXAMPLES
from hydroreport.messages import Message
from hydroreport.panel.controller import Controller
from hydroreport.panel.labels import words
from hydroreport.panel.server.upload_limit import upload_limit
from hydroreport.panel.state import changes, projects
from hydroreport.panel.state.session import Change, Notice
from hydroreport.panel.state.setup import Outcome, Stage
from hydroreport.panel.widgets.controls import (
    box,
    button,
    collapsible,
    heading,
    named_button,
    path_box,
    styled,
    text,
    upload_button,
)
from hydroreport.panel.widgets.setting_boxes import SettingBoxes, settings_of
from hydroreport.readers import Upload


def open_files(controller: Controller, sources: Sequence[str | Upload]) -> None:
    """Open one data file, or a project with the files that came with it."""
    session = controller.session

    def job() -> None:
        controller.begin("panel-reading")
        if project := next(filter(projects.is_project, sources), None):
            uploads = [source for source in sources if isinstance(source, Upload)]
            setup, note = projects.open_project(project, uploads)
            session.notice = Notice(note, "info") if note else None
            session.load(lambda _: setup)
        elif len(sources) > 1:
            raise InputError(Message("panel-open-one-file"))
        else:
            session.load(lambda old: changes.with_source(old, sources[0]))

    controller.submit(job)


class DataSidebar(w.VBox):
    """The ways to open observations and runs, and the settings that pair them."""

    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        open_sources = partial(open_files, controller)
        self.cells = w.Textarea(description=words("panel-cells"))
        self.run_name = w.Text(
            description=words("panel-run-name"), placeholder=words("panel-run-name-default")
        )
        self.run_rows = box("stack")
        self.run_files: dict[str, str | None] = {}
        self.pairing = SettingBoxes(controller, settings_of("pair", but=["observed", "time"]))
        examples = []
        for name, summary in EXAMPLES.items():
            load = partial(self._load, partial(changes.with_example, name=name))
            examples.append(named_button(name.capitalize(), load, "", summary))
        paste = collapsible("panel-paste", self.cells, button("panel-use-cells", self._use_cells))
        super().__init__(
            [
                heading("panel-observations-or-pairs"),
                styled(upload_button("panel-upload-file", open_sources), "primary"),
                text("hint", words("panel-upload-limit", megabytes=upload_limit() // 10**6)),
                path_box("panel-path", "data/flows.csv", "panel-open", lambda p: open_sources([p])),
                styled(paste, "paste"),
                heading("panel-examples"),
                box("pairs", *examples),
                heading("panel-model-runs"),
                self.run_rows,
                self.run_name,
                upload_button("panel-upload-runs", self._add_runs),
                path_box(
                    "panel-run-path", "runs/a.csv", "panel-add", lambda p: self._add_runs([p])
                ),
                collapsible("panel-pairing", self.pairing),
            ]
        )

    def show(self, outcome: Outcome) -> None:
        """Show the pairing settings and the list of runs."""
        self.pairing.show(outcome.settings)
        # An example's own runs have no file, and cannot be removed.
        files: dict[str, str | None] = dict.fromkeys(outcome.runs)
        for name, run in outcome.run_sources.items():
            part = parts_of(run)[0]
            file = part if isinstance(part, str) else getattr(part.data, "name", None)
            files[name] = PurePath(file).name if isinstance(file, str) else words("panel-in-memory")
        if files != self.run_files:
            self.run_rows.children = [self._run_row(name, file) for name, file in files.items()]
            self.run_files = files

    def _run_row(self, name: str, file: str | None) -> w.VBox:
        def remove() -> None:
            self.controller.change(lambda old: changes.without_run(old, name), Stage.EMPTY)

        origin = text("hint name", file or words("panel-from-example"))
        parts = [box("grow", text("name", name), origin)]
        if file:
            tooltip = words("panel-remove-run", run=name)
            parts.append(named_button(words("panel-remove"), remove, "quiet", tooltip))
        return box("row run", *parts)

    def _use_cells(self) -> None:
        if cells := self.cells.value.strip("\r\n"):
            open_files(self.controller, [f"{cells}\n"])

    def _add_runs(self, sources: Sequence[str | Upload]) -> None:
        change = partial(changes.with_runs, sources=sources, name=self.run_name.value.strip())
        self.run_name.value = ""
        self._load(change, explore=False)

    def _load(self, change: Change, *, explore: bool = True) -> None:
        self.controller.submit(lambda: self.controller.session.load(change, explore=explore))
