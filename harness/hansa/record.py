"""The game record (docs/notation.md): its shape, reading one from a file, and checking it."""

import math
import os
from collections.abc import Mapping
from types import UnionType
from typing import (
    Any,
    Literal,
    NotRequired,
    TypedDict,
    cast,
    get_args,
    get_origin,
    is_typeddict,
)

from hansa._engine import MAX_RECORD_BYTES, RULES
from hansa.errors import HansaError
from hansa.game import Game, _read_text
from hansa.text import printable

FaultKind = Literal["startup", "timeout", "crash", "illegal", "protocol", "memory"]
LAST_OUTPUT = " Its last output:\n"
"""In a fault's detail, what parts the cause from the bot's own words."""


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


class Diverged(HansaError):  # noqa: N818 - reads as what the record did
    """A well-formed record does not follow the rules. Its first `at` actions do."""

    def __init__(self, message: str, at: int) -> None:
        super().__init__(message, at)
        self.at = at

    def __str__(self) -> str:
        return str(self.args[0])


def read_record(path: str | os.PathLike[str]) -> Record:
    """A user's record file, checked to be well formed. `verify` checks it against the rules."""
    import json

    text = _read_text(path, "record", MAX_RECORD_BYTES)
    name = printable(os.fspath(path))
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise HansaError(f"{name} is not a game record, which is JSON: {cause}") from None
    try:
        return check_record(data)
    except HansaError as error:
        raise HansaError(f"{name}: {error}") from None


def check_record(data: Any) -> Record:
    """`data` itself, once it is known to have the shape of a `Record`."""
    seats = Game.from_record(data, at=0).seats
    _check_shape(data, Record, "")
    record = cast(Record, data)
    by_seat: dict[str, list[Any]] = {"players": record["players"]} if "players" in record else {}
    if result := record.get("result"):
        by_seat |= {"result.scores": result["scores"], "result.ranks": result["ranks"]}
    for place, entries in by_seat.items():
        if len(entries) != seats:
            raise _faulty(place, f"one entry for each of the {seats} seats")
    notes = [[note["seat"], note["at"], 0] for note in record.get("notes", [])]
    for key, rows in ("moves", record.get("moves", [])), ("notes", notes):
        for index, row in enumerate(rows):
            if len(row) != 3 or min(row) < 0 or row[0] >= seats or row[1] > len(record["actions"]):
                raise _faulty(f"{key}[{index}]", "a seat and a moment of this game")
    return record


def verify(record: Record) -> Game:
    """The replayed game. Raises `Diverged` unless its actions, faults and result all hold."""
    game = Game.from_record(record)
    if record.get("faults"):
        _verify_stand_ins(record, game.history())
    if "result" in record and (why := _difference(record["result"], game.result())):
        then = record.get("rules", RULES)
        if then != RULES:
            why += f". It was played under rules revision {then}, and this is {RULES}"
        raise Diverged(f"the record diverges at its end: {why}.", len(record["actions"]))
    return game


def _verify_stand_ins(record: Record, history: list[int]) -> None:
    """Once a seat has forfeited, all its decisions are the stand-in's."""
    out_from = {fault["seat"]: fault["at"] for fault in record["faults"]}
    start = min(max(min(out_from.values()), record.get("opening", 0)), len(history))
    game = Game.from_record(record, at=start)
    for at, action in enumerate(history[start:], start):
        seat = cast(int, game.to_act)
        if at >= out_from.get(seat, math.inf) and action != game._stand_in():
            raise Diverged(
                f"the record diverges at action {at + 1}: seat {seat + 1} has forfeited, so it "
                f'plays "{game.action_text(game._stand_in())}", not "{game.action_text(action)}".',
                at,
            )
        game.apply(action)


def _difference(stored: Result, derived: Result | None) -> str | None:
    if derived is None:
        return "it has a result, but its actions do not finish the game"
    pairs: list[tuple[str, object, object]] = [
        (f"seat {seat + 1}'s {part} score", kept.get(part), points)
        for seat, (kept, score) in enumerate(zip(stored["scores"], derived["scores"], strict=False))
        for part, points in score.items()
    ]
    pairs.append(("the ranking", stored["ranks"], derived["ranks"]))
    pairs.append(("the ending", stored["ending"], derived["ending"]))
    for what, kept, found in pairs:
        if kept != found:
            return f"it gives {what} as {kept!r:.80}, and the rules give {found}"
    return None


def _faulty(place: str, expected: str) -> HansaError:
    return HansaError(f"the record is faulty: {printable(place)}: expected {expected}")


def _check_shape(value: object, shape: Any, place: str) -> None:
    """Checks `value` against one of the annotations above. Unknown keys may hold anything."""
    origin, args = get_origin(shape), get_args(shape)
    if origin is NotRequired or (origin is UnionType and value is not None):
        _check_shape(value, args[0], place)
    elif origin is Literal:
        if value not in args:
            raise _faulty(place, f"one of {', '.join(args)}")
    elif origin is list:
        if not isinstance(value, list):
            raise _faulty(place, "a list")
        for index, item in enumerate(value):
            _check_shape(item, args[0], f"{place}[{index}]")
    elif origin is dict or is_typeddict(shape):
        if not isinstance(value, Mapping):
            raise _faulty(place, "an object")
        for key, inner in (
            dict.fromkeys(value, args[1]) if args else shape.__annotations__
        ).items():
            if key in value or cast(object, get_origin(inner)) is not NotRequired:
                _check_shape(value.get(key), inner, f"{place}.{key:.40}".lstrip("."))
    elif shape is str and not isinstance(value, str):
        raise _faulty(place, "a text")
    elif shape in (int, float) and not _is_number(value, shape):
        raise _faulty(place, "a whole number" if shape is int else "a number")


def _is_number(value: Any, kind: type) -> bool:
    # The bound also rules out NaN and infinity, which Python's JSON lets through.
    return type(value) in (int, kind) and abs(value) < 2**64
