"""Tournaments: a fixed schedule, which can be made again from the run's seed and plan."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from hansa.contest.events import DeadlineApplied, Excluded, Observer
from hansa.contest.pairing.round_robin import Seatings, gauntlet, round_robin, team_numbers
from hansa.contest.request import Request, Setup
from hansa.contest.runner import play_schedule
from hansa.contest.schedule import Pairing, Plan, Schedule
from hansa.contest.settings import Execution
from hansa.errors import BotError, HansaError
from hansa.spec import Rules
from hansa.store import Arena, Player, Run, Version
from hansa.submissions.deadline import select
from hansa.submissions.eligibility import lineup, require_eligible
from hansa.submissions.season import Season

MAX_GAMES = 10**15


class TournamentPlan(Plan):
    """A round robin, or with a field a gauntlet."""

    rounds: int
    games: int | None
    """If set, it overrides `rounds`."""
    opening: int
    field: int
    """How many of the run's players, the last ones, are fixed opponents."""
    owners: list[int | None]
    """Each player's entrant, if it has one."""
    seated_like: int | None = None
    """The id of a run whose seed chooses the opponents and seats. The deals are still new."""

    def seatings(self, seats: int, seed: bytes) -> Seatings:
        """Who sits where in each game."""
        bots, rounds, games, owners = len(self.owners), self.rounds, self.games, self.owners
        if not self.field:
            return round_robin(bots, seats, seed, rounds=rounds, games=games, owners=owners)
        return gauntlet(
            bots - self.field, self.field, seats, seed, rounds=rounds, games=games, owners=owners
        )


class Tournament(Schedule):
    """Offers the games that are not stored, except those of bots that may not play."""

    def reload(self) -> None:
        super().reload()
        self.lacking: dict[Version, HansaError] = {}
        """The bots that were set aside with games still to play."""
        self._pairings = self._missing(TournamentPlan.of(self.run))

    def next(self) -> Pairing | None:
        return next(self._pairings, None)

    def withdraw(self, pairing: Pairing) -> None:
        versions = [player.version for player in pairing.players]
        if not any(exclusion.version in versions for exclusion in self.excluded):
            self.lacking |= {v: self.unusable[v] for v in versions if v in self.unusable}

    def obstacle(self) -> str | None:
        """A bot that does not build is none, if others have played: they are ranked without it."""
        for version, error in self.lacking.items():
            if not self.stored or not isinstance(error, BotError):
                return f"The games of {version.label} could not be played. {error}"
        return super().obstacle()

    def _missing(self, plan: TournamentPlan) -> Iterator[Pairing]:
        run = self.run
        model = run if plan.seated_like is None else self.arena.runs.by_id(plan.seated_like)
        for number, seating in enumerate(plan.seatings(run.rules.seats, model.seed)):
            if number in self.stored:
                continue
            players = tuple(run.players[index] for index in seating)
            attempt = self._attempts.get(number, 0)
            if self.wants(pairing := Pairing(number, players, None, plan.opening, attempt=attempt)):
                yield pairing
                continue
            self.withdraw(pairing)
            if not self._can_fill_a_game(plan):
                return  # a schedule may be too long to skip to its end

    def _can_fill_a_game(self, plan: TournamentPlan) -> bool:
        teams, seats = team_numbers(plan.owners), self.run.rules.seats
        able = [at for at, player in enumerate(self.run.players) if self.may_play(player.version)]
        if not plan.field:
            return len({teams[at] for at in able}) >= seats
        field = {teams[at] for at in able if at >= len(teams) - plan.field}
        candidates = (teams[at] for at in able if at < len(teams) - plan.field)
        return any(len(field - {team}) >= seats - 1 for team in candidates)


