"""How often the 95% intervals cover the truth, and how often equal models are called different.

    python -m benchmarks.coverage [TRIALS]

All data are simulated. Each trial is one station of an `hr.evaluate` call.
"""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import hydroreport as hr

INDICATORS = ["me", "rmse", "mae", "delta95", "nse", "kge"]
# The stations of one call share their draws, so the trials are spread over several seeds.
SEEDS = 5


class ErrorCase(NamedTuple):
    errors: str
    rho: float | None  # the lag-one autocorrelation; None for data without times
    n: int


CASES = [
    ErrorCase("normal", None, 30),
    ErrorCase("normal", None, 100),
    ErrorCase("normal", None, 1000),
    ErrorCase("heavy-tailed", None, 100),
    ErrorCase("heavy-tailed", None, 1000),
    ErrorCase("heteroscedastic", None, 100),
    ErrorCase("heteroscedastic", None, 1000),
    ErrorCase("normal", 0, 1000),
    ErrorCase("normal", 0.8, 200),
    ErrorCase("normal", 0.8, 1000),
    ErrorCase("heavy-tailed", 0.8, 1000),
    ErrorCase("heteroscedastic", 0.8, 1000),
    ErrorCase("normal", 0.95, 1000),
    ErrorCase("normal", 0.99, 1000),
    ErrorCase("under noise", 0.99, 1000),
]


def simulate(case: ErrorCase, trials: int, random: np.random.Generator) -> pd.DataFrame:
    """Log-normal observations as persistent as the errors, and two equally good models."""
    shape, rho = (trials, case.n), case.rho or 0

    def persistent() -> np.ndarray:
        shocks = random.normal(size=shape)
        shocks[:, 1:] *= np.sqrt(1 - rho**2)
        return lfilter([1], [1, -rho], shocks)

    observed = np.exp(2 + persistent() / 2)

    def predicted() -> np.ndarray:
        errors = persistent()
        if case.errors == "heavy-tailed":
            errors *= np.sqrt(3 / random.chisquare(5, shape))  # Student's t, 5 degrees of freedom
        elif case.errors == "heteroscedastic":
            errors *= observed / 8
        elif case.errors == "under noise":
            errors = np.sqrt(0.2) * errors + np.sqrt(0.8) * random.normal(size=shape)
        return (observed + errors).ravel()

    table = pd.DataFrame({"obs": observed.ravel(), "A": predicted(), "B": predicted()})
    table["station"] = np.arange(trials).repeat(case.n)
    if case.rho is not None:
        table["time"] = np.tile(pd.date_range("2000", periods=case.n), trials)
    return table


def rates(case: ErrorCase, trials: int, random: np.random.Generator) -> tuple[list[str], list[str]]:
    """For each indicator: coverage and false differences, among the trials with an interval."""
    huge = simulate(ErrorCase(case.errors, None, 2_000_000), 1, random)
    truth = hr.score(observed=huge["obs"], predicted=huge["A"], indicators=INDICATORS)
    results = [
        hr.evaluate(
            simulate(case, trials // SEEDS, random),
            observed="obs",
            models=["A", "B"],
            by=["station"],
            indicators=INDICATORS,
            seed=seed,
        )
        for seed in range(SEEDS)
    ]
    intervals = pd.concat(result.intervals for result in results)
    differences = pd.concat(result.differences for result in results)
    covered = intervals["indicator"].map(truth).between(intervals["low"], intervals["high"])
    return _shares(intervals, covered), _shares(differences, differences["better"] != "")


def _shares(table: pd.DataFrame, hits: pd.Series) -> list[str]:
    cells = []
    for key in INDICATORS:
        asked = table["indicator"] == key
        given = asked & (table["reason"] == "")
        refused = 1 - given.sum() / asked.sum()
        note = f" ({refused:.0%} none)" if refused >= 0.01 else ""
        cells.append(f"{100 * hits[given].mean():.1f}{note}" if refused < 0.99 else "none")
    return cells


def main(trials: int) -> None:
    random = np.random.default_rng(2023)
    case_rates = [rates(case, trials, random) for case in CASES]
    for table, title in enumerate(("Coverage, %", "Equal models called different, %")):
        head = ["Errors", "ρ", "n", *(f"`{key}`" for key in INDICATORS)]
        rows = [head, ["---"] * len(head)]
        for case, cells in zip(CASES, case_rates, strict=True):
            rho = "no times" if case.rho is None else str(case.rho)
            rows.append([case.errors, rho, f"{case.n:,}", *cells[table]])
        print(f"\n{title} ({trials:,} trials)\n", *(f"| {' | '.join(r)} |" for r in rows), sep="\n")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
