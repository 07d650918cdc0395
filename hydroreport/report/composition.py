"""The whole report as one list of Markdown blocks, which the writer of each format takes."""

from collections.abc import Callable, Mapping
from typing import Any

from hydroreport.advice import Assessment
from hydroreport.messages import Message
from hydroreport.progress import track
from hydroreport.report.content import appendices, verdicts
from hydroreport.report.content.figures import FigurePlan, PlannedFigure
from hydroreport.report.content.findings import findings
from hydroreport.report.content.ranges import ranges
from hydroreport.report.content.rivers import RiverTables, step_tables
from hydroreport.report.content.samples import by_parameter, has_stations
from hydroreport.report.content.tables import IndicatorTables
from hydroreport.report.markup import Node, anchor_headings, plain_text, resolve_links
from hydroreport.report.outline import ReportSection
from hydroreport.report.sections import SectionRenderer
from hydroreport.report.templating import Templates

_REFERENCES = ReportSection("references")
_CONTENTS = ReportSection("contents")


class Composition:
    """A report for one format: its `blocks`, its `title`, and the `headings` of its contents."""

    def __init__(
        self,
        assessment: Assessment,
        figures: FigurePlan,
        templates: Templates,
        sections: list[ReportSection],
        format: str,
        pictures: Mapping[str, bytes],
    ) -> None:
        self._assessment = assessment
        self._figures = figures
        self._pictures = pictures
        self._shows_figures = format not in ("txt", "tex")
        self._figure_format = "svg" if format == "pdf" else "png"
        self._tables = IndicatorTables(assessment, paged=format != "txt")
        self._rivers = RiverTables(assessment)
        self._parameters = by_parameter(assessment.study.samples)
        self.renderer = SectionRenderer(assessment, format, templates, figures.images)

        title_blocks = self.renderer.title()
        titles = (plain_text(block) for block in title_blocks if block.tag == "h1")
        self.title: str = next(titles, "") or self.renderer.variables["title"]
        rendered = {section: self._render(section) for section in sections}

        def all_blocks() -> list[Node]:
            return title_blocks + [block for blocks in rendered.values() for block in blocks]

        # These two are written last, because they depend on what the others say.
        if _REFERENCES in rendered:
            cited = appendices.references(" ".join(map(plain_text, all_blocks())))
            rendered[_REFERENCES] = self.renderer.section("references", cited)
        if _CONTENTS in rendered:
            rendered[_CONTENTS] = self._contents(all_blocks())
        self.blocks = all_blocks()
        self.headings = _main_headings(self.blocks)
        resolve_links(self.blocks)

    def _render(self, section: ReportSection) -> list[Node]:
        assessment, study = self._assessment, self._assessment.study
        if section.by_user:
            return self.renderer.user_section(section.name, self._pictures)
        if section in (_REFERENCES, _CONTENTS):
            return []
        if section.name in ("stations", "station_details") and not has_stations(study.samples):
            return []
        if section.name == "flags":
            return self.renderer.corrections() + self.renderer.flags()
        content: dict[str, Callable[[], dict[str, Any]]] = {
            "findings": lambda: findings(assessment),
            "requirements": lambda: verdicts.requirements(assessment),
            "ratings": lambda: verdicts.ratings(assessment),
            "tables": self._indicator_tables,
            "ranges": lambda: ranges(study),
            "steps": lambda: step_tables(assessment),
            "rivers": lambda: {"rivers": self._rivers.summary()},
            "figures": self._overview_figures,
            "stations": self._station_summary,
            "station_details": self._station_details,
            "data": lambda: appendices.data(study),
            "worst_pairs": lambda: appendices.worst_pairs(study),
            "method": lambda: appendices.method(assessment),
            "provenance": lambda: appendices.provenance(study, assessment.settings),
        }
        return self.renderer.section(section.name, content[section.name]())

    def _contents(self, report_blocks: list[Node]) -> list[Node]:
        blocks = self.renderer.section("contents", {"headings": _main_headings(report_blocks)})
        for block in blocks:
            if block.type == "bullet_list":
                block.attrs["class"] = "contents"
        return blocks

    def _indicator_tables(self) -> dict[str, Any]:
        tables = []
        for samples in track(self._parameters, str(Message("progress-scoring-parameters"))):
            # The rows of stations are in the summary across stations.
            groups = [] if has_stations(samples) else self._tables.by_group(samples)
            means = self._tables.station_means(samples)
            tables.append(means + self._tables.pooled(samples) + groups)
        return {"overall": self._tables.all_parameters(), "tables": tables, "comparisons": []}

    def _draw(self, figures: list[PlannedFigure]) -> list[dict[str, Any]]:
        return self._figures.draw(figures, self._figure_format) if self._shows_figures else []

    def _overview_figures(self) -> dict[str, Any]:
        figures = self._draw(self._figures.overview)
        return {"figures": figures, "figures_left": len(self._figures.selected) - len(figures)}

    def _station_summary(self) -> dict[str, Any]:
        tables = []
        for samples in self._parameters:
            tables += self._tables.by_station(samples)
        worst = [stations._asdict() for stations in self._assessment.worst_stations]
        return {"worst": worst, "tables": tables}

    def _station_details(self) -> dict[str, Any]:
        assessment, chosen = self._assessment, set(self._figures.stations)
        figures = self._draw(self._figures.station_figures)
        tallies = verdicts.station_tallies(assessment) if assessment.rules else {}
        stations = [station for station in assessment.study.stations if station in chosen]
        details = []
        for station in track(stations, str(Message("progress-scoring-stations"))):
            tables = []
            for samples in self._parameters:
                tables += self._tables.one_station(samples, station)
            details.append(
                {
                    "name": station,
                    "tallies": tallies.get(station, []),
                    "tables": tables,
                    "rivers": self._rivers.at_station(station),
                    "figures": [figure for figure in figures if figure["station"] == station],
                }
            )
        return {"illustrated": len({figure["station"] for figure in figures}), "details": details}


def _main_headings(blocks: list[Node]) -> list[dict[str, Any]]:
    return [heading for heading in anchor_headings(blocks) if heading["level"] in (2, 3)]
