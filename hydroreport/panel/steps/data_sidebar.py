"""The controls that bring data in: uploads, paths, pasted text, examples and runs."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

import ipywidgets as w

from hydroreport.errors import InputError
from hydroreport.examples import EXAMPLES
from hydroreport.panel.controller import Desk
from hydroreport.panel.server.upload_limit import upload_limit
from hydroreport.panel.state import changes, projects
from hydroreport.panel.state.outcome import Outcome, Stage
from hydroreport.panel.state.session import Message
from hydroreport.panel.widgets.controls import (
    box,
    button,
    dressed,
    fold,
    heading,
    path_box,
    text,
    uploader,
)
from hydroreport.panel.widgets.fields import Fields, of_stages
from hydroreport.readers import Upload


def take(desk: Desk, sources: Sequence[str | Upload]) -> None:
    """Open a data file or a project."""

    def job() -> None:
        desk.report("Reading")
        if project := next(filter(projects.is_project, sources), None):
            beside = [each for each in sources if isinstance(each, Upload)]
            state, remark = projects.opened(project, beside)
            session.message = Message(remark, "info") if remark else None
            session.load(lambda _: state)
        elif len(sources) > 1:
            raise InputError("Open one file of observations or pairs, and add the others as runs.")
        else:
            session.load(lambda now: changes.with_source(now, sources[0]))

    session = desk.session
    desk.do(job)


class Sources(w.VBox):
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.paste = w.Textarea(description="Cells, with their headings")
        self.run_name = w.Text(description="Name of the next run", placeholder="That of its file")
        self.runs = box("stack")
        self.listed: dict[str, str | None] = {}
        self.pairing = Fields(desk, of_stages("pair", but=["observed", "time"]))
        examples = [
            button(name.capitalize(), partial(self._example, name), tip=summary)
            for name, summary in EXAMPLES.items()
        ]
        paste = fold("Paste from a spreadsheet", self.paste, button("Use the cells", self._pasted))
        limit = f"Up to {upload_limit() // 10**6} MB. For a larger file, type its path."
        super().__init__(
            [
                heading("Observations or pairs"),
                uploader("Upload a file", partial(take, desk), "primary"),
                text("hint", limit),
                path_box("Path", "data/flows.csv", "Open", lambda path: take(desk, [path])),
                dressed(paste, "paste"),
                heading("Examples"),
                box("pairs", *examples),
                heading("Model runs"),
                self.runs,
                self.run_name,
                uploader("Upload run files", self._add_runs),
                path_box("Path of a run", "runs/a.csv", "Add", lambda p: self._add_runs([p])),
                fold("Units, time zones and pairing", self.pairing),
            ]
        )

    def show(self, now: Outcome) -> None:
        self.pairing.show(now.settings)
        # An example's own runs have no file, and cannot be removed.
        listed: dict[str, str | None] = dict.fromkeys(now.runs)
        for name, run in now.run_sources.items():
            file = run if isinstance(run, str) else getattr(run.data, "name", None)
            listed[name] = PurePath(file).name if isinstance(file, str) else "in memory"
        if listed != self.listed:
            self.runs.children = [self._run_row(*each) for each in listed.items()]
            self.listed = listed

    def _run_row(self, name: str, file: str | None) -> w.VBox:
        def remove() -> None:
            self.desk.change(lambda now: changes.without_run(now, name), Stage.EMPTY)

        parts = [text("name", name), text("hint name", file or "example")]
        removal = [button("Remove", remove, "quiet", f"Remove {name}")] if file else []
        return box("row run", box("grow", *parts), *removal)

    def _pasted(self) -> None:
        if cells := self.paste.value.strip("\r\n"):
            take(self.desk, [f"{cells}\n"])

    def _example(self, name: str) -> None:
        self.desk.do(lambda: self.desk.session.load(lambda now: changes.with_example(now, name)))

    def _add_runs(self, sources: Sequence[str | Upload]) -> None:
        change = partial(changes.with_runs, sources=sources, name=self.run_name.value.strip())
        self.run_name.value = ""
        self.desk.do(lambda: self.desk.session.load(change, explore=False))
