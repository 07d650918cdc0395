"""Recognising the outputs of SWAT and SWAT+, which are read without being held in memory."""

import hashlib
import io
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import pandas as pd

from hydroreport.readers.formats.signatures import CHANNEL_HEADER, RCH_HEADER
from hydroreport.readers.formats.swat_folder import control_beside, run_control
from hydroreport.readers.reading import with_record
from hydroreport.readers.sources import OPENING_BYTES, File, fetch, opening_of
from hydroreport.readers.wanted import Wanted
from hydroreport.settings import ReadOptions
from hydroreport.threads import thread_pool


@dataclass(frozen=True)
class SwatOutput:
    """An output on disk or in memory. Of one on disk, `file` holds only the start."""

    file: File
    size: int
    head: bytes = field(repr=False)

    @property
    def needs_control(self) -> bool:
        """Whether this is SWAT's output, whose dates may be in file.cio."""
        return bool(RCH_HEADER.search(self.head))

    def read(self, options: ReadOptions, wanted: Wanted, control: Any = None) -> pd.DataFrame:
        """The long table. `control` is the run's file.cio, if that is not beside the output."""
        from hydroreport.readers.formats.swat import read_rch
        from hydroreport.readers.formats.swat_plus import read_channels

        name, path = self.file.name, self.file.path
        with self._open() as stream, self._open() as to_hash, thread_pool(1) as pool:
            digest = pool.submit(_sha256, to_hash)
            if self.needs_control:
                control = control or (path and control_beside(path))
                run = run_control(fetch(control).content) if control else None
                table = read_rch(stream, self.head, options, wanted, run)
            else:
                table = read_channels(stream, self.head, name, wanted)
        sha256 = digest.result()
        return with_record(
            table, name=name, options=options, path=path and str(path), sha256=sha256
        )

    def _open(self) -> BinaryIO:
        path = self.file.path
        return path.open("rb", buffering=1 << 20) if path else io.BytesIO(self.file.content)


def _sha256(stream: BinaryIO) -> str:
    """Hash in large blocks, since after each one this thread must wait for the interpreter."""
    digest = hashlib.sha256()
    while block := stream.read(1 << 23):
        digest.update(block)
    return digest.hexdigest()


def swat_output(source: Any) -> SwatOutput | None:
    """The output that a path or a file in memory is, or None if it is anything else."""
    file, size = opening_of(source)
    head = file.content[:OPENING_BYTES]
    if RCH_HEADER.search(head) or CHANNEL_HEADER.search(head):
        return SwatOutput(file, size, head)
    return None
