"""The user's actions. Each takes the present outcome and gives the next set-up."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from hydroreport.evaluation.inputs import Inputs
from hydroreport.evaluation.pictures import shown_names
from hydroreport.messages import Message
from hydroreport.pairing.describing.column_names import column_name
from hydroreport.panel.state.entries import SetAside, entries_of
from hydroreport.panel.state.folders import FolderTree, Side, as_side, suggested_name
from hydroreport.panel.state.setup import Outcome, Setup, outcome_of
from hydroreport.readers import Upload
from hydroreport.report import SECTIONS
from hydroreport.report.images import own_picture
from hydroreport.settings import EVERY, ReadOptions, Settings


def toggled(names: Iterable[str], name: str, on: bool, order: Sequence[str] = ()) -> list[str]:
    """Add or remove a name. It is added before the first name that follows it in `order`."""
    kept = [other for other in names if other != name]
    if on:
        later = order[order.index(name) :] if name in order else ()
        place = next((i for i, other in enumerate(kept) if other in later), len(kept))
        kept.insert(place, name)
    return kept


def lies_in_folders(tree: FolderTree, present: Outcome) -> bool:
    """Whether the data are in the folders, with at most a list of stations or a note beside."""
    if not tree.folders or not tree.top:
        return bool(tree.folders)
    top = outcome_of(Setup(Inputs(Settings())).changed(source=as_side(tree.top)), present.cache)
    if top.frame() is None:
        return not (top.refusal and top.refusal.choices)
    return not (top.columns().times or top.holds_pairs)


def sides_in(folders: Sequence[list[str | Upload]]) -> dict[str, Any]:
    """`source` and `runs` from a folder for each run, and perhaps one that is named as observed."""
    observed = [side for side in folders if column_name(suggested_name(side)).side == "observed"]
    if len(folders) == 1:
        observed = list(folders)
    source = [file for folder in observed for file in folder]
    runs = named_sides([folder for folder in folders if folder not in observed], taken=())
    return {"source": as_side(source) if source else None, "runs": runs}


def named_sides(sides: Sequence[Side], taken: Collection[str], name: str = "") -> dict[str, Side]:
    """Runs under `name`, or those of their files or folders, numbered to differ from `taken`."""
    runs: dict[str, Side] = {}
    for side in sides:
        stem = name or suggested_name(side)
        run, number = stem, 1 if stem else len(taken) + len(runs)
        while not run or run in taken or run in runs:
            number += 1
            run = f"{stem} {number}" if stem else str(Message("panel-numbered-run", number=number))
        runs[run] = as_side(side) if isinstance(side, list) else side
    return runs


def with_reading(outcome: Outcome, run: str, option: str, value: Any) -> Setup:
    """Set how the observations' file, or a run's, is read."""
    if not run:
        return outcome.setup.changed(**{option: value})
    by_run = dict(outcome.settings.run_reading)
    by_run[run] = by_run.get(run, ReadOptions()).replace(**{option: value})
    by_run = {name: options for name, options in by_run.items() if options.given()}
    return outcome.setup.changed(run_reading=by_run)


def with_choice(outcome: Outcome, setting: str, value: Any) -> Setup:
    """Settle an ambiguity. Values for other runs, stations or parameters are kept."""
    current = getattr(outcome.settings, setting)
    if setting == "run_reading":
        value = {
            run: current.get(run, ReadOptions()).replace(**options)
            for run, options in value.items()
        }
    if isinstance(current, Mapping):
        by_name = value if isinstance(value, Mapping) else {EVERY: value}
        # A choice that would add nothing is one that leaves a value out.
        value = by_name if {**current, **by_name} == dict(current) else {**current, **by_name}
    return outcome.setup.changed(**{setting: value})


def with_observed(outcome: Outcome, column: str | None) -> Setup:
    """Choose the observed column, which can then no longer be a model."""
    if outcome.run_names:
        return outcome.setup.changed(observed=column)
    if outcome.columns(column).models:
        return outcome.setup.changed(observed=column, models=())
    models = toggled(outcome.settings.models, column or "", False)
    return outcome.setup.changed(observed=column, models=models)


def with_model(outcome: Outcome, name: str, on: bool) -> Setup:
    """Tick or untick a model."""
    return with_models(outcome, toggled(outcome.models, name, on, outcome.offered_models))


def with_models(outcome: Outcome, models: Sequence[str]) -> Setup:
    """Score just these models."""
    if models:
        return outcome.setup.changed(models=[*models, *outcome.model_columns])
    return replace(outcome.setup, no_models=True)


def with_indicator(outcome: Outcome, key: str, on: bool) -> Setup:
    """Tick or untick an indicator. A preset stays, since it differs between parameters."""
    names = [name for name in outcome.settings.indicators if name not in (key, f"-{key}")]
    for chosen in names, [*names, key if on else f"-{key}"]:
        setup = outcome.setup.changed(indicators=chosen)
        after = outcome_of(setup, outcome.cache)
        if after.result and (key in after.indicators) == on:
            return setup
    return outcome.setup.changed(indicators=toggled(outcome.indicators, key, on))


def using_again(outcome: Outcome, item: SetAside) -> Setup:
    """Use a setting that was set aside. A value that it displaces is set aside in its turn."""
    before = entries_of(outcome.settings)
    setup = discarding(outcome, [item]).with_entries([*before, item.entry])
    after = entries_of(setup.inputs.settings)
    reason = str(Message("panel-displaced"))
    return setup.setting_aside([SetAside(entry, reason) for entry in before if entry not in after])


def discarding(outcome: Outcome, items: Sequence[SetAside]) -> Setup:
    """Forget settings that were set aside."""
    kept = tuple(item for item in outcome.setup.set_aside if item not in items)
    return replace(outcome.setup, set_aside=kept)


def with_fix(outcome: Outcome, code: str) -> Setup:
    """Apply a flag's remedy as it stands now, since an earlier click may have changed it."""
    if outcome.result:
        for flag in outcome.result.flags:
            if flag.code == code:
                return outcome.setup.changed(**flag.fix)
    return outcome.setup


