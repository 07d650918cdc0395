"""The tables of the Explore step that can be sorted, and whose rows lead to the series."""

from typing import Any, NamedTuple

import pandas as pd

from hydroreport.advice import Assessment, Flag
from hydroreport.fields.events import event_table
from hydroreport.fields.rivers import river_samples
from hydroreport.panel.labels import words
from hydroreport.panel.state.session import View
from hydroreport.panel.steps.explore_window import window_between
from hydroreport.panel.widgets.fragments import cell_text, fragment
from hydroreport.report.content.scorecard import scorecard
from hydroreport.scoring import Sample, Study, tables
from hydroreport.scoring.selection import asks_for_rivers
from hydroreport.settings.exclusions import parse_exclusion

_MOST_PAIRS_OR_FLOODS = 300
_MOST_LINKS = 6  # under a flag
_COMPUTED = ("predicted", "error", "peak_predicted", "peak_error", "time_error", "volume_error")
_IN_DATA_UNIT = ("observed", "predicted", "error", "peak_observed", "peak_predicted")


class SortedCell(NamedTuple):
    """A cell's text, and the value that it is sorted by."""

    text: str
    value: Any
    outcome: str = ""  # a rating or a verdict
    result: str = ""  # pass, fail or undecided


class LinkedRow(NamedTuple):
    """A row's cells, and the keywords of the action "go" that lead to it."""

    cells: list[SortedCell]
    place: dict[str, str]


def _sorted_html(
    caption: str, headings: list[str], rows: list[LinkedRow], link: int, view: View, most: int
) -> str:
    """The first rows in the order that the view asks for. The column `link` has the links."""
    if view.sort_column in headings:
        column = headings.index(view.sort_column)
        values = pd.Series([row.cells[column].value for row in rows])
        order = values.sort_values(ascending=not view.descending, kind="stable").index
        rows = [rows[position] for position in order]
    return fragment("sorted_table", caption, headings, rows[:most], link, view, len(rows[most:]))


def _caption(code: str, sample: Sample) -> str:
    return words(code, names=list(filter(None, (sample.parameter, sample.period))))


def scorecard_html(assessment: Assessment, sample: Sample, view: View) -> str:
    """The report's scorecard, with every station and every chosen indicator."""
    card = scorecard(assessment, sample, whole=True)
    headings = [words("panel-heading", column=name) for name in (*card["labels"], "model")]
    if card["has_results"]:
        headings.append(words("explore-verdict"))
    headings += [words("explore-score-heading", **column) for column in card["columns"]]
    rows = []
    for row in card["rows"]:
        cells = [SortedCell(name, name) for name in (*row.place, row.model)]
        if card["has_results"]:
            verdict = words("explore-result", result=row.result)
            cells.append(SortedCell("", row.result, verdict, row.result))
        for cell in row.cells:
            cells.append(SortedCell(cell["value"], cell["number"], cell["outcome"], cell["result"]))
        station = " · ".join(row.place[: len(sample.station_columns)])
        rows.append(LinkedRow(cells, {"parameter": sample.parameter, "station": station}))
    return _sorted_html(_caption("explore-scorecard", sample), headings, rows, 0, view, len(rows))


def worst_pairs_html(sample: Sample, view: View) -> str:
    """The largest errors of each model."""
    table = tables.worst_pairs([sample])
    times = table.get("time", pd.Series(pd.NaT, table.index))
    windows = [{} if pd.isna(time) else {"time": time.isoformat()} for time in times]
    return _frame_html("explore-worst-pairs", sample, table, "time", windows, view)


def flood_samples(assessment: Assessment) -> list[Sample]:
    """The samples in which the report looks for floods."""
    samples = river_samples(assessment.study, asked=asks_for_rivers(assessment.settings))
    return [sample for sample in samples if sample.time is not None]


def floods_html(study: Study, sample: Sample, view: View) -> str:
    """The largest or listed floods at each gauge."""
    table, windows = event_table(study, [sample]), []
    for start, end in zip(table["start"], table["end"], strict=True):
        windows.append({} if pd.isna(start) else window_between(start, end))
    table = table.drop(columns=["end", "peak_time"])
    return _frame_html("explore-floods", sample, table, "start", windows, view)


def _frame_html(
    caption: str,
    sample: Sample,
    table: pd.DataFrame,
    link: str,
    windows: list[dict[str, str]],
    view: View,
) -> str:
    """One sample's table. The column `link` leads to each row's window."""
    table = table.drop(columns=["parameter", "period"], errors="ignore")
    table = table.loc[:, (table != "").any()].copy()
    headings, rows = [], []
    for name in table:
        if name in _COMPUTED:
            table[name] = [float(f"{value:.5g}") for value in table[name]]
        unit = sample.quantity.unit if name in _IN_DATA_UNIT else ""
        label = words("panel-heading", column=name)
        headings.append(words("explore-score-heading", label=label, unit=unit, scheme=""))
    for row, window in zip(table.to_dict("records"), windows, strict=True):
        cells = [SortedCell(cell_text(value), value) for value in row.values()]
        place = {"parameter": sample.parameter, "station": row.get("station", "")}
        rows.append(LinkedRow(cells, place | window if window else {}))
    column = list(table).index(link) if link in table else -1
    caption = _caption(caption, sample)
    return _sorted_html(caption, headings, rows, column, view, _MOST_PAIRS_OR_FLOODS)


def flag_places(flag: Flag, study: Study) -> dict[str, dict[str, str]]:
    """The stations and times that a flag names, each as a label and the keywords of "go"."""
    # Flags call a station that is a bare number by its column too.
    stations = {name: name for name in study.stations if name}
    for column in study.station_columns:
        stations |= {f"{column} {name}": name for name in study.stations}
    places = {}
    for case in flag.numbers.get("cases", ()):
        for position, row in enumerate(case.get("rows", [case])):
            labels = [*row["place"], *" · ".join(row["place"]).split(" · ")]
            station = next((stations[label] for label in labels if label in stations), "")
            parameter = next((label for label in labels if label in study.scales), "")
            # A case's times are those of its first station.
            for time in (_case_times(case) if position == 0 else []) or [""]:
                if station or time:
                    label = ", ".join(filter(None, (parameter, station, time)))
                    places[label] = {"parameter": parameter, "station": station, "time": time}
    return dict(list(places.items())[:_MOST_LINKS])


def _case_times(case: dict[str, Any]) -> list[str]:
    times = [parse_exclusion(entry).start for entry in case.get("exclusions", ())]
    if isinstance(case.get("pairs"), list):
        times += [pair["time"] for pair in case["pairs"]]
    return list(filter(None, [*times, case.get("until")]))
