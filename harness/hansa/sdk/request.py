"""What a bot is told when it has a decision to make."""

import random
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from hansa.errors import HansaError
from hansa.game import Game
from hansa.v1 import game_pb2, referee_pb2


class GameInfo:
    """What stays the same for a bot throughout one game."""

    def __init__(
        self, start: referee_pb2.GameStart, params: dict[str, Any], last: "GameInfo | None"
    ) -> None:
        self.start = start
        self.params = params
        self.rng = random.Random(start.seed)
        self.requests = 0
        self.setup: game_pb2.Setup = (
            last.setup if last and not start.HasField("setup") else start.setup
        )
        # Wrapping the table takes as long as several round trips, so keep it while it holds.
        self.board: game_pb2.Board
        self.actions: list[game_pb2.Action]
        self.held: list[object]
        if last and last.board.hash == self.setup.board.hash:
            self.board, self.actions, self.held = last.board, last.actions, last.held
        else:
            self.board, self.actions = self.setup.board, list(self.setup.actions)
            self.held = _parts_of(self.board)

    def position(self, state: game_pb2.State, seed: int) -> Game:
        """The game at `state`, with hidden markers drawn from `seed`."""
        setup, position = self.setup, state.SerializeToString()
        return Game._from_state(
            setup.edition, setup.seats, self.board.source, position, seed, setup.rules
        )


class Request:
    """One decision. The messages that it refers to are described in `proto/hansa/v1/`."""

    legal: list[int]
    """The ids of the legal actions, ascending."""
    actions: Sequence[game_pb2.Action]
    """The table of all actions, by id."""
    state: game_pb2.State
    """The whole public state."""
    board: game_pb2.Board
    """The cities and routes."""
    seat: int
    """This bot's seat, from 0."""
    played: Sequence[referee_pb2.Played]
    """Every seat's actions since the last request."""
    time_left: float
    """Seconds left for this move when the request was sent, the bank apart."""
    bank_left: float
    """Seconds left in the bank."""
    params: dict[str, Any]
    """From the command line: `my-bot:depth=3` gives `{"depth": 3}`."""
    rng: random.Random
    """Seeded anew for each game, so that a game can be played again."""

    def __init__(self, info: GameInfo, message: referee_pb2.Request) -> None:
        info.requests += 1
        self._info = info
        self._shuffle = info.requests << 32 | info.start.seed
        self.legal = message.legal[:]
        self.actions = info.actions
        self.state = state = message.state
        self._held = (state.house_owners, state.route_markers, state.office_owners, state.seats)
        self.board = info.board
        self.seat = info.start.seat
        self.played = message.played
        self.time_left = message.time_left
        self.bank_left = message.bank_left
        self.params = info.params
        self.rng = info.rng

    @classmethod
    def from_game(
        cls,
        game: Game,
        *,
        params: Mapping[str, Any] | None = None,
        seed: int = 0,
        time_left: float = 1.0,
        bank_left: float = 10.0,
    ) -> "Request":
        """The first request that the seat to act would get in this position, for a unit test.

        Like a real one it hides the order of the markers, and `game` is left as it is.
        """
        if game.to_act is None:
            raise HansaError(
                "That game is over, so no seat has a decision. Take an earlier position with "
                "Game.from_record(record, at=N)."
            )
        start = referee_pb2.GameStart(setup=game.setup(), seat=game.to_act, seed=seed % 2**32)
        message = referee_pb2.Request(
            number=1,
            state=game.state(),
            played=_played(game),
            legal=game.legal_actions(),
            time_left=time_left,
            bank_left=bank_left,
        )
        return cls(GameInfo(start, dict(params or {}), None), message)

    @cached_property
    def game(self) -> Game:
        """A game at this position to search in, with the hidden markers shuffled."""
        return self._info.position(self.state, self._shuffle)


def _parts_of(board: game_pb2.Board) -> list[object]:
    """Protobuf wraps a part anew at each access, unless somebody holds its wrapper.

    Holding those that bots read in their inner loops saves the Python kit a third of its thinking.
    """
    routes = (part for route in board.routes for part in (route, route.houses, route.cities))
    cities = (part for city in board.cities for part in (city, city.offices, city.abilities))
    return [board.routes, board.cities, *routes, *cities]


def _played(game: Game) -> list[referee_pb2.Played]:
    """Who played what. A game that began at a position, as `request.game` does, cannot tell."""
    try:
        again = Game.from_record({**game.record(), "faults": []}, at=0)
    except HansaError:
        return []
    played = []
    for action in game.history():
        played.append(referee_pb2.Played(seat=again.to_act, action=action))
        again.apply(action)
    return played
