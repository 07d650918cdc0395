"""`hr.evaluate` and its result, which never changes and computes each part when first asked."""

from collections.abc import Callable
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import pandas as pd

from hydroreport.advice import Assessment, Flag
from hydroreport.advice.runs import ensemble_study
from hydroreport.advice.verdicts.station_verdicts import judged_classes
from hydroreport.errors import InputError
from hydroreport.evaluation.cluster import cluster_study, collected, partitioned
from hydroreport.evaluation.inputs import Inputs, Reusable, inputs_for
from hydroreport.evaluation.paired import Paired
from hydroreport.evaluation.saving import project_files, python_call, save_project
from hydroreport.evaluation.step_cache import StepCache
from hydroreport.evaluation.writing import Output, input_paths, report_output, write_outputs
from hydroreport.examples import Example
from hydroreport.fields.currents import current_table
from hydroreport.fields.events import event_table
from hydroreport.fields.harmonics import has_utide
from hydroreport.fields.noaa import noaa_table
from hydroreport.fields.ranges import range_table
from hydroreport.fields.rivers import river_samples
from hydroreport.fields.tides import constituent_table
from hydroreport.files import expanded
from hydroreport.messages import Message
from hydroreport.scoring import Study, choose, select, tables
from hydroreport.scoring.runs import FEWEST_TO_PLOT
from hydroreport.settings import Settings
from hydroreport.settings.keywords import EvaluateKeywords, ReplaceKeywords
from hydroreport.settings.signatures import Data, shows_settings
from hydroreport.uncertainty import Bootstrap, difference_table, interval_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from hydroreport.figures import Gallery
    from hydroreport.report import Report


Tabulate = Callable[["Evaluation"], pd.DataFrame]


def _computed_once(make: Tabulate) -> Tabulate:
    """Compute a table once and give copies, so that editing one changes nothing else."""

    @wraps(make)
    def copy(result: "Evaluation") -> pd.DataFrame:
        table = result._tables.get(make, None, lambda: make(result))
        return tables.with_station_ids(result._study, table.copy())

    return copy


