"""Timing that two sides can be compared by."""

import gc
import platform
import subprocess
from collections.abc import Callable
from importlib.metadata import version
from os import cpu_count, times
from pathlib import Path
from time import perf_counter
from typing import Any


def best_times(
    *works: Callable[[], Any],
    budget: float = 3.0,
    rounds: int = 3,
    clock: Callable[[], float] = perf_counter,
) -> list[float]:
    """The best time of each, in seconds. They take turns, so that load on the machine hits all."""
    best = [float("inf")] * len(works)
    start, done = perf_counter(), 0
    while done < rounds or perf_counter() - start < budget:
        for i, work in enumerate(works):
            if done < rounds:
                gc.collect()
            before = clock()
            work()
            best[i] = min(best[i], clock() - before)
        done += 1
    return best


def processor_seconds(command: list[str], folder: Path) -> float:
    """The processor time of a program from start to exit. Windows does not report it."""
    before = times()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    after = times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def machine(*packages: str) -> str:
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "pandas", *packages))
    return (
        f"{cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {versions}"
    )
