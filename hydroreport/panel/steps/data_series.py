"""What was understood: each series with its unit, times and range, and a small plot."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hydroreport.pairing import PARAMETER, Pairs
from hydroreport.pairing.pairs import Floats, Times
from hydroreport.panel.labels import words
from hydroreport.panel.state.setup import Outcome
from hydroreport.panel.widgets.fragments import fragment
from hydroreport.readers import reading_of

_MOST_CARDS, _MOST_SERIES = 24, 8
_WIDTH, _HEIGHT = 150, 26  # of a plot, in pixels


@dataclass(frozen=True)
class SeriesSketch:
    """One series in brief. `path` is its plot, as the points of an SVG path."""

    name: str
    count: int
    lowest: float
    highest: float
    path: str


@dataclass(frozen=True)
class SeriesCard:
    """Series that are plotted to one scale, so that a wrong unit or offset stands out."""

    title: str
    details: list[str]
    sketches: list[SeriesSketch]


def understood_html(outcome: Outcome, run: str) -> str:
    """The paired series. Until there are pairs, the columns of the file that is on show."""
    if outcome.pairs:
        cards, count = _paired_cards(outcome.pairs, outcome.pairs.station)
    else:
        cards, count = _column_cards(outcome, run)
    return fragment("understood", cards, count - len(cards), _WIDTH, _HEIGHT)


def _paired_cards(pairs: Pairs, station: str | None) -> tuple[list[SeriesCard], int]:
    keys = pd.DataFrame(index=pairs.labels.index if len(pairs.labels) else range(len(pairs)))
    for key, column in ("parameter", PARAMETER), ("station", station):
        keys[key] = pairs.labels.get(column, "")
    groups = keys.groupby(["parameter", "station"], observed=True, sort=False).indices
    columns = [(words("panel-role-observed"), pairs.observed), *pairs.predicted.items()]
    cards = []
    for (parameter, place), rows in list(groups.items())[:_MOST_CARDS]:
        quantity = pairs.quantities.get(parameter) or next(iter(pairs.quantities.values()))
        times = None if pairs.time is None else pairs.time[rows]
        title = ", ".join(str(name) for name in (quantity.name, place) if name)
        details = [quantity.unit or words("panel-no-unit"), _span(times, pairs.zone)]
        if quantity.statistic != "instant":
            details.insert(1, quantity.statistic)
        series = [(name, column.values[rows]) for name, column in columns[:_MOST_SERIES]]
        cards.append(SeriesCard(title, details, _sketches(series, times)))
    return cards, len(groups)


def _column_cards(outcome: Outcome, run: str) -> tuple[list[SeriesCard], int]:
    table = outcome.frame(run)
    if table is None:
        return [], 0
    dates = table.select_dtypes(["datetime", "datetimetz"])
    times, zone = None, ""
    if not dates.empty:
        column = dates.iloc[:, 0].dt
        times, zone = column.tz_localize(None).to_numpy(), str(column.tz or "")
    numbers = table.select_dtypes("number", exclude="timedelta")
    cards = []
    for name, values in list(numbers.items())[:_MOST_CARDS]:
        unit = reading_of(table).units.get(str(name))
        series = [(str(name), values.to_numpy(float, na_value=np.nan))]
        details = [*filter(None, [unit]), _span(times, zone)]
        cards.append(SeriesCard(reading_of(table).name, details, _sketches(series, times)))
    return cards, numbers.shape[1]


def _span(times: Times | None, zone: str) -> str:
    if times is None or np.isnat(times).all():
        return words("panel-no-times")
    ends = np.datetime_as_string([np.nanmin(times), np.nanmax(times)], "m")
    start, end = (text.replace("T", " ").removesuffix(" 00:00") for text in ends)
    return words("panel-time-span", start=start, end=end, zone=zone)


def _sketches(series: list[tuple[str, Floats]], times: Times | None) -> list[SeriesSketch]:
    """Draw each pixel's lowest and highest value, so that no spike is lost in a long record."""
    table = pd.DataFrame(dict(enumerate(values for _, values in series)))
    table = table.where(np.isfinite(table))
    position = table.index.to_series() if times is None else pd.Series(times)
    if position.min() < position.max():
        position = (position - position.min()) / (position.max() - position.min())
    else:
        position = pd.Series(0.5, table.index)
    lowest, highest = table.min(), table.max()
    heights = _HEIGHT * (highest.max() - table) / ((highest.max() - lowest.min()) or 1)
    by_pixel = heights.groupby((position * _WIDTH).round())
    tops, bottoms, counts = by_pixel.min(), by_pixel.max(), table.count()
    sketches = []
    for i, (name, _) in enumerate(series):
        points = [
            f"{x:.0f},{y:.1f} {x:.0f},{bottoms[i][x]:.1f}" for x, y in tops[i].dropna().items()
        ]
        sketches.append(SeriesSketch(name, counts[i], lowest[i], highest[i], " ".join(points)))
    return sketches
