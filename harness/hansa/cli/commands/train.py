"""`hansa train`."""

import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hansa.cli.options import (
    ARENA,
    ArenaOption,
    BoardOption,
    EditionOption,
    GameOptions,
    JsonOption,
    SeatsOption,
    duration_option,
    flags,
)
from hansa.cli.render.hints import as_bot
from hansa.cli.render.output import emit_json, say, show
from hansa.errors import HansaError
from hansa.text import count
from hansa.units import format_duration

if TYPE_CHECKING:
    from hansa.search._training import Status


def train(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or one to go on training in.")
    ],
    seconds: Annotated[float, duration_option("How long to train, such as 10m.", "--for")],
    edition: EditionOption = None,
    board: BoardOption = None,
    seats: SeatsOption = None,
    all_rules: Annotated[
        bool, typer.Option("--all-rules", help="Train for all of the board's editions and seats.")
    ] = False,
    network: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Start from this network, of any board.")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, max=1024, metavar="N", help="Cores to use (all)."),
    ] = None,
    arena_path: ArenaOption = ARENA,
    as_json: JsonOption = False,
) -> None:
    """Train a bot like `champion` by self-play, for any board.

    DIR is a bot that can be submitted as it is. Stop at any time; run it again to go on.
    """
    from hansa.bots.names import name_from
    from hansa.search import _training

    if seconds <= 0:
        raise HansaError("Nothing can be learned in no time. Give a time such as --for 10m.")
    request = _training.TrainRequest(
        folder=folder,
        name=name_from(folder.resolve().name),
        seconds=seconds,
        flags=flags(GameOptions(edition=edition, board=board), seats=seats, jobs=jobs),
        arena_path=arena_path,
        all_rules=all_rules,
        parent=network,
        command=shlex.join(["hansa", *sys.argv[1:]]),
    )
    path = as_bot(folder)
    try:
        status = _training.train(request, _tell)
    except KeyboardInterrupt:
        say(f"Stopped, and saved. To go on: hansa train {path} --for TIME")
        raise
    if as_json:
        emit_json(asdict(status))
        return
    show(f"{folder} is a bot, trained on {count(status.games, 'game')}. To rate it:")
    edition, _, seat_count = status.rules[0].rpartition("-")
    board = board or _training.board_to_type(request)
    terms = f"--edition {edition} --seats {seat_count} --board {shlex.quote(board)}"
    show(f"  hansa compare {path} search {terms} --move-time 100ms")


def _tell(status: "Status") -> None:
    done = f"{format_duration(round(status.seconds))}, {count(status.games, 'game')}"
    if status.trial_games:
        say(
            f"{done}: wins {status.trial_wins} of {status.trial_games} quick games against the "
            f"planner ({status.trial_wins / status.trial_games:.0%}; {status.level:.0%} is level)."
        )
    else:
        start = f"after {done}" if status.games else "from nothing"
        say(f"Training for {', '.join(status.rules)} on {status.board}, {start}.", "bold")
