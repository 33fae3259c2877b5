"""Entries as source folders, laid out for JPlag: one folder under a root for each submission."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from hansa.bots.kits import KITS
from hansa.errors import HansaError
from hansa.submissions.similar.entries import Entry, samples
from hansa.submissions.similar.files import own_files, source_text

_SCRATCH = ".partial"


def export_sources(entries: Sequence[Entry], folder: Path) -> None:
    """Write `entries/`, `samples/` and `kits/` in a new or empty folder, or on failure nothing."""
    try:
        if folder.exists() and (not folder.is_dir() or _holds_files(folder)):
            raise HansaError(f"{folder} is not an empty folder. Give --export a new one.")
        folder.mkdir(parents=True, exist_ok=True)
        with samples() as shipped, tempfile.TemporaryDirectory(_SCRATCH, ".", folder) as scratch:
            for entry in entries:
                _write(entry, Path(scratch, "entries", entry.who.bot))
            for entry in shipped:
                name = entry.who.bot.removeprefix("sample:")
                _write(entry, Path(scratch, "kits" if name in KITS else "samples", name))
            for part in Path(scratch).iterdir():
                part.rename(folder / part.name)
    except OSError as error:
        raise HansaError(f"Cannot export to {folder}: {error.strerror}.") from None


def _holds_files(folder: Path) -> bool:
    """What a killed export has left does not count."""
    return any(not path.match(f".*{_SCRATCH}") for path in folder.iterdir())


def _write(entry: Entry, folder: Path) -> None:
    """Only text, with no links and nothing executable, since another tool will open it."""
    folder.mkdir(parents=True)
    for path, file in own_files(entry.files()).items():
        if (text := source_text(file)) is not None:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8", errors="replace")
