"""Cuts a record into the turns that its bots played."""

from collections.abc import Iterator
from typing import NamedTuple

from hansa.game import Game
from hansa.record import Record, forfeits


class PlayedTurn(NamedTuple):
    """A turn, with the answers of the seats that it displaced."""

    at: int
    before: Game
    actions: list[int]
    forfeited: frozenset[int]
    """The seats that were out of the game when it began."""


def played_turns(record: Record, history: list[int]) -> Iterator[PlayedTurn]:
    """The whole turns of a verified record, whose actions are `history`.

    A turn is left out if the referee's opening or a stand-in played any of it, or if the record
    stops within it.
    """
    out_from = forfeits(record)
    game = Game.from_record({**record, "faults": []}, at=0)
    start, before = 0, game.copy()
    for end, action in enumerate(history, 1):
        game.apply(action)
        if not game.is_over and _turn(game) == _turn(before):
            continue
        is_own = record.get("opening", 0) <= start and end <= out_from.get(before.turn_seat, end)
        if is_own and before.phase == "turn":
            forfeited = frozenset(seat for seat, at in out_from.items() if at <= start)
            yield PlayedTurn(start, before, history[start:end], forfeited)
        start, before = end, game.copy()


def _turn(game: Game) -> tuple[int, int, bool]:
    return game.round, game.turn_seat, game.phase == "pawn-setup"
