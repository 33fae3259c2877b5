"""Locks and removal, for folders that several processes share and that bots have written to."""

import fcntl
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(file: Path, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """Hold a lock that ends with its process. Without `wait`, raise `BlockingIOError` if taken."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("ab") as handle:
        kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        fcntl.flock(handle, kind | (0 if wait else fcntl.LOCK_NB))
        yield


def write_whole(file: Path, text: str) -> None:
    """Write `file` so that a reader finds all of it or none. The caller holds its lock."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f"{file.name}.partial")
    partial.write_text(text, encoding="utf-8", errors="replace")
    partial.replace(file)


def remove(path: Path) -> int:
    """Delete a file or a tree, following no link. Returns the bytes that this frees."""
    if path.is_symlink() or not path.is_dir():
        freed = _own_size(path) if os.path.lexists(path) else 0
        path.unlink(missing_ok=True)
        return freed
    freed = 0
    folders = [path]
    while folders:
        folder = folders.pop()
        # A build may leave folders read-only, as Go does.
        with suppress(OSError):
            folder.chmod(stat.S_IRWXU)
            for child in folder.iterdir():
                if child.is_symlink() or not child.is_dir():
                    freed += _own_size(child)
                else:
                    folders.append(child)
    # A tree too deep to remove must not stop a clean-up of the others.
    with suppress(RecursionError):
        shutil.rmtree(path, ignore_errors=True)
    return freed


def _own_size(path: Path) -> int:
    status = path.lstat()
    return status.st_size if status.st_nlink == 1 else 0


def listing(folder: Path) -> list[Path]:
    """What `folder` holds; nothing, if it is not there."""
    return sorted(folder.iterdir()) if folder.is_dir() else []
