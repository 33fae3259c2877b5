"""What the commands that take a game's record share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hansa.cli.options import open_existing
from hansa.cli.render.hints import first_steps
from hansa.cli.render.output import say
from hansa.errors import HansaError

if TYPE_CHECKING:
    from hansa.analysis import Analysis
    from hansa.record import Record

RecordArgument = Annotated[
    str,
    typer.Argument(metavar="GAME|FILE", help="A number from `hansa games`, or a record's file."),
]


def load_record(text: str, arena_path: Path) -> "Record":
    """The record of a stored game, if `text` is a number; else of a file, with no arena opened."""
    from hansa.record import read_record

    if not re.fullmatch(r"[0-9]{1,18}", text):
        return read_record(Path(text))
    with open_existing(arena_path) as arena:
        if not arena.games.last_id():
            raise HansaError(first_steps(arena, "games"))
        return arena.games.record(int(text))


def check_page_file(file: Path, source: str) -> None:
    """Refuse a file for `--html` that must not or cannot be written."""
    if file.is_dir():
        raise HansaError(f"{file} is a folder. Give --html a file, such as {file / 'game.html'}.")
    if file.exists() and Path(source).exists() and file.samefile(source):
        raise HansaError(f"--html would overwrite the record {source}. Name another file.")


def write_page(
    record: "Record", file: Path, source: str, analysis: "Analysis | None" = None
) -> None:
    """Write the viewer for `--html`."""
    from hansa.viewer import replay_html

    shown = Path(source).name if Path(source).is_absolute() else source
    page = replay_html(record, analysis, source=shown)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(page, encoding="utf-8")
    say(f"Wrote {file}. Open it in a browser.")
