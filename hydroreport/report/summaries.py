"""The report's opening sections without figures, for a terminal, a notebook and the panel."""

import sys
from collections.abc import Iterable

from hydroreport.advice import Assessment, Flag
from hydroreport.report.content import appendices, verdicts
from hydroreport.report.content.coasts import coasts, is_coastal
from hydroreport.report.content.findings import findings
from hydroreport.report.content.flags import flag_values
from hydroreport.report.content.ranges import ranges
from hydroreport.report.content.rivers import RiverTables, step_tables
from hydroreport.report.content.runs import run_tables
from hydroreport.report.content.samples import by_parameter
from hydroreport.report.content.tables import MOST_ROWS, IndicatorTables
from hydroreport.report.markup import parse
from hydroreport.report.nodes import Node
from hydroreport.report.sections import SectionRenderer
from hydroreport.report.templating import built_in_templates
from hydroreport.report.writers.html import HtmlWriter
from hydroreport.report.writers.text import TextWriter
from hydroreport.scoring.selection import asks_for_rivers
from hydroreport.settings import fold

_ROWS_ON_SCREEN = 60
_NOTES_ON_SCREEN = 8


def summary_text(assessment: Assessment, *, table: bool = True) -> str:
    """Summarise for a terminal. The flags come last, so that they stay on the screen."""
    renderer = SectionRenderer(assessment, "terminal")
    blocks = _findings(renderer) + renderer.corrections()
    if table:
        blocks += _runs(renderer)
        blocks += _tables(renderer, IndicatorTables(assessment)) + _ranges(renderer)
        if asks_for_rivers(assessment.settings):
            blocks += _rivers(renderer)
        if "coastal" in map(fold, assessment.settings.indicators):
            blocks += _coasts(renderer)
    blocks += _verdicts(renderer, MOST_ROWS if table else 0) + _notes(renderer)
    return TextWriter().write(blocks + renderer.flags()).rstrip()


def flags_text(flags: Iterable[Flag]) -> str:
    """Give the flags alone, for a terminal."""
    variables = {"flags": flag_values(flags), "format": "terminal"}
    blocks = parse(built_in_templates().render("flags.md.j2", variables))
    return TextWriter().write(_without_heading(blocks)).rstrip()


def summary_html(assessment: Assessment) -> str:
    """Summarise for a notebook. The HTML takes its colours from the page."""
    renderer = SectionRenderer(assessment, "notebook")
    blocks = _findings(renderer) + renderer.corrections() + renderer.flags() + _verdicts(renderer)
    blocks += _runs(renderer)
    blocks += _tables(renderer, IndicatorTables(assessment, most_rows=_ROWS_ON_SCREEN))
    return _fragment(blocks + _ranges(renderer) + _notes(renderer))


def findings_html(assessment: Assessment) -> str:
    """Give the findings, requirements and ratings, without the flags."""
    renderer = SectionRenderer(assessment, "notebook")
    blocks = [block for block in _findings(renderer) if block.tag != "h2"]
    blocks += renderer.corrections() + _verdicts(renderer)
    return _fragment(blocks + _rivers(renderer) + _coasts(renderer) + _ranges(renderer))


def tables_html(
    assessment: Assessment,
    *,
    parameter: str | None = None,
    station: str | None = None,
    period: str | None = None,
    intervals: bool = True,
    all_rows: bool = False,
) -> str:
    """Give the tables of indicators, for the whole study or a part of it.

    A long table has only the groups that fit worst, unless `all_rows` is set.
    """
    most_rows = sys.maxsize if all_rows else _ROWS_ON_SCREEN
    tables = IndicatorTables(assessment, intervals=intervals, most_rows=most_rows)
    renderer, where = SectionRenderer(assessment, "notebook"), (parameter, station, period)
    blocks = renderer.scope()
    # A ranking leads, since the other tables have only its best runs.
    if assessment.ranking:
        blocks += _without_heading(_runs(renderer, *where))
    blocks += _without_heading(_tables(renderer, tables, *where))
    if not assessment.ranking:
        blocks += _without_heading(_runs(renderer, *where))
    return _fragment(blocks)


def has_rows_left(
    assessment: Assessment, *, parameter: str | None, station: str | None, period: str | None
) -> bool:
    """Whether `tables_html` leaves out rows of this part of the study, without `all_rows`."""
    tables = IndicatorTables(assessment, most_rows=_ROWS_ON_SCREEN)
    return any(
        len(sample.groups) > tables.most_groups(samples)
        for samples in by_parameter(assessment.study.find(parameter, station, period))
        for sample in samples
    )


def _findings(renderer: SectionRenderer) -> list[Node]:
    if not renderer.assessment.study.in_memory:
        return []
    opening = renderer.section("simulated") + renderer.scope()
    blocks = renderer.section("findings", findings(renderer.assessment))
    renderer.shorten_names(blocks)
    return opening + blocks


def _runs(renderer: SectionRenderer, *where: str | None) -> list[Node]:
    return renderer.section("runs", run_tables(renderer.assessment, *where))


def _verdicts(renderer: SectionRenderer, most_rows: int = 0) -> list[Node]:
    assessment, blocks = renderer.assessment, []
    if assessment.rules:
        blocks += renderer.section("requirements", verdicts.requirements(assessment, most_rows))
    if assessment.schemes:
        blocks += renderer.section("ratings", verdicts.ratings(assessment))
    return blocks


def _ranges(renderer: SectionRenderer) -> list[Node]:
    return renderer.section("ranges", ranges(renderer.assessment.study))


def _rivers(renderer: SectionRenderer) -> list[Node]:
    return renderer.section("rivers", {"rivers": RiverTables(renderer.assessment).summary()})


def _coasts(renderer: SectionRenderer) -> list[Node]:
    if not is_coastal(renderer.assessment.study):
        return []
    return renderer.section("coasts", coasts(renderer.assessment))


def _notes(renderer: SectionRenderer) -> list[Node]:
    return renderer.section("notes", appendices.notes(renderer.assessment.study, _NOTES_ON_SCREEN))


def _tables(
    renderer: SectionRenderer,
    tables: IndicatorTables,
    parameter: str | None = None,
    station: str | None = None,
    period: str | None = None,
) -> list[Node]:
    study = renderer.assessment.study
    if station is not None:
        station = study.find(station=station)[0].stations[0]
    shown = []
    for samples in by_parameter(study.find(parameter, None, period)):
        if station is None:
            means = tables.station_means(samples)
            shown.append(means + tables.pooled(samples) + tables.by_group(samples))
        elif station_tables := tables.each_station(samples, [station])[station]:
            shown.append(station_tables)
    blocks = renderer.section("tables", {"overall": [], "tables": shown, "comparisons": []})
    return blocks + renderer.section(
        "steps", step_tables(renderer.assessment, parameter, station, period)
    )


def _without_heading(blocks: list[Node]) -> list[Node]:
    return blocks[1:]


def _fragment(blocks: list[Node]) -> str:
    return built_in_templates().render("fragment.html.j2", {"body": HtmlWriter().write(blocks)})
