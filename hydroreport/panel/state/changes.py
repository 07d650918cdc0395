"""The user's actions. Each takes the present outcome and gives the next set-up."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from hydroreport.evaluation.inputs import Inputs, named_files
from hydroreport.evaluation.pictures import shown_names
from hydroreport.examples import example
from hydroreport.messages import Message
from hydroreport.pairing.describing.column_names import column_name
from hydroreport.panel.state.folders import FolderTree, Side, as_side, suggested_name
from hydroreport.panel.state.setup import Outcome, Setup, Stage, outcome_of
from hydroreport.readers import Upload, reading_of
from hydroreport.report.images import own_picture
from hydroreport.settings import EVERY, ReadOptions, Settings

_FOR_ANY_DATA = ("indicators", "resamples", "confidence", "seed")
_SET_BY_RUN = (
    "run_reading",
    "model_zone",
    "model_unit",
    "model_statistic",
    "time_shift",
    "model_factor",
    "datum_offset",
)


def toggled(names: Iterable[str], name: str, on: bool, order: Sequence[str] = ()) -> list[str]:
    """Add or remove a name. It is added before the first name that follows it in `order`."""
    kept = [other for other in names if other != name]
    if on:
        later = order[order.index(name) :] if name in order else ()
        place = next((i for i, other in enumerate(kept) if other in later), len(kept))
        kept.insert(place, name)
    return kept


def _settings_for_any_data(outcome: Outcome) -> dict[str, Any]:
    """The user's own choices that say nothing about the data, and so hold for other data."""
    settings, options = outcome.settings, Settings.options()
    from_example = example(settings.example).settings.given() if settings.example else {}
    return {
        name: value
        for name, value in settings.given().items()
        if (name in _FOR_ANY_DATA or options[name].stage == "report")
        and value not in ((), from_example.get(name))
    }


def _file_names(outcome: Outcome) -> set[str]:
    return {reading_of(table).name for table in outcome.table.tables} if outcome.table else set()


def _with_new_data(outcome: Outcome, **data: Any) -> Setup:
    if outcome.stage is Stage.EMPTY:
        data["stations_file"] = outcome.stations_file  # it was given for the data to come
    return Setup(Inputs(Settings())).changed(**data, **_settings_for_any_data(outcome))


def with_source(outcome: Outcome, source: Side) -> Setup:
    """Open other data. A unit or an offset set for one file must not pass unseen to the next."""
    if outcome.table:
        newer = outcome.setup.changed(source=source)
        after = outcome_of(newer, outcome.cache)
        if _file_names(after) == _file_names(outcome) and after.stage >= outcome.stage:
            return newer
    alone = _with_new_data(outcome, source=source)
    if not outcome.run_sources:
        return alone
    opened = outcome_of(alone, outcome.cache)
    # Runs that hold their own pairs are a whole study, which only observations in time can join.
    is_whole_study = not outcome.table and outcome.holds_pairs
    if opened.holds_pairs or (is_whole_study and not opened.columns().times):
        return alone
    return alone.changed(
        runs=outcome.run_sources,
        run_reading=outcome.settings.run_reading,
        stations_file=outcome.stations_file,
    )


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
    runs = _named([folder for folder in folders if folder not in observed], taken=())
    return {"source": as_side(source) if source else None, "runs": runs}


def with_folders(outcome: Outcome, folders: Sequence[list[str | Upload]]) -> Setup:
    """Open a study that lies in folders."""
    if len(folders) == 1:
        return with_source(outcome, as_side(folders[0]))
    return _with_new_data(outcome, **sides_in(folders))


def with_example(outcome: Outcome, name: str) -> Setup:
    """Open an example, with its own indicators."""
    kept = _settings_for_any_data(outcome)
    kept.pop("indicators", None)
    return Setup(Inputs(example(name).settings)).changed(example=name, **kept)


def _named(sides: Sequence[Side], taken: Collection[str], name: str = "") -> dict[str, Side]:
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


def with_runs(outcome: Outcome, sources: Sequence[Side], name: str = "") -> Setup:
    """Add runs, named after their files or folders. Only a `name` that is given replaces a run."""
    runs: dict[str, Side] = dict(outcome.run_sources)
    changes: dict[str, Any] = {}
    if not outcome.runs and outcome.holds_pairs and _holds_pairs(sources[0], outcome):
        # As mere observations, the open files would lose their predictions.
        runs = _source_as_runs(outcome, name)
        changes = {"source": None} if runs else {}
    added = _named(sources, {*runs, *outcome.runs} - {name}, name)
    models = list(outcome.settings.models)
    if outcome.run_names and models != outcome.model_columns:
        models += added
    elif outcome.table and not changes:
        models = []  # they were columns of the source
    return outcome.setup.changed(runs=runs | added, models=models, **changes)


def _holds_pairs(side: Side, outcome: Outcome) -> bool:
    source = as_side(side) if isinstance(side, list) else side
    alone = outcome.setup.changed(source=source)
    if outcome.run_names:
        alone = alone.changed(models=outcome.model_columns)
    return outcome_of(alone, outcome.cache).holds_pairs


def _source_as_runs(outcome: Outcome, next_name: str) -> dict[str, Side]:
    source = outcome.setup.inputs.source or outcome.settings.source
    if not source:
        return {}
    if outcome.run_names:
        files = {PurePath(name).stem: file for name, file in named_files(source)}
        return {run: files[run] for run in outcome.run_names}
    run = suggested_name(source) or str(Message("panel-numbered-run", number=1))
    return _named([source], [next_name], run)


def without_run(outcome: Outcome, name: str) -> Setup:
    """Remove a run, and every value that was set for it."""
    settings = outcome.settings
    by_run = {setting: dict(getattr(settings, setting)) for setting in _SET_BY_RUN}
    by_run["runs"] = dict(outcome.run_sources)
    for values in by_run.values():
        values.pop(name, None)
    return outcome.setup.changed(models=toggled(settings.models, name, False), **by_run)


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
        value = {**current, **by_name}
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
    if models := toggled(outcome.models, name, on, outcome.offered_models):
        return outcome.setup.changed(models=[*models, *outcome.model_columns])
    return Setup(outcome.setup.inputs, no_models=True)


def with_indicator(outcome: Outcome, key: str, on: bool) -> Setup:
    """Tick or untick an indicator. A preset stays, since it differs between parameters."""
    names = [name for name in outcome.settings.indicators if name not in (key, f"-{key}")]
    for chosen in names, [*names, key if on else f"-{key}"]:
        setup = outcome.setup.changed(indicators=chosen)
        after = outcome_of(setup, outcome.cache)
        if after.result and (key in after.indicators) == on:
            return setup
    return outcome.setup.changed(indicators=toggled(outcome.indicators, key, on))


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
