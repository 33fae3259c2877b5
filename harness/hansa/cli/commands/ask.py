"""`hansa ask`."""

from typing import TYPE_CHECKING, Annotated

import typer

from hansa.cli.options import (
    ARENA,
    ArenaOption,
    JsonOption,
    SandboxOption,
    duration_option,
    flags,
)
from hansa.cli.render.output import emit_json, say, show
from hansa.cli.render.tables import show_heading
from hansa.errors import BotError
from hansa.units import format_duration

if TYPE_CHECKING:
    from hansa.contest.ask import Answer
    from hansa.contest.single import Position


def ask(
    bot: Annotated[
        str, typer.Argument(metavar="BOT", help="A name or a path. It is not submitted.")
    ],
    source: Annotated[
        str,
        typer.Option(
            "--from", metavar="GAME|FILE", help="A number from `hansa games`, or a record's file."
        ),
    ],
    at: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="After N actions. By default, at the first fault."),
    ] = None,
    move_time: Annotated[float | None, duration_option("By default, the game's.")] = None,
    bank: Annotated[float | None, duration_option("By default, the game's.")] = None,
    sandbox: SandboxOption = None,
    arena_path: ArenaOption = ARENA,
    as_json: JsonOption = False,
) -> None:
    """Show a bot's answer and note in one position of a game, and what it printed."""
    from hansa import contest
    from hansa.cli.records import load_record
    from hansa.cli.render.events import tell
    from hansa.contest.single import Position
    from hansa.record import LAST_OUTPUT
    from hansa.store import Arena

    position = Position.choose(load_record(source, arena_path), at)
    with Arena.open(arena_path) as arena:
        given = flags(move_time=move_time, bank=bank, sandbox=sandbox)
        answer = contest.ask(arena, bot, position, given, tell)
    if answer.log:
        say("It printed:", "dim")
        for line in answer.log.splitlines():
            say(f"  {line}")
    if fault := answer.fault:
        cause = fault["detail"].partition(LAST_OUTPUT)[0] if answer.log else fault["detail"]
        raise BotError(f"{answer.player.label} would forfeit here ({fault['kind']}): {cause}")
    if answer.seconds is None:
        say("Only one action is legal here, so the referee plays it and asks no bot.", "dim")
    if as_json:
        context = {"at": position.at, "seat": answer.seat, "seconds": answer.seconds}
        emit_json({"actions": answer.actions, "note": answer.note} | context)
    else:
        _show(answer, position)


def _show(answer: "Answer", position: "Position") -> None:
    from hansa.text import count
    from hansa.viewer.replay import one_line

    where = f"round {position.game().round}, after {count(position.at, 'action')}"
    show_heading(answer.player.label, f" in seat {answer.seat + 1}, {where}:")
    for action in answer.actions:
        show(f"  {action}", "bold")
    if answer.note:
        show(f"Note: {one_line(answer.note)}")
    if played := position.record["actions"][position.at : position.at + len(answer.actions)]:
        show(f"In the game: {'the same' if played == answer.actions else ', '.join(played)}")
    if answer.seconds is not None:
        say(f"It took {format_duration(max(0.001, round(answer.seconds, 3)))}.", "dim")
