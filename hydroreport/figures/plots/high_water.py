"""Each high water's error in time against its error in height. For a current, each peak's."""

import numpy as np
from matplotlib.patches import Rectangle

from hydroreport.fields.noaa import ACCEPTABLE_HOURS
from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.axes import PlotAxis
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.legend import model_items, patch_handle
from hydroreport.figures.layout.subplots import Subplot, SubplotShape, lay_out
from hydroreport.figures.parts.gauge_panels import gauge_panels
from hydroreport.figures.styles import INK, RULE, Keywords

_BOX: Keywords = {"fill": False, "edgecolor": INK, "linewidth": 0.8, "zorder": 3}
_DOTS: Keywords = {"markersize": 2.6, "markeredgewidth": 0, "alpha": 0.7}


def draw(content: FigureContent) -> Drawing:
    """Draw a subplot for each gauge. Those of one parameter share their axes."""
    panels = gauge_panels(content)
    shown = [record for records in panels.values() for record in records]
    reach = 1.1 * max(1, *(abs(record.peak_errors[0]).max() for record in shown))
    x = PlotAxis(-reach, reach, wording("figure-time-error"), unit="h")
    y_axes = {}
    for parameter in {record.parameter for record in shown}:
        own = [record for record in shown if record.parameter == parameter]
        largest = np.max([abs(record.peak_errors[1]).max() for record in own])
        edge = 1.1 * max(largest, own[0].acceptable_error or 0) or 1
        role = wording("figure-height-error" if own[0].is_level else "figure-peak-error")
        y_axes[parameter] = PlotAxis(-edge, edge, role, unit=own[0].unit)
    subplots = [
        Subplot(title, "", x, y_axes[records[0].parameter]) for title, records in panels.items()
    ]
    legend = model_items(content, lines=False, markers=True)
    if any(record.acceptable_error for record in shown):
        legend.append((patch_handle(**_BOX), wording("figure-noaa-box")))
    figure, axes = lay_out(content, subplots, legend, SubplotShape(aspect=0.75, most_columns=3))
    for ax, records in zip(axes, panels.values(), strict=True):
        if limit := records[0].acceptable_error:
            corner = -ACCEPTABLE_HOURS, -limit
            ax.add_patch(Rectangle(corner, 2 * ACCEPTABLE_HOURS, 2 * limit, **_BOX))
        ax.axhline(0, color=RULE, linewidth=0.6)
        ax.axvline(0, color=RULE, linewidth=0.6)
        for record in records:
            ax.plot(*record.peak_errors, **content.styles[record.model].point, **_DOTS)
    return figure
