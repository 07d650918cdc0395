"""The nodal corrections and astronomical arguments of tidal constituents (Foreman, 1977).

The constants are UTide's. They are read from its data file, because importing UTide loads much of
SciPy, which takes as long as half a report.
"""

import pickle
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import NDArray

from hydroreport.indicators.blocks import Floats

# Days are counted from this noon, as in the Explanatory Supplement to the Ephemeris (1961).
EPOCH = np.datetime64("1899-12-31T12")
# Its mean longitudes in degrees, as polynomials in the days.
_LONGITUDES = np.array(
    [
        [270.434164, 13.1763965268, -8.5e-13, 3.9e-20],  # the moon
        [279.696678, 0.9856473354, 2.267e-13, 0],  # the sun
        [334.329556, 0.1114040803, -7.739e-12, -2.6e-19],  # the moon's perigee
        [-259.183275, 0.0529539222, -1.557e-12, -5e-20],  # minus the moon's ascending node
        [281.220844, 0.0000470684, 3.39e-13, 7e-20],  # the sun's perigee
    ]
)
_LEAST_LATITUDE = 5  # one of the factors below is infinite at the equator


class _Table(dict[str, Any]):
    """Stands in for UTide's class of tables."""


class _TableUnpickler(pickle.Unpickler):
    """The file names that class, so `np.load` would import UTide."""

    def find_class(self, module: str, name: str) -> Any:
        return _Table if module == "utide.utilities" else super().find_class(module, name)


@cache
def utide_table(name: str) -> dict[str, NDArray[Any]]:
    """The columns of UTide's table `const`, `sat` or `shallow`. Its row numbers start at 1."""
    spec = find_spec("utide")
    assert spec and spec.origin
    path = Path(spec.origin).parent / "data" / "ut_constants.npz"
    with ZipFile(path) as archive, archive.open(f"{name}.npy") as file:
        np.lib.format.read_magic(file)
        np.lib.format.read_array_header_1_0(file)
        return dict(_TableUnpickler(file, encoding="latin1").load().item())


def equilibrium_waves(days: Floats, places: NDArray[np.intp], latitude: float) -> NDArray[Any]:
    """f·exp(i(V + u)), by time and constituent. `places` are rows of `const`, from 0."""
    constituents, satellites, compounds = map(utide_table, ("const", "sat", "shallow"))
    longitudes = polyval(days, _LONGITUDES.T) / 360 % 1
    lunar_time = (days + 0.5) % 1 + longitudes[1] - longitudes[0]
    arguments = np.vstack([lunar_time, longitudes])

    sine = np.sin(np.radians(np.copysign(max(abs(latitude), _LEAST_LATITUDE), latitude)))
    by_latitude = np.array([1, 0.36309 * (1 - 5 * sine**2) / sine, 2.59808 * sine])
    ratios = satellites["amprat"] * by_latitude[satellites["ilatfac"]]
    satellite_cycles = satellites["deldood"] @ longitudes[2:] + satellites["phcorr"][:, None]
    satellite_waves = ratios[:, None] * np.exp(2j * np.pi * satellite_cycles)

    def wave(place: int) -> NDArray[Any]:
        if np.isnan(constituents["ishallow"][place]):
            cycles = constituents["doodson"][place] @ arguments + constituents["semi"][place]
            nodal = 1 + satellite_waves[satellites["iconst"] == place + 1].sum(axis=0)
            return nodal * np.exp(2j * np.pi * cycles)
        # A shallow-water constituent is a product of others. Those that are fitted have no
        # negative power, for which this would not hold.
        first = int(constituents["ishallow"][place]) - 1
        rows = range(first, first + int(constituents["nshallow"][place]))
        parents = [wave(compounds["iname"][row] - 1) ** compounds["coef"][row] for row in rows]
        return np.prod(parents, axis=0)

    return np.column_stack([wave(place) for place in places])
