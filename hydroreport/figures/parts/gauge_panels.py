"""Choosing the records of tides and currents that a figure shows, with a subplot for each gauge."""

from hydroreport.fields.coastal_records import CoastalRecord
from hydroreport.figures.content import FigureContent, join_names, wording

_MOST_GAUGES = 6


def gauge_panels(content: FigureContent) -> dict[str, list[CoastalRecord]]:
    """By the title of each subplot, the records of its models."""
    several = len({record.parameter for record in content.coastal}) > 1
    panels: dict[str, list[CoastalRecord]] = {}
    for record in content.coastal:
        depth = wording("figure-at-depth", depth=record.depth, unit="") if record.has_depth else ""
        title = join_names(
            record.parameter if several else "", record.station, depth, record.period
        )
        panels.setdefault(title, []).append(record)

    def largest_error(title: str) -> float:
        return max(abs(record.predicted - record.observed).mean() for record in panels[title])

    worst = sorted(panels, key=largest_error)[-_MOST_GAUGES:]
    if len(panels) > _MOST_GAUGES:
        content.notes.append(wording("figure-worst-records", count=len(worst), total=len(panels)))
    return {title: records for title, records in panels.items() if title in worst}
