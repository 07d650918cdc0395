"""Writing reports and projects. Only a named file, or hydroreport's own, is replaced."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hydroreport.errors import InputError
from hydroreport.evaluation.inputs import Inputs
from hydroreport.evaluation.own_files import is_own_file, marked
from hydroreport.files import check_targets, real_path, write_files
from hydroreport.messages import Message
from hydroreport.readers.file_sets import data_files_in
from hydroreport.readers.formats.swat_folder import control_beside
from hydroreport.settings import Settings
from hydroreport.settings.project import open_project, with_paths

_TEMPLATE_FILES = ("**/*.j2", "**/*.css", "*.[pP][nN][gG]", "*.[jJ][pP]*[gG]")


class Output(NamedTuple):
    """The path that the user named, and the files that make it up, some of them beside it."""

    named: Path
    files: Mapping[Path, bytes]


def report_output(path: Path, files: Mapping[str, bytes]) -> Output:
    """A report's files, given by names relative to its folder. The named one comes first."""
    names = sorted(files, key=lambda name: name != path.name)
    return Output(path, {path.parent / name: marked(name, files[name]) for name in names})


def write_outputs(outputs: Iterable[Output], inputs: Iterable[str]) -> list[Path]:
    """Write all the files or none, and give their paths."""
    outputs, inputs = list(outputs), list(inputs)
    paths = [path for output in outputs for path in output.files]
    check_targets(paths, inputs)
    for output in outputs:
        for path, content in output.files.items():
            _check_replaceable(path, content, output.named)
    write_files({path: content for output in outputs for path, content in output.files.items()})
    return paths


def input_paths(inputs: Inputs) -> list[str]:
    """Every file and folder that is read, or that the project names and an option replaces."""
    paths = [*inputs.paths, *_paths_in(inputs.settings)]
    if inputs.project:
        with suppress(InputError):  # it was moved or spoilt after it was opened
            paths += _paths_in(open_project(inputs.project))
    return [*paths, *filter(None, map(control_beside, paths))]


def check_is_project(path: Path) -> None:
    """Refuse a path that holds something other than a project file."""
    target = real_path(path)
    if not os.path.isfile(target) or not target.stat().st_size:  # noqa: PTH113 (never raises)
        return
    with suppress(InputError):
        settings = open_project(target)
        # Other programs' files can hold only comments, or a key such as `title`.
        names_data = settings.source or settings.example or settings.runs
        if names_data or target.read_bytes().startswith(b"version = "):
            return
    raise InputError(Message("output-is-not-project", path=path))


def _paths_in(settings: Settings) -> list[str]:
    paths: list[str] = []

    def collect(path: str) -> str:
        paths.extend([path] if path == settings.templates else data_files_in(path))
        return path

    with_paths(settings.replace(templates=None), collect)
    if settings.templates:
        # Not the whole folder, which may be the one that reports are written to.
        for pattern in _TEMPLATE_FILES:
            paths += map(str, Path(settings.templates).glob(pattern))
    return paths


def _check_replaceable(path: Path, content: bytes, named: Path) -> None:
    if path == named:
        if path.suffix.lower() == ".toml":
            check_is_project(path)
        return
    try:
        existing = real_path(path).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise InputError(Message("cannot-write-file", path=path, cause=error.strerror)) from error
    if existing != content and not is_own_file(path.name, existing):
        raise InputError(Message("output-beside-is-foreign", path=path, named=named))
