"""The data that one figure is to show, and the facts about what it did show."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from hydroreport.fields.coastal_records import CoastalRecord
from hydroreport.fields.station_classes import StationClasses
from hydroreport.figures.periods import PeriodSpans
from hydroreport.figures.styles import ModelStyle
from hydroreport.indicators import Indicator
from hydroreport.messages import Message
from hydroreport.readers.outline import Outline
from hydroreport.scoring import Sample
from hydroreport.scoring.short_names import ShortNames
from hydroreport.settings import Named

MOST_SUBPLOTS = 24
_MOST_NAMED = 4  # in a note on what is left out
# Every figure has every fact, so that a caption can ask for any.
_VALUE_FACTS = (
    *("relative", "band", "unit", "by_model", "in_percent", "casts", "casts_not_shown"),
    *("against", "classed_by", "classed_on", "unnamed", "strips", "unbeaten"),
)
_LIST_FACTS = ("stations", "stations_not_shown", "not_shown")
_BOOLEAN_FACTS = (
    *("density", "thinned", "log", "traces", "close_up", "tail_cut"),
    *("running_median", "histogram", "negative_correlation", "beyond", "fitted_line"),
)

Item = TypeVar("Item")


def wording(code: str, /, **values: Any) -> str:
    """The catalogue's text for a label or a note."""
    return str(Message(code, **values))


def join_names(*names: str) -> str:
    """Join names as `A · B`, without the empty and the repeated ones."""
    return " · ".join(dict.fromkeys(name for name in names if name))


def models_in(sample: Sample) -> list[str]:
    """The models that have pairs in the sample."""
    return [model for model in sample.models if sample.n(model).any()]


@dataclass(frozen=True)
class FigureOptions:
    """What figures need to know beyond the study itself."""

    fitted_line: bool | None = None  # None leaves it to the kind of study
    map_unit: str | None = None
    outline: Outline | None = None
    # From a parameter, its stations' verdicts or ratings, if it has any.
    judged_classes: Callable[[str], StationClasses | None] = field(
        default=lambda parameter: None, compare=False
    )
    weights: Named[float] = field(default_factory=Named)
    trade_off: tuple[Indicator, ...] = ()
    # By parameter, for the history of successive runs.
    indicators: Mapping[str, Sequence[Indicator]] = field(default_factory=dict, compare=False)


@dataclass(eq=False)
class FigureContent:
    """What a figure's `draw` is given. It also collects the notes, and facts for the caption."""

    samples: Sequence[Sample]
    styles: Mapping[str, ModelStyle]
    station: str  # empty unless the figure is for one station
    compact: bool
    simulated: bool
    period_spans: Callable[[], PeriodSpans]
    short_names: ShortNames
    width: float | None = None  # in inches, if the user has chosen it
    window: str | None = None  # START/END, if a time series is to show only that
    options: FigureOptions = field(default_factory=FigureOptions)
    events: Sequence[str] = ()  # the floods that the user lists
    coastal: Sequence[CoastalRecord] = ()  # for the figures of tides and currents
    incomplete: Collection[str] = ()  # the names of the incomplete runs
    notes: list[str] = field(default_factory=list)  # printed under the subplots
    _facts: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def parameters(self) -> dict[str, list[Sample]]:
        """Each parameter's samples, one for each period."""
        samples: dict[str, list[Sample]] = {}
        for sample in self.samples:
            samples.setdefault(sample.parameter, []).append(sample)
        return samples

    @cached_property
    def models(self) -> list[str]:
        """The models that have pairs in any sample."""
        return [model for model in self.styles if any(own.n(model).any() for own in self.samples)]

    def title(self, sample: Sample, *, before: str = "", after: str = "") -> str:
        """A subplot's title: the figure's station, and the parameter if there are several."""
        parameter = sample.parameter if len(self.parameters) > 1 else ""
        return join_names(before, self.station, parameter, after)

    def axis_name(self, sample: Sample) -> str:
        """The quantity's name for an axis; empty if the title already has it."""
        return sample.quantity.name if len(self.parameters) == 1 else ""

    def record(self, **facts: Any) -> None:
        """Keep facts for the caption. One on which the subplots differ becomes None."""
        for name, value in facts.items():
            self._facts[name] = value if self._facts.get(name, value) == value else None

    def record_any(self, **facts: bool) -> None:
        """Keep facts that hold for the figure if they hold for any subplot."""
        for name, value in facts.items():
            self._facts[name] = bool(value) or self._facts.get(name, False)

    def record_stations(self, names: Sequence[str], shown: Collection[str]) -> None:
        """Keep which of the stations the figure shows, and which it does not."""
        for name in filter(None, names):
            fact = "stations" if name in shown else "stations_not_shown"
            self._facts.setdefault(fact, []).append(name)

    def leave_out(self, names: Sequence[str], reason: Message) -> None:
        """Say, in a note and in the facts, what the figure does not show."""
        if names := list(dict.fromkeys(names)):
            self._facts.setdefault("not_shown", []).extend(names)
            named, more = names[:_MOST_NAMED], len(names[_MOST_NAMED:])
            self.notes.append(wording("figure-not-shown", reason=reason, names=named, more=more))

    def limit(
        self, items: Sequence[Item], name_of: Callable[[Item], str], most: int = MOST_SUBPLOTS
    ) -> list[Item]:
        """The items that the figure has subplots for. A note names the rest."""
        reason = Message("figure-too-many-panels", most=most)
        self.leave_out([name_of(item) for item in items[most:]], reason)
        return list(items[:most])

    def limit_samples(self) -> list[Sample]:
        """The samples that the figure has subplots for, at one each."""
        return self.limit(self.samples, lambda sample: join_names(sample.parameter, sample.period))

    @property
    def facts(self) -> dict[str, Any]:
        """Every fact that the manual lists, but for the figure's size."""
        periods = dict.fromkeys(sample.period for sample in self.samples)
        return {
            "models": self.models,
            "parameters": [name for name in self.parameters if name],
            "periods": [name for name in periods if name],
            "simulated": self.simulated,
            "notes": list(dict.fromkeys(self.notes)),
            **dict.fromkeys(_VALUE_FACTS),
            **dict.fromkeys(_BOOLEAN_FACTS, False),
            **self._facts,
            **{name: list(dict.fromkeys(self._facts.get(name, []))) for name in _LIST_FACTS},
        }
