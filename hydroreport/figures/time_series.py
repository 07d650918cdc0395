"""Observations and models through time: a strip for each parameter, station and depth."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import date2num, num2date
from matplotlib.lines import Line2D

from hydroreport.errors import InputError
from hydroreport.figures.canvas import Drawing
from hydroreport.figures.gauges import Series, by_depth, stations_in_time, worst
from hydroreport.figures.headings import Entry
from hydroreport.figures.rulers import Calendar, value_ruler
from hydroreport.figures.scene import Scene, joined
from hydroreport.figures.shading import Shading
from hydroreport.figures.sheet import FULL_WIDTH, Panel, Shape, inches_of, sheet
from hydroreport.figures.strips import Line, Strip, close_up, strip_of, travel
from hydroreport.figures.styles import INK, Looks
from hydroreport.figures.thinning import envelope, occupied
from hydroreport.formatting import counted

_MOST_STRIPS, _STACKED = 12, 6
_HEIGHTS = {1: 2.3, 2: 1.7, 3: 1.4, 4: 1.25}  # inches, by the number of rows
_THINNED = 5000
# matplotlib knows no dates beyond these.
_CALENDAR_ENDS = np.array(["0001-01-01", "9999-12-31T23:59:59"], "datetime64[s]")
_SLIVER = 0.05
_HEADROOM = 1.2  # for the periods' names
# In swings over the full width: lines too busy for dashes, too busy to read, and just right.
_BUSY, _BLURRED, _READABLE = 30, 100, 9
_POINTS: Looks = {"color": INK, "marker": "o", "zorder": 4}
_LINE: Looks = _POINTS | {"linewidth": 0.45, "alpha": 0.85}


def draw(scene: Scene) -> Drawing:
    strips = [strip_of(series) for series in _series(scene)]
    x, xs = _calendars(scene, strips)
    strips = [strip.between(own.low, own.high) for strip, own in zip(strips, xs, strict=True)]
    busiest, alike = max(strips, key=travel), all(own is x for own in xs)
    zoomed = alike and travel(busiest) > _BLURRED and len(strips) <= _STACKED
    columns = 2 if zoomed or len(strips) > _STACKED else 1
    scene.mark(close_up=zoomed, traces=any(strip.traced for strip in strips))

    shading = Shading(scene, x, FULL_WIDTH / columns - 0.8 if alike else 0)
    headed = 1 if zoomed else columns
    shown = [
        (strip, _panel(scene, strip, xs[i], shading.ribbons or (shading.named and i < headed)))
        for i, strip in enumerate(strips)
    ]
    if zoomed:
        near = _calendar(scene, *close_up(busiest, _READABLE))
        shown = [
            each
            for strip, panel in shown
            for each in (
                (strip, panel),
                (strip.between(near.low, near.high), Panel("", "close-up", near, panel.y)),
            )
        ]
    dashed = travel(busiest) * columns <= _BUSY
    looks = {
        model: style.point | style.line | ({} if dashed else {"linestyle": "-"})
        for model, style in scene.styles.items()
    }
    entries = [*_entries([strip for strip, _ in shown], looks), *shading.entries]
    # A compact figure shares its page with the station's tables.
    height = _HEIGHTS.get(-(-len(shown) // columns), 0.95)
    height = max(0.57 * height, 0.8) if scene.compact else height
    shape = Shape(columns=columns, wide=True, strip=min(height, 2.3 if columns == 1 else 1.7))
    figure, axes = sheet(scene, [panel for _, panel in shown], entries, shape)
    for i, (ax, (strip, panel)) in enumerate(zip(axes, shown, strict=True)):
        shading.add(ax, names=i < headed)
        if zoomed and panel.x is x:
            top = 1 / _HEADROOM if shading.named and i < headed else 1
            ax.axvspan(near.low, near.high, 0, top, fill=False, ec=INK, linewidth=0.7, zorder=5)
        seen = _LINE if strip.observed.joined else _POINTS
        _plot(scene, ax, strip.observed, panel, label="Observed", **seen)
        weight = np.interp(travel(strip) * columns, [20, 150], [1.2, 0.5])
        for model, line in strip.models.items():
            _plot(scene, ax, line, panel, label=model, zorder=3, linewidth=weight, **looks[model])
    return figure


def _series(scene: Scene) -> list[Series]:
    found, elsewhere = [], 0
    for samples in scene.parameters.values():
        for whole in stations_in_time(samples, partial(worst, scene, _MOST_STRIPS)):
            depths, others = by_depth(whole)
            found += [series for series in depths if len(series.time)]
            elsewhere += others
    if not found:
        raise InputError("The figure 'time_series' cannot be drawn: none of the pairs has a time.")
    times = [sample.time for sample in scene.samples if sample.time is not None]
    if undated := sum(int(np.isnat(each).sum()) for each in times):
        scene.leave_out([counted(undated, "pair")], "no time given")
    if elsewhere:
        scene.leave_out([counted(elsewhere, "pair")], "at other depths")

    def name(series: Series) -> str:
        return joined(series.station, series.sample.parameter, series.depth_name)

    return list(scene.first(found, name, _MOST_STRIPS))


def _calendars(scene: Scene, strips: list[Strip]) -> tuple[Calendar, list[Calendar]]:
    """The common time axis, and each strip's: its own if it would be a sliver of that."""

    def over(start: float, end: float) -> Calendar:
        return _calendar(scene, start, end, 0.01 * (end - start) or 0.5)

    ends = np.array([strip.observed.days[[0, -1]] for strip in strips])
    x, least = over(ends.min(), ends.max()), _SLIVER * np.ptp(ends)
    return x, [over(start, end) if 0 < end - start < least else x for start, end in ends]


