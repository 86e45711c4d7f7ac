"""A matrix written to a .npy file a block at a time, so that a stopped run can resume.

The unfinished file has another name, and a record of progress in place of NumPy's header. So no
reader takes it for an array, and the record is never apart from the data that it describes.
"""

import errno
import hashlib
import io
import os
import re
import shutil
import struct
import sys
from pathlib import Path
from typing import Any, BinaryIO

import joblib
import numpy as np

from genkern._base.call import Call
from genkern._base.divergence import Divergence
from genkern._base.kernel import Kernel
from genkern._base.pairwise import Pairwise
from genkern._input.identity import identify
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._runtime.native import core
from genkern._streaming.lazy import LazyMatrix

_MAGIC = b"genkern partial\n"
_FORMAT = 1
_RECORD = struct.Struct("<16sQ32sQ")  # magic, format, digest of the job, finished rows


def save_gram(
    path: str | os.PathLike[str],
    function: Kernel | Divergence,
    X: Any,
    Y: Any = None,
    *,
    memory: int = 2**28,
) -> FloatArray:
    """Write ``function(X, Y)`` to a ``.npy`` file, and return it as a read-only memory map.

    The work goes to ``<path>.partial``, which replaces `path` only when it is whole. After an
    interrupt, a kill or a crash, the same call resumes from the last finished block.

    Parameters
    ----------
    path : str or path
    function : Kernel or Divergence
    X, Y : samples
        `Y` defaults to `X`, and then one triangle of a symmetric function is computed.
    memory : int, default=2**28
        The most bytes that are written between two checkpoints.

    Examples
    --------
    >>> import tempfile
    >>> import genkern as gk
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     gk.save_gram(f"{folder}/gram.npy", gk.LinearKernel(), [[1], [2]]).tolist()
    [[1.0, 2.0], [2.0, 4.0]]
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a file name, got {path!r:.60}; it is the first argument")
    target = Path(path)
    if target.is_dir():
        raise ValueError(f"path {str(target)!r} is a directory; name a file in it")
    matrix = LazyMatrix(function, Call.of(X, Y))
    height = matrix.strip_height(memory)
    if matrix.symmetric:
        height = max(1, height // 2)  # each block is also written as its mirror image
    partial = target.with_name(target.name + ".partial")
    with open(os.open(partial, os.O_RDWR | os.O_CREAT, 0o666), "r+b", buffering=0) as file:
        _lock(file, partial)
        work = _PartialFile(file, partial, matrix, _digest(function, matrix))
        first = work.resume()
        for begin, end, advance in matrix.strips(height, first, triangle=matrix.symmetric):
            work.write(begin, end, matrix.native(advance))
        work.finish()
        if sys.platform == "win32":
            file.close()  # elsewhere the lock is held until the name is gone
        partial.replace(target)
    result: FloatArray = np.load(target, mmap_mode="r")
    return result


class _PartialFile:
    def __init__(self, file: BinaryIO, path: Path, matrix: LazyMatrix, digest: bytes) -> None:
        self.file, self.path, self.matrix, self.digest = file, path, matrix, digest
        header = io.BytesIO()
        layout = {"descr": matrix.dtype.str, "fortran_order": False, "shape": matrix.shape}
        np.lib.format.write_array_header_1_0(header, layout)
        self.header = header.getvalue()
        self.row_bytes = matrix.shape[1] * matrix.dtype.itemsize
        self.n_bytes = len(self.header) + matrix.shape[0] * self.row_bytes

    def resume(self) -> int:
        """The number of rows that are finished."""
        record = self.file.read(_RECORD.size).ljust(_RECORD.size, b"\0")
        magic, version, digest, finished = _RECORD.unpack(record)
        if magic == _MAGIC and version > _FORMAT:
            raise ValueError(f"{self.path} needs a later genkern; upgrade it, or delete the file")
        if magic != _MAGIC or finished == 0:
            self._allocate()
            return 0
        intact = os.fstat(self.file.fileno()).st_size == self.n_bytes
        if not (digest == self.digest and intact and self._agrees(finished)):
            raise ValueError(
                f"{self.path} holds unfinished work on other samples or another function, or is "
                "damaged; delete it to start again, or choose another path"
            )
        return int(finished)

    def write(self, begin: int, end: int, call: core.Request) -> None:
        matrix = self.matrix
        if self.row_bytes:
            # Mapped anew for each block, so that finished pages leave the process.
            rows = self._map(begin, matrix.shape[0] if matrix.symmetric else end)
            core.fill_strip(
                matrix.pairs, begin, end, rows, matrix.symmetric, matrix.unbounded, call
            )
            rows.flush()
        self._record(end)

    def finish(self) -> None:
        self._write_start(self.header)

    def _map(self, begin: int, end: int) -> np.memmap[Any, Any]:
        offset = len(self.header) + begin * self.row_bytes
        shape = end - begin, self.matrix.shape[1]
        return np.memmap(self.file, self.matrix.dtype, "r+", offset, shape)

    def _agrees(self, finished: int) -> bool:
        """A repr does not show everything, such as a fitted model, so some rows are tried again."""
        if finished > self.matrix.shape[0]:
            return False
        tolerance = 4e-3 if self.matrix.float32 else 1e-9
        for row in {0, finished // 2, finished - 1} if self.row_bytes else ():
            fresh, stored = self.matrix.rows(row, row + 1), self._map(row, row + 1)
            scale = np.abs(fresh[np.isfinite(fresh)]).max(initial=0)
            floor = 100 * np.finfo(fresh.dtype).eps * scale
            if not np.allclose(stored, fresh, rtol=tolerance, atol=floor):
                return False
        return True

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
            # Writing to a mapped hole on a full disk would kill the process.
            if hasattr(os, "posix_fallocate"):
                os.posix_fallocate(self.file.fileno(), 0, self.n_bytes)
            self.file.truncate(self.n_bytes)
        except OSError:
            self.path.unlink()
            raise
        self._record(0)

    def _record(self, finished: int) -> None:
        self._write_start(_RECORD.pack(_MAGIC, _FORMAT, self.digest, finished))

    def _write_start(self, content: bytes) -> None:
        self.file.seek(0)
        self.file.write(content)
        os.fsync(self.file.fileno())


def _lock(file: BinaryIO, path: Path) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise ValueError(
                f"another run is writing {path}; wait for it, or choose another path"
            ) from error


def _digest(function: Pairwise, matrix: LazyMatrix) -> bytes:
    """The same for the same job in any process."""

    def content(samples: Samples) -> str:
        if function._traits().rows:
            return identify((samples.table().values, samples.table().columns), data=True)
        if hasattr(samples.data, "shape") and getattr(samples.data, "dtype", None) != np.object_:
            return samples.identity()
        return str(joblib.hash([_plain(sample) for sample in samples.items()], "sha1"))

    x, y = matrix.call.x, matrix.call.y
    described = re.sub(r"\sat 0x[0-9a-fA-F]+|\s", "", repr(function))
    job = described, matrix.shape, matrix.dtype.str, content(x), None if x is y else content(y)
    return hashlib.sha256(repr(job).encode()).digest()


def _plain(sample: Any) -> Any:
    # A networkx graph caches its views, so that reading it changes its pickle.
    if callable(getattr(sample, "nodes", None)) and callable(getattr(sample, "edges", None)):
        return list(sample.nodes(data=True)), list(sample.edges(data=True))
    if isinstance(sample, set | frozenset):  # whose order changes from one process to the next
        return sorted(joblib.hash(_plain(member)) for member in sample)
    return sample
