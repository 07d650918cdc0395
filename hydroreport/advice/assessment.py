"""The review of a study: flags, requirements, ratings and comparisons."""

from functools import cached_property

import pandas as pd

from hydroreport.advice.flags.flag import Flag, by_weight
from hydroreport.advice.flags.inputs import incomplete_flag, unit_flag
from hydroreport.advice.flags.left_out import left_out_flag
from hydroreport.advice.flags.ranking import conflict_flag
from hydroreport.advice.flags.residuals import residual_flags
from hydroreport.advice.flags.scores import score_flags
from hydroreport.advice.flags.selection import choice_flags
from hydroreport.advice.flags.validation import validation_flag
from hydroreport.advice.verdicts.comparison import (
    Comparison,
    WorstStations,
    comparisons,
    winner_flag,
    worst_stations,
)
from hydroreport.advice.verdicts.ratings import choose_ratings, rating_table
from hydroreport.advice.verdicts.requirements import all_met, parse_requirements, requirement_table
from hydroreport.scoring import Selection, Study
from hydroreport.settings import Settings
from hydroreport.uncertainty import Bootstrap


class Assessment:
    """Bad requirements and rating names are refused as it is made; the rest is lazy."""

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
        """Warnings, then notes, the weightiest first; one for each code."""
        study, selection = self.study, self.selection
        rated = {
            parameter: [ladder.indicator for ladders in schemes.values() for ladder in ladders]
            for parameter, schemes in self._ratings.items()
        }
        required = {
            parameter: [rule.indicator for rule in self.rules if rule.parameter == parameter]
            for parameter in study.scales
        }
        reported = {
            parameter: {
                each: selection.label(each)
                for each in (*selection.by_parameter[parameter], *rated[parameter])
            }
            for parameter in study.scales
        }
        on_selection = [
            incomplete_flag(study),
            unit_flag(study, self.settings),
            *choice_flags(study, selection, self.settings, rated, required),
            left_out_flag(study, {name: (*reported[name], *required[name]) for name in rated}),
        ]
        if not study.in_memory:
            return by_weight(on_selection)
        return by_weight(
            [
                *on_selection,
                *score_flags(study, reported),
                conflict_flag(study, reported, self.bootstrap),
                validation_flag(study, self.bootstrap),
                *residual_flags(study),
                winner_flag(study, self.comparisons),
            ]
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
