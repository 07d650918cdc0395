"""The whole report as one list of Markdown blocks, which the writer of each format takes."""

from collections.abc import Callable, Mapping
from contextvars import copy_context
from functools import cached_property
from itertools import takewhile
from typing import Any

from hydroreport.advice import Assessment
from hydroreport.figure_types import FIGURES, WITHOUT_FIGURES
from hydroreport.messages import Message
from hydroreport.progress import track
from hydroreport.report.content import appendices, verdicts
from hydroreport.report.content.coasts import coasts, is_coastal
from hydroreport.report.content.corrections import corrections
from hydroreport.report.content.figures import FigurePlan, PlannedFigure
from hydroreport.report.content.findings import findings
from hydroreport.report.content.ranges import ranges
from hydroreport.report.content.rivers import RiverTables, step_tables
from hydroreport.report.content.runs import run_tables
from hydroreport.report.content.samples import by_parameter, has_stations
from hydroreport.report.content.scorecard import scorecards
from hydroreport.report.content.table_layout import missing_intervals
from hydroreport.report.content.tables import IndicatorTables
from hydroreport.report.markup import (
    anchor_headings,
    plain_text,
    resolve_links,
    role,
)
from hydroreport.report.nodes import Node
from hydroreport.report.outline import FLAGS, REVIEW, SUMMARY, ReportSection
from hydroreport.report.sections import SectionRenderer
from hydroreport.report.templating import Templates
from hydroreport.threads import thread_pool

