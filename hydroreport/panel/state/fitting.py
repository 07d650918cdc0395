"""Trying settings on new data, to find those that no longer fit."""

from itertools import combinations, islice

from hydroreport.panel.labels import error_text
from hydroreport.panel.state.entries import Entry, SetAside, entries_of
from hydroreport.panel.state.setup import Outcome, Stage, outcome_of
from hydroreport.settings import Settings

_MOST_PAIRS_TRIED = 15


def fitted(outcome: Outcome) -> Outcome:
    """The outcome without the settings that hold it back. They are set aside, with the reason.

    A question is left for the user to answer, since each answer keeps the settings.
    """
    setup, refusal = outcome.setup, outcome.refusal
    is_question = refusal and refusal.choices
    if not refusal or is_question or setup.missing_files:
        return outcome
    entries = entries_of(setup.inputs.settings)
    best = outcome_of(setup.with_entries([]), outcome.cache)
    unused, reasons = list(entries), {}

    def try_to_use(group: list[Entry]) -> bool:
        nonlocal best, unused
        rest = [entry for entry in unused if entry not in group]
        trial = outcome_of(setup.with_entries(e for e in entries if e not in rest), best.cache)
        if trial.refusal and trial.stage < best.stage:
            if len(group) == 1:
                reasons[entries.index(group[0])] = error_text(trial.refusal)
            return False
        best, unused = trial, rest
        return True

    # In the order of the work: what pairs the data must be in place before a period can be judged.
    options = Settings.options()
    for stage in "read", "pair", "select", "score", "show", "report":
        group = [entry for entry in entries if options[entry.setting].stage == stage]
        if group and not try_to_use(group):
            for entry in group:
                try_to_use([entry])
            # Some work only together, as the time zones of the two sides do.
            refused = [entry for entry in group if entry in unused]
            for pair in islice(combinations(refused, 2), _MOST_PAIRS_TRIED):
                try_to_use(list(pair))
    if best.stage <= outcome.stage or best.stage is Stage.EMPTY:
        return outcome
    misfits = [SetAside(entry, reasons[entries.index(entry)]) for entry in unused]
    return outcome_of(setup.setting_aside(misfits), best.cache)
