"""Running a maker's library, written in C, in a process of its own.

Such a library prints to the terminal, may write to the file that it opens, and crashes or never
returns on a damaged one. Here it gets a copy of the file, and can harm only its own process.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from hydroreport.errors import InputError
from hydroreport.messages import Message

Contents = TypeVar("Contents")

_SECONDS_AT_LEAST = 60
_SECONDS_PER_MEGABYTE = 2


def read_in_own_process(
    reader: Callable[..., Contents], format: str, content: bytes, *arguments: Any
) -> Contents:
    """Call `reader` with the path of a copy of the file, and with the arguments."""
    seconds = _SECONDS_AT_LEAST + _SECONDS_PER_MEGABYTE * len(content) / 1e6
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # HEC's library would add this suffix to a name that lacks it. SWMM's takes any name.
        Path(folder, "copy.dss").write_bytes(content)
        try:
            subprocess.run(
                [sys.executable, "-P", "-c", f"import {__name__} as child; child.answer()"],
                input=pickle.dumps((reader, "copy.dss", arguments)),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                timeout=seconds,
                check=True,
            )
        except subprocess.SubprocessError as error:
            error.add_note((getattr(error, "stderr", None) or b"").decode(errors="replace"))
            raise InputError(Message("library-failed", format=format)) from error
        with Path(folder, "answer").open("rb") as stream:
            contents = pickle.load(stream)
    if isinstance(contents, InputError):
        raise contents
    return contents


def answer() -> None:
    """In the new process: call the reader, and save what it returns or why it refuses."""
    reader, path, arguments = pickle.load(sys.stdin.buffer)
    try:
        contents = reader(path, *arguments)
    except InputError as refusal:
        contents = refusal
    with Path("answer").open("wb") as stream:
        pickle.dump(contents, stream)
