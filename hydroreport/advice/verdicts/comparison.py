"""Which model is best, whether the data can tell, and where each does worst."""

from dataclasses import asdict, dataclass
from typing import Literal, NamedTuple

import numpy as np

from hydroreport.advice.flags.cases import case, merged, per_study, ranked, scores
from hydroreport.advice.flags.flag import NAMED, Flag
from hydroreport.indicators import find
from hydroreport.messages import Message
from hydroreport.scoring import Sample, Study
from hydroreport.uncertainty import Bootstrap


@dataclass(frozen=True)
class Comparison:
    """The models of one parameter and period, over the pairs that they all have.

    This is the one wording of a comparison. Show `sentence`, or set `headline` (in bold, say) and
    then `evidence`. All three are plain text. The report's sandbox reads no properties, so give a
    template `asdict(comparison) | {"headline": comparison.headline, "evidence": ...}`.
    """

    parameter: str
    period: str
    unit: str
    n: int
    rmse: dict[str, float]  # by model, best first
    mae: dict[str, float]  # likewise
    best: str  # by RMSE
    runner_up: str
    # "better" if the interval of the difference in RMSE is below 0 and MAE agrees.
    verdict: Literal["better", "cannot tell", "untested"]
    difference: float
    low: float
    high: float
    confidence: float
    stations: int
    wins: dict[str, int]  # at how many stations each model alone has the lowest RMSE
    all_pairs: bool  # False if some pairs are not compared, because a model lacks them
    by_station: bool  # False if `stations` counts other groups, such as months

    @property
    def headline(self) -> str:
        """The verdict, with no numbers and no full stop: `A is better than B`."""
        if self.verdict == "untested":
            kind = "untested"
        elif self.verdict == "better":
            kind = "best" if len(self.rmse) > 2 else "better"
        elif self.high < 0 and self.mae[self.best] > self.mae[self.runner_up]:
            kind = "disagree"
        else:
            kind = "close"
        # In the study's order, so that the headline is the same whichever is a little ahead.
        both = [model for model in self.wins if model in (self.best, self.runner_up)]
        return str(Message(f"comparison-headline-{kind}", both=both, **vars(self)))

    @property
    def evidence(self) -> str:
        """The sentences that give the two RMSEs, the interval and the stations won."""
        return str(Message("comparison-evidence", **vars(self)))

    @property
    def sentence(self) -> str:
        """The headline and the evidence together."""
        return str(Message("comparison-sentence", headline=self.headline, evidence=self.evidence))


class WorstStations(NamedTuple):
    parameter: str
    period: str
    model: str
    unit: str
    stations: list[tuple[str, float, int]]  # name, RMSE and n, worst first


@per_study
def shared(study: Study, sample: Sample) -> tuple[Sample, list[str]]:
    """The models to compare in the sample, and the pairs that they all have.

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
    """There is none where an incomplete run would come first."""
    compared = []
    for sample in study.samples:
        common, models = shared(study, sample)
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
    # Two spellings of one formula differ by rounding, and always the same way.
    clear = high < -1e-9 * rmse[best] and mae[best] <= mae[runner_up]
    own = np.array([scores(sample.by_station, "rmse", model) for model in models])
    lowest = own == own.min(axis=0)
    wins = (lowest & (lowest.sum(axis=0) == 1)).sum(axis=1)
    return Comparison(
        parameter=sample.parameter,
        period=sample.period,
        unit=sample.quantity.unit,
        n=len(sample),
        rmse=rmse,
        mae=mae,
        best=best,
        runner_up=runner_up,
        verdict="untested" if np.isnan(high) else "better" if clear else "cannot tell",
        difference=rmse[best] - rmse[runner_up],
        low=float(low),
        high=float(high),
        confidence=bootstrap.confidence,
        stations=len(sample.stations),
        wins=dict(zip(models, wins.tolist(), strict=True)),
        all_pairs=all_pairs,
        by_station=any(
            name.lower() in ("station", "site", "gauge") for name in sample.station_columns[:1]
        ),
    )


def winner_flag(study: Study, compared: list[Comparison]) -> Flag | None:
    samples = {(sample.parameter, sample.period): sample for sample in study.samples}
    cases = (
        case(samples[each.parameter, each.period], [], 0, comparison=asdict(each))
        for each in compared
        if each.verdict == "cannot tell"
    )
    return merged("no-clear-winner", "note", cases)


@per_study
def worst_stations(study: Study) -> list[WorstStations]:
    found = []
    for sample in study.samples:
        for model in sample.models if len(sample.stations) > 1 else ():
            rmse, n = scores(sample.by_station, "rmse", model), sample.by_station.n(model)
            worst = [
                (sample.stations[g], float(rmse[g]), int(n[g])) for g in ranked(n > 0, rmse)[:NAMED]
            ]
            if worst:
                unit = sample.quantity.unit
                found.append(WorstStations(sample.parameter, sample.period, model, unit, worst))
    return found
