"""The project file: the settings as TOML, with paths relative to the file itself."""

import os
import tomllib
from collections.abc import Callable
from pathlib import Path

import tomli_w

from hydroreport.errors import InputError
from hydroreport.files import decoded, expanded
from hydroreport.settings.record import Settings

VERSION = 1
MAX_BYTES = 5_000_000


def with_paths(settings: Settings, change: Callable[[str], str]) -> Settings:
    """Apply `change` to every path in the settings."""
    return settings.replace(
        source=settings.source and change(settings.source),
        templates=settings.templates and change(settings.templates),
        runs={name: change(path) for name, path in settings.runs.items()},
    )


def parse_project(content: bytes, name: str = "The project file") -> Settings:
    """The settings in a project file, with their paths as written."""
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is over {MAX_BYTES // 10**6} MB, too large for a project file.")
    try:
        values = tomllib.loads(decoded(content))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = " Write paths with / or in 'single quotes'." if b":\\" in content else ""
        raise InputError(f"{name} is not valid TOML: {error}.{hint}") from None
    version = values.pop("version", VERSION)
    if str(version) != str(VERSION):
        raise InputError(
            f"{name} has the format version {version!r}, and this release reads version "
            f"{VERSION}. If it comes from a later release, upgrade hydroreport."
        )
    try:
        # A project saved on Windows must open elsewhere.
        return with_paths(Settings.of(values), lambda path: path.replace("\\", "/"))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def open_project(path: str | Path) -> Settings:
    """The settings in a project file, with absolute paths."""
    try:
        with Path(path).open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    folder = Path(path).resolve().parent
    settings = parse_project(content, Path(path).name)
    return with_paths(settings, lambda each: os.path.normpath(folder / expanded(each)))


def project_text(settings: Settings, folder: Path | None = None) -> str:
    """The settings as a project file. With `folder`, its paths are made relative to that."""

    def relative(path: str) -> str:
        target = Path(path).parent.resolve() / Path(path).name
        assert folder is not None
        # Two Windows drives have no path between them.
        if target.anchor != folder.resolve().anchor:
            return target.as_posix()
        return Path(os.path.relpath(target, folder.resolve())).as_posix()

    if folder is not None:
        settings = with_paths(settings, relative)
    return tomli_w.dumps({"version": VERSION, **settings.plain()}, multiline_strings=True)
