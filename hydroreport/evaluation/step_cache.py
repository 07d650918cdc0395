"""Keeping the result of each step of the work, so that a change repeats only what it affects."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from hydroreport.garbage import collecting_rarely

Result = TypeVar("Result")


class StepCache:
    """The latest result of each step of the work, with what it was made from."""

    def __init__(self, earlier: "StepCache | None" = None) -> None:
        self._steps: dict[Hashable, tuple[Any, Any]] = dict(earlier._steps) if earlier else {}

    def get(self, step: Hashable, key: Any, make: Callable[[], Result]) -> Result:
        """The step's last result if its key is the same, or else a new one from `make`."""
        if step not in self._steps or self._steps[step][0] != key:
            with collecting_rarely():
                self._steps[step] = key, make()
        return self._steps[step][1]