def _calendar(scene: Scene, start: float, end: float, slack: float = 0) -> Calendar:
    dates = dict.fromkeys(num2date(day).date().isoformat() for day in (start, end))
    low, high = np.clip([start - slack, end + slack], *date2num(_CALENDAR_ENDS))
    return Calendar(low, high, " to ".join(dates), unit=scene.samples[0].pairs.zone)


def _panel(scene: Scene, strip: Strip, x: Calendar, headroom: bool) -> Panel:
    series, quantity = strip.series, strip.series.sample.quantity
    predicted = [line.values for line in strip.models.values()]
    y = value_ruler(quantity, [strip.observed.values], predicted, "", quantity.name)
    detail = joined(
        series.depth_name, "" if quantity.statistic == "instant" else quantity.statistic
    )
    title = scene.title(series.sample, series.station)
    return Panel(title, detail, x, y.stretched(_HEADROOM) if headroom else y)


def _entries(strips: list[Strip], looks: dict[str, Looks]) -> list[Entry]:
    """Each entry shows a line, a marker or both, as the strips do."""

    def handle(lines: list[Line], **own: Any) -> Line2D:
        own |= {} if any(line.joined for line in lines) else {"linestyle": "none"}
        own |= {"marker": "none"} if all(line.joined for line in lines) else {}
        return Line2D([], [], markersize=3.5, **own)

    entries = [(handle([strip.observed for strip in strips], **_POINTS), "Observed")]
    for model, own in looks.items():
        if lines := [strip.models[model] for strip in strips if model in strip.models]:
            entries.append((handle(lines, **own), model))
    return entries


def _plot(scene: Scene, ax: Axes, line: Line, panel: Panel, **looks: Any) -> None:
    across, (days, values, join) = inches_of(ax)[0], line
    size = np.interp(np.log10(max(len(days), 1) / across), [0.7, 2.4, 2.8], [3.8, 1.3, 1.0])
    dots: Looks = {"linestyle": "none", "markersize": size, "rasterized": len(days) > _THINNED}
    if join:
        rows = envelope(days, values, round(across * ax.figure.dpi / 2))
    elif len(days) > _THINNED:
        rows = occupied(days, values, (panel.x, panel.y), round(across * 72)).rows
    else:
        rows = np.arange(len(days))
    scene.mark(thinned=len(rows) < len(days))
    days, values = days[rows], values[rows]
    if not join:
        ax.plot(days, values, **(looks | dots))
        return
    stroke: Looks = {"marker": "none"}
    ax.plot(days, values, **(looks | stroke))
    there = np.pad(~np.isnan(values), 1)
    if (alone := there[1:-1] & ~there[:-2] & ~there[2:]).any():
        dots["markersize"] = max(size, 2.5)
        ax.plot(days[alone], values[alone], **(looks | dots))
