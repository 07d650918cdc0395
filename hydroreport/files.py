"""Files: turning their bytes into text, and writing them without ever losing one."""

import os
import secrets
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path

from hydroreport.errors import InputError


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


def write_files(contents: Mapping[Path, bytes], inputs: Iterable[str | Path] = ()) -> None:
    """Write each file atomically, making its folder. Nothing is written over one of `inputs`."""
    kept = [Path(path) for path in inputs if os.path.exists(path)]  # noqa: PTH110 (never raises)
    staged: dict[Path, Path] = {}
    try:
        for path in contents:
            if path.is_dir():
                raise InputError(f"{path} is a folder. Give the name of a file to write.")
            if path.exists() and any(path.samefile(source) for source in kept):
                raise InputError(f"{path} is one of the inputs. Write to another file.")
        # Stage everything first, so that a full disk leaves the old report and its figures whole.
        for path, content in contents.items():
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_name(f".{secrets.token_hex(8)}.part")
            staged[draft] = target
            with draft.open("xb") as stream:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                stream.write(content)
        for draft, path in staged.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        for draft in staged:
            if os.path.exists(draft):  # noqa: PTH110
                draft.unlink()
