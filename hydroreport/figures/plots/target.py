"""The target diagram (Jolliff et al. 2009): the distance from the centre is RMSE ÷ observed SD."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.axes import PlotAxis
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.legend import line_item, model_items
from hydroreport.figures.layout.subplots import Subplot, SubplotShape, lay_out
from hydroreport.figures.parts import station_points
from hydroreport.figures.styles import INK, RULE, Keywords
from hydroreport.indicators.blocks import Floats
from hydroreport.scoring import Sample

_MARGIN = 1.06
_RING: Keywords = {"color": RULE, "linewidth": 0.6, "linestyle": (0, (3, 2))}
_NO_SKILL: Keywords = {"color": INK, "linewidth": 0.8}


def draw(content: FigureContent) -> Drawing:
    """Draw a subplot for each parameter and period, with a point for each station and model."""
    points = {sample: _points(content, sample) for sample in content.limit_samples()}
    subplots, rings = [], {}
    for parameter in dict.fromkeys(sample.parameter for sample in points):
        samples = [sample for sample in points if sample.parameter == parameter]
        distances = [np.hypot(*xy.T) for sample in samples for xy in points[sample].values()]
        reach = max(1.05 * station_points.diagram_radius(content, distances), 0.01)
        radii = np.asarray(MaxNLocator(3, steps=[1, 2, 2.5, 5, 10]).tick_values(0, reach))[1:]
        radii = rings[parameter] = radii[radii < 1.2 * reach]
        edge, ticks = _MARGIN * max(radii[-1], reach), [*-radii[::-1], 0, *radii]
        x = PlotAxis(-edge, edge, wording("figure-signed-crmse"), ticks=ticks)
        y = PlotAxis(-edge, edge, wording("figure-normalised-me"), ticks=ticks)
        for sample in samples:
            title = content.title(sample, after=sample.period)
            subplots.append((sample, Subplot(title, "", x, y, parameter)))
    legend = model_items(content, lines=False, markers=True)
    legend.append(line_item("figure-equal-rmse", **_RING))
    if any(radii[-1] >= 1 for radii in rings.values()):
        legend.append(line_item("figure-no-skill", **_NO_SKILL))
    numbers = station_points.number_stations(content)
    shape = SubplotShape(equal_scales=True, most_columns=3)
    figure, axes = lay_out(content, [subplot for _, subplot in subplots], legend, shape)
    for ax, (sample, subplot) in zip(axes, subplots, strict=True):
        _draw_rings(ax, rings[sample.parameter])
        rim = subplot.x.high / _MARGIN
        station_points.draw_stations(content, ax, sample, points[sample], rim, numbers)
    return figure


def _points(content: FigureContent, sample: Sample) -> dict[str, Floats]:
    points = {}
    for model, scores in station_points.normalised_scores(content, sample).items():
        # A model that varies less than the observations lies to the left.
        x = np.where(scores.sd < 1, -scores.crmse, scores.crmse)
        points[model] = np.column_stack([x, scores.bias])
    return points


def _draw_rings(ax: Axes, radii: Floats) -> None:
    ax.grid(False)
    ax.axhline(0, color=RULE, linewidth=0.6)
    ax.axvline(0, color=RULE, linewidth=0.6)
    if radii[-1] >= 1:
        radii = np.append(radii, 1.0)
    angles = np.linspace(0, 2 * np.pi, 120)
    for radius in np.unique(radii.round(9)):
        keywords = _NO_SKILL if radius == 1 else _RING
        ax.plot(radius * np.cos(angles), radius * np.sin(angles), **keywords)
