"""Recorded games as training arrays, and as the starts of a batch."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from hansa import _engine
from hansa.errors import HansaError
from hansa.game import Game
from hansa.record import Record, check_and_verify, forfeits
from hansa.rl._arrays import observe_many

_T = TypeVar("_T")


class Examples(NamedTuple):
    """A row for each decision."""

    observation: NDArray[np.uint8]
    """What the seat to act saw."""
    action_mask: NDArray[np.int8]
    action: NDArray[np.int64]
    """The id that it played."""
    seat: NDArray[np.int8]
    reward: NDArray[np.float32]
    """That seat's, at the end of the game. NaN if the record is unfinished."""
    game: NDArray[np.int64]
    """The index of its record."""


def examples(records: Iterable[Mapping[str, Any]], version: int = 1) -> Examples:
    """The choices that the players made in `records`, in order.

    It leaves out forced actions, a referee's opening, and what was played for a forfeited seat.
    """
    positions: list[Game] = []
    rows: list[tuple[int, int, float, int]] = []
    for index, given in enumerate(require_many(records)):
        try:
            record, end = check_and_verify(given)
        except HansaError as error:
            raise HansaError(f"The record at index {index} cannot be used: {error}") from None
        if positions and not end._plays_like(positions[0]):
            raise HansaError(
                f"Give records of one edition, board, seat count and revision. The one at index "
                f"{index} is {end!r}, and an earlier one is {positions[0]!r}."
            )
        rewards = _engine.rewards(end) if end.is_over else [np.nan] * end.seats
        out_from = forfeits(record)
        game, opening = _deal_of(record), record.get("opening", 0)
        for at, action in enumerate(end.history()):
            seat = game.to_act
            assert seat is not None
            if opening <= at < out_from.get(seat, at + 1) and game._forced() is None:
                positions.append(game.copy())
                rows.append((action, seat, rewards[seat], index))
            game.apply(action)
    if not rows:
        raise HansaError("No player made a choice in these records. Give games that were played.")
    seen = observe_many(positions, version)
    actions, seats, outcomes, games = zip(*rows, strict=True)
    return Examples(
        seen["observation"],
        seen["action_mask"],
        np.array(actions, np.int64),
        np.array(seats, np.int8),
        np.array(outcomes, np.float32),
        np.array(games, np.int64),
    )


def start_of(start: Game | Mapping[str, Any]) -> tuple[Game, list[int]]:
    """A position, and the line of play along which a game may begin."""
    if isinstance(start, Game):
        return start.copy(), []
    record, end = check_and_verify(start)
    if not end.is_over:
        return end, []
    # After a forfeit, the positions are not those of real play.
    first_fault = min(forfeits(record).values(), default=None)
    return _deal_of(record), end.history()[:first_fault]


def require_many(items: Iterable[_T]) -> list[_T]:
    """One record or a path can be iterated too, which would give a puzzling error."""
    if isinstance(items, Game | Mapping | str | os.PathLike):
        raise HansaError(f"Give a list of them, not one {type(items).__name__}.")
    if not (listed := list(items)):
        raise HansaError("The list is empty. Give at least one.")
    return listed


def _deal_of(record: Record) -> Game:
    return Game.from_record({**record, "faults": []}, at=0)
