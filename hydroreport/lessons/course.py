"""Copying the notebooks to a learner's folder, and opening them."""

import os
from importlib.resources import files
from pathlib import Path

from hydroreport.errors import InputError
from hydroreport.files import write_files

START = "00-start.ipynb"


def copy_course(folder: Path) -> str:
    """Copy the files that `folder` lacks, and say what was copied and what was kept."""
    folder = folder.expanduser()
    if os.path.isfile(folder):  # noqa: PTH113 (never raises)
        raise InputError(f"{folder} is a file. Give a folder for the lessons.")
    shipped = sorted(files("hydroreport.notebooks").iterdir(), key=lambda each: each.name)
    course = {
        folder / f.name: f.read_bytes() for f in shipped if f.name.endswith((".ipynb", ".md"))
    }
    missing = {path: content for path, content in course.items() if not os.path.lexists(path)}
    write_files(missing)
    kept = [path for path in course if path not in missing]
    edited = [path.name for path in kept if not _holds(path, course[path])]
    lines = [f"Copied {len(missing)} of the course's {len(course)} files to {folder}."]
    if unchanged := len(kept) - len(edited):
        lines.append(f"Already there and up to date: {unchanged}.")
    if edited:
        lines.append(f"Kept your own {', '.join(edited)}. Rename one to get a fresh copy.")
    return "\n".join(lines)


def open_course(folder: Path, *, port: int | None, browser: bool) -> None:
    """Run JupyterLab on the start page until Ctrl-C."""
    from hydroreport.panel.server.launch import open_lab

    open_lab(folder.expanduser(), START, port=port, browser=browser)


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.read_bytes() == content
    except OSError:
        return False
