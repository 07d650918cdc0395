"""The report, in each of its formats."""

from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import TYPE_CHECKING

from hydroreport.advice import Assessment
from hydroreport.errors import InputError
from hydroreport.garbage import collecting_rarely
from hydroreport.messages import Message
from hydroreport.progress import track
from hydroreport.report.composition import Composition
from hydroreport.report.content.figures import FigurePlan
from hydroreport.report.content.spreadsheets import flag_table, spreadsheet_tables
from hydroreport.report.markup import descendants
from hydroreport.report.outline import REVIEW, ReportSection, outline
from hydroreport.report.templating import templates_in
from hydroreport.report.writers.archives import zipped
from hydroreport.report.writers.html import HtmlWriter
from hydroreport.report.writers.html_page import html_page
from hydroreport.report.writers.latex import latex_document
from hydroreport.report.writers.markdown import MarkdownWriter
from hydroreport.report.writers.pdf import PdfWriter
from hydroreport.report.writers.spreadsheets import csv_bytes, workbook
from hydroreport.report.writers.text import TextWriter
from hydroreport.scoring import tables

if TYPE_CHECKING:
    from hydroreport.figures import Gallery

# Each suffix, with a line that describes its format.
FORMATS = {
    f".{format}": str(Message(f"report-format-{format}"))
    for format in ("html", "pdf", "docx", "md", "txt", "zip", "xlsx", "csv", "tex", "png", "svg")
}
_LATEX_SECTIONS = ("flags", "requirements", "stations", "ratings", "tables")


class Report:
    """An assessment's report. The same input gives the same bytes, apart from today's date."""

    def __init__(
        self,
        assessment: Assessment,
        gallery: "Gallery",
        pictures: Callable[[], Mapping[str, bytes]] = dict,
    ) -> None:
        self._pictures = pictures
        self.assessment = assessment
        self._sections = outline(assessment.settings)
        self._figures = FigurePlan(assessment, gallery)

    def html(self) -> str:
        """Give the report as one web page, with its figures inside it."""
        report = self._compose("html")
        body = HtmlWriter(self._figures.images).write(report.blocks)
        content = {"body": body, "headings": report.headings, "title": report.title}
        page = report.renderer.templates.render("page.html.j2", report.renderer.variables | content)
        return html_page(report.title, page, body, self.assessment.settings.paper)

    def markdown(self, folder: str = "report_figures") -> str:
        """Give the report as Markdown that links to its figures in `folder`."""
        return MarkdownWriter(folder).write(self._compose("md").blocks)

    def text(self) -> str:
        """Give the report as plain text, without figures."""
        return TextWriter().write(self._compose("txt").blocks)

    @collecting_rarely()
    def files(self, name: str) -> dict[str, bytes]:
        """Give the files to write for this name, by their paths relative to its folder."""
        stem, suffix = PurePath(name).stem, PurePath(name).suffix.lower()
        match suffix:
            case ".html" | ".htm":
                return {name: self.html().encode()}
            case ".txt":
                return {name: self.text().encode()}
            case ".md":
                return self._markdown_files(name)
            case ".docx":
                return {name: self._word()}
            case ".zip":
                return {name: zipped(self._archive_files(stem))}
            case ".xlsx":
                return {name: workbook(spreadsheet_tables(self.assessment))}
            case ".csv":
                study = self.assessment.whole.study
                table = tables.indicator_table(study, self.assessment.selection)
                table = tables.with_station_ids(study, table)
                flags = flag_table(self.assessment)
                return {name: csv_bytes(table), f"{stem}-flags.csv": csv_bytes(flags)}
            case ".tex":
                sections = [ReportSection(key) for key in _LATEX_SECTIONS]
                sections += [section for section in self._sections if section == REVIEW]
                report = self._compose("tex", sections)
                return {
                    name: latex_document(report.blocks, self.assessment.settings.paper).encode()
                }
            case ".pdf":
                return {name: self._pdf()}
            case ".png" | ".svg":
                return self._figure_files(name)
        raise InputError(Message("report-format-unknown", name=name, suffixes=list(FORMATS)))

    def _compose(self, format: str, sections: list[ReportSection] | None = None) -> Composition:
        templates = templates_in(self.assessment.settings.templates)
        sections = sections or self._sections
        return Composition(
            self.assessment, self._figures, templates, sections, format, self._pictures()
        )

    def _markdown_files(self, name: str) -> dict[str, bytes]:
        blocks, folder = self._compose("md").blocks, f"{PurePath(name).stem}_figures"
        files = {name: MarkdownWriter(folder).write(blocks).encode()}
        for image in descendants(blocks, "image"):
            file = str(image.attrs["src"])
            files[f"{folder}/{file}"] = self._figures.images[file].read()
        return files

    def _word(self) -> bytes:
        from hydroreport.report.writers.word import WordWriter

        report = self._compose("docx")
        writer = WordWriter(report.title, self.assessment.settings, self._figures.images)
        return writer.write(report.blocks)

    def _pdf(self) -> bytes:
        settings = self.assessment.settings
        house_css = templates_in(settings.templates).user_file("house.css") or b""
        writer = PdfWriter(settings, self._figures.images, house_css)
        report = self._compose("pdf")
        return writer.write(report.title, report.blocks)

    def _archive_files(self, stem: str) -> dict[str, bytes]:
        files = self._markdown_files(f"{stem}.md")
        for figure in track(self._figures.overview, str(Message("progress-drawing-figures"))):
            for format in "png", "svg", "pdf":
                name = f"{stem}_figures/{self._figures.file_stem(figure)}.{format}"
                files[name] = self._figures.file_content(figure, format)
        for name, table in spreadsheet_tables(self.assessment).items():
            files[f"{stem}_tables/{name}.csv"] = csv_bytes(table)
        return files

    def _figure_files(self, name: str) -> dict[str, bytes]:
        path, plan = PurePath(name), self._figures
        figures = plan.overview + plan.station_figures
        if not figures:
            raise InputError(Message("report-no-figure-selected"))
        format = path.suffix[1:].lower()
        if len(figures) == 1:
            return {name: plan.file_content(figures[0], format)}
        return {
            f"{path.stem}-{plan.file_stem(figure)}{path.suffix}": plan.file_content(figure, format)
            for figure in track(figures, str(Message("progress-drawing-figures")))
        }