@dataclass(frozen=True, kw_only=True)
class TournamentRequest(Request[Tournament]):
    """A round robin of `bots`, or each of them against `field`. Bots are given as typed."""

    bots: Sequence[str] = ()
    """By default, those that are active now, or were at the deadline `as_of`."""
    field: Sequence[str] = ()
    as_of: datetime | None = None
    deadline: str | None = None
    """In place of `as_of`: the name of a deadline in `arena.toml`, whose extensions apply."""
    rounds: int | None = None
    games: int | None = None
    opening: int = 0
    name: str | None = None
    private: bool = False

    def __post_init__(self) -> None:
        if self.rounds and self.games:
            raise HansaError("Give --rounds or --games, not both.")
        if self.as_of and self.deadline is not None:
            raise HansaError("Give --as-of or --deadline, not both.")
        if self.bots and (self.as_of or self.deadline is not None):
            flag = "--as-of" if self.as_of else "--deadline"
            raise HansaError(f"{flag} chooses the bots. Leave out either it or the bots' names.")

    def create(self, setup: Setup) -> Run:
        if self.name is not None:
            setup.arena.runs.check_name(self.name)  # before any bot is built
        named = setup.players(self.bots, submit=True)
        field = setup.players(self.field, submit=True, activate=False)
        entered = named or self._entered(setup, field)
        return self._create_run(setup, entered, field)

    def _create_run(
        self,
        setup: Setup,
        entered: list[Player],
        field: list[Player],
        seated_like: int | None = None,
    ) -> Run:
        """This builds no bot, so it may be part of a transaction."""
        if len(entered) < (1 if field else 2):
            raise HansaError(
                f"A tournament needs at least two bots, and has {len(entered + field)}. Add "
                "bots with `hansa submit PATH`, or run `hansa demo` to get the sample bots."
            )
        rules = self.choose_rules(setup.settings, len(field) + 1 if field else len(entered))
        entered = suited(setup, rules, entered, named=bool(self.bots))
        players = entered + suited(setup, rules, field, named=True)
        check_distinct(players)
        plan = TournamentPlan(
            rounds=self.rounds or 1,
            games=self.games,
            opening=self.opening,
            field=len(field),
            owners=[player.version.entrant_id for player in players],
            seated_like=seated_like,
        )
        seed = self.choose_seed()
        total = plan.seatings(rules.seats, seed).total
        if total > MAX_GAMES:
            raise HansaError(f"That is {total:,} games. Play a part of them with --games N.")
        stored = plan.model_dump(exclude=None if seated_like else {"seated_like"})
        return setup.arena.runs.create(
            "tournament", self.name, rules, setup.limits, seed, stored, players, total, self.private
        )

    def play(self, arena: Arena, run: Run, execution: Execution, observer: Observer) -> Tournament:
        return play_schedule(Tournament(arena, run), execution, observer)

    def _entered(self, setup: Setup, field: Collection[Player] = ()) -> list[Player]:
        """Who takes part if no bot is named. The fixed opponents are not among them."""
        bots = setup.arena.bots

        def players(versions: list[Version]) -> list[Player]:
            return [player for player in map(bots.player, versions) if player not in field]

        if self.deadline is not None:
            stage = Season(setup.arena).get(self.deadline)
            selection = select(setup.arena, stage.at, stage.extensions)
        elif self.as_of is not None:
            selection = select(setup.arena, self.as_of)
        else:
            return players(bots.active())
        unowned = [player.version for player in players(selection.unowned)]
        setup.observer(DeadlineApplied(replace(selection, unowned=unowned)))
        return players(selection.versions)


def suited(setup: Setup, rules: Rules, players: list[Player], *, named: bool) -> list[Player]:
    """The players whose `bot.toml` allows `rules`. It is an error to have `named` another.

    They are sorted, so that the seed decides the games whatever the order of typing.
    """
    excluded = lineup(setup.arena, rules, [player.version for player in players]).excluded
    unsuited = [exclusion for exclusion in excluded if exclusion.reason == "rules"]
    versions = [exclusion.version for exclusion in unsuited]
    if named:
        require_eligible(setup.arena, rules, versions)
    for exclusion in unsuited:
        setup.observer(Excluded(exclusion))
    return sorted(
        (player for player in players if player.version not in versions),
        key=lambda p: (p.version.name.casefold(), p.version.number or 0, p.params),
    )


def check_distinct(players: list[Player]) -> None:
    for label, times in Counter(player.label for player in players).items():
        if times > 1:
            raise HansaError(
                f"{label} is named {times} times, and a bot cannot be rated against itself. "
                "Name it once, or tell copies apart by a parameter, as in "
                f"{label.partition(':')[0]}:copy=2."
            )
