"""The shapes of the API's answers, for its OpenAPI description.

Most answers are made by the code that serves `--json`. The tests hold them to these shapes.
"""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from hansa.record import FaultKind
from hansa.store.models import BotStatus
from hansa.web.public import TournamentStatus


class Problem(BaseModel):
    """Any refusal."""

    detail: str = Field(description="The cause and the remedy, in words.")


class Limits(BaseModel):
    """What each seat may use."""

    move_time: float = Field(description="Seconds for a move.")
    bank: float = Field(description="Seconds in a game to cover slow moves.")
    startup_time: float = Field(description="Seconds from a bot's start to its hello.")
    memory: int = Field(description="In bytes.")
    cores: int


class Ladder(BaseModel):
    """The ratings under one set of rules and limits."""

    id: int
    edition: str
    rules: int = Field(description="The revision of the rules.")
    board: str
    board_hash: str
    seats: int
    limits: Limits
    games: int = Field(description="Those that count.")
    last_played: datetime | None


class Tournament(BaseModel):
    """A tournament. Its standings are a leaderboard."""

    id: int
    name: str
    status: TournamentStatus
    games: int = Field(description="Played so far.")
    total: int | None
    ladder: int = Field(description="The ladder that its games count on.")
    started: datetime


class Bot(BaseModel):
    """A name, and the versions submitted under it."""

    name: str
    version: int = Field(description="The one that the bare name means.")
    status: BotStatus
    active: list[int] = Field(description="The versions that take part in new games.")


class Player(BaseModel):
    """A version of a bot, with its parameters."""

    name: str
    version: int
    params: dict[str, Any] = Field(default_factory=dict)


class Meeting(Player):
    """Results against one rival. A tie is half of each."""

    ahead: float
    behind: float


class SeatResults(BaseModel):
    """Results in one seat."""

    games: int
    wins: int
    score: float | None


class Standing(Player):
    """A row of a leaderboard, as `hansa leaderboard --json` gives it."""

    rank: int
    mu: float
    sigma: float
    rating: float = Field(description="mu less three times sigma.")
    games: int
    wins: int
    faults: int
    score: float | None = Field(description="The percentage of opponents that it beat.")
    mean_place: float | None
    mean_points: float | None
    time_per_move: float | None = Field(description="In seconds.")
    strength: float = Field(description="Above the mean of the field.")
    interval: list[float] = Field(description="The 95% interval of `strength`.")
    trend: float | None = Field(description="How far mu moved in its latest games.")
    provisional: bool = Field(description="It has too few games.")
    level_with_next: bool = Field(description="The games cannot tell it from the next row.")
    field: bool = Field(description="It is one of a tournament's fixed opponents.")
    retired: bool
    head_to_head: list[Meeting] = Field(default_factory=list, description="In a tournament.")
    by_seat: list[SeatResults] = Field(default_factory=list, description="In a tournament.")


class Seated(Player):
    """Who took a seat."""

    hash: str = Field(default="", description="Of its files.")


class Fault(BaseModel):
    """Why a seat forfeited."""

    seat: int = Field(description="From 0.")
    kind: FaultKind
    at: int = Field(description="The count of actions before it.")
    detail: str = Field(description="Empty, except in its owner's logs.")


class Result(BaseModel):
    """How a game came out, by seat."""

    scores: list[dict[str, int]] = Field(description="The parts of each score, and its `total`.")
    ranks: list[int] = Field(description="From 1.")
    ending: list[str]


class _Outcome(BaseModel):
    id: int
    players: list[Seated]
    faults: list[Fault]
    result: Result
    date: datetime


class Game(_Outcome):
    """A game without its actions."""

    run: str = Field(description="The name of its tournament or ladder run.")
    number: int = Field(description="Its place in that run, from 0.")
    void: bool = Field(description="The organiser has ruled that it does not count.")
    counts: bool = Field(description="False if it is void, or a disqualified bot played in it.")


class Note(BaseModel):
    """What a bot said of its reply."""

    seat: int
    at: int
    text: str


class Record(_Outcome):
    """A whole game, which `hansa replay FILE` opens."""

    format: int
    rules: int = Field(description="The revision of the rules.")
    edition: str
    board: str
    board_hash: str
    board_data: dict[str, Any] = Field(default_factory=dict, description="If not built in.")
    seats: int
    deal: dict[str, list[str]]
    actions: list[str]
    moves: list[list[int]] = Field(description="Each is [seat, actions before it, microseconds].")
    notes: list[Note] = Field(default_factory=list)
    opening: int = Field(default=0, description="How many first actions the referee played.")
    limits: Limits


class SeatLog(BaseModel):
    """What one of your bots printed in a game."""

    seat: int
    name: str
    version: int
    fault: Fault | None
    log: str | None = Field(description="Null once the organiser has removed it.")
