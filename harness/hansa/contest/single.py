"""One unrated game, from a new deal or from a recorded position."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Self, TypeVar
from urllib.parse import urlsplit

from hansa.bots import DamagedFiles
from hansa.config.arena import Play
from hansa.config.terms import DEFAULT_SEATS, SEAT_COUNTS
from hansa.contest.events import GameRetried, Listening, Observer, PlaysDisqualified
from hansa.contest.executors.damage import check_faults
from hansa.contest.executors.queue import MAX_ATTEMPTS
from hansa.contest.findings import Findings
from hansa.contest.request import Request, Setup
from hansa.contest.runner import game_spec, store_games
from hansa.contest.schedule import Pairing, Plan
from hansa.contest.settings import Execution, choose_sandbox
from hansa.errors import HansaError, InfrastructureError
from hansa.failures import log_failure
from hansa.game import Game
from hansa.record import Record, forfeits, player_label
from hansa.referee import External, Slot
from hansa.sandbox import use_sandbox
from hansa.spec import GameSpec, Limits, Played, Rules
from hansa.store import Arena, Player, Run
from hansa.submissions.eligibility import lineup
from hansa.submissions.submit import library_of, program

T = TypeVar("T")

EXTERNAL = "external"
"""The BOT that stands for one that its author starts."""


@dataclass(frozen=True)
class Position:
    """A recorded game after its first `at` actions."""

    record: Record
    at: int

    @classmethod
    def choose(cls, record: Record, at: int | None) -> Self:
        """By default at the first fault, or where the record stops."""
        length = len(record["actions"])
        chosen = cls(record, min(forfeits(record).values(), default=length) if at is None else at)
        if chosen.at > length or chosen.game().is_over:
            raise HansaError(
                f"That game is over after {length} actions. Give --at a number from 0 to "
                f"{length - 1}; `hansa replay` shows what happened when."
            )
        return chosen

    def game(self) -> Game:
        """The game in this position, under the record's rules. Forfeits do not carry over."""
        return Game.from_record({**self.record, "faults": []}, self.at)

    def limits(self) -> Play:
        """The limits that were recorded."""
        limits = self.record.get("limits", {})
        move_time, bank, memory = limits.get("move_time"), limits.get("bank"), limits.get("memory")
        return Play.model_construct(move_time=move_time, bank=bank, memory=int(memory or 0) or None)

    def bots(self) -> list[str]:
        """The recorded players as typed BOTs; none unless all were submitted."""
        players = self.record.get("players", [])
        return list(map(player_label, players)) if all(p["version"] for p in players) else []

    def applied_to(self, spec: GameSpec) -> GameSpec:
        """`spec`, starting here. Seats keep their seeds, so bots tend to repeat their moves."""
        players = self.record.get("players", [])
        seeds = {seat: player["seed"] for seat, player in enumerate(players) if "seed" in player}
        seats = tuple(
            replace(each, seed=seeds.get(seat, each.seed) % 2**32)
            for seat, each in enumerate(spec.seats)
        )
        return replace(spec, seats=seats, start=dict(self.game().record()))


