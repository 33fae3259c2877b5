"""Locks on files. The system lets go of one when its process ends, however that happens."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_RETRY = 0.02


@contextmanager
def locked(path: Path, wait: float) -> Iterator[bool]:
    """Try for `wait` seconds to lock a folder, or a file that is made if need be. True if done."""
    descriptor = os.open(path, os.O_RDONLY | (0 if path.is_dir() else os.O_CREAT), 0o666)
    try:
        deadline = time.monotonic() + wait
        while not (held := _lock(descriptor, fcntl.LOCK_EX)) and time.monotonic() < deadline:
            time.sleep(_RETRY)
        yield held
    finally:
        os.close(descriptor)


def is_locked(path: Path) -> bool:
    """Whether anyone holds the lock now."""
    try:
        with path.open("rb") as file:
            return not _lock(file.fileno(), fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


def _lock(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
