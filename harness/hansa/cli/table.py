"""What `hansa play human` and `hansa resume` share: a table in the browser."""

import json
import sys
import webbrowser
from pathlib import Path

import typer

from hansa.cli.render.events import tell
from hansa.cli.render.output import INTERRUPTED, emit_json, say
from hansa.cli.render.replay import show_outcome
from hansa.contest.runner import resume_command
from hansa.record import Record
from hansa.store import Arena, StoredTable
from hansa.viewer import commentary_of


def show_game(played: Record, file: Path | None, as_json: bool) -> None:
    """Print how a single game came out, and save its record in `file`."""
    if file is not None:
        file.write_text(json.dumps(played, indent=1) + "\n")
    if as_json:
        emit_json(played)
    else:
        show_outcome(commentary_of(played))
        game_id = played["id"]
        say(f"\nSee more with `hansa replay {game_id}` and `hansa logs {game_id}`.", "dim")
    sys.stdout.flush()


def sit_down(
    arena: Arena, table: StoredTable, file: Path | None, *, sandboxed: bool, as_json: bool
) -> None:
    """Open the table in a browser, and serve it until that is done with it."""
    from hansa.service.table_server import serve_table

    resume = resume_command(arena, table.run)

    def opened(address: str) -> None:
        say(f"Your table is at {address}", "bold")
        say(f"Ctrl-C stops it. Every action is saved, and `{resume}` takes it up again.", "dim")
        if sys.stderr.isatty():
            webbrowser.open(address)

    def finished(record: Record) -> None:
        show_game(record, file, as_json)
        say("The replay and the analysis are served until you close the page.", "dim")

    try:
        serve_table(
            arena, table, sandboxed=sandboxed, observer=tell, on_open=opened, on_finish=finished
        )
    except KeyboardInterrupt:
        say(f"Stopped. To go on: {resume}")
        raise typer.Exit(INTERRUPTED) from None
