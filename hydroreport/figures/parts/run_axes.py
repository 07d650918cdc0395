"""What the figures of all runs share: which runs they draw, and the axis of an indicator."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.axes import PlotAxis, with_margin
from hydroreport.indicators import Indicator
from hydroreport.indicators.blocks import Floats, Values
from hydroreport.messages import Message
from hydroreport.scoring import Sample
from hydroreport.scoring.stations import distance_from_ideal, is_signed

# A run so many times further from the ideal than three quarters of the runs would crush the axis.
_FAR = 5


def complete_runs(content: FigureContent, sample: Sample) -> list[str]:
    """The runs to draw. A note names the others, whose scores rest on fewer pairs."""
    broken = [model for model in sample.models if model in content.incomplete]
    if len(broken) == len(sample.models):
        return broken
    content.leave_out(broken, Message("figure-incomplete-run"))
    return [model for model in sample.models if model not in content.incomplete]


def station_detail(sample: Sample) -> str:
    """The words that say that a value is a mean over stations, if it is."""
    return wording("figure-station-means") if len(sample.stations) > 1 else ""


def indicator_axis(
    content: FigureContent,
    sample: Sample,
    indicator: Indicator,
    models: Sequence[str],
    values: Floats,
    kept: Values,
    *,
    sizes: bool = True,
) -> PlotAxis:
    """An axis that holds the `kept` runs, and all others but those that a note names."""
    name = indicator.symbol
    if is_signed(indicator) and (sizes or len(sample.stations) > 1):
        name = f"|{name}|"
    limits, known = (0.0, 1.0), ~np.isnan(values)
    if known.any():
        distances = distance_from_ideal(indicator, values)
        far = ~kept & (distances > _FAR * np.quantile(distances[known], 0.75))
        content.leave_out(list(compress(models, far)), Message("figure-far-runs"))
        limits = with_margin(values[known & ~far].min(), values[known & ~far].max())
    return PlotAxis(*limits, "", name, indicator.unit_for(sample.quantity.unit))
