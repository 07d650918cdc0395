"""The folder of a SWAT run (TxtInOut): which file is its output, and what `file.cio` says."""

import os
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.arrays import Mask

CONTROL_FILE = "file.cio"
_SETTING = re.compile(rb"^\s*(\d{1,4})\s*\|\s*(\w+)", re.MULTILINE)
_STEPS = {0: "monthly", 1: "daily", 2: "yearly"}


class RunControl(NamedTuple):
    """The time that a run printed, which leaves out its warm-up years. Days count from 1."""

    first_year: int
    first_day: int
    last_year: int
    last_day: int
    step: str
    prints_logarithms: bool

    def fits(self, step: str, first_in_year: int, year_count: int) -> bool:
        """Whether these can be the settings of an output that starts on this day or month."""
        first = self.first_day
        if step == "monthly":
            first = _date(self.first_year, self.first_day).month
        in_time = self.first_year + year_count - 1 <= self.last_year
        return step == self.step and first == first_in_year and in_time

    def covers(self, periods: pd.PeriodIndex) -> Mask:
        """Which months or years were not cut by the start or the end of the run."""
        first, last = _date(self.first_year, self.first_day), _date(self.last_year, self.last_day)
        starts, ends = periods.start_time, periods.end_time.normalize()
        # Many runs end on day 365 of a leap year.
        cut_at_end = (starts <= last) & (last < ends) & (self.last_day < 365)
        return np.asarray(~(cut_at_end | ((starts < first) & (first <= ends))))


def _date(year: int, day: int) -> pd.Timestamp:
    return pd.Timestamp(np.datetime64(f"{year:04}-01-01") + np.timedelta64(day - 1, "D"))


def run_control(content: bytes) -> RunControl | None:
    """What a file.cio says, or None if it does not have SWAT's labelled settings."""
    values = {name.decode().upper(): int(value) for value, name in _SETTING.findall(content)}
    if not values.keys() >= {"IYR", "NYSKIP", "IPRINT"}:
        return None
    return RunControl(
        first_year=values["IYR"] + values["NYSKIP"],
        first_day=1 if values["NYSKIP"] else values.get("IDAF") or 1,
        last_year=min(values["IYR"] + values.get("NBYR", 9999) - 1, 9999),
        last_day=values.get("IDAL") or 366,
        step=_STEPS.get(values["IPRINT"], ""),
        prints_logarithms=bool(values.get("ILOG")),
    )


def control_beside(path: str | Path) -> str | None:
    """The file.cio in the folder of a file, if there is one."""
    control = Path(path).parent / CONTROL_FILE
    return str(control) if os.path.isfile(control) else None  # noqa: PTH113 (never raises)


def output_in(path: str) -> str:
    """The output for reaches, if the path is a run's folder. Any other path stays as it is."""
    folder = Path(path)
    if not control_beside(folder / CONTROL_FILE):
        return path
    outputs = {
        output.stem: output  # the text has more digits than the CSV, so it comes last
        for pattern in ("channel_sd_*.csv", "channel_sd_*.txt", "*.rch")
        for output in sorted(folder.glob(pattern))
        if output.suffix == ".rch" or output.stem.rpartition("_")[2] in ("day", "mon", "yr")
    }
    if len(outputs) != 1:
        files = [output.name for output in outputs.values()]
        raise InputError(Message("swat-which-output", path=path, files=files))
    return str(*outputs.values())
