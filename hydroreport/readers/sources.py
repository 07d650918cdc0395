"""Getting the bytes of a path, an upload, a stream or a paste."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from hydroreport.errors import InputError
from hydroreport.files import decoded, expanded
from hydroreport.messages import Message
from hydroreport.readers.foreign_files import refuse_by_name, refuse_by_signature
from hydroreport.readers.limits import MAX_FILE_BYTES
from hydroreport.readers.reading import Upload

OPENING_BYTES = 8192
_HELD_BYTES = 2**22  # of a large file: all that is looked at to tell its format and its header
_BYTES_AT_ONCE = 2**20
_LINE_END_BYTES = 2**18  # at the start of a text, which show how its lines end


@dataclass(frozen=True)
class File:
    """A file's bytes, and the path that holds them if there is one.

    After `as_utf8`, the text at the path may still have a byte-order mark.
    """

    name: str
    # All the bytes, or else the first few million. The others are read if a reader asks for them.
    opening: bytes = field(repr=False)
    path: Path | None = None
    is_whole: bool = True

    @cached_property
    def content(self) -> bytes:
        """All the bytes. pandas reads a large text from its path, and needs no copy in memory."""
        return self.opening if self.is_whole else b"".join(self._parts(-1))

    def _parts(self, size: int = _BYTES_AT_ONCE) -> Iterator[bytes]:
        if self.is_whole or self.path is None:
            yield self.opening
            return
        with _refusing_unreadable(str(self.path)), self.path.open("rb") as stream:
            yield from iter(partial(stream.read, size), b"")

    def sha256(self) -> str:
        """The checksum of all the bytes."""
        digest = hashlib.sha256()
        for part in self._parts():
            digest.update(part)
        return digest.hexdigest()

    def as_utf8(self, encoding: str | None = None) -> "File":
        """The same text in UTF-8. Windows' line ends stay, since pandas reads them as they are."""
        refuse_by_signature(self.opening)
        file = self
        # ASCII is UTF-8 already.
        if encoding or not all(part.isascii() and b"\0" not in part for part in self._parts()):
            content = self.content
            if content and (encoding or not content.isascii()):
                content = decoded(content, encoding).encode(errors="replace")
            if b"\0" in content:
                refuse_by_name(self.name)
                raise InputError(Message("not-text"))
            # pandas reads faster from the path, and there it skips a byte-order mark by itself.
            file = File(self.name, content, self.path if self.content.endswith(content) else None)
        has_other_line_ends = re.search(rb"\r(?!\n)", file.opening[:_LINE_END_BYTES] + b"\n")
        return file.with_line_feeds() if has_other_line_ends else file

    def with_line_feeds(self) -> "File":
        """The same text with only a line feed at the end of each line."""
        content = self.content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
        return File(self.name, content.replace(b"\r", b"\n"))


def needed(module: str, extra: str) -> Any:
    """Import a library that only one format needs."""
    try:
        return import_module(module)
    except ImportError:
        raise InputError(Message("library-needed", module=module, extra=extra)) from None


@contextmanager
def refusing_damage(format: str) -> Iterator[None]:
    """Refuse the file as damaged if a format's library fails on it, in whatever way."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(Message("damaged-format", format=format)) from error


def fetch(source: Any) -> File:
    """The bytes of a path, pasted text, bytes, an open file or an upload."""
    if isinstance(source, str) and ("\n" in source or "\r" in source):
        source = Upload("pasted text", source.encode(errors="replace"))
    if isinstance(source, str | os.PathLike):
        return _from_path(os.fsdecode(source))
    if isinstance(source, bytes | bytearray | memoryview):
        source = Upload("upload", bytes(source))
    elif hasattr(source, "read"):
        source = _from_stream(source)
    if not isinstance(source, Upload):
        raise InputError(Message("unreadable-object", kind=type(source).__name__))
    _check_size(len(source.content))
    return File(source.name, bytes(source.content))


def opening_of(source: Any) -> tuple[File, int]:
    """A file in memory or the first bytes of one on disk, with its size. Anything else is empty."""
    if isinstance(source, File) and not source.is_whole:
        source = source.path
    if isinstance(source, File | Upload):
        return File(source.name, bytes(source.content)), len(source.content)
    if isinstance(source, str | os.PathLike):
        # `fetch` says what is wrong with a path.
        with suppress(OSError, ValueError):
            path = expanded(os.fsdecode(source)).absolute()
            if path.is_file():
                with path.open("rb") as stream:
                    return File(path.name, stream.read(OPENING_BYTES), path), path.stat().st_size
    return File("", b""), 0


def _from_stream(stream: Any) -> Upload:
    name = Path(str(getattr(stream, "name", "stream"))).name
    try:
        content = stream.read()
    except (OSError, ValueError) as error:
        raise InputError(Message("unreadable-stream", name=name, cause=str(error))) from error
    return Upload(name, content.encode(errors="replace") if isinstance(content, str) else content)


def _from_path(typed: str) -> File:
    if "://" in typed:
        raise InputError(Message("web-address", address=typed))
    if "\0" in typed:
        raise InputError(Message("not-a-path", text=typed[:60]))
    path = expanded(typed).absolute()
    with _refusing_unreadable(typed):
        if path.is_dir():
            raise InputError(Message("folder-for-file", path=typed or "."))
        _check_size(size := path.stat().st_size)
        with path.open("rb") as stream:
            if not path.is_file():  # a pipe can be read only once, and tells no size
                return fetch(Upload(path.name, stream.read(MAX_FILE_BYTES + 1)))
            is_whole = size <= _HELD_BYTES
            return File(path.name, stream.read(-1 if is_whole else _HELD_BYTES), path, is_whole)


@contextmanager
def _refusing_unreadable(typed: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        path = expanded(typed).absolute()
        nearest = get_close_matches(path.name, [other.name for other in path.parent.glob("*")], 1)
        raise InputError(Message("input-not-found", path=typed, nearest=nearest)) from None
    except OSError as error:
        raise InputError(Message("unreadable-path", path=typed, cause=error.strerror)) from error


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(Message("file-too-large", size=size, limit=MAX_FILE_BYTES))
