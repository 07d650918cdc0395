"""A made-up estuary in closed form, in hours from the start and km from the sea."""

from dataclasses import dataclass

import numpy as np

from hydroreport.hydraulics.limits import Floats

# Amplitude at the mouth (m), period (h) and phase (rad) of M2, S2 and K1.
_CONSTITUENTS = ((0.85, 12.4206, 0.4), (0.27, 12.0, 1.9), (0.14, 23.9345, 2.6))
_SEA_SALINITY = 34.0
_FRESHET_PEAK = 24 * 19


@dataclass(frozen=True)
class Estuary:
    """An estuary's parameters. The defaults give the observations; a run has other values."""

    damping_length: float = 70.0  # km over which the tide falls to 1/e
    wave_speed: float = 24.0  # km/h
    intrusion: float = 31.0  # km to half the sea's salinity, at low river flow
    freshet_push: float = 10.0  # km that the freshet moves the salt seawards
    stratification: float = 6.0  # km further that the salt reaches at the bed than at the surface
    warming: float = 0.095  # °C a day
    daily_swing: float = 0.6  # °C at the mouth

    def tide(self, hours: Floats, km: float) -> Floats:
        """Water level in m above mean sea level."""
        river = 0.005 * km * _freshet(hours)
        return np.exp(-km / self.damping_length) * _sea_level(hours - km / self.wave_speed) + river

    def salinity(self, hours: Floats, km: float, depth: Floats) -> Floats:
        """Salinity in PSU: a front that the tide carries to and fro, and the freshet pushes out."""
        freshet = _freshet(hours)
        front = (
            self.intrusion
            - self.freshet_push * freshet
            + 2.5 * _sea_level(hours - km / self.wave_speed - 1.5)
            + self.stratification * (1 + freshet) * (1 + np.tanh((depth - 4) / 2)) / 2
        )
        return _SEA_SALINITY / (1 + np.exp((km - front) / 9))

    def temperature(self, hours: Floats, km: float) -> Floats:
        """Temperature in °C. The shallows inland warm faster, and the freshet is cold."""
        inland = km / 45
        season = 11 + self.warming * (1 + 0.5 * inland) * hours / 24
        day = self.daily_swing * (1 + inland) * np.cos(2 * np.pi * (hours - 16) / 24)
        weather = 0.6 * np.sin(hours / 37) + 0.4 * np.sin(hours / 21 + 1)
        return season + day + weather - 2 * inland * _freshet(hours)


def _sea_level(hours: Floats) -> Floats:
    waves = [
        amplitude * np.cos(2 * np.pi * hours / period - phase)
        for amplitude, period, phase in _CONSTITUENTS
    ]
    return np.sum(waves, axis=0)


def _freshet(hours: Floats) -> Floats:
    """The river's flood, from 0 to 1: a rise of 60 hours and a recession of some ten days."""
    rise = np.maximum((hours - _FRESHET_PEAK) / 60 + 1, 0)
    return rise * np.exp(1 - rise)
