"""Finding and reading the pictures that the user's text shows.

A report reads only the files in the setting `pictures`. Names in a text are added to it when the
text comes from the user's own call or project file, and never when it comes from an upload.
"""

import os
from pathlib import Path

from hydroreport.errors import InputError
from hydroreport.files import MAX_PICTURE_BYTES, PICTURE_SUFFIXES, expanded, real_path
from hydroreport.messages import Message
from hydroreport.settings import Settings

MAX_PICTURES = 50


def shown_names(settings: Settings) -> list[str]:
    """The names of the pictures in the user's text."""
    texts = [text for text in settings.text.values() if "![" in text]
    if not texts:
        return []
    # Imported here, so that a study without pictures does not wait for the report's libraries.
    from hydroreport.report.typed_text import picture_names

    return [name for text in texts for name in picture_names(text)]


def pictures_on_disk(settings: Settings, project_folder: Path | None = None) -> dict[str, str]:
    """The files that the text names. A project may have come from others, so keep to its folder."""
    files = {}
    for name in shown_names(settings):
        if not name.lower().endswith(PICTURE_SUFFIXES):
            continue
        # Two slashes start the name of another machine.
        if name.replace("\\", "/").startswith("//") or "\0" in name:
            continue
        path = project_folder / name if project_folder else expanded(name)
        if project_folder and not real_path(path).is_relative_to(project_folder):
            continue
        if os.path.isfile(path):  # noqa: PTH113 (never raises)
            files[name] = str(path.absolute())
    return files


def read_picture(path: str) -> bytes:
    """Read a picture's file, but no more of it than shows that it is too large."""
    try:
        with Path(path).open("rb") as stream:
            return stream.read(MAX_PICTURE_BYTES + 1)
    except OSError as error:
        raise InputError(Message("picture-unreadable", path=path, cause=error.strerror)) from None
