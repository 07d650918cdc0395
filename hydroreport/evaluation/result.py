"""The evaluation that users hold: lazy and immutable."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from hydroreport.advice import Assessment, Flag
from hydroreport.evaluation.cluster import cluster_study, collected, partitioned
from hydroreport.evaluation.inputs import Inputs, Reusable, StepCache, inputs_for
from hydroreport.evaluation.saving import project_files, python_call, save_project
from hydroreport.evaluation.writing import Output, input_paths, report_output, write_outputs
from hydroreport.files import expanded
from hydroreport.scoring import Study, choose, select, tables
from hydroreport.uncertainty import Bootstrap, difference_table, interval_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from hydroreport.figures import Gallery
    from hydroreport.report import Report


Tabulate = Callable[["Evaluation"], pd.DataFrame]


def _computed_once(make: Tabulate) -> Tabulate:
    """Hands out copies, so that editing a table leaves the evaluation as it was."""

    @wraps(make)
    def copy(result: "Evaluation") -> pd.DataFrame:
        return result._tables.get(make, None, lambda: make(result)).copy()

    return copy


class Evaluation(Reusable):
    """How good the models are. `hr.evaluate` makes one; `replace` makes another from it.

    Bad input is refused as it is made. Tables, intervals, flags and figures are computed when
    first asked for.
    """

    def __init__(self, inputs: Inputs, memo: StepCache) -> None:
        super().__init__(inputs, memo)
        self._tables = StepCache()
        self._study = study = _study(inputs, memo)
        self.settings = settings = inputs.settings
        if not study.in_memory:
            settings = settings.replace(resamples=0)
        self._selection = choose(study, settings)
        tables.check_weights(study, settings.weights)
        self._bootstrap = memo.get(
            "bootstrap", (study, settings.key("score")), lambda: Bootstrap(settings)
        )
        self.assessment = Assessment(study, self._selection, self._bootstrap, settings)

    def replace(self, **changes: Any) -> "Evaluation":
        """The evaluation with other settings. None restores a setting's default.

        Files are read and paired again only if they, or the options for that, have changed.
        """
        return Evaluation(self._inputs.changed(changes), StepCache(self._cache))

    @property
    @_computed_once
    def table(self) -> pd.DataFrame:
        """The `by` columns, model, n and a column for each indicator."""
        return tables.indicator_table(self._study, self._selection)

    @property
    @_computed_once
    def composite(self) -> pd.DataFrame:
        """Each parameter's pairs pooled over all stations, by period and model."""
        return tables.indicator_table(self._study, self._selection, pooled=True)

    @property
    @_computed_once
    def station_means(self) -> pd.DataFrame:
        """The other composite: weighted means of the stations' own indicators."""
        return tables.station_means(self._study, self._selection, self.settings.weights)

    @property
    @_computed_once
    def remarks(self) -> pd.DataFrame:
        """Why a value in `table` is undefined, or could not use every pair."""
        return tables.remarks(self._study, self._selection)

    @property
    @_computed_once
    def composite_remarks(self) -> pd.DataFrame:
        """The same for `composite`."""
        return tables.remarks(self._study, self._selection, pooled=True)

    @property
    @_computed_once
    def intervals(self) -> pd.DataFrame:
        """Confidence intervals: the `by` columns, model, indicator, low, high and reason."""
        self._study.require_pairs("A confidence interval")
        return interval_table(self._study, self._selection, self._bootstrap)

    @property
    @_computed_once
    def differences(self) -> pd.DataFrame:
        """Paired intervals for the difference between each two models."""
        self._study.require_pairs("A confidence interval")
        return difference_table(self._study, self._selection, self._bootstrap)

    @property
    def flags(self) -> list[Flag]:
        """Warnings, then notes, the weightiest first."""
        return list(self.assessment.flags)

    @property
    def requirements(self) -> pd.DataFrame:
        """Each requirement for each model and group: met, not met or too close to call."""
        return self.assessment.requirements.copy()

    @property
    def passed(self) -> bool:
        """False if any requirement fails or is undefined, as it is for an incomplete run."""
        return self.assessment.passed

    @property
    def ratings(self) -> pd.DataFrame:
        """The classes that the chosen rating schemes give."""
        return self.assessment.ratings.copy()

    @property
    def ledger(self) -> pd.DataFrame:
        """Every observation, counted as used, left out or excluded, with the reason."""
        return self._study.ledger.copy()

    @property
    def file_ledger(self) -> pd.DataFrame:
        """Every row of every file, counted as used, left out, excluded or not data."""
        return self._study.file_ledger.copy()

    @property
    def notes(self) -> list[str]:
        """What was taken, inferred, converted or skipped in reading and pairing."""
        read = [f"{each.name}: {note}" for each in self._study.pairs.sources for note in each.notes]
        return [*read, *self._study.notes]

    def worst_pairs(self, count: int = 10, **where: str | None) -> pd.DataFrame:
        """The largest errors, with their rows in the source; `where` is as for `figure`."""
        self._study.require_pairs("A list of the worst pairs")
        return tables.worst_pairs(self._study.find(**where), count)

    @property
    def gallery(self) -> "Gallery":
        """The study's figures, each drawn once however the indicators change."""
        from hydroreport.figures import Gallery

        self._study.require_pairs("A figure or a report")
        return self._cache.get("gallery", self._study, lambda: Gallery(self._study))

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
        """The report's content, ready for any format."""
        from hydroreport.report import Report

        return Report(self.assessment, self.gallery)

    def report(self, path: str | Path = "report.html") -> Path:
        """Write the report, its tables or its figures, in the format that the suffix names."""
        return self.write(path)[0]

    def write(self, *paths: str | Path, project: str | Path | None = None) -> list[Path]:
        """`report` in several formats, and `save` as `project`: all or none. Gives the files."""
        outputs = []
        if paths:
            document = self.document
            outputs = [
                report_output(path, document.files(path.name)) for path in map(expanded, paths)
            ]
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


def _study(inputs: Inputs, memo: StepCache) -> Study:
    settings = inputs.settings
    if source := partitioned(inputs):
        cause = None
        if not settings.stations:
            key = source, settings.key("source", "read", "pair", "select")
            outcome = memo.get("cluster", key, lambda: cluster_study(inputs))
            if isinstance(outcome, Study):
                return outcome
            cause = outcome
        inputs = collected(inputs, memo, cause)
        settings = inputs.settings
    pairs = inputs.pairs(memo)
    return memo.get("select", (pairs, settings.key("select")), lambda: select(pairs, settings))


def evaluate(source: Any = None, **options: Any) -> Evaluation:
    """Score models against observations.

    `source` is a DataFrame (pandas or Dask), the path of a data file, a project file or a folder
    of Parquet files, `hr.pair`'s result or `hr.example`'s.

    The options are the fields of `hr.Settings`; the usual ones are `observed`,
    `models`, `by`, `time`, `indicators`, `plots`, `periods` and `require`.
    """
    if isinstance(source, Evaluation):
        return source.replace(**options)
    return Evaluation(*inputs_for(source, options))
