"""The controls that bring data in: uploads, paths, pasted text, examples and runs."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

import ipywidgets as w
from markupsafe import escape

from hydroreport.examples import EXAMPLES
from hydroreport.panel.controller import Controller
from hydroreport.panel.labels import words
from hydroreport.panel.server.upload_limit import upload_limit
from hydroreport.panel.state import changes, opening
from hydroreport.panel.state.folders import paths_of
from hydroreport.panel.state.session import Change
from hydroreport.panel.state.setup import Outcome, Stage
from hydroreport.panel.widgets.controls import (
    box,
    button,
    collapsible,
    heading,
    named_button,
    path_box,
    set_visible,
    styled,
    text,
    upload_button,
)
from hydroreport.panel.widgets.setting_boxes import SettingBoxes, settings_of
from hydroreport.readers import Upload
from hydroreport.settings import Settings


def open_files(controller: Controller, sources: Sequence[str | Upload]) -> None:
    """Open data, or a project with the files that came with it."""

    def job() -> None:
        controller.begin("panel-reading")
        opening.open_sources(controller.session, sources)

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
        self.stations_name = text("name grow")
        remove = button("panel-remove", lambda: self._set_stations(None), "quiet")
        self.stations_row = box("row run", self.stations_name, remove)
        self.stations = collapsible(
            "panel-stations-file",
            self.stations_row,
            upload_button("panel-upload-stations", lambda files: self._set_stations(files[0])),
            path_box("panel-stations-path", "stations.csv", "panel-use", self._set_stations),
            text("hint", Settings.options()["stations_file"].help),
        )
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
                path_box(
                    "panel-path",
                    "flows.csv, gauges/ or *.csv",
                    "panel-open",
                    lambda p: open_sources([p]),
                ),
                styled(paste, "paste"),
                heading("panel-examples"),
                box("pairs", *examples),
                heading("panel-model-runs"),
                self.run_rows,
                self.run_name,
                upload_button("panel-upload-runs", self._add_runs),
                path_box(
                    "panel-run-path",
                    "a.csv, runs/a/ or *.csv",
                    "panel-add",
                    lambda p: self._add_runs([p]),
                ),
                self.stations,
                collapsible("panel-pairing", self.pairing),
            ]
        )

    def show(self, outcome: Outcome) -> None:
        """Show the pairing settings and the list of runs."""
        self.pairing.show(outcome.settings)
        set_visible(self.stations_row, outcome.stations_file)
        paths = paths_of(outcome.stations_file or ())
        self.stations_name.value = escape(
            PurePath(paths[0]).name if paths else words("panel-in-memory")
        )
        # An example's own runs have no file, and cannot be removed.
        files: dict[str, str | None] = dict.fromkeys(outcome.runs)
        for name, run in outcome.run_sources.items():
            paths = [PurePath(path).name for path in paths_of(run)]
            count = len(outcome.files[name].tables) if name in outcome.files else len(paths)
            if count > 1:
                files[name] = words("panel-files", count=count)
            else:
                files[name] = paths[0] if paths else words("panel-in-memory")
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

    def _set_stations(self, file: str | Upload | None) -> None:
        self.controller.submit(lambda: opening.set_stations_file(self.controller.session, file))

    def _use_cells(self) -> None:
        if cells := self.cells.value.strip("\r\n"):
            open_files(self.controller, [f"{cells}\n"])

    def _add_runs(self, sources: Sequence[str | Upload]) -> None:
        name, self.run_name.value = self.run_name.value.strip(), ""
        self.controller.submit(lambda: opening.add_runs(self.controller.session, sources, name))

    def _load(self, change: Change) -> None:
        self.controller.submit(lambda: self.controller.session.load(change))
