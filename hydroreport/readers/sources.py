"""Getting the bytes of a path, an upload, a stream or a paste."""

import hashlib
import os
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from hydroreport.errors import InputError
from hydroreport.files import decoded, state_of
from hydroreport.readers.limits import MAX_FILE_BYTES
from hydroreport.readers.reading import Upload

# Enough to tell a file's format and layout by.
OPENING = 2**21
_PIECE = 2**18


@dataclass(frozen=True)
class File:
    """A file's bytes, and the path that holds exactly these bytes if there is one.

    Of a large file on disk only the opening is held, since pandas reads the rest itself.
    """

    name: str
    held: bytes = field(repr=False)
    path: Path | None = None

    @property
    def whole(self) -> bool:
        return self.path is None or len(self.held) < OPENING

    @cached_property
    def content(self) -> bytes:
        return self.path.read_bytes() if self.path and not self.whole else self.held

    def digest(self) -> Callable[[], str | None]:
        """What gives the SHA-256. For a large file that waits, as it takes as long as parsing."""
        if self.path and not self.whole:
            return partial(_digest_if_unchanged, self.path, state_of(self.path))
        return partial(str, hashlib.sha256(self.held).hexdigest())

    def as_utf8(self) -> "File":
        """The same text in UTF-8, with a line feed at the end of each line."""
        # Where the rest is ASCII, which every encoding leaves alone, the opening alone decides.
        known = self.held if all(p.isascii() and 0 not in p for p in self._rest()) else self.content
        content = known if known.isascii() else decoded(known).encode()
        if b"\0" in content:
            raise InputError("It is not text, or it is damaged. Save it as CSV in UTF-8.")
        if _has_bare_returns(content):
            content = content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
            content = content.replace(b"\r", b"\n")
        if content == known:
            return self
        if len(known) < len(self.content):
            return File(self.name, self.content).as_utf8()
        return File(self.name, content)

    def _rest(self) -> Iterator[bytes]:
        if self.path and not self.whole:
            with self.path.open("rb", buffering=0) as stream:
                stream.seek(len(self.held))
                yield from iter(partial(stream.read, _PIECE), b"")


def _has_bare_returns(content: bytes) -> bool:
    return content.count(b"\r", 0, 2**16) > content.count(b"\r\n", 0, 2**16 + 1)


def _digest_if_unchanged(path: Path, state: Hashable) -> str | None:
    if state_of(path) != state:
        return None
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def needed(module: str, extra: str) -> Any:
    """Import a library that only one format needs."""
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"This format needs {module}. Install it with: pip install 'hydroreport[{extra}]'"
        ) from None


def fetch(source: Any) -> File:
    if isinstance(source, str) and ("\n" in source or "\r" in source):
        source = Upload("pasted text", source.encode(errors="replace"))
    if isinstance(source, str | os.PathLike):
        return _from_path(os.fsdecode(source))
    if isinstance(source, bytes | bytearray | memoryview):
        source = Upload("upload", bytes(source))
    elif hasattr(source, "read"):
        source = _from_stream(source)
    if not isinstance(source, Upload):
        raise InputError(
            f"Cannot read {type(source).__name__!r} objects. Give a path, pasted text, an open "
            "file, a DataFrame, a Series or an xarray object."
        )
    _check_size(len(source.content))
    return File(source.name, bytes(source.content))


def _from_stream(stream: Any) -> Upload:
    name = Path(str(getattr(stream, "name", "stream"))).name
    try:
        content = stream.read()
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {name}: {error}. Give its path instead.") from error
    return Upload(name, content.encode(errors="replace") if isinstance(content, str) else content)


def _from_path(typed: str) -> File:
    if "://" in typed:
        raise InputError(f"{typed} is a web address. Download the file and give its path.")
    if "\0" in typed:
        raise InputError(f"{typed[:60]!r} is not a path.")
    path = Path(os.path.expanduser(typed)).absolute()  # noqa: PTH111 (never raises)
    try:
        if path.is_dir():
            raise InputError(f"{typed or '.'} is a folder. Give the path of a file.")
        _check_size(path.stat().st_size)
        with path.open("rb") as stream:
            if path.is_file():
                return File(path.name, stream.read(OPENING), path)
            # A pipe can be read only once, and tells no size.
            return fetch(Upload(path.name, stream.read(MAX_FILE_BYTES + 1)))
    except FileNotFoundError:
        nearest = get_close_matches(path.name, [each.name for each in path.parent.glob("*")], 1)
        hint = f"Did you mean {nearest[0]!r}?" if nearest else "Check the path."
        raise InputError(f"File not found: {typed}. {hint}") from None
    except OSError as error:
        raise InputError(f"Cannot read {typed}: {error.strerror}.") from error


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"The file has {size:,} bytes, and the limit is {MAX_FILE_BYTES:,}. "
            "Split it, or read it yourself and pass the DataFrame."
        )