class Evaluation(Reusable):
    """How good the models are. `evaluate` makes one, and `replace` makes another from it.

    Bad input is refused as it is made. Tables, intervals, flags and figures are computed when
    first asked for. Each table is your own copy.
    """

    def __init__(self, inputs: Inputs, cache: StepCache) -> None:
        super().__init__(inputs, cache)
        self._tables = StepCache()
        self._study = study = _study(inputs, cache)
        settings = inputs.settings
        if not study.in_memory:
            settings = settings.replace(resamples=0)
        self._outline = inputs.outline(cache)
        self._selection = choose(study, settings)
        if settings.events and study.in_memory and not river_samples(study, asked=True):
            raise InputError(Message("events-need-flows"))
        tables.check_weights(study, settings.weights)
        key = study, settings.key("score")
        self._bootstrap = cache.get("bootstrap", key, lambda: Bootstrap(settings))
        self._assessment = Assessment(study, self._selection, self._bootstrap, settings)

    @shows_settings
    def replace(self, **changes: Unpack[ReplaceKeywords]) -> "Evaluation":
        """Make another evaluation with some settings changed.

        Files are read and paired again only if they, or the settings for that, have changed.

        Parameters
        ----------
        **changes
            The settings of `evaluate`, and `source`.

        Returns
        -------
        Evaluation
            It keeps the settings that are not named. None restores a setting's default.

        Examples
        --------
        >>> import hydroreport as hr
        >>> result = hr.evaluate({"obs": [2, 4, 6], "sim": [3, 5, 7]}, indicators="rmse")
        >>> result.replace(indicators=["me", "nse"]).table
          model  n   me    nse
        0   sim  3  1.0  0.625
        """
        inputs = self._inputs.changed(changes)
        if "text" in changes:
            inputs = inputs.with_pictures_of_text()
        return Evaluation(inputs, StepCache(self._cache))

    @property
    def settings(self) -> Settings:
        """The settings that were given, and the defaults of the rest."""
        return self._inputs.settings

    @property
    def assessment(self) -> Assessment:
        """What the findings and flags rest on. Of many runs it has the best, and `whole` all."""
        return self._shown

    @cached_property
    def _shown(self) -> Assessment:
        """The one place where the runs to show are chosen, for every front end."""
        whole, study = self._assessment, self._study
        if whole.ranking is None:
            return whole
        shown = whole.ranking.shown
        best = self._cache.get("shown", (study, shown), lambda: study.only_models(shown))
        return Assessment(best, self._selection, self._bootstrap, whole.settings, whole)

    @property
    @_computed_once
    def table(self) -> pd.DataFrame:
        """The `by` columns, model, n and a column for each indicator; of several steps, `step`."""
        return tables.at_each_step(self._study, tables.indicator_table, self._selection)

    @property
    @_computed_once
    def composite(self) -> pd.DataFrame:
        """Each parameter's pairs pooled over all stations, by period and model."""
        return tables.at_each_step(
            self._study, tables.indicator_table, self._selection, pooled=True
        )

    @property
    @_computed_once
    def station_means(self) -> pd.DataFrame:
        """Weighted means of the stations' own indicators."""
        return tables.at_each_step(
            self._study, tables.station_means, self._selection, self.settings.weights
        )

    @property
    @_computed_once
    def remarks(self) -> pd.DataFrame:
        """Why a value in `table` is undefined, or could not use every pair."""
        return tables.at_each_step(self._study, tables.remarks, self._selection)

    @property
    @_computed_once
    def composite_remarks(self) -> pd.DataFrame:
        """Why a value in `composite` is undefined, or could not use every pair."""
        return tables.at_each_step(self._study, tables.remarks, self._selection, pooled=True)

    @property
    @_computed_once
    def intervals(self) -> pd.DataFrame:
        """Confidence intervals: the `by` columns, model, indicator, low, high and reason."""
        self._study.require_pairs(Message("purpose-interval"))
        return tables.at_each_step(self._study, interval_table, self._selection, self._bootstrap)

    @property
    @_computed_once
    def differences(self) -> pd.DataFrame:
        """Paired intervals for the difference of each two models, or each of many and the best."""
        self._study.require_pairs(Message("purpose-interval"))
        ranking = self._assessment.ranking
        best = ranking.order[0] if ranking else None
        return tables.at_each_step(
            self._study, difference_table, self._selection, self._bootstrap, best
        )

    @property
    @_computed_once
    def events(self) -> pd.DataFrame:
        """The largest or listed floods, with errors in peak (%), time (hours) and volume (%)."""
        self._study.require_pairs(Message("purpose-events"))
        return event_table(self._study, river_samples(self._study, asked=True))

    @property
    @_computed_once
    def ranges(self) -> pd.DataFrame:
        """The indicators by ranges of the column `against`, each from `low` to `high`."""
        return range_table(self._study, self._selection)

    @property
    def flags(self) -> list[Flag]:
        """Warnings, then notes, the most important first."""
        return list(self.assessment.flags)

    @property
    def requirements(self) -> pd.DataFrame:
        """Each requirement for each model and group: met, not met or too close to call."""
        return tables.with_station_ids(self._study, self._assessment.requirements.copy())

    @property
    def passed(self) -> bool:
        """False if any requirement fails or is undefined, as it is for an incomplete run."""
        return self._assessment.passed

    @property
    def ratings(self) -> pd.DataFrame:
        """The classes that the chosen rating schemes give."""
        return tables.with_station_ids(self._study, self._assessment.ratings.copy())

    @property
    @_computed_once
    def constituents(self) -> pd.DataFrame:
        """Tidal constituents at each gauge, with their errors in amplitude and phase."""
        self._study.require_pairs(Message("purpose-coasts"))
        if not has_utide():
            raise InputError(Message("tide-install-utide"))
        return constituent_table(self._study, self.settings.confidence)

    @property
    @_computed_once
    def currents(self) -> pd.DataFrame:
        """Currents as vectors: `vector_rmse`, and errors along the main axis and in direction."""
        self._study.require_pairs(Message("purpose-coasts"))
        return current_table(self._study, self.settings.confidence)

    @property
    @_computed_once
    def noaa(self) -> pd.DataFrame:
        """NOAA's standard table for water levels and currents, with their peaks and times."""
        self._study.require_pairs(Message("purpose-coasts"))
        return noaa_table(self._study)

    @property
    def ledger(self) -> pd.DataFrame:
        """Every observation, counted as used, left out or excluded, with the reason."""
        return tables.with_station_ids(self._study, self._study.ledger.drop(columns="code"))

    @property
    def file_ledger(self) -> pd.DataFrame:
        """Every row of every file, counted as used, left out, excluded or not data."""
        return self._study.file_ledger.copy()

    @property
    def notes(self) -> list[str]:
        """What was taken, inferred, converted or skipped in reading and pairing."""
        notes = []
        for source in self._study.pairs.sources:
            notes += [f"{source.name}: {note}" for note in source.notes]
        on_ratings = self.assessment.rating_notes if self.settings.ratings else []
        return [*notes, *self._study.notes, *on_ratings]

    def worst_pairs(
        self,
        count: int = 10,
        *,
        parameter: str | None = None,
        station: str | None = None,
        period: str | None = None,
    ) -> pd.DataFrame:
        """The largest errors, with their rows in the source, for all the data or a part."""
        self._study.require_pairs(Message("purpose-worst-pairs"))
        worst = tables.worst_pairs(self._study.find(parameter, station, period), count)
        return tables.with_station_ids(self._study, worst)

    @property
    def gallery(self) -> "Gallery":
        """The study's figures, each drawn once however the indicators change."""
        from hydroreport.figures import Gallery
        from hydroreport.figures.content import FigureOptions

        self._study.require_pairs(Message("purpose-figure"))
        settings, judged = self.settings, partial(judged_classes, self.assessment)
        study, selection = self.assessment.study, self._selection
        options = FigureOptions(
            settings.fitted_line,
            settings.map_unit,
            self._outline,
            judged,
            settings.weights,
            selection.trade_off,
            selection.by_parameter,
        )
        key: tuple[object, ...] = study, options
        if len(study.successive) >= FEWEST_TO_PLOT:  # the history shows the indicators
            key += (selection.indicators,)
        if self._study.station_facts:  # the map shows verdicts and ratings
            key += settings.require, settings.ratings, settings.key("score")
        return self._cache.get("gallery", key, lambda: Gallery(study, options))

    def figure(
        self,
        key: str,
        *,
        parameter: str | None = None,
        station: str | None = None,
        period: str | None = None,
    ) -> "Figure":
        """Draw a figure, such as `one_to_one` or `rec`, for all the data or a part."""
        return self.gallery.figure(key, parameter=parameter, station=station, period=period)

    @property
    def document(self) -> "Report":
        """The report in memory: `document.files("report.docx")` gives its bytes by file name."""
        from hydroreport.report import Report

        return Report(self.assessment, self.gallery, self._inputs.picture_contents)

    def report(self, path: str | Path = "report.html") -> Path:
        """Write the report, its tables or its figures, in the format that the suffix names."""
        return self.write(path)[0]

    def write(self, *paths: str | Path, project: str | Path | None = None) -> list[Path]:
        """Write several reports, and the project file if named: all or none. Gives the paths."""
        outputs = []
        if paths:
            document = self.document
            for path in map(expanded, paths):
                outputs.append(report_output(path, document.files(path.name)))
        if project is not None:
            path = expanded(project)
            outputs.append(Output(path, project_files(self._inputs, self._cache, path)))
        return write_outputs(outputs, input_paths(self._inputs))

    def save(self, path: str | Path) -> Path:
        """Write the project file. Data held only in memory go in a folder beside it."""
        save_project(self._inputs, self._cache, expanded(path))
        return expanded(path)

    @property
    def code(self) -> str:
        """The Python call that reproduces this evaluation."""
        return python_call(self._inputs)

    def __repr__(self) -> str:
        from hydroreport.report import summary_text

        return summary_text(self.assessment)

    def _repr_html_(self) -> str:
        from hydroreport.report import summary_html

        return summary_html(self.assessment)


