"""Giving a run's current the form of the observed one: u and v, or speed and direction."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hydroreport import units
from hydroreport.messages import Message
from hydroreport.pairing import values
from hydroreport.pairing.pairs import Column, Floats, Ints
from hydroreport.pairing.series import Parameter, SeriesSet
from hydroreport.settings import Settings, fold
from hydroreport.vocabulary.vectors import VectorNames, find_vectors, vector_part


def in_observed_form(run: SeriesSet, observed: SeriesSet, settings: Settings) -> SeriesSet:
    """Convert each current that the run has only in the other form."""
    run_names = [parameter.name for parameter in run.parameters]
    run_halves = set(map(vector_part, run_names))
    mapped = {fold(name) for pair in settings.parameter_map.items() for name in pair}
    for wanted in find_vectors(parameter.name for parameter in observed.parameters):
        if run_halves & {vector_part(wanted.first), vector_part(wanted.second)}:
            continue
        for given in find_vectors(run_names):
            is_mapped = mapped & set(map(fold, (*wanted[:2], *given[:2])))
            if _other_words(given) == _other_words(wanted) and not is_mapped:
                run = _converted(run, given, wanted)
    return run


def _other_words(vector: VectorNames) -> frozenset[str]:
    half = vector_part(vector.first)
    assert half is not None
    return half[1]


def _converted(run: SeriesSet, given: VectorNames, wanted: VectorNames) -> SeriesSet:
    """The run with the two halves replaced, or as it was if they are not plainly a current."""
    names = [parameter.name for parameter in run.parameters]
    codes = names.index(given.first), names.index(given.second)
    first, second = (run.parameters[code] for code in codes)
    if first.statistic or second.statistic or not units.convertible(first.unit or "m/s", "m/s"):
        return run
    second_unit = "°" if given.polar else first.unit
    if second.unit and not units.convertible(second.unit, second_unit):
        return run
    first_rows, second_rows = _rows_of_both(run, codes)
    one, other = run.column.values[first_rows], run.column.values[second_rows]
    if second.unit:
        other = other * units.conversion(second.unit, second_unit)[0]
    if given.polar and (one < 0).any():
        return run  # a velocity with a sign is no speed

    converted = np.where(np.isin(run.parameter_codes, codes), np.nan, run.column.values)
    converted[first_rows], converted[second_rows] = _other_form(one, other, polar=given.polar)
    # A half that is blank for a reason, such as a failed run, leaves both blank for that reason.
    reason_rows = np.arange(len(run))
    blank_rows = np.where(np.isnan(one), first_rows, second_rows)
    reason_rows[first_rows] = reason_rows[second_rows] = blank_rows
    parameters = list(run.parameters)
    new_units = first.unit, "°" if wanted.polar else first.unit
    for code, name, unit in zip(codes, wanted[:2], new_units, strict=True):
        parameters[code] = Parameter(name, unit, label=name, column=name)
    note = Message("current-converted", model=run.model, given=given[:2], wanted=wanted[:2])
    return replace(
        run,
        column=Column(converted, values.take(run.column, reason_rows).why, run.column.altered),
        parameters=parameters,
        messages=(*run.messages, note),
    )


def _rows_of_both(run: SeriesSet, codes: tuple[int, int]) -> tuple[Ints, Ints]:
    """The positions of the two halves at each station, time and depth that has both."""
    assert run.stamps is not None
    depth = 0 if run.depth is None else run.depth
    places = pd.DataFrame({"station": run.stations.codes, "time": run.stamps.clock, "depth": depth})
    halves = []
    for code in codes:
        half = places[run.parameter_codes == code]
        repeat = half.groupby(list(places), dropna=False).cumcount()
        halves.append(half.assign(repeat=repeat, row=half.index))
    both = halves[0].merge(halves[1], on=[*places, "repeat"])
    return both["row_x"].to_numpy(), both["row_y"].to_numpy()


def _other_form(one: Floats, other: Floats, *, polar: bool) -> tuple[Floats, Floats]:
    """A direction is the bearing towards which the water flows."""
    if polar:
        return one * np.sin(np.radians(other)), one * np.cos(np.radians(other))
    return np.hypot(one, other), np.degrees(np.arctan2(one, other)) % 360
