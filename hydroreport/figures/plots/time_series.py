"""Observations and models through time."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import date2num, num2date
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from hydroreport.errors import InputError
from hydroreport.figures.content import FigureContent, join_names, wording
from hydroreport.figures.layout.axes import (
    value_axis,
)
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.legend import Handle, LegendItem, line_handle
from hydroreport.figures.layout.subplots import (
    FULL_WIDTH,
    Subplot,
    SubplotShape,
    lay_out,
    size_in_inches,
)
from hydroreport.figures.layout.time_axis import TimeAxis, time_axis
from hydroreport.figures.parts import thinning
from hydroreport.figures.parts.period_shading import PeriodShading
from hydroreport.figures.parts.rain import (
    RAIN_COLOUR,
    RAIN_HEADROOM,
    draw_rain,
    has_rain,
    rain_scale,
)
from hydroreport.figures.parts.station_series import (
    StationSeries,
    split_by_depth,
    station_series,
    worst_stations,
)
from hydroreport.figures.parts.time_lines import DrawnLine, StationLines, station_lines
from hydroreport.figures.styles import INK, Keywords
from hydroreport.messages import Message
from hydroreport.scoring.calendar import period_limits

_MOST_STRIPS, _MOST_IN_ONE_COLUMN = 12, 6
_STRIP_HEIGHTS = {1: 2.3, 2: 1.7, 3: 1.4, 4: 1.25}  # inches, by the number of rows
_SHORT_SERIES = 0.05  # of the common time axis; a shorter series gets its own axis
_HEADROOM = 1.2  # for the periods' names or ribbons
# Swings over the full width: the most for dashed lines, the most to read, and those of a close-up.
_MOST_DASHED, _MOST_READABLE, _CLOSE_UP_SWINGS = 30, 100, 9
_BAND_COLOUR = "#b3d5e8"  # a tint of the first model's colour
_CLOSE_UP_FRAME: Keywords = {"fill": False, "edgecolor": INK, "linewidth": 0.7, "zorder": 5}
_OBSERVED_DOTS: Keywords = {"color": INK, "marker": "o", "zorder": 4}
_OBSERVED_LINE: Keywords = _OBSERVED_DOTS | {"linewidth": 0.45, "alpha": 0.85}


def draw(content: FigureContent) -> Drawing:
    """Draw a strip for each parameter, station and depth, with close-ups if the lines are busy."""
    strips = [station_lines(series) for series in _series(content)]
    zone = content.samples[0].pairs.zone
    if content.window:
        strips, common_x = _in_window(strips, content.window, zone)
        x_axes = [common_x] * len(strips)
    else:
        common_x, x_axes = _time_axes(strips, zone)
    strips = [strip.between(x.low, x.high) for strip, x in zip(strips, x_axes, strict=True)]
    busiest = max(strips, key=lambda strip: strip.swings)
    most_swings, same_x = busiest.swings, all(x is common_x for x in x_axes)
    width = content.width or FULL_WIDTH
    is_narrow = width < 0.8 * FULL_WIDTH
    one_column = len(strips) <= _MOST_IN_ONE_COLUMN or is_narrow
    has_room = same_x and one_column and not is_narrow
    close_ups = has_room and not content.window and most_swings > _MOST_READABLE
    columns = 1 if one_column and not close_ups else 2
    content.record_any(close_up=close_ups, traces=any(strip.has_traces for strip in strips))
    if close_ups:
        close_x = time_axis(*busiest.close_up(_CLOSE_UP_SWINGS), zone, margin=False)
        close_x = replace(close_x, blank_start=0.17)

    shading = PeriodShading(content, common_x, width / columns - 0.8 if same_x else 0)
    top_strips = 1 if one_column else 2  # these name the periods
    shown = []
    for i, (strip, x) in enumerate(zip(strips, x_axes, strict=True)):
        headroom = shading.ribbons or (shading.named_on_axis and i < top_strips)
        subplot = _subplot(content, strip, x, headroom)
        shown.append((strip, subplot))
        if close_ups:
            close_up = Subplot("", wording("figure-close-up"), close_x, subplot.y)
            shown.append((strip.between(close_x.low, close_x.high), close_up))
    styles = {model: style.point | style.line for model, style in content.styles.items()}
    if most_swings * columns > _MOST_DASHED:
        styles = {model: keywords | {"linestyle": "-"} for model, keywords in styles.items()}
    legend = _legend([strip for strip, _ in shown], styles) + shading.legend_items()
    shape = _shape(math.ceil(len(shown) / columns), columns, content.compact)
    figure, axes = lay_out(content, [subplot for _, subplot in shown], legend, shape)
    for i, (ax, (strip, subplot)) in enumerate(zip(axes, shown, strict=True)):
        shading.draw(ax, names=i < top_strips)
        if close_ups and subplot.x is common_x:
            top = 1 / _HEADROOM if shading.named_on_axis and i < top_strips else 1
            frame = Rectangle((close_x.low, 0), close_x.high - close_x.low, top, **_CLOSE_UP_FRAME)
            frame.set_transform(ax.get_xaxis_transform())
            ax.add_artist(frame)
        if has_rain(strip.series):
            draw_rain(ax, strip.series, subplot.x)
        if strip.band:
            _draw_band(ax, *strip.band)
        keywords = _OBSERVED_LINE if strip.observed.joined else _OBSERVED_DOTS
        _plot(content, ax, strip.observed, subplot, label=wording("figure-observed"), **keywords)
        width = np.interp(strip.swings * columns, [20, 150], [1.2, 0.5])
        for model, line in strip.models.items():
            _plot(content, ax, line, subplot, label=model, zorder=3, lw=width, **styles[model])
    content.record(strips=[_place(ax, strip) for ax, (strip, _) in zip(axes, shown, strict=True)])
    return figure


def _place(ax: Axes, strip: StationLines) -> dict[str, Any]:
    """Where a strip lies in the figure and in time, so that a drag across it can be read."""
    start, end = (num2date(day).replace(tzinfo=None).isoformat() for day in ax.get_xlim())
    return {
        "box": [float(share) for share in ax.get_position().bounds],
        "parameter": strip.series.sample.parameter,
        "station": strip.series.station,
        "start": start,
        "end": end,
    }


def _in_window(
    strips: list[StationLines], window: str, zone: str
) -> tuple[list[StationLines], TimeAxis]:
    """The strips that have observations in the window, and its axis."""
    first, last = period_limits(window, window)
    ends = np.array([strip.observed.days[[0, -1]] for strip in strips])
    start = ends.min() if first is None else date2num(first)
    # As a number of days, the last instant of a day could be rounded up to the next.
    end = ends.max() if last is None else date2num(last.floor("ms"))
    kept = []
    for strip in strips:
        days, values, _ = strip.observed
        if ((days >= start) & (days <= end) & ~np.isnan(values)).any():
            kept.append(strip)
    if not kept:
        raise InputError(Message("explore-empty-window"))
    return kept, time_axis(start, end, zone)


def _series(content: FigureContent) -> list[StationSeries]:
    """The series to draw. Notes count the pairs that are in none of them."""
    kept, at_other_depths = [], 0
    for samples in content.parameters.values():
        for whole in station_series(samples, partial(worst_stations, content, _MOST_STRIPS)):
            depths = split_by_depth(whole)
            kept += [series for series in depths if len(series.time)]
            at_other_depths += len(whole.time) - sum(len(series.time) for series in depths)
    if not kept:
        raise InputError(Message("figure-without-times"))
    times = [sample.time for sample in content.samples if sample.time is not None]
    undated = sum(int(np.isnat(time).sum()) for time in times)
    for count, reason in (undated, "figure-no-time"), (at_other_depths, "figure-other-depths"):
        if count:
            content.leave_out([wording("figure-pairs", count=count)], Message(reason))

    def name(series: StationSeries) -> str:
        return join_names(series.station, series.sample.parameter, series.depth_label)

    return content.limit(kept, name, _MOST_STRIPS)


def _time_axes(strips: list[StationLines], zone: str) -> tuple[TimeAxis, list[TimeAxis]]:
    """The common time axis, and each strip's axis, which is its own if its series is short."""
    ends = np.array([strip.observed.days[[0, -1]] for strip in strips])
    common, least = time_axis(ends.min(), ends.max(), zone), _SHORT_SERIES * np.ptp(ends)
    x_axes = [
        time_axis(start, end, zone) if 0 < end - start < least else common for start, end in ends
    ]
    return common, x_axes


