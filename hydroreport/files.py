"""Files: turning their bytes into text, and writing them without ever losing one."""

import os
import secrets
import stat
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from hydroreport.errors import InputError
from hydroreport.messages import Message

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")
MAX_PICTURE_BYTES = 20_000_000


def decoded(content: bytes, encoding: str | None = None) -> str:
    """The text of a file in the given encoding, or else in UTF-8, UTF-16 or Windows-1252."""
    from bs4 import UnicodeDammit

    stated = [encoding] if encoding else []
    usual = ["utf-8", "windows-1252"]
    return UnicodeDammit(content, stated, user_encodings=usual).unicode_markup or ""


def expanded(path: str | Path) -> Path:
    """The path with `~` spelled out. A name that only begins with one, as `~old.csv`, is kept."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)


def state_of(path: str | Path) -> Hashable:
    """Something that differs whenever the file has changed."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return object()  # equal to nothing
    return str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def real_path(path: str | Path) -> Path:
    """Where a path leads, through links and through `..` after a folder that does not exist."""
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop of links


def check_targets(paths: Iterable[Path], inputs: Iterable[str | Path] = ()) -> None:
    """Refuse to write a path twice, or over an input, a folder or a read-only file.

    An input may be a folder, which stands for every file in it.
    """
    targets: set[str] = set()
    existing: dict[tuple[int, int], Path] = {}
    for path in paths:
        try:
            target = real_path(path)
            status = target.stat()
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(Message("cannot-write-file", path=path, cause=cause)) from error
        else:
            _check_writable(path, status)
            existing[status.st_dev, status.st_ino] = path
        if os.path.normcase(target) in targets:
            raise InputError(Message("outputs-share-path", path=path))
        targets.add(os.path.normcase(target))
    if existing:
        for identity in _identities(inputs):
            if identity in existing:
                raise InputError(Message("output-is-input", path=existing[identity]))


def _check_writable(path: Path, status: os.stat_result) -> None:
    if stat.S_ISDIR(status.st_mode):
        raise InputError(Message("output-is-folder", path=path))
    if not stat.S_ISREG(status.st_mode):
        raise InputError(Message("output-is-special", path=path))
    # The system lets root write anything, and lets anyone rename a new file over a read-only one.
    if not status.st_mode & 0o222 or not os.access(real_path(path), os.W_OK):
        raise InputError(Message("output-is-read-only", path=path))


def _identities(inputs: Iterable[str | Path]) -> Iterator[tuple[int, int]]:
    """The device and number of each file, which are the same under all its names."""
    for source in set(map(real_path, inputs)):
        inside = [Path(folder, name) for folder, _, names in os.walk(source) for name in names]
        for path in (source, *inside):
            with suppress(OSError):
                status = path.stat()
                yield status.st_dev, status.st_ino


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write each file atomically, making its folder. Call `check_targets` first for a user's."""
    staged: dict[Path, Path] = {}
    try:
        # Stage everything first, so that a full disk leaves the old report and its figures whole.
        for path, content in contents.items():
            target = real_path(path)
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary = target.with_name(f".{secrets.token_hex(8)}.part")
            staged[temporary] = target
            with temporary.open("xb") as stream:
                if target.exists():
                    temporary.chmod(target.stat().st_mode)
                stream.write(content)
        for temporary, path in staged.items():
            temporary.replace(path)
    except OSError as error:
        raise InputError(Message("cannot-write-file", path=path, cause=error.strerror)) from error
    finally:
        for temporary in staged:
            if os.path.exists(temporary):  # noqa: PTH110
                temporary.unlink()
