"""The database's file: making it, telling whether it is ours, and connecting as the disk allows."""

import logging
import os
import shlex
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from hansa import disk
from hansa.store import failures, ledger, migrate, ownership
from hansa.store.failures import StoreError

FILE_NAME = "arena.db"
_WAL, _WAL_INDEX, _UNFINISHED = "-wal", "-shm", ".new"
DATABASE_FILES = tuple(FILE_NAME + ending for ending in ("", _WAL, _WAL_INDEX, _UNFINISHED))

LOCK_TIMEOUT = 900.0
"""Seconds to wait for another writer. A ruling on a very large ladder can take minutes."""
_WAIT_STEP = 0.25
"""SQLite does not notice Ctrl-C while it waits for a lock, so a writer waits in steps."""
_OPENING_WAIT = 30.0
"""For another process that checkpoints the write-ahead log (WAL) as it closes, or recovers it."""
_NO_ROOM_FOR_WAL = (
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
)


class Stamp(NamedTuple):
    """The inode, size and time of each file, or nothing if it is missing."""

    database: tuple[int, ...]
    wal: tuple[int, ...]


class Connection(NamedTuple):
    """A connection, and its limits."""

    sqlite: sqlite3.Connection
    refusal: StoreError | None = None
    """Why it can only read, as on a read-only or a full disk."""
    is_frozen: bool = False
    """It takes no part in SQLite's locking, so it does not see later writes."""


def create(file: Path) -> None:
    """Make an empty arena's database unless there is one. Nobody ever sees it half made."""
    folder, unfinished = file.parent, _beside(file, _UNFINISHED)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with write_lock(file):
            if file.exists():
                return
            # SQLite would apply a WAL that a missing database left behind to the new one. It may
            # hold that database's latest games, so it is kept under another name.
            with suppress(FileNotFoundError):
                _beside(file, _WAL).rename(folder / f"old-{time.time():.0f}-{FILE_NAME}{_WAL}")
            for stale in (unfinished, _beside(file, _WAL_INDEX)):
                stale.unlink(missing_ok=True)
            with unfinished.open("xb") as empty:
                ownership.give_new_file(empty.fileno(), folder)
            _write_schema(unfinished)
            unfinished.rename(file)
    except OSError as error:
        raise failures.from_os(error, folder) from None
    except sqlite3.Error as error:
        raise failures.from_sqlite(error, file) from None
    logging.getLogger(__name__).info(_announcement(folder))


def _announcement(folder: Path) -> str:
    if (folder / ledger.FILE_NAME).exists() or disk.listing(folder / "library" / "files"):
        return (
            f"Made a new, empty database in {folder}, which has bots' files but had no "
            f"{FILE_NAME}. If the old one was lost, restore a backup."
        )
    return f"Made a new arena at {folder}. To use another, give --arena DIR or set $HANSA_ARENA."


@contextmanager
def write_lock(file: Path) -> Iterator[None]:
    """Hold this for each write and each checkpoint.

    Before 3.51.3, SQLite can corrupt a database if one connection starts a checkpoint while another
    commits (the WAL-reset bug, sqlite.org/wal.html). Its own locks allow that, and this does not.
    """
    with ExitStack() as stack:
        try:
            stack.enter_context(disk.locked(file.parent, timeout=LOCK_TIMEOUT))
        except BlockingIOError:
            raise failures.busy(file.parent) from None
        except OSError as error:
            raise failures.from_os(error, file.parent) from None
        yield


def stamp(file: Path) -> Stamp:
    """Changes when the database's file or its WAL does."""

    def of(path: Path) -> tuple[int, ...]:
        try:
            status = path.stat()
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns

    return Stamp(of(file), of(_beside(file, _WAL)))


def _write_schema(file: Path) -> None:
    with closing(connect_to_new(file)) as connection:
        connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
        connection.execute("PRAGMA journal_mode = MEMORY")
        connection.execute("BEGIN")
        connection.execute(f"PRAGMA application_id = {migrate.APPLICATION_ID}")
        migrate.migrate(connection)
        connection.execute("COMMIT")
        connection.execute("PRAGMA journal_mode = WAL")


def inspect(file: Path) -> int:
    """The file's schema version. A file that this release must not touch is refused."""
    with closing(_connect_to_read(file, None).sqlite) as connection:
        application = connection.execute("PRAGMA application_id").fetchone()[0]
        version = migrate.stored_version(connection)
    if application != migrate.APPLICATION_ID:
        raise failures.foreign(file)
    refuse_newer(version, file)
    return version


def refuse_newer(version: int, file: Path) -> None:
    if version > migrate.latest_version():
        raise failures.newer(file.parent, version, migrate.latest_version())


def connect(file: Path) -> Connection:
    """The most capable connection that the disk allows."""
    if not all(os.access(path, os.W_OK, effective_ids=True) for path in (file, file.parent)):
        return _connect_to_read(file, failures.read_only(file.parent))
    if connection := _attempt(file, "mode=rw"):
        connection.execute(f"PRAGMA busy_timeout = {_WAIT_STEP * 1000:.0f}")
        return Connection(connection)
    return _connect_to_read(file, failures.full(file.parent))


def connect_to_new(file: Path) -> sqlite3.Connection:
    return _connect(f"{file.as_uri()}?mode=rwc")


def connect_to_scratch() -> sqlite3.Connection:
    """A private database, which is gone once it is closed."""
    return _connect("")


def _connect_to_read(file: Path, refusal: StoreError | None) -> Connection:
    """Connect without changing the database, and without a WAL unless there is one already."""
    if _beside(file, _WAL).exists():
        if connection := _attempt(file, "mode=ro"):
            return Connection(connection, refusal)
        if _size(_beside(file, _WAL)):
            # The WAL has no index file, so nobody is using it. This keeps the index in memory.
            connection = _connect(f"{file.as_uri()}?mode=ro&vfs=unix-none")
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            return Connection(connection, refusal, is_frozen=True)
    return Connection(_connect(f"{file.as_uri()}?immutable=1"), refusal, is_frozen=True)


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0


def _attempt(file: Path, options: str) -> sqlite3.Connection | None:
    """Connect through the WAL, unless the disk refuses the files that this takes."""
    connection = _connect(f"{file.as_uri()}?{options}")
    try:
        migrate.stored_version(connection)
    except sqlite3.Error as error:
        connection.close()
        if failures.primary_code(error) not in _NO_ROOM_FOR_WAL:
            raise
        return None
    return connection


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(
        uri, timeout=_OPENING_WAIT, uri=True, isolation_level=None, check_same_thread=False
    )


def _beside(file: Path, ending: str) -> Path:
    return file.with_name(file.name + ending)


def command_on(arena_path: Path, *words: str) -> str:
    """The `hansa` command to type. It names the arena, unless that is the usual one in any case."""
    usual = {Path(name).resolve() for name in ("arena", os.environ.get("HANSA_ARENA") or "arena")}
    flag = [] if usual == {arena_path.resolve()} else ["--arena", str(arena_path)]
    return shlex.join(["hansa", *words, *flag])
