"""`hansa play`."""

from pathlib import Path
from typing import Annotated

import typer

from hansa.cli.options import ARENA, ArenaOption, GameOptions, JsonOption, flags, grouped
from hansa.cli.render.output import say
from hansa.errors import HansaError
from hansa.extras import require

_DEBUGGING = "Debugging"


@grouped
def play(
    game: GameOptions,
    bots: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="BOT",
            help="2 to 5, in seat order. `human` is you. `external` waits for a bot you start.",
        ),
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Save the record here too.")
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="GAME|FILE",
            help="Continue a game: by default with its submitted bots, from its first fault.",
            rich_help_panel=_DEBUGGING,
        ),
    ] = None,
    at: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="Continue after its first N actions.",
            rich_help_panel=_DEBUGGING,
        ),
    ] = None,
    listen: Annotated[
        str,
        typer.Option(
            metavar="HOST[:PORT]", help="Where `external` bots connect.", rich_help_panel=_DEBUGGING
        ),
    ] = "127.0.0.1",
    arena_path: ArenaOption = ARENA,
    as_json: JsonOption = False,
) -> None:
    """Play one unrated game, with the bots in this seat order.

    With `human` among them you play in the browser. `hansa play human` alone teaches the game.
    A person's opponent may also be a level: apprentice, journeyman, master or champion.
    """
    from hansa import contest
    from hansa.cli.records import load_record
    from hansa.cli.render.events import tell
    from hansa.cli.table import show_game, sit_down
    from hansa.contest.single import Position
    from hansa.store import Arena
    from hansa.table.request import FIRST_GAME, TableRequest, is_sandboxed, seats_a_person

    if record is not None and not record.parent.is_dir():
        raise HansaError(f"There is no folder {record.parent} for --record. Make it first.")
    if source is None and at is not None:
        raise HansaError("--at needs a game to continue. Add --from GAME.")
    position = None if source is None else Position.choose(load_record(source, arena_path), at)
    typed, given, seed = bots or [], flags(game), game.run_seed()
    with Arena.open(arena_path, create=False) as arena:
        has_person = seats_a_person(arena, typed)
    request: contest.GameRequest | TableRequest
    if has_person:
        require("web")
        guided = len(typed) == 1 and position is None
        seated = FIRST_GAME if guided else typed
        request = TableRequest(
            flags=given, seed=seed, bots=seated, position=position, listen=listen, guided=guided
        )
    else:
        request = contest.GameRequest(
            flags=given, seed=seed, bots=typed, position=position, listen=listen
        )
    if position is not None:
        say(f"Continuing after {position.at:,} actions, in round {position.game().round}.", "dim")
    with contest.open_arena(arena_path, request) as arena:
        if isinstance(request, TableRequest):
            table = contest.start(arena, request, tell)
            sit_down(arena, table, record, sandboxed=is_sandboxed(arena, given), as_json=as_json)
        else:
            show_game(contest.start(arena, request, tell), record, as_json)
