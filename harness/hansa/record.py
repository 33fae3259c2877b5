"""The game record (docs/notation.md)."""

from typing import Any, Literal, NotRequired, TypedDict

FaultKind = Literal["startup", "timeout", "crash", "illegal", "protocol", "memory"]


class Score(TypedDict):
    """A seat's score and its parts (F1 to F6, BR9)."""

    play: int
    abilities: int
    markers: int
    table: int
    cities: int
    network: int
    regions: int
    total: int


class Result(TypedDict):
    """How a game came out, by seat. Ranks start at 1."""

    scores: list[Score]
    ranks: list[int]
    ending: list[str]


class Deal(TypedDict):
    """The game's only chance: the start markers, and the bag from the top."""

    taverns: list[str]
    bag: list[str]


class RecordedPlayer(TypedDict):
    """Who took a seat. `version` is None for a bot that was not submitted."""

    name: str
    version: int | None
    hash: NotRequired[str]
    params: NotRequired[dict[str, Any]]
    seed: NotRequired[int]
    time_factor: NotRequired[float]


class Fault(TypedDict):
    """Why a seat forfeited. `at` counts the actions before it."""

    seat: int
    kind: FaultKind
    at: int
    detail: str


class Note(TypedDict):
    """What a bot said of its reply. `at` counts the actions before that reply."""

    seat: int
    at: int
    text: str


class Record(TypedDict):
    """One game. The keys from `players` on are the referee's."""

    format: int
    rules: NotRequired[int]
    edition: str
    board: str
    board_hash: NotRequired[str]
    board_data: NotRequired[dict[str, Any]]
    """A board that is not built in."""
    seats: int
    deal: Deal
    actions: list[str]
    result: NotRequired[Result]
    players: NotRequired[list[RecordedPlayer]]
    faults: NotRequired[list[Fault]]
    moves: NotRequired[list[list[int]]]
    """For each move that a bot was asked in: [seat, actions before it, microseconds charged]."""
    notes: NotRequired[list[Note]]
    opening: NotRequired[int]
    """How many of the first actions were not the bots' own."""
    limits: NotRequired[dict[str, float]]
    worker: NotRequired[str]
    date: NotRequired[str]
    id: NotRequired[int]
    """Its number in the arena that stores it."""
