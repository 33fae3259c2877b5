"""`hansa replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hansa.cli.options import ARENA, ArenaOption, JsonOption
from hansa.cli.records import RecordArgument, check_page_file, load_record, write_page
from hansa.cli.render.output import emit_json, say, show, warn
from hansa.cli.render.tables import show_heading
from hansa.errors import HansaError

if TYPE_CHECKING:
    from hansa.viewer import Commentary


def replay(
    source: RecordArgument,
    html: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write the replay viewer as one page that works offline."
        ),
    ] = None,
    as_json: JsonOption = False,
    arena_path: ArenaOption = ARENA,
) -> None:
    """Check a game's record against the rules, and show the game."""
    from hansa.cli.render.replay import show_outcome, show_turns
    from hansa.viewer import commentary_of

    record = load_record(source, arena_path)
    commentary = commentary_of(record)
    if html is not None:
        check_page_file(html, source)
        write_page(record, html, source)
    if not as_json:
        show_heading(commentary.title, f" ({commentary.setting})")
        if html is None:
            show_turns(commentary)
        show()
        show_outcome(commentary)
    if commentary.is_altered:
        raise HansaError(
            f"{commentary.divergence} The record was changed or damaged after the game: get a "
            "new copy, such as with `hansa replay GAME --json` in the arena where it was played."
        )
    if commentary.divergence:
        warn(commentary.notice)
    if as_json:
        emit_json(record if commentary.result is None else {**record, "result": commentary.result})
    elif html is None and commentary.turns:
        say(f"\n{_how_to_continue(commentary, source, arena_path)}", "dim")


def _how_to_continue(commentary: "Commentary", source: str, arena_path: Path) -> str:
    """The command names a sample bot, since the game's own bots may be drafts, erased or absent."""
    from hansa.store.files import command_on

    at = next((turn.at for turn in commentary.turns if turn.round == 2), 0)
    bots = ["greedy"] * len(commentary.names)
    command = command_on(arena_path, "play", *bots, "--from", source, "--at", str(at))
    return f"To continue after any number of actions, with any bots: {command}"
