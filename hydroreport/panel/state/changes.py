"""What each of the user's actions makes of the set-up."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import PurePath
from typing import Any

from hydroreport.evaluation.inputs import Inputs
from hydroreport.examples import example
from hydroreport.panel.state.outcome import Outcome, Stage, State, settle
from hydroreport.readers import Upload, reading_of
from hydroreport.settings import EVERY, ReadOptions, Settings

_FOR_ANY_DATA = ("indicators", "resamples", "confidence", "seed")


def toggled(names: Iterable[str], name: str, on: bool, order: Sequence[str] = ()) -> list[str]:
    """The names with or without one, which goes before the first that follows it in `order`."""
    kept = [each for each in names if each != name]
    later = order[order.index(name) :] if name in order else ()
    place = next((i for i, each in enumerate(kept) if each in later), len(kept))
    return [*kept[:place], name, *kept[place:]] if on else kept


def _portable(now: Outcome) -> dict[str, Any]:
    """The user's own choices that say nothing about the data, and so hold for other data."""
    settings, options = now.settings, Settings.options()
    theirs = example(settings.example).settings.given() if settings.example else {}
    return {
        name: value
        for name, value in settings.given().items()
        if (name in _FOR_ANY_DATA or options[name].stage == "report")
        and value not in ((), theirs.get(name))
    }


def _name_of(source: str | Upload) -> str:
    return PurePath(source.name if isinstance(source, Upload) else source).name


def with_source(now: Outcome, source: str | Upload) -> State:
    """Other data. A unit or an offset set for one file must not pass unseen to the next."""
    table = now.frame()
    if table is not None and reading_of(table).name == _name_of(source):
        newer = now.state.changed(source=source)
        if settle(newer, now.memo).stage >= now.stage:
            return newer
    alone = State(Inputs(Settings())).changed(source=source, **_portable(now))
    if not now.run_sources or settle(alone, now.memo).stage >= Stage.PAIRED:
        return alone
    return alone.changed(runs=now.run_sources, run_reading=now.settings.run_reading)


def with_example(now: Outcome, name: str) -> State:
    kept = {key: value for key, value in _portable(now).items() if key != "indicators"}
    return State(Inputs(example(name).settings)).changed(example=name, **kept)


def with_runs(now: Outcome, sources: Sequence[str | Upload], name: str = "") -> State:
    """Add runs, named after their files. Only a `name` that is given replaces a run."""
    runs: dict[str, Any] = now.run_sources
    added: list[str] = []
    for source in sources:
        stem = name or PurePath(_name_of(source)).stem
        numbered = (stem if n == 1 else f"{stem} {n}" for n in count(1))
        free = next(each for each in numbered if each not in (*runs, *now.runs))
        added.append(name if name and not added else free)
        runs[added[-1]] = source
    # Until there are runs, the models are columns.
    models = [*now.settings.models, *added] if now.runs and now.settings.models else ()
    return now.state.changed(runs=runs, models=models)


def without_run(now: Outcome, name: str) -> State:
    settings = now.settings
    named = ("run_reading", "model_zone", "model_unit", "model_statistic")
    rest = {
        option: {key: value for key, value in given.items() if key != name}
        for option, given in [
            ("runs", now.run_sources),
            *((n, getattr(settings, n)) for n in named),
        ]
    }
    return now.state.changed(models=toggled(settings.models, name, False), **rest)


def with_reading(now: Outcome, run: str, option: str, value: Any) -> State:
    """Set how the observations' file, or a run's, is read."""
    if not run:
        return now.state.changed(**{option: value})
    layers = dict(now.settings.run_reading)
    layers[run] = layers.get(run, ReadOptions()).replace(**{option: value})
    return now.state.changed(run_reading={k: each for k, each in layers.items() if each.given()})


def with_choice(now: Outcome, setting: str, value: Any) -> State:
    """Settle an ambiguity. Values for other runs, stations or parameters are kept."""
    current = getattr(now.settings, setting)
    if setting == "run_reading":
        value = {
            run: current.get(run, ReadOptions()).replace(**options)
            for run, options in value.items()
        }
    if isinstance(current, Mapping):
        value = {**current, **(value if isinstance(value, Mapping) else {EVERY: value})}
    return now.state.changed(**{setting: value})


def with_observed(now: Outcome, column: str | None) -> State:
    if now.runs:
        return now.state.changed(observed=column)
    columns = now.columns(column)
    models = () if columns.models else toggled(now.settings.models, column or "", False)
    return now.state.changed(observed=column, models=models)


def with_model(now: Outcome, name: str, on: bool) -> State:
    if models := toggled(now.models, name, on, now.offered_models):
        return now.state.changed(models=models)
    return State(now.state.inputs, no_models=True)


def with_indicator(now: Outcome, key: str, on: bool) -> State:
    """A preset stays whole, with its labels, until it loses one of its indicators."""
    names = now.settings.indicators if on else now.indicators
    return now.state.changed(indicators=toggled(names, key, on))


def with_fix(now: Outcome, code: str) -> State:
    """The remedy of the flag as it stands now, which an earlier click may have changed."""
    fixes = [flag.fix for flag in (now.result.flags if now.result else ()) if flag.code == code]
    return now.state.changed(**fixes[0]) if fixes else now.state


def with_text(now: Outcome, sections: Sequence[tuple[str, str]]) -> State:
    """The user's own sections, as (heading, Markdown). Two of one heading become one."""
    text: dict[str, str] = {}
    for heading, body in sections:
        if heading.strip() or body.strip():
            heading = heading.strip() or "Notes"
            text[heading] = f"{text[heading]}\n\n{body}" if heading in text else body
    order, gone = now.settings.sections, now.settings.text.keys() - text.keys()
    return now.state.changed(text=text, sections=order and [n for n in order if n not in gone])
