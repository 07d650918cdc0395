"""Which model is best, whether the data can tell, and where each does worst."""

from typing import Literal, NamedTuple

import numpy as np

from hydroreport import readers
from hydroreport.advice.groups import per_study, scores
from hydroreport.advice.verdicts.failings import measures
from hydroreport.indicators import find
from hydroreport.messages import Message
from hydroreport.scoring import Sample, Study
from hydroreport.scoring.stations import station_measure, worst_first
from hydroreport.uncertainty import Bootstrap

# Values that differ by less than this share are equal but for rounding, as r is for P and 2P.
TIE = 1e-9
WORST_STATIONS = 3
# A lead of less than this share of the RMSE is called slight, however sure it is.
_SLIGHT = 0.05


class Comparison(NamedTuple):
    """The models of one parameter and period, over the pairs that they all have.

    This is the one wording of a comparison. Show `sentence`, or set `headline` (in bold, say) and
    then `evidence`. All three are plain text. They are properties, which `_asdict` leaves out.
    """

    parameter: str
    period: str
    unit: str
    n: int
    rmse: dict[str, float]  # by model, best first
    mae: dict[str, float]  # likewise
    best: str  # by RMSE
    runner_up: str
    # "better" if the interval of the difference in RMSE is below 0, and neither MAE, the count of
    # stations nor the kind's own measures put another model first.
    verdict: Literal["better", "cannot tell", "untested"]
    difference: float
    low: float
    high: float
    confidence: float
    stations: int
    wins: dict[str, int]  # at how many stations each model alone has the lowest RMSE
    all_pairs: bool  # False if some pairs are not compared, because a model lacks them
    by_station: bool  # False if `stations` counts other groups, such as months
    best_by_mae: str
    best_by_stations: str
    other_leaders: dict[str, list[str]]  # by model, the kind's measures on which it beats `best`
    # The interval of the lead in MAE that `best_by_mae` has over `best`, if they differ.
    mae_low: float
    mae_high: float

    @property
    def headline(self) -> str:
        """The verdict, with no numbers and no full stop: `A is better than B`."""
        if self.best_by_mae != self.best:
            kind = "disagree"
        elif self.best_by_stations != self.best:
            kind = "stations-disagree"
        elif self.other_leaders and not self.high >= 0:
            kind = "measures-disagree"
        elif self.verdict == "untested":
            kind = "untested"
        elif self.verdict == "cannot tell":
            kind = "close"
        elif -self.difference < _SLIGHT * self.rmse[self.runner_up]:
            kind = "slightly-better"
        else:
            kind = "best" if len(self.rmse) > 2 else "better"
        # In the study's order, so that the headline is the same whichever is a little ahead.
        both = [model for model in self.wins if model in (self.best, self.runner_up)]
        return str(Message(f"comparison-headline-{kind}", both=both, **self._asdict()))

    @property
    def evidence(self) -> str:
        """The sentences that give the two RMSEs, the interval and the stations won."""
        return str(Message("comparison-evidence", **self._asdict()))

    @property
    def sentence(self) -> str:
        """The headline and the evidence together."""
        return str(Message("comparison-sentence", headline=self.headline, evidence=self.evidence))


class WorstStations(NamedTuple):
    """Where one model does worst, for one parameter and period."""

    parameter: str
    period: str
    model: str
    unit: str
    stations: list[tuple[str, float, int]]  # name, RMSE and n, worst first
    measure: str  # the symbol of the indicator that ranks them
    measure_unit: str
    scores: list[float]  # of that indicator


@per_study
def common_pairs(study: Study, sample: Sample) -> tuple[Sample, list[str]]:
    """The pairs that the models to compare all have, and those models.

    An incomplete run is left out if two others remain, so that it takes no pairs from them.
    """
    stations = sample.by_station
    models = [model for model in sample.models if stations.n(model).any()]
    complete = [model for model in models if not falls_short(study, sample, model)]
    if len(complete) > 1:
        models = complete
    if all(sample.n(model).sum() == len(sample) for model in models):
        return sample, models
    common = stations.shared_by(models)
    return (common, models) if len(common) else (sample, [])


def falls_short(study: Study, sample: Sample, model: str) -> bool:
    """True if the model is incomplete, unless it merely lacks whole stations."""
    return any(
        (shortfall.parameter, shortfall.period) == (sample.parameter, sample.period)
        and shortfall.model == model
        and shortfall.cause != "absent"
        for shortfall in study.shortfalls
    )


