"""One connection to an arena's database: opening it safely, statements and transactions."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

from hansa.store import failures, locks, migrate

FILE_NAME = "arena.db"
DATABASE_FILES = tuple(FILE_NAME + ending for ending in ("", "-wal", "-shm", ".new"))

PATIENCE = 900.0
"""Seconds to wait for another writer. Rebuilding a large ladder takes minutes."""
_WAIT_STEP = 0.25
"""SQLite does not notice Ctrl-C while it waits for a lock, so it waits in steps."""

Values = Sequence[Any] | Mapping[str, Any]


class Database:
    """Runs SQL, and turns failures of the disk or the file into `StoreError`.

    It may pass from thread to thread, but serves one at a time.
    """

    def __init__(self, connection: sqlite3.Connection, file: Path, *, writable: bool) -> None:
        connection.row_factory = sqlite3.Row
        self._connection = connection
        self.file = file
        self.writable = writable
        self.rollbacks = 0
        """Rises when writes are undone, which makes anything remembered of them stale."""

    @classmethod
    def open(cls, file: Path) -> Self:
        """Open an existing file, and bring it to this release's schema."""
        try:
            version = _inspect(file)
            writable = all(os.access(p, os.W_OK, effective_ids=True) for p in (file, file.parent))
            connection = _connect(file, "mode=rw") if writable else _connect_to_read(file)
        except sqlite3.Error as error:
            raise failures.from_sqlite(error, file) from None
        database = cls(connection, file, writable=writable)
        try:
            database._prepare(version)
        except BaseException:
            database.close()
            raise
        return database

    @classmethod
    def empty(cls, file: Path) -> Self:
        """Stand in for a file that does not exist: every query finds nothing."""
        connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        migrate.migrate(connection)
        return cls(connection, file, writable=False)

    def _prepare(self, version: int) -> None:
        if version < migrate.latest_version():
            if self.writable:
                with self.transaction():
                    migrate.migrate(self._connection)
            else:
                self._migrate_a_copy()
        # A commit survives any kill. A power cut can undo the latest ones, each as a whole.
        self.execute("PRAGMA synchronous = NORMAL")
        self.execute("PRAGMA foreign_keys = ON")
        self.execute("PRAGMA secure_delete = ON")
        self.execute(f"PRAGMA journal_size_limit = {16 << 20}")

    def _migrate_a_copy(self) -> None:
        copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        with self._explained():
            self._connection.backup(copy)
            migrate.migrate(copy)
        self._connection.close()
        copy.row_factory = sqlite3.Row
        self._connection = copy

    def close(self) -> None:
        self._connection.close()

    def execute(self, sql: str, values: Values = ()) -> sqlite3.Cursor:
        """Run a statement, waiting while another process holds the lock that it needs."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return self._connection.execute(sql, values)
            except sqlite3.Error as error:
                busy = failures.primary_code(error) == sqlite3.SQLITE_BUSY
                if not busy or self._connection.in_transaction or time.monotonic() > deadline:
                    raise failures.from_sqlite(error, self.file) from None

    def execute_many(self, sql: str, rows: Iterable[Values]) -> None:
        """Run a statement for each row. Call it within a transaction."""
        with self._explained():
            self._connection.executemany(sql, rows)

    def insert(self, table: str, **columns: Any) -> int:
        """Add a row and return its id. Call it within a transaction."""
        names, marks = ", ".join(columns), ", ".join("?" * len(columns))
        sql = f"INSERT INTO {table} ({names}) VALUES ({marks})"
        return self.execute(sql, tuple(columns.values())).lastrowid or 0

    def all(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        """Every row of a query."""
        try:
            return self.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise failures.from_sqlite(error, self.file) from None
        except (OverflowError, UnicodeEncodeError):
            return []  # Nothing stored can equal a value that SQLite cannot hold.

    def one(self, sql: str, values: Values = ()) -> sqlite3.Row | None:
        """The row of a query that has at most one."""
        return next(iter(self.all(sql, values)), None)

    def column(self, sql: str, values: Values = ()) -> list[Any]:
        """The first value of each row."""
        return [row[0] for row in self.all(sql, values)]

    def value(self, sql: str, values: Values = ()) -> Any:
        """The first value of the first row, or None."""
        return next(iter(self.column(sql, values)), None)

    def require_writable(self) -> None:
        """Raise the error that a write would."""
        if not self.writable:
            raise failures.read_only(self.file.parent)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write all or nothing, alone. Within another transaction it is part of that one."""
        if self._connection.in_transaction:
            yield
            return
        self.require_writable()
        try:
            self.execute("BEGIN IMMEDIATE")
            # A newer release may have migrated the arena since this one opened it.
            _refuse_newer(self.value("PRAGMA user_version"), self.file)
            yield
            self.execute("COMMIT")
        except BaseException:
            self.rollbacks += 1
            self._connection.rollback()
            raise

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Read one state of the arena, whatever others write meanwhile. It blocks nobody."""
        if self._connection.in_transaction:
            yield
            return
        try:
            self.execute("BEGIN")
            yield
        finally:
            self._connection.rollback()

    def copy_to(self, file: Path) -> None:
        """Write a consistent copy to a new file, while others go on reading and writing."""
        with self._explained(file), closing(_connect(file, "mode=rwc")) as copy:
            self._connection.backup(copy)
            copy.execute("PRAGMA journal_mode = WAL")
            verdict = copy.execute("PRAGMA quick_check(1)").fetchone()[0]
        if verdict != "ok":
            raise failures.damaged(self.file.parent, verdict.splitlines()[-1])

    def shrink(self) -> None:
        """Give the space of deleted rows back to the disk, and clear them from the log."""
        with self._explained():
            while self.value("PRAGMA freelist_count"):
                with self.transaction():
                    self._connection.execute("PRAGMA incremental_vacuum(2000)").fetchall()
        self.all("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _explained(self, file: Path | None = None) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise failures.from_sqlite(error, file or self.file) from None


def create_file(file: Path) -> None:
    """Make an empty arena's database unless there is one. Nobody ever sees it half made."""
    folder, unfinished = file.parent, file.with_name(file.name + ".new")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with locks.locked(folder, PATIENCE) as held:
            if file.exists():
                return
            if not held:
                raise failures.busy(folder)
            # SQLite would apply a log that a deleted database left behind to the new one.
            for stale in (unfinished, _beside(file, "-wal"), _beside(file, "-shm")):
                stale.unlink(missing_ok=True)
            _write_schema(unfinished)
            unfinished.rename(file)
    except OSError as error:
        raise failures.from_os(error, folder) from None
    except sqlite3.Error as error:
        raise failures.from_sqlite(error, file) from None


