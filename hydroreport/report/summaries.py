"""The report's opening sections without figures, for a terminal, a notebook and the panel."""

from collections.abc import Iterable

from hydroreport.advice import Assessment, Flag
from hydroreport.report.content import appendices, verdicts
from hydroreport.report.content.findings import findings
from hydroreport.report.content.tables import MOST_ROWS, Grids, by_parameter
from hydroreport.report.markup import Node, parse
from hydroreport.report.sections import Draft, flag_values
from hydroreport.report.templating import built_in
from hydroreport.report.writers.html import HtmlWriter
from hydroreport.report.writers.text import TextWriter

_ROWS_ON_SCREEN = 60
_NOTES_ON_SCREEN = 8


def summary_text(assessment: Assessment, *, table: bool = True) -> str:
    """Findings, tables, requirements and what was read, then the flags, where the eye lands."""
    draft = Draft(assessment, "terminal")
    blocks = _findings(draft)
    if table:
        blocks += _tables(draft, Grids(assessment))
    blocks += _verdicts(draft, MOST_ROWS if table else 0) + _notes(draft)
    return TextWriter().write(blocks + draft.flags()).rstrip()


def flags_text(flags: Iterable[Flag]) -> str:
    variables = {"flags": flag_values(flags), "format": "terminal"}
    blocks = parse(built_in().render("flags.md.j2", variables))
    return TextWriter().write(_headless(blocks)).rstrip()


def summary_html(assessment: Assessment) -> str:
    """A fragment for a notebook. It takes its colours from the page."""
    draft = Draft(assessment, "notebook")
    blocks = _findings(draft) + draft.flags() + _verdicts(draft)
    blocks += _tables(draft, Grids(assessment, most_rows=_ROWS_ON_SCREEN))
    return _fragment(blocks + _notes(draft))


def findings_html(assessment: Assessment) -> str:
    """The findings, requirements and ratings, without the flags."""
    draft = Draft(assessment, "notebook")
    opening = [block for block in _findings(draft) if block.tag != "h2"]
    return _fragment(opening + _verdicts(draft))


def tables_html(
    assessment: Assessment,
    *,
    parameter: str | None = None,
    station: str | None = None,
    period: str | None = None,
    intervals: bool = True,
) -> str:
    """The tables of indicators, for the whole study or a part of it."""
    grids = Grids(assessment, intervals=intervals, most_rows=_ROWS_ON_SCREEN)
    blocks = _tables(Draft(assessment, "notebook"), grids, parameter, station, period)
    return _fragment(_headless(blocks))


def _findings(draft: Draft) -> list[Node]:
    if not draft.assessment.study.in_memory:
        return []
    return draft.section("simulated") + draft.section("findings", findings(draft.assessment))


def _verdicts(draft: Draft, most_rows: int = 0) -> list[Node]:
    assessment, blocks = draft.assessment, []
    if assessment.rules:
        blocks += draft.section("requirements", verdicts.requirements(assessment, most_rows))
    if assessment.schemes:
        blocks += draft.section("ratings", verdicts.ratings(assessment))
    return blocks


def _notes(draft: Draft) -> list[Node]:
    return draft.section("notes", appendices.notes(draft.assessment.study, _NOTES_ON_SCREEN))


def _tables(
    draft: Draft,
    grids: Grids,
    parameter: str | None = None,
    station: str | None = None,
    period: str | None = None,
) -> list[Node]:
    study = draft.assessment.study
    parameters = by_parameter(study.find(parameter, None, period))
    if station is None:
        tables = [grids.whole(each) + grids.means(each) + grids.groups(each) for each in parameters]
    else:
        name = study.find(station=station)[0].stations[0]
        tables = [own for each in parameters if (own := grids.station(each, name))]
    return draft.section("tables", {"overall": [], "tables": tables, "comparisons": []})


def _headless(blocks: list[Node]) -> list[Node]:
    return blocks[1:]


def _fragment(blocks: list[Node]) -> str:
    return built_in().render("fragment.html.j2", {"body": HtmlWriter().write(blocks)})