_REFERENCES = ReportSection("references")
_CONTENTS = ReportSection("contents")
# These say what was read, or give options to type, so they name the models in full.
_WITH_FULL_NAMES = ("data", "provenance", "review")
# The height that page one has for its picture, less some for each warning.
_PICTURE_INCHES, _WARNING_INCHES, _LEAST_PICTURE_INCHES = 5.7, 0.7, 2.4
_MOST_RIVER_PAGES = 20  # the worst stations, whose sections have their volumes and floods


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
        self._shows_figures = f".{format}" not in WITHOUT_FIGURES
        self._figure_format = "svg" if format == "pdf" else "png"
        self._tables = IndicatorTables(assessment, paged=format != "txt")
        self._rivers = RiverTables(assessment)
        self._parameters = by_parameter(assessment.study.samples)
        self._coastal_figures = [plan for plan in figures.overview if FIGURES[plan.key].coastal]
        self.renderer = SectionRenderer(assessment, format, templates, figures.images)

        self._summary_figure: PlannedFigure | None = None
        self._keys = [section.name for section in sections if not section.by_user]
        if self._shows_figures:
            figures.expect(self._figure_format, self._keys)
        # A house template for the stations shows no scorecard, so the ratings keep their tables.
        has_scorecard = (
            "stations" in self._keys
            and has_stations(assessment.study.samples)
            and templates.user_file("stations.md.j2") is None
        )
        self.renderer.variables.update(sections=self._keys, has_scorecard=has_scorecard)
        self._flags: list[Node] = []

        title_blocks = self.renderer.title()
        titles = (plain_text(block) for block in title_blocks if block.tag == "h1")
        self.title: str = next(titles, "") or self.renderer.variables["title"]
        scope = self.renderer.scope()
        self.renderer.shorten_names(scope)
        title_blocks += scope
        data = self._data_of_sections()
        rendered = {section: self._render(section, data) for section in sections}
        for section, blocks in rendered.items():
            if not section.by_user and section.name not in _WITH_FULL_NAMES:
                self.renderer.shorten_names(blocks)

        def all_blocks() -> list[Node]:
            return title_blocks + [block for blocks in rendered.values() for block in blocks]

        # These two are written last, because they depend on what the others say.
        if _REFERENCES in rendered:
            cited = appendices.references(" ".join(map(plain_text, all_blocks())))
            rendered[_REFERENCES] = self.renderer.section("references", cited)
        if _CONTENTS in rendered:
            rendered[_CONTENTS] = self._contents(all_blocks())
        if sections[0] == SUMMARY:
            _finish_first_page(rendered)
        self.blocks = all_blocks()
        self.headings = _main_headings(self.blocks)
        resolve_links(self.blocks)

    def _data_of_sections(self) -> dict[str, dict[str, Any]]:
        """The values that each section's template is given, by the section's key."""
        assessment, study = self._assessment, self._assessment.study
        # Those with figures are last, since a second process may be drawing them meanwhile.
        makers: dict[str, Callable[[], dict[str, Any]]] = {
            "findings": lambda: self._findings,
            "requirements": lambda: verdicts.requirements(assessment),
            "ratings": lambda: verdicts.ratings(assessment),
            "tables": self._indicator_tables,
            "runs": lambda: run_tables(assessment),
            "ranges": lambda: ranges(study),
            "steps": lambda: step_tables(assessment),
            "rivers": lambda: {"rivers": self._rivers.summary()},
            "stations": self._station_summary,
            "worst_pairs": lambda: appendices.worst_pairs(study),
            "method": lambda: appendices.method(assessment),
            "provenance": lambda: appendices.provenance(study, assessment.settings),
            "data": lambda: appendices.data(study),
            "summary": self._summary,
            "coasts": lambda: coasts(assessment) | {"figures": self._draw(self._coastal_figures)},
            "figures": self._overview_figures,
            "station_details": self._station_details,
        }
        if not has_stations(study.samples):
            del makers["stations"], makers["station_details"]
        if not is_coastal(study):
            del makers["coasts"]
        with thread_pool(1) as pool:
            if "data" in self._keys:
                # NumPy counts the files' rows on another core meanwhile.
                pool.submit(copy_context().run, lambda: study.file_ledger)
            return {key: make() for key, make in makers.items() if key in self._keys}

    def _render(self, section: ReportSection, data: Mapping[str, dict[str, Any]]) -> list[Node]:
        if section.by_user:
            return self.renderer.user_section(section.name, self._pictures)
        if section == FLAGS:
            self._flags = self.renderer.flags()
            return self._flags + self._corrections_after("flags")
        if section == REVIEW:
            return self.renderer.review(self._flags)
        if section.name not in data:
            return []
        blocks = self.renderer.section(section.name, data[section.name])
        if section.name != "findings":
            return blocks
        # The summary may have said all that there is to say.
        if [block.type for block in blocks] == ["heading"]:
            blocks = []
        return blocks + self._corrections_after("findings")

    @cached_property
    def _findings(self) -> dict[str, Any]:
        return findings(self._assessment)

    @cached_property
    def _corrections(self) -> dict[str, Any]:
        return corrections(self._assessment)

    def _corrections_after(self, key: str) -> list[Node]:
        """The corrections follow the warnings, or the findings if that keeps them off page one."""
        off_page_one = self._keys[0] == "summary" and "findings" in self._keys
        if key != ("findings" if off_page_one else "flags"):
            return []
        return self.renderer.corrections(self._corrections)

    def _summary(self) -> dict[str, Any]:
        warnings = sum(flag.level == "warning" for flag in self._assessment.flags)
        inches = max(_PICTURE_INCHES - _WARNING_INCHES * warnings, _LEAST_PICTURE_INCHES)
        figures = []
        if self._shows_figures:
            self._summary_figure = self._figures.for_summary(self._figure_format, inches)
        if self._summary_figure:
            figures = self._figures.draw([self._summary_figure], self._figure_format, inches)
        corrected = bool(self._corrections["corrections"])
        return self._findings | {"figures": figures, "corrected": corrected}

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
        plan = self._figures
        in_body = plan.for_body(self._summary_figure, "station_details" in self._keys)
        figures = self._draw([figure for figure in in_body if figure not in self._coastal_figures])
        shown = len(plan.overview) if self._shows_figures else 0
        return {"figures": figures, "figures_left": len(plan.selected) - shown}

    def _station_summary(self) -> dict[str, Any]:
        assessment, tables = self._assessment, []
        for samples in self._parameters:
            tables += self._tables.by_station(samples)
        return verdicts.caveats(assessment) | {
            "cards": scorecards(assessment),
            "worst": [stations._asdict() for stations in assessment.worst_stations],
            "tables": tables,
        }

    def _station_details(self) -> dict[str, Any]:
        assessment, chosen = self._assessment, set(self._figures.stations)
        tallies = verdicts.station_tallies(assessment) if assessment.rules else {}
        stations = [station for station in assessment.study.stations if station in chosen]
        worst, details = self._figures.stations[:_MOST_RIVER_PAGES], []
        scored = [
            self._tables.each_station(samples, stations)
            for samples in track(self._parameters, str(Message("progress-scoring-stations")))
        ]
        figures = self._draw(self._figures.station_figures)
        all_tables = []
        for station in stations:
            tables = [table for of_parameter in scored for table in of_parameter[station]]
            all_tables += tables
            details.append(
                {
                    "name": station,
                    "tallies": tallies.get(station, []),
                    "tables": tables,
                    "rivers": self._rivers.at_station(station) if station in worst else [],
                    "figures": [figure for figure in figures if figure["station"] == station],
                }
            )
        return {
            "illustrated": len({figure["station"] for figure in figures}),
            "details": details,
            "missing_intervals": missing_intervals(all_tables),
        }


def _finish_first_page(rendered: dict[ReportSection, list[Node]]) -> None:
    """Put the warnings before the summary's picture, and end the page there in a long report."""
    summary, flags = rendered[SUMMARY], rendered[FLAGS]
    roles = list(map(role, summary))
    if "figure" in roles:
        picture = roles.index("figure")
        # What has a heading of its own, as a house template's flags have, stays after the picture.
        brief = list(takewhile(lambda block: block.type != "heading", flags))
        rendered[SUMMARY] = summary[:picture] + brief + summary[picture:]
        rendered[FLAGS] = flags[len(brief) :]
    if rendered.get(_CONTENTS):
        later = (blocks for section, blocks in rendered.items() if section not in (SUMMARY, FLAGS))
        next(filter(None, later))[0].meta["new_page"] = True


def _main_headings(blocks: list[Node]) -> list[dict[str, Any]]:
    return [heading for heading in anchor_headings(blocks) if heading["level"] in (2, 3)]
