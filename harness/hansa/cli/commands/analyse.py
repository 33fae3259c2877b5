"""`hansa analyse`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hansa.cli.options import ARENA, ArenaOption, JsonOption
from hansa.cli.records import RecordArgument, check_page_file, load_record, write_page
from hansa.cli.render.output import emit_json, say, show, warn
from hansa.cli.render.tables import show_heading
from hansa.errors import HansaError

if TYPE_CHECKING:
    from hansa.analysis import GradedTurn
    from hansa.record import Record


def analyse(
    source: RecordArgument,
    seat: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="List only this seat's turns, counting from 1."),
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the replay viewer with the analysis in it."),
    ] = None,
    effort: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**6,
            metavar="N",
            help="The search for each turn. By default up to 1000, for ten seconds in all.",
        ),
    ] = None,
    as_json: JsonOption = False,
    arena_path: ArenaOption = ARENA,
) -> None:
    """Grade each turn of a game, and show the few that decided it."""
    from hansa.cli.render.analysis import analyse_with_progress, show_analysis
    from hansa.viewer import commentary_of
    from hansa.viewer.text.verdicts import caveat

    record = load_record(source, arena_path)
    commentary = commentary_of(record)
    if seat is not None and seat > record["seats"]:
        raise HansaError(f"This game has no seat {seat}. Choose one from 1 to {record['seats']}.")
    if html is not None:
        check_page_file(html, source)
    analysis = analyse_with_progress(record, effort)
    chosen = None if seat is None else seat - 1
    if caveat(analysis):
        warn(caveat(analysis))
    if as_json:
        turns = [turn for turn in analysis.turns if chosen in (None, turn.seat)]
        emit_json(analysis.model_copy(update={"turns": turns}).model_dump(mode="json"))
    else:
        show_heading(commentary.title, f" ({commentary.setting})")
        show(f"{commentary.outcome}\n")
        show_analysis(record, commentary.names, analysis, chosen)
    if html is not None:
        write_page(record, html, source, analysis)
    if not as_json and (worst := analysis.decisive(chosen, most=1)):
        say(_how_to_ask(record, worst[0], source, arena_path), "dim")


def _how_to_ask(record: "Record", turn: "GradedTurn", source: str, arena_path: Path) -> str:
    from hansa.bots.reference import as_name
    from hansa.record import player_label
    from hansa.store.files import command_on

    player = record["players"][turn.seat] if "players" in record else None
    # No command takes the name that an erased bot is left with.
    bot = (
        player_label(player) if player and player["version"] and as_name(player["name"]) else "BOT"
    )
    command = command_on(arena_path, "ask", bot, "--from", source, "--at", str(turn.at))
    return f"To put the worst turn to a bot again: {command}"
