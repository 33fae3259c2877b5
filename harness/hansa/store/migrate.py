"""Schema versions. Migration N is the file `migrations/NNNN_*.sql`, and is never edited."""

import sqlite3
from collections.abc import Iterator
from functools import cache
from pathlib import Path

APPLICATION_ID = int.from_bytes(b"HNSA")
"""In the file's header. It tells an arena from any other SQLite database."""

MIGRATIONS = Path(__file__).with_name("migrations")


@cache
def _scripts(folder: Path) -> list[Path]:
    scripts = sorted(folder.glob("[0-9][0-9][0-9][0-9]_*.sql"))
    if [int(script.name[:4]) for script in scripts] != list(range(1, len(scripts) + 1)):
        raise RuntimeError(f"the migrations in {folder} are not numbered 1, 2, 3...")
    return scripts


def latest_version() -> int:
    """The schema version that this release reads and writes."""
    return len(_scripts(MIGRATIONS))


def stored_version(connection: sqlite3.Connection) -> int:
    """The schema version of an open database."""
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """Apply the missing migrations within the caller's transaction, so that all or none apply.

    The caller leaves foreign keys off, which lets a migration rebuild a table.
    """
    done = stored_version(connection)
    for number, script in enumerate(_scripts(MIGRATIONS)[done:], done + 1):
        for statement in _statements(script.read_text(encoding="utf-8")):
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {number}")
    if connection.execute("PRAGMA foreign_key_check").fetchone():
        raise sqlite3.IntegrityError("a migration left a reference to a missing row")


def _statements(script: str) -> Iterator[str]:
    # `executescript` would commit the transaction first.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
