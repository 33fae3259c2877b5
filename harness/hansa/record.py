"""The game record (docs/notation.md): its shape, reading one from a file, and checking it."""

import functools
import json
import math
import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal, NotRequired, TypeVar, cast

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from hansa._engine import MAX_RECORD_BYTES
from hansa.errors import HansaError
from hansa.game import Game
from hansa.text import printable, read_text

if TYPE_CHECKING:
    from pydantic import TypeAdapter

FaultKind = Literal["startup", "timeout", "crash", "illegal", "protocol", "memory"]
LAST_OUTPUT = " Its last output:\n"
"""In a fault's detail, what separates the cause from the bot's own output."""

_BARE_WORD = re.compile(r"(?!(?:true|false|null|NaN|Infinity)\Z)[A-Za-z][\w./-]*")
_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "string": "a text",
    "list": "a list",
    "dict": "an object",
    "greater": "a finite number of fewer than 20 digits",
    "less": "a finite number of fewer than 20 digits",
    "missing": "this key, which is missing",
}
"""By the first word of the type of a pydantic error."""


class _Constraints:
    """Like `pydantic.Field`, but importing this module does not import pydantic."""

    def __init__(self, **constraints: object) -> None:
        self._constraints = constraints

    def __get_pydantic_core_schema__(self, source: type, handler: Callable[[type], Any]) -> Any:
        return handler(source) | self._constraints


_T = TypeVar("_T")
# The bounds also rule out NaN and infinity, which Python's JSON reader accepts.
_Int = Annotated[int, _Constraints(gt=-(2**64), lt=2**64)]
_Float = Annotated[float, _Constraints(gt=-(2**64), lt=2**64)]
_List = Annotated[list[_T], _Constraints(fail_fast=True)]


class Score(TypedDict):
    """A seat's score and its parts (F1 to F6, BR9)."""

    play: _Int
    abilities: _Int
    markers: _Int
    table: _Int
    cities: _Int
    network: _Int
    regions: _Int
    total: _Int


class Result(TypedDict):
    """How a game came out, by seat. Ranks start at 1."""

    scores: _List[Score]
    ranks: _List[_Int]
    ending: _List[str]


class Deal(TypedDict):
    """The game's only chance: the start markers, and the bag from the top."""

    taverns: _List[str]
    bag: _List[str]


class RecordedPlayer(TypedDict):
    """Who took a seat. `version` is None for a bot that was not submitted."""

    name: str
    version: _Int | None
    hash: NotRequired[str]
    params: NotRequired[dict[str, Any]]
    seed: NotRequired[_Int]
    time_factor: NotRequired[_Float]


class Fault(TypedDict):
    """Why a seat forfeited. `at` counts the actions before it."""

    seat: _Int
    kind: FaultKind
    at: _Int
    detail: str


class Note(TypedDict):
    """What a bot said of its reply. `at` counts the actions before that reply."""

    seat: _Int
    at: _Int
    text: str


class Record(TypedDict):
    """One game. The keys from `players` on are the referee's."""

    format: _Int
    rules: NotRequired[_Int]
    edition: str
    board: str
    board_hash: NotRequired[str]
    board_data: NotRequired[dict[str, Any]]
    """A board that is not built in."""
    seats: _Int
    stall: NotRequired[_Int]
    """The game ends after this many rounds in a row in which no piece moved (E5)."""
    deal: Deal
    actions: _List[str]
    result: NotRequired[Result]
    players: NotRequired[_List[RecordedPlayer]]
    faults: NotRequired[_List[Fault]]
    moves: NotRequired[_List[_List[_Int]]]
    """For each move that a bot was asked in: [seat, actions before it, microseconds charged]."""
    notes: NotRequired[_List[Note]]
    opening: NotRequired[_Int]
    """How many of the first actions were not the bots' own."""
    limits: NotRequired[dict[str, _Float]]
    worker: NotRequired[str]
    date: NotRequired[str]
    id: NotRequired[_Int]
    """Its number in the arena that stores it."""


class Diverged(HansaError):  # noqa: N818 - reads as what the record did
    """A well-formed record does not follow the rules. Its first `at` actions do."""

    def __init__(self, message: str, at: int) -> None:
        super().__init__(message, at)
        self.at = at

    def __str__(self) -> str:
        return str(self.args[0])


def forfeits(record: Record) -> dict[int, int]:
    """By seat: the number of actions after which its stand-in played."""
    return {fault["seat"]: fault["at"] for fault in record.get("faults", [])}


def player_label(player: RecordedPlayer) -> str:
    """`name@2:depth=3`, as it would be typed."""
    version = f"@{player['version']}" if player["version"] else ""
    return player["name"] + version + params_suffix(player.get("params", {}))


def params_suffix(params: dict[str, Any]) -> str:
    """`:c=1.4,depth=3`, which reads back as the same parameters; nothing if there are none."""
    return (
        ":" + ",".join(f"{key}={_typed(value)}" for key, value in params.items()) if params else ""
    )


def _typed(value: object) -> str:
    if isinstance(value, str) and _BARE_WORD.fullmatch(value):
        return value
    return json.dumps(value, separators=(",", ":"))


def read_record(path: str | os.PathLike[str]) -> Record:
    """A user's record file, checked to be well formed. `verify` checks it against the rules."""
    text = read_text(path, "record", MAX_RECORD_BYTES)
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
    return _check_shape(data, Game.from_record(data, at=0).seats)


def _check_shape(data: Any, seats: int) -> Record:
    _check_types(data)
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
    return _check_replay(record, Game.from_record(record))


def check_and_verify(data: Any) -> tuple[Record, Game]:
    """`check_record` and `verify` together, for which the engine reads the record only once."""
    game = Game.from_record(data)
    record = _check_shape(data, game.seats)
    return record, _check_replay(record, game)


def _check_replay(record: Record, game: Game) -> Game:
    if record.get("faults"):
        _verify_stand_ins(record, game.history())
    if "result" in record and (why := _difference(record["result"], game.result())):
        if (named := record.get("rules", game.revision)) != game.revision:
            why += f". It was played under rules revision {named}, which this release lacks"
        raise Diverged(f"the record diverges at its end: {why}.", len(record["actions"]))
    return game


def _verify_stand_ins(record: Record, history: list[int]) -> None:
    """Once a seat has forfeited, all its decisions are the stand-in's."""
    out_from = forfeits(record)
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


@functools.cache
def _validator() -> "TypeAdapter[Record]":
    from pydantic import TypeAdapter

    return TypeAdapter(Record)


def _check_types(data: object) -> None:
    """Unknown keys may hold anything."""
    from pydantic import ValidationError

    try:
        _validator().validate_python(data, strict=True)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        place = "".join(f"[{k}]" if isinstance(k, int) else f".{k:.40}" for k in first["loc"])
        otherwise = first["msg"].removeprefix("Input should be ")
        expected = _EXPECTED.get(first["type"].partition("_")[0], otherwise)
        raise _faulty(place.removeprefix("."), expected) from None
