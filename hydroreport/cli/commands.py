"""The commands. Each imports what it needs as it runs, to keep start-up short."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hydroreport import __version__
from hydroreport.cli.exits import FAILED_REQUIREMENT, CommandGroup, echo
from hydroreport.cli.options import CommandOption, SettingsCommand, given_settings
from hydroreport.cli.short_run import (
    drawing_quickly,
    import_pandas_for,
    run_and_end,
    tune_for_a_short_run,
)
from hydroreport.messages import Message

if TYPE_CHECKING:
    from hydroreport.evaluation import Evaluation

# More files than this in one folder are counted, and not listed.
_MOST_NAMED = 8

_port_option = click.option("--port", cls=CommandOption, type=click.IntRange(0, 65535))
_no_browser_option = click.option("--no-browser", cls=CommandOption, is_flag=True)


@click.group(cls=CommandGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hydroreport")
def main() -> None:
    """Tells water engineers how good their models really are.

    Try `hydroreport report --example friction`. The exit status is 1 when a requirement is not
    met, 2 for bad input or output that cannot be written, 3 for a crash, and 130 after Ctrl-C.
    """


def run() -> None:
    """`main`, as a program of its own."""
    run_and_end(main)


def _one_or_several(source: tuple[str, ...]) -> str | tuple[str, ...] | None:
    return source[0] if len(source) == 1 else source or None


def _evaluated(source: tuple[str, ...], typed: dict[str, Any]) -> "Evaluation":
    tune_for_a_short_run()
    settings = given_settings(typed)
    # Each run is typed as NAME=FILE.
    import_pandas_for([*source, *typed["runs"], *filter(None, [typed["stations_file"]])])
    from hydroreport.evaluation import evaluate

    return evaluate(_one_or_several(source), **settings)


def _exit_if_failed(result: "Evaluation") -> None:
    if not result.passed:
        raise click.exceptions.Exit(FAILED_REQUIREMENT)


@main.command(cls=SettingsCommand)
@click.argument("source", nargs=-1)
@click.option("-o", "--output", "outputs", cls=CommandOption, multiple=True, metavar="FILE")
@click.option("--save", cls=CommandOption, metavar="FILE.toml")
def report(
    source: tuple[str, ...], outputs: tuple[str, ...], save: str | None, **typed: Any
) -> None:
    """Write a calibration report. SOURCE is data files, a folder or a project file."""
    result = _evaluated(source, typed)
    outputs = outputs or ("report.html",)
    with drawing_quickly(result, outputs):
        written = result.write(*outputs, project=save)
    from hydroreport.report import summary_text

    echo(summary_text(result.assessment, table=False))
    for folder, group in groupby(written, lambda path: path.parent):
        paths = list(group)
        if len(paths) > _MOST_NAMED:
            echo(Message("shell-wrote-files", count=len(paths), folder=folder))
        else:
            for path in paths:
                echo(Message("shell-wrote-file", path=path))
    _exit_if_failed(result)


@main.command(cls=SettingsCommand)
@click.argument("source", nargs=-1)
@click.option("--format", "style", type=click.Choice(["text", "csv", "json"]), default="text")
def table(source: tuple[str, ...], style: str, **typed: Any) -> None:
    """Print the indicators and flags. SOURCE is data files, a folder or a project file."""
    result = _evaluated(source, typed)
    from hydroreport.report import summary_text, table_csv

    if style == "json":
        from hydroreport.cli.json_output import result_json

        echo(result_json(result))
    elif style == "csv":
        echo(table_csv(result.table), nl=False)
        # Beside the table and not in it, which must stay a plain CSV.
        echo(summary_text(result.assessment, table=False), err=True)
    else:
        echo(summary_text(result.assessment))
    _exit_if_failed(result)


@main.command()
@click.argument("file")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text")
def check(file: str, style: str) -> None:
    """Review a table of indicators that someone has already computed."""
    from hydroreport.advice.published.checking import check as checked
    from hydroreport.cli.json_output import flags_json
    from hydroreport.report import flags_text

    flags = checked(file)
    echo(flags_json(flags) if style == "json" else flags_text(flags))


@main.command()
@click.argument("key", required=False)
def indicators(key: str | None) -> None:
    """List the indicators and presets, or explain one."""
    from hydroreport.cli.glossary import explanation, overview

    echo(explanation(key) if key else overview())


@main.command(cls=SettingsCommand)
@click.argument("source", nargs=-1)
@_port_option
@_no_browser_option
def app(source: tuple[str, ...], port: int | None, no_browser: bool, **typed: Any) -> None:
    """Open the panel in a browser, on this machine only."""
    from hydroreport.panel.server.launch import serve

    serve(_one_or_several(source), given_settings(typed), port=port, browser=not no_browser)


@main.command()
@click.argument("folder", default="hydroreport-lessons", type=click.Path(path_type=Path))
@_port_option
@_no_browser_option
@click.option("--copy-only", cls=CommandOption, is_flag=True)
@click.option("--app", cls=CommandOption, is_flag=True)
def lessons(folder: Path, port: int | None, no_browser: bool, copy_only: bool, app: bool) -> None:
    """Copy the course's notebooks to FOLDER and open them. Edited copies are kept."""
    from hydroreport.lessons.course import copy_course, open_course, serve_course

    echo(copy_course(folder))
    if copy_only:
        return
    if app:
        serve_course(folder, port=port, browser=not no_browser)
    else:
        open_course(folder, port=port, browser=not no_browser)