def with_text(outcome: Outcome, sections: Sequence[tuple[str, str]]) -> Setup:
    """Set the user's own sections, each a heading and Markdown. Two of one heading become one."""
    text: dict[str, str] = {}
    for heading, body in sections:
        if heading.strip() or body.strip():
            heading = heading.strip() or str(Message("panel-default-heading"))
            text[heading] = f"{text[heading]}\n\n{body}" if heading in text else body
    order = outcome.settings.sections
    if order:
        removed = outcome.settings.text.keys() - text.keys()
        added = text.keys() - outcome.settings.text.keys() - SECTIONS.keys()
        if len(removed) == len(added) == 1:  # a renamed section keeps its place
            order = tuple(min(added) if name in removed else name for name in order)
        order = tuple(name for name in order if name not in removed)
    return outcome.setup.changed(text=text, sections=order)


def with_pictures(
    outcome: Outcome, sections: Sequence[tuple[str, str]], position: int, uploads: Sequence[Upload]
) -> Setup:
    """Show uploaded pictures at the end of the section at `position`."""
    shown = shown_names(outcome.settings)
    given = outcome.setup.inputs.given_pictures
    pictures = {name: file for name, file in given.items() if name in shown}
    heading, body = sections[position]
    for upload in uploads:
        own_picture(upload.name, upload.content)  # refuses what the report could not show
        name = re.sub(r"[^\w.-]", "_", upload.name)
        description = PurePath(name).stem.replace("_", " ")
        while name in pictures:
            name = f"{len(pictures) + 1}-{name}"
        pictures[name] = upload
        body += f"\n\n![{description}]({name})"
    sections = [*sections[:position], (heading, body.lstrip("\n")), *sections[position + 1 :]]
    return with_text(outcome, sections).changed(pictures=pictures)