def _subplot(content: FigureContent, strip: StationLines, x: TimeAxis, headroom: bool) -> Subplot:
    series, quantity = strip.series, strip.series.sample.quantity
    predicted = [line.values for line in (*strip.models.values(), *strip.band)]
    y = value_axis(quantity, [strip.observed.values], predicted, name=quantity.name)
    rain = rain_scale(series) if has_rain(series) else ""
    if rain or headroom:
        y = y.stretched(RAIN_HEADROOM if rain else _HEADROOM)
    statistic = "" if quantity.statistic == "instant" else quantity.statistic
    title = content.title(series.sample, before=series.station)
    return Subplot(title, join_names(series.depth_label, statistic, rain), x, y)


def _shape(rows: int, columns: int, compact: bool) -> SubplotShape:
    height = _STRIP_HEIGHTS.get(rows, 0.95)
    if compact:  # it shares its page with the station's tables
        height = max(0.57 * height, 0.8)
    if columns > 1:
        height = min(height, 1.7)
    return SubplotShape(most_columns=columns, full_width=True, strip_height=height)


def _legend(strips: list[StationLines], styles: dict[str, Keywords]) -> list[LegendItem]:
    """Items that show a line, a marker or both, as the strips do."""

    def handle(lines: list[DrawnLine], **keywords: Any) -> Handle:
        if not any(line.joined for line in lines):
            keywords["linestyle"] = "none"
        if all(line.joined for line in lines):
            keywords["marker"] = "none"
        return line_handle(markersize=3.5, **keywords)

    observed = [strip.observed for strip in strips]
    items: list[LegendItem] = [(handle(observed, **_OBSERVED_DOTS), wording("figure-observed"))]
    for model, keywords in styles.items():
        if lines := [strip.models[model] for strip in strips if model in strip.models]:
            items.append((handle(lines, **keywords), model))
    if any(strip.band for strip in strips):
        band = line_handle(color=_BAND_COLOUR, linewidth=6, solid_capstyle="butt")
        items.append((band, wording("figure-band")))
    if any(has_rain(strip.series) for strip in strips):
        items.append((line_handle(color=RAIN_COLOUR, linewidth=4), wording("figure-rain")))
    return items


