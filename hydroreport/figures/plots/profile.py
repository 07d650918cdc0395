"""Vertical profiles. A cast is several depths at one station and time."""

import numpy as np
import pandas as pd

from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.axes import PlotAxis, extent, value_axis, with_margin
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.legend import line_item, model_items
from hydroreport.figures.layout.subplots import Subplot, SubplotShape, lay_out
from hydroreport.figures.parts.station_series import StationSeries, station_series
from hydroreport.figures.styles import INK, Keywords
from hydroreport.indicators.blocks import Indices
from hydroreport.scoring import Sample

_MOST_CASTS, _MOST_COMPACT_CASTS = 12, 4
_MOST_MARKED = 20  # depths; with more, the models are lines without markers
_OBSERVED: Keywords = {"color": INK, "marker": "o", "markersize": 3.5, "linestyle": "none"}


def draw(content: FigureContent) -> Drawing:
    """Draw a subplot for each cast; of many, some from all over the record."""
    most = _MOST_COMPACT_CASTS if content.compact else _MOST_CASTS
    shown, total = [], 0
    for parameter, samples in content.parameters.items():
        casts, count = _choose_casts(content, samples, max(most // len(content.parameters), 1))
        total += count
        x, y = _axes(casts)
        for cast in casts:
            title = content.title(cast.sample, before=cast.station)
            time = pd.Timestamp(cast.time[0]).strftime("%Y-%m-%d %H:%M").removesuffix(" 00:00")
            shown.append((cast, Subplot(title, time, x, y, parameter)))
    shown = content.limit(shown, lambda cast_and_subplot: cast_and_subplot[1].title)
    if len(shown) < total:
        content.notes.append(wording("figure-some-casts", shown=len(shown), total=total))
    content.record(casts=len(shown), casts_not_shown=total - len(shown))
    legend = [line_item("figure-observed", **_OBSERVED)]
    legend += model_items(content, lines=True, markers=True)
    shape = SubplotShape(aspect=1.35 if len(shown) > 2 else 1.0, two_by_two=False)
    figure, axes = lay_out(content, [subplot for _, subplot in shown], legend, shape)
    for ax, (cast, _) in zip(axes, shown, strict=True):
        few = len(cast.depth) <= _MOST_MARKED
        for model, values in cast.predicted.items():
            style = content.styles[model]
            keywords = style.line
            keywords.update(marker=style.marker if few else "", markersize=3.5)
            if cast.sample.quantity.circular:
                keywords |= style.point
            ax.plot(values, cast.depth, label=model, **keywords)
        keywords = _OBSERVED if few else _OBSERVED | {"markersize": 1.8}
        ax.plot(cast.observed, cast.depth, label=wording("figure-observed"), zorder=3, **keywords)
    return figure


def _axes(casts: list[StationSeries]) -> tuple[PlotAxis, PlotAxis]:
    quantity, depth_unit = casts[0].sample.quantity, casts[0].sample.pairs.depth_unit
    predicted = [values for cast in casts for values in cast.predicted.values()]
    x = value_axis(quantity, [cast.observed for cast in casts], predicted, name=quantity.name)
    least, most = extent([cast.depth for cast in casts])
    bottom = with_margin(min(least, 0), most)[1]
    top = min(with_margin(least, most)[0], 0)
    return x, PlotAxis(bottom, top, wording("figure-depth"), unit=depth_unit)


def _choose_casts(
    content: FigureContent, samples: list[Sample], most: int
) -> tuple[list[StationSeries], int]:
    """Casts spread evenly over the stations and their records, and how many there are in all."""
    casts = [(series, rows) for series in station_series(samples) for rows in _cast_rows(series)]
    positions = np.unique(np.linspace(0, len(casts) - 1, most).round().astype(int))
    chosen = [series.take(rows) for series, rows in (casts[i] for i in positions)]
    stations = [series.station for series, _ in casts]
    content.record_stations(stations, {cast.station for cast in chosen})
    return chosen, len(casts)


def _cast_rows(series: StationSeries) -> list[Indices]:
    """The rows of each cast, from the top down."""
    rows = np.flatnonzero(~np.isnan(series.depth))
    rows = rows[np.lexsort([series.depth[rows], series.time[rows]])]
    if not len(rows):
        return []
    time, depth = series.time[rows], series.depth[rows]
    starts = np.flatnonzero(np.append(True, time[1:] != time[:-1]))
    stops = np.append(starts[1:], len(rows))
    is_cast = depth[stops - 1] > depth[starts]
    return [rows[start:stop] for start, stop in zip(starts[is_cast], stops[is_cast], strict=True)]
