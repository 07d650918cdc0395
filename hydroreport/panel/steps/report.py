"""The third step: the user's own words, the report as it will be, and its downloads."""

import ipywidgets as w

from hydroreport.evaluation import Evaluation
from hydroreport.panel.controller import Desk
from hydroreport.panel.state import changes
from hydroreport.panel.state.outcome import Outcome
from hydroreport.panel.steps.explore import waiting
from hydroreport.panel.widgets.controls import (
    Ticks,
    box,
    button,
    dressed,
    fold,
    heading,
    reveal,
    text,
)
from hydroreport.panel.widgets.downloads import Delivery, stem_of
from hydroreport.panel.widgets.fields import Fields, of_stages
from hydroreport.panel.widgets.fragments import download_link, fragment
from hydroreport.report import FORMATS, SECTIONS
from hydroreport.report.outline import outline

_FRONT = ("title", "authors", "date")


class OwnText(w.VBox):
    """A heading and a Markdown box for each of the user's sections."""

    def __init__(self, desk: Desk) -> None:
        self.desk, self.rows = desk, box("stack")
        self.known: object = None
        super().__init__([self.rows, button("Add a section", self._add)])
        dressed(self, "stack")

    def show(self, now: Outcome) -> None:
        if now.settings.text != self.known:
            self.known = now.settings.text
            sections = now.settings.text.items() or [("", "")]
            self.rows.children = [self._row(*section) for section in sections]

    def _row(self, title: str, body: str) -> w.VBox:
        def remove() -> None:
            self.rows.children = [each for each in self.rows.children if each is not row]
            self._commit(typing=False)

        boxes = (
            w.Text(title, description="Heading", placeholder="Introduction"),
            w.Textarea(body, description="Text", placeholder="Plain text or Markdown"),
        )
        for each in boxes:
            self.desk.watch(each, lambda _: self._commit(typing=True))
        row = box(
            "stack card own", *boxes, button("Remove", remove, "quiet", "Remove this section")
        )
        return row

    def _add(self) -> None:
        self.rows.children += (self._row("", ""),)

    def _commit(self, *, typing: bool) -> None:
        def job() -> None:
            typist = self if typing else None
            session.apply(lambda now: changes.with_text(now, sections), typist=typist)
            self.known = session.now.settings.text

        session = self.desk.session
        sections = [(row.children[0].value, row.children[1].value) for row in self.rows.children]
        self.desk.do(job, typing=typing)


def _sections(now: Outcome) -> list[str]:
    """The keys of the built-in sections that are in, and the headings of the user's, in order."""
    return [part.name for part in outline(now.settings)]


class ReportStep:
    def __init__(self, desk: Desk, delivery: Delivery) -> None:
        def tick(key: str, on: bool) -> None:
            desk.change(
                lambda now: now.state.changed(
                    sections=changes.toggled(_sections(now), key, on, list(SECTIONS))
                )
            )

        self.desk, self.own, self.sections = desk, OwnText(desk), Ticks(desk, tick)
        self.front = Fields(desk, _FRONT, live=True)
        self.more = Fields(desk, of_stages("report", but=[*_FRONT, "text"]))
        self.side = box(
            "",
            heading("Title page"),
            self.front,
            heading("Your own text"),
            self.own,
            fold("Sections", self.sections),
            fold("Order and templates", self.more),
        )
        labels = [(f"{summary} ({suffix})", suffix) for suffix, summary in FORMATS.items()]
        formats = dressed(w.Dropdown(options=labels, description="Format"), "inline grow")
        download = button("Download", lambda: delivery.hand_report(formats.value), "primary")
        self.link, self.preview, self.problem = text("link"), text("preview fading"), text()
        tools = text("tools", fragment("page_tools"))
        self.bar = box("row toolbar", formats, download, tools, self.link)
        self.main = box("paper", self.problem, self.bar, self.preview)
        self.drawn: Evaluation | None = None

    def withdraw(self, now: Outcome) -> None:
        """Take away what was made from another result, on whichever step the user is."""
        if now.result is not self.drawn:
            self.link.value = ""
            if self.desk.session.view.step != "Report" or not now.result:
                self.preview.value = ""
            self.drawn = None

    def show(self, now: Outcome) -> None:
        for fields in self.front, self.more:
            fields.show(now.settings)
        self.own.show(now)
        reveal(self.bar, now.result)
        self.problem.value = "" if now.result else waiting(now)
        try:
            tips = {"flags": "The flags are in every report."}
            self.sections.show(SECTIONS, _sections(now), tips, barred=tips)
            if now.result and now.result is not self.drawn:
                self._draw(now.result)
        except Exception:
            self.preview.value = ""
            raise

    def _draw(self, result: Evaluation) -> None:
        self.desk.report("Writing the report")
        page = result.document.html()
        self.desk.report("Showing the report")
        self.link.value = download_link(stem_of(result.settings, "report") + ".html", page.encode())
        # Without a base, the links of the contents would lead to the panel's own address.
        page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
        self.preview.value, self.drawn = fragment("preview", page), result
