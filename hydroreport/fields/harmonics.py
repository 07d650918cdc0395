"""Harmonic analysis of both sides at the same times, with UTide's constituents.

UTide's own solver builds its matrix anew for each series, with the nodal corrections at every
time. Here one matrix serves both sides and their intervals, which is many times as fast.
"""

from importlib.util import find_spec
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hydroreport.fields.astronomy import EPOCH, equilibrium_waves, utide_table
from hydroreport.indicators.blocks import Floats
from hydroreport.indicators.even_steps import LONGEST_TIDAL_STEP, hours_since_start
from hydroreport.messages import Message
from hydroreport.threads import one_blas_thread

# Real for a level. For a current, the east part is real and the north part imaginary.
Signal = NDArray[Any]

# In order of importance: of two that a record cannot tell apart, the first is kept.
CONSTITUENTS = "M2 K1 S2 O1 N2 M4 K2 P1 Q1 MS4 M6 MN4 MK3 MU2 NU2 L2 2N2".split()  # noqa: SIM905
_SHORTEST_RECORD = 48  # hours
_FEWEST_A_CYCLE = 2.5  # values; nearer to 2, a constituent cannot be told from its alias
# Gaps or uneven times may make a constituent's variance this many times that of an even record.
_MOST_INFLATION = 4
BLOCKS = 10  # each is left out in turn, for the intervals
_NODAL_STEP = 30  # days


class TideFit(NamedTuple):
    """The constituents of both sides."""

    names: list[str]
    frequencies: Floats  # cycles an hour
    # By fit (all the data, then without each block), side and constituent.
    amplitudes: Floats
    phases: Floats  # degrees
    # Of P − O, once the fitted tide is taken from each side.
    rmse_without_tide: float


def has_utide() -> bool:
    """Whether the extra `tides` is installed."""
    return find_spec("utide") is not None


@one_blas_thread()
def fit_tide(
    time: NDArray[np.datetime64], observed: Signal, predicted: Signal, latitude: float
) -> TideFit | Message:
    """Fit a mean and the constituents that the record resolves, by least squares."""
    hours = hours_since_start(time)
    if hours[-1] < _SHORTEST_RECORD:
        return Message("tide-too-short", shortest=_SHORTEST_RECORD)
    step = float(np.median(np.diff(hours)))
    if step > LONGEST_TIDAL_STEP:
        return Message("undefined-coarse-for-tide", longest=LONGEST_TIDAL_STEP)
    if step * len(hours) < _SHORTEST_RECORD:
        return Message("undefined-gappy-record")
    table = utide_table("const")
    names = np.strings.strip(table["name"]).tolist()
    places = np.array([names.index(name) for name in CONSTITUENTS])
    # Rayleigh's criterion: the record spans one whole beat with the nearest larger constituent.
    resolved = table["df"][places] * hours[-1] >= 1
    places = places[resolved & (table["freq"][places] * step <= 1 / _FEWEST_A_CYCLE)]
    waves = _waves(time, places, table["freq"][places], latitude)
    # The mean, then the cosine and the sine of each constituent.
    design = np.column_stack([np.ones(len(hours)), waves.view(float)])
    columns = _separable_columns(design.T @ design)
    if 1 not in columns:
        return Message("undefined-gappy-record")
    design, places = design[:, columns], places[columns[1::2] // 2]

    sides = np.column_stack([observed, predicted])
    parts = np.hstack([sides.real, sides.imag])
    solutions = _solve_without_each_block(design, parts)
    tide = design[:, 1:] @ solutions[0, 1:]
    remaining = (parts - tide) @ np.array([-1, 1, -1j, 1j])
    amplitudes, phases = _major_axes((solutions[:, 1::2] + 1j * solutions[:, 2::2]).swapaxes(1, 2))
    rmse = float(np.sqrt(np.mean(abs(remaining) ** 2)))
    fitted = [names[place] for place in places]
    return TideFit(fitted, table["freq"][places], amplitudes, phases, rmse)


def _waves(
    time: NDArray[np.datetime64], places: NDArray[np.intp], frequencies: Floats, latitude: float
) -> Signal:
    """Each constituent's wave at each time, with its nodal correction and Greenwich phase."""
    first_day = (time[0].astype("datetime64[s]") - EPOCH) / np.timedelta64(1, "D")
    days = hours_since_start(time) / 24
    # The corrections change over years, so they are worked out monthly and interpolated.
    nodes = np.linspace(0, days[-1], int(days[-1] / _NODAL_STEP) + 2)
    slow = equilibrium_waves(first_day + nodes, places, latitude)
    slow *= np.exp(-2j * np.pi * 24 * np.outer(nodes, frequencies))
    corrections = np.column_stack([np.interp(days, nodes, column) for column in slow.T])
    # Without their whole cycles, the angles need only single precision, which is much faster.
    cycles = 24 * np.outer(days, frequencies)
    angles = (2 * np.pi * (cycles - np.rint(cycles))).astype(np.float32)
    return corrections * (np.cos(angles) + 1j * np.sin(angles))


def _separable_columns(products: Floats) -> NDArray[np.intp]:
    """The columns of the mean, and of each constituent that the gaps do not confuse with others."""

    def are_separable(products: Floats) -> bool:
        # In an even record, the columns are independent, and a wave's squares add up to n / 2.
        return bool(np.linalg.eigvalsh(products)[0] * _MOST_INFLATION >= products[0, 0] / 2)

    if are_separable(products):
        return np.arange(len(products))
    kept = [0]
    for cosine in range(1, len(products), 2):
        tried = [*kept, cosine, cosine + 1]
        if are_separable(products[np.ix_(tried, tried)]):
            kept = tried
    return np.array(kept)


def _solve_without_each_block(design: Floats, parts: Floats) -> Floats:
    """The coefficients from all the rows, and then without each block of them."""
    blocks = [slice(*ends) for ends in pairwise(np.linspace(0, len(parts), BLOCKS + 1).astype(int))]
    left = np.array([design[rows].T @ design[rows] for rows in blocks])
    right = np.array([design[rows].T @ parts[rows] for rows in blocks])
    left, right = (np.array([sums.sum(0), *(sums.sum(0) - sums)]) for sums in (left, right))
    return np.linalg.pinv(left, hermitian=True) @ right


def _major_axes(coefficients: Signal) -> tuple[Floats, Floats]:
    """The amplitude and the phase along each ellipse's major axis. A level has only that axis."""
    east, north = coefficients[:, :2], coefficients[:, 2:]
    angle = np.arctan2(2 * (east * north.conj()).real, abs(east) ** 2 - abs(north) ** 2) / 2
    # An axis has two ends. All take the end nearest the observed one, or phases would jump by 180°.
    reference = angle[0, 0] % np.pi
    angle = reference + (angle - reference + np.pi / 2) % np.pi - np.pi / 2
    along = east * np.cos(angle) + north * np.sin(angle)
    return abs(along), np.angle(along, deg=True) % 360
