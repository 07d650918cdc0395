"""One number of decimals for all the values of an indicator in a table, so that they line up."""

from collections.abc import Sequence
from math import isfinite
from statistics import median_high

from hydroreport.report.content.values import ModelValues, ReportCell

# A value that needs still more decimals keeps its own, and does not lengthen all the others.
_MOST_ADDED_DECIMALS = 2


def share_precision(entries: Sequence[ModelValues]) -> None:
    """Print each indicator with the same decimals in all these entries."""
    for column in zip(*(entry.cells for entry in entries), strict=True):
        rivals: dict[tuple[str, ...], list[ReportCell]] = {}
        for entry, cell in zip(entries, column, strict=True):
            if cell.numbers:
                rivals.setdefault((*entry.place, entry.period), []).append(cell)
        cells = [cell for group in rivals.values() for cell in group]
        # Powers of ten already have the same number of figures.
        if len(cells) < 2 or any("×" in cell.value for cell in cells):
            continue
        decimals = _decimals_for(cells, list(rivals.values()))
        for group in rivals.values():
            if not _hides_best(group, decimals):
                _print_with(group, decimals)


def _decimals_for(cells: Sequence[ReportCell], groups: Sequence[Sequence[ReportCell]]) -> int:
    """Take the decimals of a typical value, or more where that would hide a difference."""
    # A score is read against its ideal of 1, so one that is near 0 asks for no more decimals.
    telling = [cell for cell in cells if cell.ideal != 1 or abs(cell.numbers[0]) >= 0.1] or cells
    own = [len(cell.value.partition(".")[2]) for cell in telling if cell.numbers[0]] or [0]
    usual = min(max(own), max(median_high(own), min(own) + 1))
    for decimals in range(usual, usual + _MOST_ADDED_DECIMALS + 1):
        misleading = any(_misleads(cell.numbers[0], cell.ideal, decimals) for cell in cells)
        hidden = any(_hides_best(group, decimals) for group in groups)
        # Where two models share the mark for the best, one more decimal may part them.
        tied = decimals == usual and any(_shares_best(group) for group in groups)
        if not (misleading or hidden or tied):
            return decimals
    return usual


def _misleads(number: float, ideal: float | None, decimals: int) -> bool:
    """Whether a number would be taken for 0, or for the ideal value."""
    rounded = round(number, decimals)
    return rounded in (0, ideal) and abs(number - rounded) > 1e-12 * abs(rounded)


def _hides_best(rivals: Sequence[ReportCell], decimals: int) -> bool:
    best = {round(cell.numbers[0], decimals) for cell in rivals if cell.best}
    return any(round(cell.numbers[0], decimals) in best for cell in rivals if not cell.best)


def _shares_best(rivals: Sequence[ReportCell]) -> bool:
    return len({cell.numbers[0] for cell in rivals if cell.best}) > 1


def _print_with(rivals: Sequence[ReportCell], decimals: int) -> None:
    for cell in rivals:
        for part, number in zip(("value", "low", "high"), cell.numbers, strict=False):
            if isfinite(number) and not _misleads(number, cell.ideal, decimals):
                setattr(cell, part, f"{number:z,.{decimals}f}".replace("-", "−"))
    # Values that shared the mark for the best may now print apart.
    if marked := [cell for cell in rivals if cell.best]:
        winner = min(marked, key=lambda cell: abs(cell.numbers[0] - (cell.ideal or 0)))
        for cell in marked:
            cell.best = cell.value == winner.value
