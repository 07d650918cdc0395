"""What the flags look at."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from hydroreport.indicators import Indicator, find
from hydroreport.scoring import Selection, Study
from hydroreport.settings import Settings
from hydroreport.uncertainty import Bootstrap


class Evidence(NamedTuple):
    """A study, and the choices made in reporting it."""

    study: Study
    selection: Selection
    settings: Settings
    bootstrap: Bootstrap
    # For each parameter, the indicators that its rating schemes and its requirements use.
    rated: Mapping[str, Sequence[Indicator]]
    required: Mapping[str, Sequence[Indicator]]

    def selected(self, parameter: str) -> dict[Indicator, str]:
        """The indicators that the tables give for a parameter, with their labels."""
        indicators = self.selection.by_parameter[parameter]
        return {indicator: self.selection.label(indicator) for indicator in indicators}

    def reported(self, parameter: str) -> dict[Indicator, str]:
        """The indicators that are selected or rated for a parameter, with their labels."""
        indicators = (*self.selection.by_parameter[parameter], *self.rated[parameter])
        return {indicator: self.selection.label(indicator) for indicator in indicators}

    def reported_among(
        self, parameter: str, keys: Iterable[str]
    ) -> tuple[tuple[Indicator, str], ...]:
        """Those of these indicators that are reported, in the order given, with their labels."""
        labels = self.reported(parameter)
        return tuple(
            (indicator, labels[indicator]) for indicator in map(find, keys) if indicator in labels
        )
