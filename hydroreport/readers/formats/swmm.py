"""The binary output of SWMM 5, read through swmm-toolkit."""

from collections import Counter
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.files import decoded
from hydroreport.messages import Message
from hydroreport.readers.formats.long_table import LabelledValues, long_table
from hydroreport.readers.formats.own_process import read_in_own_process
from hydroreport.readers.formats.signatures import SWMM
from hydroreport.readers.limits import check_output_values
from hydroreport.readers.number_text import ParsedNumbers
from hydroreport.readers.sources import File, needed
from hydroreport.readers.wanted import Wanted
from hydroreport.units import printed
from hydroreport.vocabulary import topic

# The library's codes for the kinds of element.
_KINDS = {"subcatch": 0, "node": 1, "link": 2}
_POLLUTANT = 4


class _Variable(NamedTuple):
    """What SWMM reports for each element of one kind."""

    kind: str
    code: int
    name: str
    unit: str


def read_swmm(file: File, wanted: Wanted) -> pd.DataFrame:
    # SWMM ends a file with the run's error code and the number that it began with.
    if not file.content.endswith(SWMM):
        raise InputError(Message("swmm-unfinished"))
    if error_code := int.from_bytes(file.content[-8:-4], "little"):
        raise InputError(Message("swmm-run-failed", error_code=error_code))
    if not int.from_bytes(file.content[-12:-8], "little"):  # the number of reported steps
        raise InputError(Message("format-without-values", format="SWMM output"))
    parts, messages = read_in_own_process(_wanted_series, "SWMM", file.content, wanted)
    return long_table(parts, "SWMM output", messages)


def _wanted_series(path: str, wanted: Wanted) -> tuple[list[LabelledValues], list[Message]]:
    library = needed("swmm.toolkit.output", "swmm")
    handle = library.init()
    library.open(handle, path)
    counts = library.get_proj_size(handle)

    def names_of(kind: int) -> list[str]:
        names = (library.get_elem_name(handle, _enum(kind), i) for i in range(counts[kind]))
        # Names are in the encoding of the model's input file, which is often not UTF-8.
        return [decoded(name.encode(errors="surrogateescape")) for name in names]

    elements = {kind: names_of(code) for kind, code in _KINDS.items()}
    variables = _variables(library.get_units(handle), names_of(_POLLUTANT))
    time = _times(library, handle)
    offered = [
        (station, index, variable)
        for variable in _told_apart(variables, elements)
        for index, station in enumerate(elements[variable.kind])
    ]
    chosen = wanted.series_among([(station, variable.name) for station, _, variable in offered])
    check_output_values(len(chosen) * len(time))
    parts = []
    for station, index, variable in (offered[position] for position in chosen):
        read_series = getattr(library, f"get_{variable.kind}_series")
        values = read_series(handle, index, _enum(variable.code), 0, len(time) - 1)
        labels = {"station": station, "parameter": variable.name, "unit": variable.unit}
        labels["statistic"] = "instant"
        parts.append(LabelledValues(time, ParsedNumbers(np.array(values)), labels))
    unread = len(offered) - len(chosen)
    return parts, [Message("series-not-wanted", count=unread)] if unread else []


def _enum(code: int) -> SimpleNamespace:
    """The library takes any plain number for 0, and its enums name only the first pollutant."""
    return SimpleNamespace(value=code)


def _times(library: Any, handle: Any) -> pd.DatetimeIndex:
    step, count = (library.get_times(handle, _enum(code)) for code in (0, 1))
    days = np.array(library.get_date_series(handle, 0, count - 1))
    seconds = np.round(days * 86_400)
    # The library reads on past a missing piece without noticing.
    if not (np.abs(np.diff(seconds) - step) <= 1).all():
        raise InputError(Message("damaged-format", format="SWMM"))
    return pd.DatetimeIndex(np.datetime64("1899-12-30") + seconds.astype("timedelta64[s]"))


def _variables(unit_codes: list[int], pollutants: list[str]) -> list[_Variable]:
    words = topic("model_output")["swmm"]
    system, flow_code, *pollutant_codes = unit_codes
    concentrations = [words["concentration_units"][code] for code in pollutant_codes]
    # A tracer may be called after its source, such as Rainfall.
    taken = {name.casefold() for kind in _KINDS for name in words[kind]}
    pollutants = [f"{name} pollutant" if name.casefold() in taken else name for name in pollutants]
    variables = []
    for kind in _KINDS:
        units = {
            name: choices[system] if choices else words["flow_units"][flow_code]
            for name, choices in words[kind].items()
        }
        reported = [*units.items(), *zip(pollutants, concentrations, strict=False)]
        for code, (name, unit) in enumerate(reported):
            variables.append(_Variable(kind, code, name, printed(unit)))
    return variables


def _told_apart(variables: list[_Variable], elements: dict[str, list[str]]) -> list[_Variable]:
    """Where a node and a link share a name, `Depth` becomes `Node Depth` and `Link Depth`."""
    series = Counter(
        (station.casefold(), variable.name)
        for variable in variables
        for station in elements[variable.kind]
    )
    shared = {name for (_, name), count in series.items() if count > 1}
    titles = topic("model_output")["swmm"]["titles"]
    distinct = []
    for variable in variables:
        if variable.name in shared:
            variable = variable._replace(name=f"{titles[variable.kind]} {variable.name}")
        distinct.append(variable)
    return distinct
