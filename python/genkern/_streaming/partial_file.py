"""The unfinished file of `save_gram`.

It has a record of its job in place of NumPy's header, so that no reader takes it for an array.
After the matrix comes a checksum for each row, and a row counts as finished only if that matches.
"""

import errno
import io
import os
import shutil
import struct
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from genkern._runtime.native import core
from genkern._streaming.lazy import Advance, LazyMatrix

_MAGIC = b"genkern partial\n"
_FORMAT = 2
_RECORD = struct.Struct("<16sQ32s?")  # magic, format, digest of the job, whether it holds any work
UNIDENTIFIED = bytes(32)


class PartialFile:
    def __init__(self, file: BinaryIO, path: Path, matrix: LazyMatrix, job: bytes) -> None:
        self.file, self.path, self.matrix, self.job = file, path, matrix, job
        header = io.BytesIO()
        layout = {"descr": matrix.dtype.str, "fortran_order": False, "shape": matrix.shape}
        np.lib.format.write_array_header_1_0(header, layout)
        self.header = header.getvalue()
        self.row_bytes = matrix.shape[1] * matrix.dtype.itemsize
        self.end_of_matrix = len(self.header) + matrix.shape[0] * self.row_bytes
        self.n_bytes = self.end_of_matrix + 8 * matrix.shape[0]

    def begin(self) -> bool:
        """Takes up this job's work, or starts anew. Tells whether it dropped unidentified work."""
        record = self.file.read(_RECORD.size)
        magic, version, job, has_work = _RECORD.unpack(record.ljust(_RECORD.size, b"\0"))
        remedy = "delete it to start again, or choose another path"
        if record and magic != _MAGIC:
            raise ValueError(f"{self.path} is damaged, or is not from save_gram; {remedy}")
        if version > _FORMAT:
            raise ValueError(f"{self.path} needs a later genkern; upgrade it, or {remedy}")
        if version == 1:
            raise ValueError(
                f"{self.path} is from genkern 0.1.0, which kept too little to show that the work "
                f"is the same and whole; finish it with that version, or {remedy}"
            )
        if has_work and job not in (self.job, UNIDENTIFIED):
            raise ValueError(
                f"{self.path} holds unfinished work on other samples, another function or another "
                f"version of genkern; {remedy}"
            )
        dropped: bool = has_work and job == UNIDENTIFIED
        if dropped or not has_work or os.fstat(self.file.fileno()).st_size != self.n_bytes:
            self._allocate()
        return dropped

    def complete(self, begin: int, end: int, advance: Advance) -> None:
        """Computes a strip of rows, from the first that is not in the file already."""
        matrix, start = self.matrix, self.end_of_matrix + 8 * begin
        self.file.seek(start)
        stored = np.frombuffer(self.file.read(8 * (end - begin)), "<u8")
        rows, kept = self._map(begin, matrix.shape[0] if matrix.symmetric else end), 0
        while kept < len(stored) and stored[kept] == self._checksum(rows[kept], begin + kept):
            kept += 1
        if matrix.symmetric and kept:  # the checksums cover the upper triangle only
            lower, upper = rows[:, begin : begin + kept], rows[:kept, begin:].T
            np.copyto(
                lower,
                upper,
                where=np.tri(lower.shape[0], lower.shape[1], -1, bool) & (lower != upper),
            )
        if begin + kept < end:
            strip = begin + kept, end, rows[kept:], matrix.symmetric
            core.fill_strip(matrix.pairs, *strip, matrix.unbounded, matrix.native(advance))
            sums = [self._checksum(rows[i - begin], i) for i in range(begin, end)]
            self.file.seek(start)
            self.file.write(np.array(sums, "<u8").tobytes())
        rows.flush()
        self._record(has_work=True)

    def finish(self) -> None:
        self.file.truncate(self.end_of_matrix)
        self._write_start(self.header)

    def _checksum(self, row: Any, index: int) -> int:
        """Never 0, which is what a row that was never written has."""
        return (index + 1) << 32 | zlib.crc32(row[index if self.matrix.symmetric else 0 :])

    def _map(self, begin: int, end: int) -> np.memmap[Any, Any]:
        """Anew for each strip, so that finished pages leave the process."""
        offset = len(self.header) + begin * self.row_bytes
        shape = end - begin, self.matrix.shape[1]
        return np.memmap(self.file, self.matrix.dtype, "r+", offset, shape)

    def _allocate(self) -> None:
        self.file.truncate(0)
        try:
            free = shutil.disk_usage(self.path.parent).free
            if self.n_bytes > free:
                raise OSError(
                    errno.ENOSPC,
                    f"the matrix needs {self.n_bytes / 1e9:,.1f} GB, but {free / 1e9:,.1f} GB is "
                    f"free in {self.path.parent}; choose another disk, or use float32 samples",
                )
            self._record(has_work=False)
            # Writing to a mapped hole on a full disk would kill the process.
            try:
                os.posix_fallocate(self.file.fileno(), 0, self.n_bytes)
            except (AttributeError, OSError) as error:
                if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                    raise
                while left := self.n_bytes - self.file.tell():
                    self.file.write(bytes(min(left, 2**24)))
        except OSError:
            self.path.unlink()
            raise

    def _record(self, *, has_work: bool) -> None:
        self._write_start(_RECORD.pack(_MAGIC, _FORMAT, self.job, has_work))

    def _write_start(self, content: bytes) -> None:
        self.file.seek(0)
        self.file.write(content)
        os.fsync(self.file.fileno())


@contextmanager
def sole_writer(path: Path) -> Iterator[BinaryIO]:
    """Opens or creates the file, and refuses it to other runs."""
    busy = f"another run is writing {path}; wait for it, or choose another path"
    with ExitStack() as stack:
        file = stack.enter_context(open(path, "r+b", 0, opener=_creating))
        try:
            if sys.platform == "win32":
                raise OSError("no flock")
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Closing would not unlock it while a stored traceback holds on to a mapped strip.
            stack.callback(fcntl.flock, file, fcntl.LOCK_UN)
        except BlockingIOError as error:
            raise ValueError(busy) from error
        except OSError:
            # The system has no lock that ends with its process, so a file stands for one.
            marker = path.with_name(path.name + ".lock")
            try:
                marker.touch(exist_ok=False)
            except FileExistsError as error:
                raise ValueError(f"{busy}. If it was killed, delete {marker} to resume") from error
            stack.callback(marker.unlink, missing_ok=True)
        # A run that ended since `open` has made this very file its finished result.
        if not (path.exists() and os.path.samestat(os.fstat(file.fileno()), path.stat())):
            raise ValueError(
                f"another run has just written {path.with_suffix('')}; call again to replace it"
            )
        yield file


def _creating(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o666)
