"""The review of a study: flags, requirements, ratings and comparisons."""

from functools import cached_property

import pandas as pd

from hydroreport.advice.flags import Evidence, Flag, raise_flags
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
        self, study: Study, selection: Selection, bootstrap: Bootstrap, settings: Settings
    ) -> None:
        self.study, self.selection = study, selection
        self.bootstrap, self.settings = bootstrap, settings
        self.rules = parse_requirements(study, settings)
        self._ratings = choose_ratings(study, settings)
        # The keys of the rating schemes that are applied.
        self.schemes = tuple(dict.fromkeys(key for keys in self._ratings.values() for key in keys))

    @cached_property
    def flags(self) -> list[Flag]:
        """Warnings, then notes, the most important first; one for each code."""
        rated: dict[str, list[Indicator]] = {}
        required: dict[str, list[Indicator]] = {}
        for parameter, schemes in self._ratings.items():
            rated[parameter] = [scale.indicator for scales in schemes.values() for scale in scales]
            required[parameter] = [
                rule.indicator for rule in self.rules if rule.parameter == parameter
            ]
        return raise_flags(
            Evidence(self.study, self.selection, self.settings, self.bootstrap, rated, required)
        )

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """For each parameter and period with several models: which is best, and how surely."""
        return list(comparisons(self.study, self.bootstrap))

    @cached_property
    def worst_stations(self) -> list[WorstStations]:
        """For each parameter, period and model, the stations with the largest RMSE."""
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
        return rating_table(self.study, self._ratings)
