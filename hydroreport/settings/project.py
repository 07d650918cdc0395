"""The project file: the settings as TOML, with paths relative to the file itself."""

import os
from collections.abc import Callable
from pathlib import Path

import tomli_w

from hydroreport.errors import InputError
from hydroreport.files import decoded, expanded
from hydroreport.messages import Message
from hydroreport.settings.record import Settings

VERSION = 1
MAX_BYTES = 5_000_000
_UNNAMED = Message("project-unnamed")


def with_paths(settings: Settings, change: Callable[[str], str]) -> Settings:
    """Apply `change` to every path in the settings."""

    def changed(paths: str | tuple[str, ...]) -> str | tuple[str, ...]:
        return change(paths) if isinstance(paths, str) else tuple(map(change, paths))

    return settings.replace(
        source=settings.source and changed(settings.source),
        templates=settings.templates and change(settings.templates),
        stations_file=settings.stations_file and change(settings.stations_file),
        pictures={name: change(path) for name, path in settings.pictures.items()},
        outline=settings.outline and change(settings.outline),
        runs={name: changed(paths) for name, paths in settings.runs.items()},
    )


def parse_project(content: bytes, name: str | Message = _UNNAMED) -> Settings:
    """The settings in a project file, with their paths as written."""
    # Imported here, so that a study without a project does not wait for it.
    import tomllib

    if len(content) > MAX_BYTES:
        raise InputError(Message("project-too-large", name=name, megabytes=MAX_BYTES // 10**6))
    try:
        values = tomllib.loads(decoded(content))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        backslashes = b":\\" in content
        message = Message("project-not-toml", name=name, cause=str(error), backslashes=backslashes)
        raise InputError(message) from None
    version = values.pop("version", VERSION)
    if str(version) != str(VERSION):
        message = Message("project-version", name=name, version=repr(version), known=VERSION)
        raise InputError(message)
    try:
        settings = Settings.of(values)
    except InputError as error:
        # Name the key as the file has it, and not as an option of the shell or the panel.
        if isinstance(error.message, Message) and error.message.code == "setting-refused":
            error = InputError(Message("project-key-refused", **error.message.values))
        raise error.within("problem-in-project", name=name) from None
    # A project saved on Windows must open elsewhere.
    return with_paths(settings, lambda path: path.replace("\\", "/"))


def open_project(path: str | Path) -> Settings:
    """The settings in a project file, with absolute paths."""
    try:
        with Path(path).open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(Message("project-unreadable", path=path, cause=error.strerror)) from None
    folder = Path(path).resolve().parent
    settings = parse_project(content, Path(path).name)
    return with_paths(settings, lambda written: os.path.normpath(folder / expanded(written)))


def project_text(settings: Settings, folder: Path | None = None) -> str:
    """The settings as a project file. With `folder`, its paths are made relative to that."""
    if folder is not None:
        settings = with_paths(settings, lambda path: _relative(path, folder.resolve()))
    return tomli_w.dumps({"version": VERSION, **settings.plain()}, multiline_strings=True)


def _relative(path: str, folder: Path) -> str:
    target = Path(path).parent.resolve() / Path(path).name
    # Two Windows drives have no path between them.
    if target.anchor != folder.anchor:
        return target.as_posix()
    return Path(os.path.relpath(target, folder)).as_posix()
