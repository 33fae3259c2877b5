"""Starter kits: the sample bots that `hansa new` copies."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hansa import resources
from hansa.errors import HansaError

STRATEGY_FILES = {
    "python": "bot.py",
    "go": "strategy.go",
    "java": "src/main/java/bot/Strategy.java",
    "javascript": "strategy.js",
    "rust": "src/strategy.rs",
    "c": "strategy.c",
}
"""By language: the one file of its kit that an author needs to change."""

_ALIASES = {"py": "python", "golang": "go", "js": "javascript", "node": "javascript", "rs": "rust"}
_LEFT_BY_BUILDS = {"target", "node_modules", "__pycache__", ".DS_Store"}
_FOR_OUR_OWN_CHECKS = {"tests", "benches", "examples", "buf.yaml"}


def find_kit(language: str) -> str:
    """The kit's name for a language as a user typed it."""
    kit = language.strip().lower()
    kit = _ALIASES.get(kit, kit)
    if kit not in STRATEGY_FILES:
        raise HansaError(
            f"There is no kit for {language!r}. Choose from: {', '.join(STRATEGY_FILES)}. "
            "Any other language can play over JSON lines: see `hansa bridge --help`."
        )
    return kit


def create(folder: Path, kit: str, name: str) -> None:
    """Start a bot called `name` in a new or empty folder. A failure leaves none of its files."""
    if folder.exists() or folder.is_symlink():
        _require_empty(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        draft = Path(scratch, kit)
        _copy(resources.sample_bots() / kit, draft)
        _set_name(draft / "bot.toml", name)
        for entry in draft.iterdir():
            entry.rename(folder / entry.name)


@contextmanager
def standalone(path: Path) -> Iterator[Path]:
    """`path`, or a temporary copy if it is a kit that links to other parts of a checkout."""
    kit = path.resolve()
    shipped = kit.parent == resources.sample_bots() and kit.name in STRATEGY_FILES
    if not shipped or not any(entry.is_symlink() for entry in kit.iterdir()):
        yield path
        return
    with tempfile.TemporaryDirectory() as scratch:
        _copy(kit, Path(scratch, kit.name))
        yield Path(scratch, kit.name)


def _require_empty(folder: Path) -> None:
    if not folder.is_dir():
        raise HansaError(f"{folder} exists and is not a folder. Choose another name.")
    if any(entry.name not in (".git", ".DS_Store") for entry in folder.iterdir()):
        raise HansaError(
            f"{folder} already holds files, and nothing was changed. Choose a new or empty folder."
        )


def _copy(source: Path, target: Path) -> None:
    """Copy through links, and without modes: an installed package may be read-only."""
    target.mkdir()
    for entry in source.iterdir():
        if entry.name in _LEFT_BY_BUILDS | _FOR_OUR_OWN_CHECKS:
            continue
        if entry.is_dir():
            _copy(entry, target / entry.name)
        else:
            shutil.copyfile(entry, target / entry.name)


def _set_name(manifest: Path, name: str) -> None:
    text = manifest.read_text(encoding="utf-8")
    named = re.sub(r'^name = ".*"', lambda _: f'name = "{name}"', text, count=1, flags=re.MULTILINE)
    manifest.write_text(named, encoding="utf-8")
