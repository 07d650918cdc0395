"""The u-v plot: the tip of each observed and predicted current, with north up."""

import numpy as np

from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.axes import PlotAxis
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.legend import line_item, model_items
from hydroreport.figures.layout.subplots import Subplot, SubplotShape, lay_out
from hydroreport.figures.parts.gauge_panels import gauge_panels
from hydroreport.figures.parts.thinning import thin_points
from hydroreport.figures.styles import INK, RULE, Keywords

_OBSERVED: Keywords = {"color": INK, "marker": "o", "linestyle": "none"}
_DOTS: Keywords = {"markersize": 1.6, "markeredgewidth": 0, "alpha": 0.55, "rasterized": True}
_CELLS = 130  # across a subplot; each keeps one point


def draw(content: FigureContent) -> Drawing:
    """Draw a subplot for each current meter."""
    panels, subplots = gauge_panels(content), []
    for title, records in panels.items():
        sides = [side for record in records for side in (record.observed, record.predicted)]
        edge = 1.05 * max(np.abs([side.real, side.imag]).max() for side in sides) or 1
        east, north = (
            PlotAxis(-edge, edge, wording(code), unit=records[0].unit)
            for code in ("figure-eastward", "figure-northward")
        )
        subplots.append(Subplot(title, "", east, north))
    legend = [line_item("figure-observed", **_OBSERVED)]
    legend += model_items(content, lines=False, markers=True)
    figure, axes = lay_out(
        content, subplots, legend, SubplotShape(equal_scales=True, most_columns=3)
    )
    for ax, subplot, records in zip(axes, subplots, panels.values(), strict=True):
        ax.axhline(0, color=RULE, linewidth=0.6)
        ax.axvline(0, color=RULE, linewidth=0.6)
        clouds = [(record.predicted, content.styles[record.model].point) for record in records]
        clouds.append((max((record.observed for record in records), key=len), _OBSERVED))
        for vectors, style in clouds:
            rows, _ = thin_points(vectors.real, vectors.imag, subplot, _CELLS)
            ax.plot(vectors.real[rows], vectors.imag[rows], **style, **_DOTS)
    return figure