def _draw_band(ax: Axes, low: DrawnLine, high: DrawnLine) -> None:
    keywords: Keywords = {"color": _BAND_COLOUR, "zorder": 2}
    keywords["rasterized"] = len(low.days) > thinning.MOST_POINTS
    if low.joined:
        ax.fill_between(low.days, low.values, high.values, linewidth=0.3, **keywords)
    else:
        ax.vlines(low.days, low.values, high.values, linewidth=2, **keywords)


def _plot(
    content: FigureContent, ax: Axes, line: DrawnLine, subplot: Subplot, **keywords: Any
) -> None:
    """Draw a line or dots. `ax.plot` would also work out limits, which are already set."""
    days, values, joined = line
    width, many = size_in_inches(ax)[0], len(days) > thinning.MOST_POINTS
    size = np.interp(np.log10(max(len(days), 1) / width), [0.7, 2.4, 2.8], [3.8, 1.3, 1.0])
    dots: Keywords = keywords | {"linestyle": "none", "rasterized": many}
    if joined:
        rows = thinning.thin_line(days, values, round(width * ax.figure.dpi / 2))
    elif many:
        rows, _ = thinning.thin_points(days, values, subplot, round(width * 72))
    else:
        rows = np.arange(len(days))
    content.record_any(thinned=len(rows) < len(days))
    days, values = days[rows], values[rows]
    if not joined:
        ax.add_artist(Line2D(days, values, markersize=size, **dots))
        return
    keywords["marker"] = "none"
    ax.add_artist(Line2D(days, values, **keywords))
    # A value between two gaps makes no line, so it gets a dot.
    known = np.concatenate([[False], ~np.isnan(values), [False]])
    if (alone := known[1:-1] & ~known[:-2] & ~known[2:]).any():
        ax.add_artist(Line2D(days[alone], values[alone], markersize=max(size, 2.5), **dots))