def _study(inputs: Inputs, cache: StepCache) -> Study:
    settings = inputs.settings
    if source := partitioned(inputs):
        cause = None
        if not settings.stations:
            key = source, settings.key("source", "read", "pair", "select")
            outcome = cache.get("cluster", key, lambda: cluster_study(inputs))
            if isinstance(outcome, Study):
                return outcome
            cause = outcome
        inputs = collected(inputs, cache, cause)
        settings = inputs.settings
    pairs = inputs.pairs(cache)
    if settings.ensemble:
        chosen_by = pairs, settings.key("select"), settings.require
        return cache.get("ensemble", chosen_by, lambda: ensemble_study(pairs, settings))
    return cache.get("select", (pairs, settings.key("select")), lambda: select(pairs, settings))


Source = Data | Paired | Example | Settings | Evaluation | None


@shows_settings
def evaluate(source: Source = None, **settings: Unpack[EvaluateKeywords]) -> Evaluation:
    """Score models against observations.

    The usual settings are `observed`, `models`, `by`, `runs`, `indicators`, `periods` and
    `require`. What is not given is inferred from the data, or else asked for.

    Parameters
    ----------
    source : path, DataFrame, or the result of `pair` or `example`
        Observed and predicted values side by side, or the observations if there are `runs`.
        A path names a data file, a project file, a folder or a pattern, and a list gives several
        files. A DataFrame may be from pandas or from Dask.
    **settings
        The fields of `Settings`. `help(hr.evaluate)` lists them.

    Returns
    -------
    Evaluation
        The tables, flags, figures and report.

    Raises
    ------
    InputError
        If the data or a setting cannot be used. The message names the cause and the fix.

    Examples
    --------
    >>> import hydroreport as hr
    >>> flows = {"Q": [2, 4, 6], "A": [3, 5, 7], "B": [2, 4, 6]}
    >>> hr.evaluate(flows, observed="Q", models=["A", "B"], indicators=["rmse", "nse"]).table
      model  n  rmse    nse
    0     A  3   1.0  0.625
    1     B  3   0.0  1.000
    """
    return Evaluation(*inputs_for(source, settings))
