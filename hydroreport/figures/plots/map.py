"""The map: each station at its place, with a colour and a shape for its score."""

import numpy as np
from matplotlib.transforms import Bbox

from hydroreport.fields.station_classes import StationClasses, classes_by_measure
from hydroreport.figures.content import FigureContent, join_names, models_in, wording
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.legend import LegendItem, line_handle
from hydroreport.figures.layout.subplots import Subplot, SubplotShape, lay_out
from hydroreport.figures.parts.map_frame import MapFrame, look_like_degrees
from hydroreport.figures.parts.point_names import name_points
from hydroreport.figures.styles import INK, Keywords
from hydroreport.messages import Message
from hydroreport.scoring.places import Places, station_places

_MOST_MAPS, _MOST_NAMED = 6, 20
# From best to worst, and from light to dark, so that the order can be read in greyscale.
_STYLES = (
    *(("o", "#e3f3fb"), ("h", "#c0dff0"), ("s", "#8fc1e3"), ("D", "#ec9f3c")),
    *(("^", "#cc4c1c"), ("P", "#9c2020"), ("v", "#55091c")),
)
_SCALE_BAR = Bbox.from_extents(0, 0, 0.32, 0.11)


def draw(content: FigureContent) -> Drawing:
    """Draw a map for each parameter, period and model."""
    panels = content.limit(
        [(sample, model) for sample in content.samples for model in models_in(sample)],
        lambda panel: join_names(panel[0].parameter, panel[0].period, panel[1]),
        _MOST_MAPS,
    )
    places, frame = _places_and_frame(content)
    classes = {}
    for parameter in dict.fromkeys(sample.parameter for sample, _ in panels):
        judged = content.options.judged_classes(parameter)
        classes[parameter] = own = judged or classes_by_measure(content.parameters[parameter])
        content.record(classed_by=own.basis, classed_on=own.subject)
    xy_axes, subplots, ranks = frame.axes(), [], []
    for sample, model in panels:
        title = join_names(model, content.title(sample))
        subplots.append(Subplot(title, sample.period, *xy_axes, sample.parameter))
        stations = [name for name in sample.at_each_gauge.stations if name in places]
        known = classes[sample.parameter].ranks
        ranks.append({name: known.get((sample.period, model, name), -1) for name in stations})

    legend: list[LegendItem] = []
    for parameter, own in classes.items():
        shown = [
            by_station.values()
            for (sample, _), by_station in zip(panels, ranks, strict=True)
            if sample.parameter == parameter
        ]
        for rank in [*range(len(own.labels)), -1]:
            if any(rank in values for values in shown):
                label = own.labels[rank] if rank >= 0 else wording("map-no-score")
                label = join_names(parameter if len(classes) > 1 else "", label)
                legend.append((line_handle(markersize=6, **_style(own, rank)), label))
    shape = SubplotShape(
        frame.height / frame.width, equal_scales=True, most_columns=2, full_width=True
    )
    figure, axes = lay_out(content, subplots, legend, shape)

    unnamed = 0
    for ax, (sample, _), by_station in zip(axes, panels, ranks, strict=True):
        frame.draw(ax)
        points = np.array([places[name] for name in by_station]).reshape(-1, 2)
        size = np.interp(len(points), [_MOST_NAMED, 300], [6.5, 3.5])
        # The worst are drawn last, so that no good station hides one.
        for rank in sorted(set(by_station.values())):
            chosen = points[np.array(list(by_station.values())) == rank]
            ax.plot(*chosen.T, markersize=size, zorder=3, **_style(classes[sample.parameter], rank))
        if len(points) <= _MOST_NAMED:
            unnamed = max(unnamed, name_points(ax, points, list(by_station), _SCALE_BAR))
    content.record(unnamed=unnamed)
    return figure


def _places_and_frame(content: FigureContent) -> tuple[Places, MapFrame]:
    """Each station's place on the map, and the frame that all the panels share."""
    by_sample = [station_places(sample) for sample in content.samples]
    geographic = by_sample[0][1]
    places = {name: xy for own, kind in by_sample if kind == geographic for name, xy in own.items()}
    stations = [name for sample in content.samples for name in sample.at_each_gauge.stations]
    content.record_stations(stations, places)
    content.leave_out([name for name in stations if name not in places], Message("map-no-place"))
    points = np.array(list(places.values()))
    unit = "degrees" if geographic else content.options.map_unit or ""
    if not unit and look_like_degrees(points):
        unit = "degrees"
        content.notes.append(wording("map-taken-as-degrees"))
    frame = MapFrame(points, unit, content.options.outline)
    if frame.outline and not frame.lines:
        content.leave_out([frame.outline.name], Message("map-outline-elsewhere"))
    return dict(zip(places, map(tuple, frame.points.tolist()), strict=True)), frame


def _style(classes: StationClasses, rank: int) -> Keywords:
    """The marker of a class. The rank -1 is for a station that has none."""
    marker, colour = "x", INK
    if rank >= 0:
        marker, colour = _STYLES[round(rank * (len(_STYLES) - 1) / max(len(classes.labels) - 1, 1))]
    edge = {"markeredgecolor": INK, "markeredgewidth": 0.6}
    return {"marker": marker, "color": colour, "linestyle": "none", **edge}