@dataclass(frozen=True, kw_only=True)
class SingleGame(Request[T]):
    """One game between `bots`, given as typed and in seat order. It is always played here."""

    bots: Sequence[str] = ()
    """With a `position`, by default its own."""
    position: Position | None = None
    listen: str = "127.0.0.1"
    """`HOST` or `HOST:PORT`, where `external` bots connect."""

    def __post_init__(self) -> None:
        if self.position is None:
            if len(self.bots) not in SEAT_COUNTS:
                raise HansaError(
                    f"A game takes 2 to 5 bots, not {len(self.bots)}. "
                    "Try `hansa play greedy random random`."
                )
        elif self.rules or self.flags.edition or self.flags.board or self.flags.stall is not None:
            raise HansaError(
                "--from keeps the game's edition, board and --stall. Leave those flags out."
            )
        elif len(self.seated()) != (seats := self.position.record["seats"]):
            names = ", ".join(p["name"] for p in self.position.record.get("players", []))
            played = f" It was played by {names}." if names else ""
            raise HansaError(
                f"That game has {seats} seats. Name a bot for each, in seat order, by its path if "
                f"it was not submitted.{played}"
            )

    def choose_settings(self, arena: Arena) -> Play:
        own = self.position.limits() if self.position else Play(seats=len(self.bots))
        return super().choose_settings(arena).overridden_by(own, self.flags)

    def choose_execution(self, settings: Play, limits: Limits, observer: Observer) -> Execution:
        return Execution(sandbox=choose_sandbox(settings, observer))

    def choose_rules(self, settings: Play, bots: int = DEFAULT_SEATS) -> Rules:
        return Rules.of(self.position.game()) if self.position else super().choose_rules(settings)

    def seated(self) -> Sequence[str]:
        """The typed BOTs, by seat."""
        return self.bots or (self.position.bots() if self.position else [])

    def choose_players(
        self, setup: Setup, bots: Sequence[str], without_files: Mapping[int, str]
    ) -> list[Player]:
        """By seat. `without_files` names the seats, other than `external` ones, that run no bot."""
        arena, rules = setup.arena, self.choose_rules(setup.settings)
        named = {seat: EXTERNAL for seat, text in enumerate(bots) if text.lower() == EXTERNAL}
        named |= without_files
        own = [text for seat, text in enumerate(bots) if seat not in named]
        found = dict(zip(own, setup.players(own, submit=False), strict=True))
        # This game is not rated, so a bot may be tried where its bot.toml or a ruling bars it.
        for exclusion in lineup(arena, rules, [each.version for each in found.values()]).excluded:
            if exclusion.reason == "disqualified":
                setup.observer(PlaysDisqualified(exclusion.version))
        return [
            arena.bots.player(arena.bots.draft(named[seat], "", {}))
            if seat in named
            else found[text]
            for seat, text in enumerate(bots)
        ]

    def store_run(self, setup: Setup, players: Sequence[Player]) -> Run:
        """The game's run, with an empty plan."""
        rules, seed, plan = self.choose_rules(setup.settings), self.choose_seed(), Plan()
        runs = setup.arena.runs
        return runs.create("play", None, rules, setup.limits, seed, plan.model_dump(), players, 1)


@dataclass(frozen=True, kw_only=True)
class GameRequest(SingleGame[Record]):
    """A game between bots alone."""

    def create(self, setup: Setup) -> Run:
        return self.store_run(setup, self.choose_players(setup, self.seated(), {}))

    def play(self, arena: Arena, run: Run, execution: Execution, observer: Observer) -> Record:
        pairing = Pairing(0, run.players)
        spec = game_spec(run, pairing)
        if self.position is not None:
            spec = self.position.applied_to(spec)
        for attempt in count(1):
            try:
                played = self._attempt(arena, run, spec, execution, observer)
                break
            except InfrastructureError as error:
                if attempt == MAX_ATTEMPTS or isinstance(error, DamagedFiles):
                    error.args = (f"The game could not be played, and no bot is blamed: {error}",)
                    raise
                observer(GameRetried(0, log_failure(arena.path, error)))
        with arena.transaction():
            (game_id,) = store_games(arena, run, [(pairing, played)])
            arena.runs.finish(run)
        assert game_id is not None
        findings = Findings(arena, run, observer)
        findings.add(pairing, played)
        findings.report_unread_params()
        return arena.games.record(game_id)

    def _attempt(
        self, arena: Arena, run: Run, spec: GameSpec, execution: Execution, observer: Observer
    ) -> Played:
        outside = [seat for seat, text in enumerate(self.seated()) if text.lower() == EXTERNAL]
        sandboxed, externals = use_sandbox(execution.sandbox), external_seats(self.listen, outside)
        programs = [
            externals.get(seat) or program(arena, player.version, sandboxed=sandboxed)
            for seat, player in enumerate(run.players)
        ]
        with Slot(sandboxed=sandboxed, cores=run.limits.cores) as slot:
            slot.start(spec, programs)
            for seat, external in externals.items():
                observer(Listening(seat, external.address, external.token))
            played = slot.result()
        check_faults(library_of(arena), spec, programs, played.record)
        return played


def external_seats(listen: str, seats: Collection[int]) -> dict[int, External]:
    """An address and a token for each `external` seat. Fixed ports count up from the first."""
    try:
        address = urlsplit(f"//{listen}")
        host, port = address.hostname or "127.0.0.1", address.port or 0
    except ValueError:
        raise HansaError(f"--listen takes HOST or HOST:PORT, not {listen!r}.") from None
    return {seat: External.listen(host, port and port + at) for at, seat in enumerate(seats)}
