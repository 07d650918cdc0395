"""The review of a study: flags, requirements, ratings and comparisons."""

from functools import cached_property

import pandas as pd

from hydroreport.advice.flags.evidence import Evidence
from hydroreport.advice.flags.flag import Flag
from hydroreport.advice.runs import Ranking, rank_runs
from hydroreport.advice.verdicts.adequacy import Adequacy, judge_adequacy, rank_models
from hydroreport.advice.verdicts.comparison import (
    Comparison,
    WorstStations,
    comparisons,
    worst_stations,
)
from hydroreport.advice.verdicts.ratings import choose_ratings, rating_table
from hydroreport.advice.verdicts.requirements import all_met, parse_requirements, requirement_table
from hydroreport.indicators import Indicator
from hydroreport.scoring import Selection, Study
from hydroreport.settings import Settings
from hydroreport.uncertainty import Bootstrap


class Assessment:
    """What a reviewer would conclude about a study.

    A bad requirement or rating scheme is refused at once. The rest is computed when first needed.
    """

    def __init__(
        self,
        study: Study,
        selection: Selection,
        bootstrap: Bootstrap,
        settings: Settings,
        of_all_runs: "Assessment | None" = None,
    ) -> None:
        self._of_all_runs = of_all_runs
        self.study, self.selection = study, selection
        self.bootstrap, self.settings = bootstrap, settings
        self.rules = parse_requirements(study, settings)
        self.applied_schemes = choose_ratings(study, settings)
        # The keys of the rating schemes that are chosen, whether or not they rate anything.
        self.schemes = tuple(dict.fromkeys(applied.scheme.key for applied in self.applied_schemes))

    @property
    def whole(self) -> "Assessment":
        """The assessment of every run, even if this one is of the best few."""
        return self._of_all_runs or self

    @cached_property
    def ranking(self) -> Ranking | None:
        """The order of all the runs, if they are too many to be shown side by side."""
        if self._of_all_runs:
            return self._of_all_runs.ranking
        if not self.study.has_many_runs:
            return None
        # Random trials are numbered too, and the last of those is of no interest.
        return rank_runs(self.study, self.rules, with_last=bool(self.settings.successive))

    @cached_property
    def flags(self) -> list[Flag]:
        """Warnings, then notes, the most important first; one for each code."""
        # Imported here, so that a table of indicators does not wait for the diagnosis.
        from hydroreport.advice.flags.finders import raise_flags

        rated: dict[str, list[Indicator]] = {parameter: [] for parameter in self.study.scales}
        for applied in self.applied_schemes:
            # An indicator that means nothing on this scale gets no class.
            indicators = (scale.indicator for scale in applied.scales)
            rated[applied.parameter] += filter(
                self.study.scales[applied.parameter].suits, indicators
            )
        required: dict[str, list[Indicator]] = {}
        for parameter in self.study.scales:
            required[parameter] = [
                rule.indicator for rule in self.rules if rule.parameter == parameter
            ]
        return raise_flags(
            Evidence(self.study, self.selection, self.settings, self.bootstrap, rated, required)
        )

    @cached_property
    def adequacy(self) -> dict[tuple[str, str], Adequacy]:
        """By parameter and period: what the models are tested against, and how often they pass."""
        return {
            (sample.parameter, sample.period): judge_adequacy(
                self.study, sample, self.requirements, self.ratings
            )
            for sample in self.study.samples
        }

    @cached_property
    def rankings(self) -> dict[tuple[str, str], list[str]]:
        """By parameter and period: the models, the most adequate first."""
        return rank_models(self.study, self.adequacy, self.comparisons)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """For each parameter and period with several models: which is best, and how surely."""
        return list(comparisons(self.study, self.bootstrap))

    @cached_property
    def worst_stations(self) -> list[WorstStations]:
        """For each parameter, period and model, the stations where it does worst for their size."""
        return list(worst_stations(self.study))

    @cached_property
    def requirements(self) -> pd.DataFrame:
        """The `by` columns, model, requirement, indicator, value, low, high and verdict."""
        return requirement_table(self.study, self.rules, self.bootstrap)

    @cached_property
    def passed(self) -> bool:
        """False if the value of any requirement fails it or is undefined, whatever its interval."""
        return all_met(self.study, self.rules)

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """The `by` columns, model, scheme, indicator, value and rating."""
        return rating_table(self.study, self.applied_schemes)

    @property
    def rating_notes(self) -> list[str]:
        """What the schemes assumed or aggregated, and why they did not rate a parameter."""
        return [str(remark) for applied in self.applied_schemes for remark in applied.remarks]
