"""The least-squares line of predicted on observed values, and its equation."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.axes import PlotAxis
from hydroreport.figures.layout.canvas import SMALL
from hydroreport.figures.styles import INK, Keywords
from hydroreport.formatting import significant
from hydroreport.scoring import Sample

FITTED: Keywords = {"linestyle": (0, (4, 2)), "linewidth": 1.0}
_LEAST_PAIRS = 3
_MOST_EQUATIONS = 4  # in one subplot


def has_fitted_line(content: FigureContent, sample: Sample, models: Sequence[str]) -> bool:
    """Whether a subplot of these models gets fitted lines: as asked, or as its kind has it."""
    wanted = content.options.fitted_line
    if wanted is None:
        wanted = sample.kind.key == "equations"
    if not wanted or sample.quantity.circular or len(models) > _MOST_EQUATIONS:
        return False
    for model in models:
        observed = sample.observed[sample.has_all([model])]
        if len(observed) < _LEAST_PAIRS or observed.min() == observed.max():
            return False
    return True


def draw_fitted_lines(
    content: FigureContent, ax: Axes, sample: Sample, models: Sequence[str], x: PlotAxis
) -> None:
    """Draw each model's line over the observed range, and its equation in the top corner."""
    halo = [withStroke(linewidth=2, foreground="white")]
    for row, model in enumerate(models):
        present = sample.has_all([model])
        observed, predicted = sample.observed[present], sample.predicted[model][present]
        # Scaled, so that the squares neither overflow nor vanish.
        size = np.abs(observed).max()
        covariance = np.cov(observed / size, predicted / size)
        slope = covariance[0, 1] / covariance[0, 0]
        intercept = predicted.mean() - slope * observed.mean()
        if abs(intercept) < 1e-12 * size:
            intercept = 0.0
        colour = INK if len(models) == 1 else content.styles[model].colour
        start, end = x.position(np.array([observed.min(), observed.max()]))
        along = x.value(np.linspace(start, end, 100))
        ax.plot(along, slope * along + intercept, color=colour, zorder=4, **FITTED)
        equation = wording(
            "figure-fitted-equation",
            slope=significant(slope, ideal=1),
            sign="−" if intercept < 0 else "+",
            intercept=significant(abs(intercept)),
        )
        place: Keywords = {"xycoords": "axes fraction", "textcoords": "offset points", "va": "top"}
        offset = 4, -4 - 1.4 * SMALL * row
        ax.annotate(
            equation, (0, 1), offset, size=SMALL, color=colour, path_effects=halo, zorder=6, **place
        )