def _write_schema(file: Path) -> None:
    with closing(_connect(file, "mode=rwc")) as connection:
        connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
        connection.execute("PRAGMA journal_mode = MEMORY")
        connection.execute("BEGIN")
        connection.execute(f"PRAGMA application_id = {migrate.APPLICATION_ID}")
        migrate.migrate(connection)
        connection.execute("COMMIT")
        connection.execute("PRAGMA journal_mode = WAL")


def _beside(file: Path, suffix: str) -> Path:
    return file.with_name(file.name + suffix)


def _connect(file: Path, options: str, wait: float = _WAIT_STEP) -> sqlite3.Connection:
    uri = f"{file.as_uri()}?{options}"
    return sqlite3.connect(uri, wait, uri=True, isolation_level=None, check_same_thread=False)


def _connect_to_read(file: Path) -> sqlite3.Connection:
    """Connect without changing the database or adding a file beside it.

    Without a log, nobody has the database open and the file alone holds everything.
    """
    logged = _beside(file, "-wal").exists()
    return _connect(file, "mode=ro" if logged else "immutable=1", wait=10.0)


def _inspect(file: Path) -> int:
    """The file's schema version. A file that this release must not touch is refused."""
    with closing(_connect_to_read(file)) as connection:
        application = connection.execute("PRAGMA application_id").fetchone()[0]
        version = migrate.stored_version(connection)
    if application != migrate.APPLICATION_ID:
        raise failures.foreign(file)
    _refuse_newer(version, file)
    return version


def _refuse_newer(version: int, file: Path) -> None:
    if version > migrate.latest_version():
        raise failures.newer(file.parent, version, migrate.latest_version())
