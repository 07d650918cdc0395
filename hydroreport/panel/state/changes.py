"""The user's actions. Each takes the present outcome and gives the next set-up."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from hydroreport.evaluation.inputs import Inputs
from hydroreport.examples import example
from hydroreport.messages import Message
from hydroreport.panel.state.setup import Outcome, Setup, Stage, outcome_of
from hydroreport.readers import Upload, reading_of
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


def _file_name(source: str | Upload) -> str:
    return PurePath(source.name if isinstance(source, Upload) else source).name


def with_source(outcome: Outcome, source: str | Upload) -> Setup:
    """Open other data. A unit or an offset set for one file must not pass unseen to the next."""
    table = outcome.frame()
    if table is not None and reading_of(table).name == _file_name(source):
        newer = outcome.setup.changed(source=source)
        if outcome_of(newer, outcome.cache).stage >= outcome.stage:
            return newer
    alone = Setup(Inputs(Settings())).changed(source=source, **_settings_for_any_data(outcome))
    if not outcome.run_sources or outcome_of(alone, outcome.cache).stage >= Stage.PAIRED:
        return alone
    return alone.changed(runs=outcome.run_sources, run_reading=outcome.settings.run_reading)


def with_example(outcome: Outcome, name: str) -> Setup:
    """Open an example, with its own indicators."""
    kept = _settings_for_any_data(outcome)
    kept.pop("indicators", None)
    return Setup(Inputs(example(name).settings)).changed(example=name, **kept)


def with_runs(outcome: Outcome, sources: Sequence[str | Upload], name: str = "") -> Setup:
    """Add runs, named after their files. Only a `name` that is given replaces a run."""
    runs: dict[str, Any] = outcome.run_sources
    added: list[str] = []
    for source in sources:
        run = stem = name or PurePath(_file_name(source)).stem
        may_replace, number = name and not added, 1
        while not may_replace and run in (*runs, *outcome.runs):
            number += 1
            run = f"{stem} {number}"
        added.append(run)
        runs[run] = source
    # Until there are runs, the models are columns.
    models = [*outcome.settings.models, *added] if outcome.runs and outcome.settings.models else ()
    return outcome.setup.changed(runs=runs, models=models)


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
    if outcome.runs:
        return outcome.setup.changed(observed=column)
    if outcome.columns(column).models:
        return outcome.setup.changed(observed=column, models=())
    models = toggled(outcome.settings.models, column or "", False)
    return outcome.setup.changed(observed=column, models=models)


def with_model(outcome: Outcome, name: str, on: bool) -> Setup:
    """Tick or untick a model."""
    if models := toggled(outcome.models, name, on, outcome.offered_models):
        return outcome.setup.changed(models=models)
    return Setup(outcome.setup.inputs, no_models=True)


def with_indicator(outcome: Outcome, key: str, on: bool) -> Setup:
    """Tick or untick an indicator. A preset stays whole until it loses one of its indicators."""
    names = outcome.settings.indicators if on else outcome.indicators
    return outcome.setup.changed(indicators=toggled(names, key, on))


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