@per_study
def comparisons(study: Study, bootstrap: Bootstrap) -> list[Comparison]:
    """Compare the models in each parameter and period, unless an incomplete run comes first."""
    compared = []
    for sample in study.samples:
        common, models = common_pairs(study, sample)
        if len(models) > 1:
            comparison = _compare(common, models, bootstrap, len(common) == len(sample))
            if not falls_short(study, sample, comparison.best):
                compared.append(comparison)
    return compared


def _compare(
    sample: Sample, models: list[str], bootstrap: Bootstrap, all_pairs: bool
) -> Comparison:
    def ranking(key: str) -> dict[str, float]:
        values = {model: sample.value(find(key), model) for model in models}
        return dict(sorted(values.items(), key=lambda item: item[1]))

    rmse, mae = ranking("rmse"), ranking("mae")
    best, runner_up = list(rmse)[:2]
    _, (low,), (high,), _ = bootstrap.difference(sample.pooled, find("rmse"), best, runner_up)
    best_by_mae, mae_low, mae_high = next(iter(mae)), np.nan, np.nan
    if mae[best] <= mae[best_by_mae] * (1 + TIE):
        best_by_mae = best
    else:
        mae_lead = bootstrap.difference(sample.pooled, find("mae"), best_by_mae, best)
        mae_low, mae_high = mae_lead.low[0], mae_lead.high[0]
    # Each station counts once here, so that the largest river cannot decide alone.
    station_rmse = np.array([scores(sample.by_station, "rmse", model) for model in models])
    lowest = station_rmse == station_rmse.min(axis=0)
    wins = dict(zip(models, (lowest & (lowest.sum(axis=0) == 1)).sum(axis=1).tolist(), strict=True))
    best_by_stations = max(rmse, key=wins.__getitem__)
    other_leaders = _other_leaders(sample, models, best)
    all_agree = best == best_by_mae == best_by_stations and not other_leaders
    verdict: Literal["better", "cannot tell", "untested"] = "cannot tell"
    if np.isnan(high):
        verdict = "untested"
    # Two spellings of one formula differ by rounding, and always the same way.
    elif high < -TIE * rmse[best] and all_agree:
        verdict = "better"
    return Comparison(
        parameter=sample.parameter,
        period=sample.period,
        unit=sample.quantity.unit,
        n=len(sample),
        rmse=rmse,
        mae=mae,
        best=best,
        runner_up=runner_up,
        verdict=verdict,
        difference=rmse[best] - rmse[runner_up],
        low=float(low),
        high=float(high),
        confidence=bootstrap.confidence,
        stations=len(sample.stations),
        wins=wins,
        all_pairs=all_pairs,
        by_station=any(readers.role(name) == "station" for name in sample.station_columns[:1]),
        best_by_mae=best_by_mae,
        best_by_stations=best_by_stations,
        other_leaders=other_leaders,
        mae_low=float(mae_low),
        mae_high=float(mae_high),
    )


def _other_leaders(sample: Sample, models: list[str], best: str) -> dict[str, list[str]]:
    """The models that lead `best` on the kind's other measures of the size of the errors."""
    # MAE and RMSE are compared already, NSE ranks as RMSE does, and a bias is not a size.
    indicators = [measure for measure in measures(sample) if measure.key in ("delta95", "ae95")]
    if "pmare" in sample.kind.station_measures and sample.scale.relative:
        indicators.append(find("pmare"))
    leaders: dict[str, list[str]] = {}
    for indicator in indicators:
        values = {model: sample.value(indicator, model) for model in models}
        leader = min(values, key=values.__getitem__)
        if values[best] > values[leader] * (1 + TIE):
            leaders.setdefault(leader, []).append(indicator.symbol)
    return leaders


@per_study
def worst_stations(study: Study) -> list[WorstStations]:
    """Each model's worst stations in each parameter and period, allowing for their size."""
    worst = []
    for sample in study.samples:
        if len(sample.stations) < 2:
            continue
        stations, measure, unit = sample.by_station, station_measure(sample), sample.quantity.unit
        for model in sample.models:
            groups = worst_first(stations, measure, model)[:WORST_STATIONS]
            if not len(groups):
                continue
            rmse, n = scores(stations, "rmse", model), stations.n(model)
            worst.append(
                WorstStations(
                    sample.parameter,
                    sample.period,
                    model,
                    unit,
                    stations=[(sample.stations[i], float(rmse[i]), int(n[i])) for i in groups],
                    measure=measure.symbol,
                    measure_unit=measure.unit_for(unit),
                    scores=stations.score(measure, model).values[groups].tolist(),
                )
            )
    return worst
