"""What the Taylor and target diagrams share: a numbered point for each station and model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.canvas import SMALL
from hydroreport.figures.layout.subplots import size_in_inches
from hydroreport.figures.styles import RULE, Keywords
from hydroreport.indicators import find
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.scoring import Sample

_MOST_NUMBERED = 12
# In observed SDs. A diagram always reaches a point within the first, and none beyond the second.
_RADIUS_LIMITS = 3.0, 20.0
_NUMBER: Keywords = {
    "size": SMALL - 0.5,
    "ha": "center",
    "va": "center",
    "bbox": {"boxstyle": "circle,pad=0.08", "facecolor": "white", "linewidth": 0},
    "zorder": 3.5,
}


class NormalisedScores(NamedTuple):
    """One model's scores at each station. All but `r` are divided by the observed SD."""

    sd: Floats
    r: Floats
    bias: Floats
    crmse: Floats


def normalised_scores(content: FigureContent, sample: Sample) -> dict[str, NormalisedScores]:
    """Each model's scores. A station with constant observations has NaN, and a note names it."""
    by_station = sample.by_station
    scores, constant = {}, np.zeros(len(by_station.stations), bool)
    for model in sample.models:
        nse, sd_observed, sd_predicted, r, me, crmse = (
            by_station.score(find(key), model).values
            for key in ("nse", "sd_observed", "sd_predicted", "r", "me", "crmse")
        )
        # NSE is undefined just where the observations are constant, to rounding.
        sd = np.where(np.isnan(nse), np.nan, sd_observed)
        constant |= np.isnan(nse) & (by_station.n(model) > 0)
        # A constant prediction has no r, and lies at the origin whatever its angle.
        scores[model] = NormalisedScores(sd_predicted / sd, np.nan_to_num(r), me / sd, crmse / sd)
    stations = [by_station.stations[i] for i in np.flatnonzero(constant)]
    names = [content.title(sample, before=station, after=sample.period) for station in stations]
    names = [name or wording("figure-all-pairs") for name in names]
    content.leave_out(names, Message("figure-constant-observations"))
    return scores


def diagram_radius(content: FigureContent, radii: Sequence[Floats]) -> float:
    """How far out the diagram goes. Far points are left out, as they would shrink the rest."""
    known = np.concatenate(radii)
    known = known[~np.isnan(known)]
    if not len(known):
        return 1.0
    near = known[known <= np.clip(2 * np.median(known), *_RADIUS_LIMITS)]
    if len(near) == len(known):
        return float(near.max())
    content.notes.append(wording("figure-beyond-rim"))
    content.record_any(beyond=True)
    return float(near.max(initial=2))


def number_stations(content: FigureContent) -> dict[str, int]:
    """Give the stations numbers, if they are few enough. A note has the key to them."""
    names = list(dict.fromkeys(name for sample in content.samples for name in sample.stations))
    content.record_stations(names, set(names))
    if not 1 < len(names) <= _MOST_NUMBERED or content.compact:
        return {}
    numbers = {name: number for number, name in enumerate(names, 1)}
    content.notes.append("   ".join(f"{number}\u00a0{name}" for name, number in numbers.items()))
    return numbers


def draw_stations(
    content: FigureContent,
    ax: Axes,
    sample: Sample,
    points: dict[str, Floats],
    rim: float,
    numbers: dict[str, int],
) -> None:
    """Draw each model's `points`, a row of x and y for each station; hollow if beyond the rim."""
    count = len(sample.stations)
    size = np.interp(count, [1, 12, 100], [7, 5, 3])
    size *= np.interp(size_in_inches(ax)[0], [1.3, 2.6], [0.7, 1])
    alpha = 0.9 if count < 30 else 0.65
    drawn = []
    for model, xy in points.items():
        colour, radius = content.styles[model].colour, np.hypot(*xy.T)
        xy = xy * np.where(radius > rim, 0.97 * rim / np.fmax(radius, rim), 1)[:, None]
        x, y = xy.T
        markers: Keywords = {"marker": content.styles[model].marker, "s": size**2, "label": model}
        markers |= {"zorder": 4, "clip_on": False}
        if (near := radius <= rim).any():
            ax.scatter(x[near], y[near], c=colour, ec="white", lw=0.4, alpha=alpha, **markers)
        if (far := radius > rim).any():
            ax.scatter(x[far], y[far], c="white", ec=colour, lw=0.8, **markers)
        drawn.append(xy)
    if numbers:
        _draw_numbers(ax, np.stack(drawn, axis=1), [numbers[name] for name in sample.stations])


def _draw_numbers(ax: Axes, stations: Floats, numbers: list[int]) -> None:
    """Put each station's number in the nearest free place, with a line to each of its points."""
    to_inches = ax.transData - ax.figure.dpi_scale_trans
    labels = [text.get_position() for text in ax.texts if text.get_transform() is ax.transData]
    taken = list(to_inches.transform([*stations.reshape(-1, 2), *labels]))
    lower_left, upper_right = ax.bbox.get_points() / ax.figure.dpi
    directions = np.exp(1j * np.radians(np.arange(45, 405, 22.5)))
    offsets = np.outer(np.arange(0.12, 0.7, 0.04), directions).ravel()
    offsets = np.column_stack([offsets.real, offsets.imag])
    for points, number in zip(stations, numbers, strict=True):
        points = points[~np.isnan(points).any(axis=1)]
        if not len(points):
            continue
        places = to_inches.transform(points.mean(axis=0)) + offsets
        places = places[((places > lower_left + 0.06) & (places < upper_right - 0.06)).all(axis=1)]
        clearance = np.nanmin(np.linalg.norm(places[:, None] - np.array(taken), axis=2), axis=1)
        taken.append(places[np.minimum(clearance, 0.125).argmax()])
        place = to_inches.inverted().transform(taken[-1])
        lines = np.array([end for point in points for end in (place, point)])
        ax.plot(*lines.T, color=RULE, linewidth=0.4, zorder=3)
        ax.text(place[0], place[1], str(number), **_NUMBER)
