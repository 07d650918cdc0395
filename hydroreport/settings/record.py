"""The settings: one record that is the keyword arguments, CLI options, project file and panel."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hydroreport.errors import InputError
from hydroreport.figure_types import FIGURES
from hydroreport.settings import values as v
from hydroreport.settings.options import SettingsRecord, Stage, option
from hydroreport.settings.values import Named

_STEPS, _SUMMARIES = ("daily", "monthly", "yearly"), ("mean", "max", "min", "sum")
STATISTICS = ("instant", *(f"{step} {how}" for step in _STEPS for how in _SUMMARIES))


# fmt: off
@dataclass(frozen=True, kw_only=True)
class ReadOptions(SettingsRecord):
    """How to read a file. Whatever is left unset is inferred."""

    sheet: str | None = option(
        v.text, "read", "The workbook's sheet, by name or by number from 1.", metavar="NAME")
    encoding: str | None = option(
        v.encoding, "read", "The text's encoding, if not UTF-8, UTF-16 or Windows-1252.",
        metavar="NAME")
    separator: str | None = option(
        v.text, "read", "What separates columns: a character, 'tab' or 'space'.", metavar="CHAR")
    decimal: str | None = option(
        v.choice(".", ","), "read", "The decimal mark.", metavar=".|,")
    header_row: int | None = option(
        v.whole(0, 10_000), "read", "The row of column names, from 1; 0 if there is none.",
        metavar="N")
    date_order: str | None = option(
        v.choice("dmy", "mdy", "ymd"), "read", "The order of day, month and year in dates.",
        metavar="dmy|mdy|ymd")
    missing: tuple[str, ...] | None = option(
        v.several(), "read", "A code for a missing value; 'not -999' keeps a real -999.",
        form="list", metavar="CODE")
    base_date: str | None = option(
        v.text, "read", "The date of Julian day 0 in an EFDC Explorer series.", metavar="DATE")


def _read_options(value: Any) -> ReadOptions:
    if not isinstance(value, ReadOptions | Mapping):
        raise InputError(f"expected reading options by name, not {value!r}")
    return value if isinstance(value, ReadOptions) else ReadOptions.of(value)


@dataclass(frozen=True, kw_only=True)
class Settings(ReadOptions):
    """The whole set-up of a study."""

    source: str | None = option(
        v.text, "source", "The file of paired values, or of observations when there are runs.")
    example: str | None = option(
        v.text, "source", "Use a built-in example in place of a file.", metavar="NAME")
    runs: Named[str] = option(
        v.named(), "source", "A model run to pair with the observations.",
        form="named", metavar="NAME=FILE", flag="run")
    run_reading: Named[ReadOptions] = option(
        v.named(_read_options), "read", "A reading option for one run's file (* for all runs).",
        form="named", metavar="RUN.OPTION=VALUE")

    observed: str | None = option(
        v.text, "pair", "The column of observed values.", metavar="COL")
    models: tuple[str, ...] = option(
        v.several(), "select", "A column of predictions, or a run, to score.",
        default=(), form="list", metavar="COL", flag="model")
    by: tuple[str, ...] | None = option(
        v.several(), "select", "Score by this column, or by month, season, year or water_year.",
        form="list", metavar="COL")
    time: str | None = option(
        v.text, "pair", "The column of times.", metavar="COL")
    observed_unit: Named[str] = option(
        v.named(shared=True), "pair", "The unit of the observations, where the data do not say.",
        form="shared", metavar="[PARAMETER=]UNIT")
    model_unit: Named[str] = option(
        v.named(shared=True), "pair", "The unit of the predictions, where the data do not say.",
        form="shared", metavar="[PARAMETER=|RUN=]UNIT")
    datum_offset: Named[float] = option(
        v.named(v.number(), shared=True), "pair", "Added to predictions, in the observed unit.",
        form="shared", metavar="[STATION=|PARAMETER=]X")
    directions: Named[bool] = option(
        v.named(v.truth, shared=True), "pair", "Whether values are directions in degrees.",
        form="shared", metavar="[PARAMETER=]true|false")
    non_detects: str = option(
        v.choice("half", "limit", "zero", "omit"), "pair",
        "What stands for a value below its detection limit (half).",
        default="half", metavar="half|limit|zero|omit")

    max_gap: str | None = option(
        v.duration, "pair", "The longest gap in a run to interpolate across (3 of its steps).",
        metavar="2h")
    observed_zone: str | None = option(
        v.text, "pair", "The time zone of observations whose times name none.", metavar="ZONE")
    model_zone: Named[str] = option(
        v.named(shared=True), "pair", "The time zone of runs whose times name none.",
        form="shared", metavar="[RUN=]ZONE")
    observed_statistic: Named[str] = option(
        v.named(v.choice(*STATISTICS), shared=True), "pair",
        "What an observation is: instant, or a daily, monthly or yearly mean, max, min or sum.",
        form="shared", metavar="[PARAMETER=]'daily max'")
    model_statistic: Named[str] = option(
        v.named(v.choice(*STATISTICS), shared=True), "pair", "The same for the runs.",
        form="shared", metavar="[PARAMETER=|RUN=]'daily mean'")
    min_coverage: float = option(
        v.number(0, 100, suffix="%"), "pair",
        "The percentage of a day or month that values must cover to stand for it (80).",
        default=80.0, metavar="PERCENT")
    vertical: str = option(
        v.choice("interpolate", "nearest", "surface", "bottom", "average"), "pair",
        "How a run with several depths meets an observation (interpolate).",
        default="interpolate", metavar="interpolate|nearest|surface|bottom|average")
    station_map: Named[str] = option(
        v.named(), "pair", "An observed station and its name in the runs.",
        form="named", metavar="OBSERVED=MODEL")
    parameter_map: Named[str] = option(
        v.named(), "pair", "An observed parameter and its name in the runs.",
        form="named", metavar="OBSERVED=MODEL")

    stations: tuple[str, ...] = option(
        v.several(), "select", "Score only this station.",
        default=(), form="list", metavar="NAME", flag="station")
    parameters: tuple[str, ...] = option(
        v.several(), "select", "Score only this parameter.",
        default=(), form="list", metavar="NAME", flag="parameter")
    periods: Named[str] = option(
        v.named(v.span), "select", "A named period; both ends are included.",
        form="named", metavar="NAME=START/END", flag="period")
    warm_up: str | None = option(
        v.text, "select", "Leave out pairs before this date, or this long after the start.",
        metavar="DATE|30D")
    aggregate: str | None = option(
        v.choice("daily", "monthly"), "select", "Score daily or monthly means of the pairs.",
        metavar="daily|monthly")
    water_year_start: int = option(
        v.whole(1, 12), "select", "The month in which the water year starts (10).",
        default=10, metavar="MONTH")
    relative_errors: Named[bool] = option(
        v.named(v.truth, shared=True), "select",
        "Whether relative errors mean something, overruling what the data suggest.",
        form="shared", metavar="[PARAMETER=]true|false")
    tolerance: Named[float] = option(
        v.named(v.number(0, suffix="%"), shared=True), "select",
        "The relative error that the application can bear, in percent (10).",
        form="shared", metavar="[PARAMETER=]PERCENT")
    absolute_tolerance: Named[float] = option(
        v.named(v.number(0), shared=True), "select",
        "The error that the application can bear, in the observed unit.",
        form="shared", metavar="[PARAMETER=]X")

    weights: Named[float] = option(
        v.named(v.number(0)), "score", "A station's weight in the station means (1).",
        form="named", metavar="STATION=WEIGHT", flag="weight")
    resamples: int = option(
        v.whole(0, 100_000), "score", "Bootstrap resamples, or 0 for no intervals (1000).",
        default=1000, metavar="N")
    confidence: float = option(
        v.number(50, 99.9, suffix="%"), "score", "The confidence level, in percent (95).",
        default=95.0, metavar="PERCENT")
    seed: int = option(
        v.whole(0, 2**32 - 1), "score", "The seed of the bootstrap (0).",
        default=0, metavar="N")

    indicators: tuple[str, ...] = option(
        v.several(commas=True), "show", "Indicator keys or presets (recommended).",
        default=("recommended",), form="list", metavar="A,B")
    plots: tuple[str, ...] | None = option(
        v.several(v.choice(*FIGURES, "all", "none"), commas=True), "show",
        f"Figures: {', '.join(FIGURES)}, all or none.", form="list", metavar="A,B")
    require: tuple[str, ...] = option(
        v.several(), "show", "What the application needs: 'delta95<=5', 'salinity: rmse<=1.5'.",
        default=(), form="list", metavar="RULE")
    ratings: tuple[str, ...] = option(
        v.several(commas=True), "show", "Published rating schemes to apply.",
        default=(), form="list", metavar="A,B")

    title: str | None = option(
        v.text, "report", "The report's title.")
    authors: tuple[str, ...] = option(
        v.several(), "report", "An author of the report.",
        default=(), form="list", metavar="NAME", flag="author")
    date: str | None = option(
        v.text, "report", "The report's date (today).", metavar="DATE")
    text: Named[str] = option(
        v.named(), "report", "A section of your own, in Markdown.",
        form="named", metavar="HEADING=MARKDOWN")
    sections: tuple[str, ...] | None = option(
        v.several(commas=True), "report", "The report's sections, in order.",
        form="list", metavar="A,B")
    templates: str | None = option(
        v.text, "report", "A folder whose templates replace the built-in ones of the same name.",
        metavar="FOLDER")
    # fmt: on

    def reading(self, run: str | None = None) -> ReadOptions:
        """The options for the source's file or for a run's.

        The two come from different programs, so a run takes only its own options and the base
        date: a decimal comma set for the gauge must not garble the model's file.
        """
        if run is None:
            return ReadOptions(**{name: getattr(self, name) for name in ReadOptions.options()})
        layers = (self.run_reading.get(name, ReadOptions()).given() for name in (v.EVERY, run))
        own = {name: value for layer in layers for name, value in layer.items()}
        return ReadOptions.of({"base_date": self.base_date} | own)

    def key(self, *stages: Stage) -> tuple[Any, ...]:
        """The values that work of these stages depends on, to tell when it can be reused."""
        options = self.options().items()
        return tuple(getattr(self, name) for name, each in options if each.stage in stages)
