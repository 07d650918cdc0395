"""The list of figures, and what each one needs from the data.

The settings, the choice of a report's figures and the drawing all read this one list. It lies
outside `hydroreport.figures` because the first two are in lower layers.
"""

from typing import NamedTuple

from hydroreport.messages import Message


class FigureType(NamedTuple):
    """The record of one figure. The module `hydroreport.figures.plots.<key>` draws it."""

    key: str
    by_default: bool = False  # whether a report has it when `plots` is not set
    needs_times: bool = False
    needs_casts: bool = False  # observations at several depths at one time and station
    needs_against: bool = False  # an input column, named by the setting `against`
    needs_places: bool = False  # several stations with coordinates
    of_all_runs: bool = False  # it draws every run, even where only the best are shown
    needs_history: bool = False  # successive runs
    suits_directions: bool = True
    # What it needs of a record, in days: the longest time step (0 for any) and the least length.
    longest_step: float = 0
    least_days: int = 0
    coastal: bool = False  # it draws tides or currents, in the report's section on them

    @property
    def title(self) -> str:
        """The figure's name, such as "REC curve"."""
        return str(Message(f"figure-{self.key}-title"))

    @property
    def description(self) -> str:
        """One sentence on what the figure shows."""
        return str(Message(f"figure-{self.key}-description"))


_RECORDS = (
    FigureType("map", by_default=True, needs_places=True),
    FigureType("one_to_one", by_default=True),
    FigureType("rec", by_default=True),
    FigureType("residuals"),
    FigureType("against", by_default=True, needs_against=True),
    FigureType("time_series", by_default=True, needs_times=True),
    FigureType("duration", suits_directions=False),
    FigureType(
        "monthly_means", needs_times=True, suits_directions=False, longest_step=32, least_days=330
    ),
    FigureType("cumulative_volume", needs_times=True, suits_directions=False, longest_step=32),
    FigureType("events", needs_times=True, suits_directions=False, longest_step=1.05),
    FigureType("taylor", suits_directions=False),
    FigureType("target", suits_directions=False),
    FigureType("profile", by_default=True, needs_times=True, needs_casts=True),
    FigureType("currents", by_default=True, coastal=True),
    FigureType("high_water", by_default=True, needs_times=True, coastal=True),
    FigureType("trade_off", of_all_runs=True),
    FigureType("history", by_default=True, of_all_runs=True, needs_history=True),
)

FIGURES = {record.key: record for record in _RECORDS}

WITHOUT_FIGURES = (".txt", ".tex", ".csv", ".xlsx")  # the suffixes of reports that have none
