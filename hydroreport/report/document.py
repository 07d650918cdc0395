"""The report, in each of its formats."""

from pathlib import PurePath
from typing import TYPE_CHECKING

from hydroreport.advice import Assessment
from hydroreport.errors import InputError
from hydroreport.progress import track
from hydroreport.report.composition import Composition
from hydroreport.report.content.figures import Illustrations
from hydroreport.report.content.spreadsheets import flag_frame, frames
from hydroreport.report.markup import descendants
from hydroreport.report.outline import Part, outline
from hydroreport.report.templating import templates_in
from hydroreport.report.writers.archives import zipped
from hydroreport.report.writers.html_page import html_page, title_of
from hydroreport.report.writers.latex import latex_document
from hydroreport.report.writers.spreadsheets import csv_bytes, workbook
from hydroreport.report.writers.text import MarkdownWriter, TextWriter
from hydroreport.scoring import tables

if TYPE_CHECKING:
    from hydroreport.figures import Gallery

FORMATS = {
    ".html": "Report as one web page; print it for a PDF",
    ".docx": "Report for Word",
    ".md": "Report in Markdown, with its figures in a folder",
    ".txt": "Report in plain text",
    ".zip": "Report in Markdown, figures as PNG, SVG and PDF, and tables, in one file",
    ".xlsx": "Tables and flags for Excel",
    ".csv": "Table of indicators, and the flags in a second file",
    ".tex": "Tables and flags for LaTeX",
    ".png": "Figures as PNG, one file each",
    ".svg": "Figures as SVG, one file each",
}
_LATEX_PARTS = [Part(key) for key in ("flags", "requirements", "ratings", "tables", "stations")]


class Report:
    """An assessment's report. The same input gives the same bytes, but for today's date."""

    def __init__(self, assessment: Assessment, gallery: "Gallery") -> None:
        self.assessment = assessment
        self._parts = outline(assessment.settings)
        self._illustrations = Illustrations(assessment, gallery)

    def html(self) -> str:
        return html_page(self._composed("html"))

    def markdown(self, folder: str = "report_figures") -> str:
        """The Markdown, which expects its figures in `folder`."""
        return MarkdownWriter(folder).write(self._composed("md").blocks)

    def text(self) -> str:
        return TextWriter().write(self._composed("txt").blocks)

    def files(self, name: str) -> dict[str, bytes]:
        """What to write for this file name, by path relative to its folder."""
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
                return {name: zipped(self._bundle(stem))}
            case ".xlsx":
                return {name: workbook(frames(self.assessment))}
            case ".csv":
                table = tables.indicator_table(self.assessment.study, self.assessment.selection)
                flags = flag_frame(self.assessment)
                return {name: csv_bytes(table), f"{stem}-flags.csv": csv_bytes(flags)}
            case ".tex":
                return {name: latex_document(self._composed("tex", _LATEX_PARTS).blocks).encode()}
            case ".pdf":
                raise InputError(
                    f"For the report as a PDF, write {stem}.html and print it from a browser. "
                    f"For the figures as PDF files, write {stem}.zip."
                )
            case ".png" | ".svg":
                return self._figure_files(name)
        raise InputError(f"{name!r} names no format. End the name in one of {', '.join(FORMATS)}.")

    def _composed(self, format: str, parts: list[Part] | None = None) -> Composition:
        templates = templates_in(self.assessment.settings.templates)
        parts = parts or self._parts
        return Composition(self.assessment, self._illustrations, templates, parts, format)

    def _markdown_files(self, name: str) -> dict[str, bytes]:
        composition, folder = self._composed("md"), f"{PurePath(name).stem}_figures"
        shown = (str(image.attrs["src"]) for image in descendants(composition.blocks, "image"))
        images = {f"{folder}/{file}": composition.draft.images[file].content for file in shown}
        return {name: MarkdownWriter(folder).write(composition.blocks).encode(), **images}

    def _word(self) -> bytes:
        from hydroreport.report.writers.word import WordWriter

        composition, authors = self._composed("docx"), "; ".join(self.assessment.settings.authors)
        writer = WordWriter(title_of(composition), authors, composition.draft.images)
        return writer.write(composition.blocks)

    def _bundle(self, stem: str) -> dict[str, bytes]:
        pictures = self._illustrations
        files = self._markdown_files(f"{stem}.md")
        for request in track(pictures.overview, "Drawing figures"):
            for format in "svg", "pdf":
                name = f"{stem}_figures/{pictures.name(request)}.{format}"
                files[name] = pictures.encoded(request, format)
        sheets = frames(self.assessment).items()
        return files | {f"{stem}_tables/{name}.csv": csv_bytes(frame) for name, frame in sheets}

    def _figure_files(self, name: str) -> dict[str, bytes]:
        path, pictures = PurePath(name), self._illustrations
        requests = pictures.overview + pictures.of_stations
        if not requests:
            raise InputError("No figure is selected. Choose some with the option plots.")
        format = path.suffix[1:].lower()
        if len(requests) == 1:
            return {name: pictures.encoded(requests[0], format)}
        return {
            f"{path.stem}-{pictures.name(each)}{path.suffix}": pictures.encoded(each, format)
            for each in track(requests, "Drawing figures")
        }
