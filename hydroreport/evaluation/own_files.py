"""Recognises the files that hydroreport writes beside a report: its figures and its flags.

A figure ends in a checksum of the rest of it. Drawing programs keep a file's metadata, so a mere
name there would not protect a figure that someone has edited.
"""

import codecs
import hashlib
import zlib
from pathlib import PurePath

_FLAGS_HEADER = b"level,code,title,finding,remedy,source\n"
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"


def marked(name: str, content: bytes) -> bytes:
    """A figure with its checksum added. Any other file stays as it is."""
    suffix = PurePath(name).suffix.lower()
    if suffix == ".png":
        content = content.removesuffix(_PNG_END)
    return content + _mark(suffix, content)


def is_own_file(name: str, content: bytes) -> bool:
    """Whether this is a table of flags, or a figure that is unchanged since it was written."""
    if name.endswith("-flags.csv"):
        return content.removeprefix(codecs.BOM_UTF8).startswith(_FLAGS_HEADER)
    suffix = PurePath(name).suffix.lower()
    length = len(_mark(suffix, b""))
    return length > 0 and content[-length:] == _mark(suffix, content[:-length])


def _mark(suffix: str, content: bytes) -> bytes:
    """What follows `content` in a marked file."""
    words = b"hydroreport " + hashlib.sha256(content).hexdigest()[:16].encode()
    if suffix == ".svg":
        return b"<!-- " + words + b" -->\n"
    if suffix == ".png":
        text = b"Software\0" + words
        chunk = b"tEXt" + text
        return len(text).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) + _PNG_END
    return b""
