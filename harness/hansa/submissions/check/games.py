"""The games of a check, and the items that they add to its list."""

import itertools
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from hansa.bots import Diagnosis, Manifest
from hansa.record import LAST_OUTPUT, Record
from hansa.referee import Slot, SlotFailure
from hansa.reports.uploads import CheckItem
from hansa.spec import Program, Rules, SeatSpec
from hansa.submissions.check.conditions import Conditions
from hansa.submissions.check.forecast import MOVES_IN_A_GAME, memory_growth, moves_until_timeout
from hansa.submissions.check.positions import ANY_TURN, DECISIONS, near_the_end
from hansa.submissions.check.report import CRASH, Checklist, remedy_for, without_flags
from hansa.submissions.check.session import Outcome, Scenario, Session
from hansa.text import count
from hansa.units import format_duration, format_size

_STARTS = "Starts and says hello"
_SECOND_GAME = "Plays a second game on one stream"
_CLOCK = "Keeps to the move time"
_MEMORY = "Frees its memory between games"
_RESET = "One process plays game after game, so reset what it remembers at each game start."
_UPLOADS_REFUSED = "A contest refuses an upload that forfeits in this way."

_LONGER_GAME_ROUNDS = 15
_LONGER_GAME_SECONDS = 0.5
_SLOW_START = 0.8  # of the start-up time
_GROWTH_HORIZON = 300
"""Memory that would reach the limit within so many games is worth a warning."""
_GROWTH_GAMES, _GROWTH_GAMES_OF_AN_UPLOAD = 10, 100
_GROWTH_SECONDS = 120.0


@dataclass(frozen=True)
class Candidate:
    """A built bot, and the rules to check it under."""

    seat: SeatSpec
    program: Program
    manifest: Manifest
    rules: Sequence[Rules]
    diagnose: Callable[[str], Diagnosis | None]
    """The cause of a fault that its files show, given the fault's text and the bot's output."""


def play_games(candidate: Candidate, conditions: Conditions, checklist: Checklist) -> None:
    """Add to `checklist` what the games show, up to the first failure."""
    limits, rng = conditions.limits, random.Random(conditions.seed)
    try:
        with (
            tempfile.TemporaryDirectory(prefix="hansa-opponent-") as empty,
            Slot(
                sandboxed=conditions.sandboxed,
                fresh=conditions.fresh,
                cores=limits.cores,
                rated=conditions.contest is None,  # the site checks an upload on spare cores
            ) as slot,
        ):
            seed = rng.getrandbits(32)
            session = Session(slot, candidate.seat, candidate.program, limits, seed, Path(empty))
            games = _Games(candidate, conditions, session, rng)
            for item in games.items():
                checklist.add(item)
                if not item.ok:
                    break
            checklist.record = games.failed_game
    except SlotFailure as failure:
        failure.args = (f"The check broke off, through no fault of the bot: {failure}",)
        raise


class _Games:
    """Chooses the games of one check, and judges them.

    An upload is refused only for a fault in a game that it really played. A forecast decides
    whether such a game is worth playing. Elsewhere a forecast gives a warning.
    """

    def __init__(
        self, candidate: Candidate, conditions: Conditions, session: Session, rng: random.Random
    ) -> None:
        self._candidate, self._session, self._rng = candidate, session, rng
        self._limits, self._fresh = conditions.limits, conditions.fresh
        self._is_upload = conditions.contest is not None
        self._outcomes = session.outcomes
        self.failed_game: Record | None = None

    def items(self) -> Iterator[CheckItem]:
        """Each plays the games that it needs. Stop at the first that failed."""
        for index, rules in enumerate(self._candidate.rules):
            name = f"Plays with {rules.seats} seats"
            moves_before = len(self._times())
            for scenario in self._scenarios(index, rules):
                outcome = self._session.play(scenario)
                if len(self._outcomes) == 1 and not outcome.failed_to_start:
                    yield self._start(outcome)
                if outcome.fault is not None:
                    yield self._failure(name, scenario, outcome)
            moves = count(len(self._times()) - moves_before, "move")
            yield CheckItem(name, True, f"{rules.edition} on {rules.board}, {moves}")
        if not self._fresh:
            yield self._second_game()
        yield self._clock()
        yield from self._memory()

    def _times(self) -> list[float]:
        return [seconds for outcome in self._outcomes for seconds in outcome.times]

    def _scenarios(self, index: int, rules: Rules) -> Iterator[Scenario]:
        if index == 0:
            yield Scenario("a new deal", rules)
        for decision in itertools.islice(DECISIONS, index, None, len(self._candidate.rules)):
            yield Scenario(decision.description, rules, near_the_end(rules, decision, self._rng))
        # A quick bot also plays a longer game, since that costs little.
        typical = max(statistics.median(self._times() or [0.0]), 1e-6)
        affordable = int(_LONGER_GAME_SECONDS / typical)
        if affordable > 1 and index == 0:
            yield Scenario("a new deal", rules, rounds=min(MOVES_IN_A_GAME, 2 * affordable))
        elif (rounds := min(_LONGER_GAME_ROUNDS, affordable)) > 1:
            yield self._last_rounds(rules, rounds)

    def _last_rounds(self, rules: Rules, rounds: int) -> Scenario:
        return Scenario(
            ANY_TURN.description, rules, near_the_end(rules, ANY_TURN, self._rng, rounds)
        )

    def _failure(self, name: str, scenario: Scenario, outcome: Outcome) -> CheckItem:
        fault, candidate = outcome.fault, self._candidate
        assert fault is not None
        # The item shows more of the output than the referee quotes.
        detail = f"Fault: {fault['kind']}. {fault['detail'].partition(LAST_OUTPUT)[0]}"
        if self._is_upload:
            detail = without_flags(detail)
        if outcome.stretched:
            detail += " Its limits had been raised to make up for the machine's load."
        if diagnosis := candidate.diagnose(f"{fault['detail']}\n{outcome.output}"):
            detail, remedy = f"{diagnosis.cause} {detail}", diagnosis.remedy
        else:
            remedy = remedy_for(fault, outcome.output, candidate.manifest, self._limits)
        if outcome.failed_to_start:
            return CheckItem(_STARTS, False, detail, remedy, outcome.output)
        self.failed_game = outcome.record
        detail = f"{detail} That game began with {scenario.description}."
        # Playing the clock's long game again would only double the wait.
        may_be_stale = not (diagnosis or outcome.is_new_process or name == _CLOCK)
        # The fault ended its process, so this shows whether the earlier games were the cause.
        if may_be_stale and self._session.play(scenario).fault is None:
            name = _SECOND_GAME
            remedy = f"As a new process, it passed the same game. {_RESET}"
        elif scenario.rules != candidate.rules[0] and not diagnosis:
            remedy += " If it is not meant for this many seats, list its `seats` in bot.toml."
        return CheckItem(name, False, detail, remedy, outcome.output)

    def _start(self, outcome: Outcome) -> CheckItem:
        took, limit = outcome.usage.startup or 0, self._limits.startup_time
        if took * outcome.own_share <= _SLOW_START * limit:
            return CheckItem(_STARTS, True)
        return CheckItem(
            _STARTS,
            True,
            f"after {format_duration(took)} of {format_duration(limit)}",
            "On a busier machine it would forfeit. Move slow preparation into `build` in bot.toml.",
        )

    def _second_game(self) -> CheckItem:
        """The referee starts a bot again if it ends between games, so only its output can tell."""
        exits = self._session.exits()
        if not exits:
            games = count(len(self._outcomes), "game")
            return CheckItem(_SECOND_GAME, True, f"{games} in one process")
        if crashed := next(filter(CRASH.search, exits), None):
            detail = "It crashed after its first game."
            return CheckItem(_SECOND_GAME, False, detail, _RESET, crashed)
        return CheckItem(
            _SECOND_GAME,
            True,
            f"it exits between games, and was started {len(exits) + 1} times",
            "That is allowed, but slow. Keep reading the stream until the referee ends it.",
        )

    def _clock(self) -> CheckItem:
        limits, warning = self._limits, ""
        moves = moves_until_timeout(self._outcomes, limits)
        # Most of a check's moves are parts of turns, so a bot may be twice as slow as it seems.
        if self._is_upload and moves < 2 * MOVES_IN_A_GAME:
            rules = self._candidate.rules[0]
            scenario = Scenario(
                "a new deal, to see if its bank lasts", rules, rounds=MOVES_IN_A_GAME
            )
            if (outcome := self._session.play(scenario)).fault is not None:
                return self._failure(_CLOCK, scenario, outcome)
        elif moves < MOVES_IN_A_GAME:
            warning = (
                f"At this pace its bank of {format_duration(limits.bank)} lasts about "
                f"{count(int(moves), 'move')}, so it would forfeit a whole game. Stop thinking "
                "before the request's time_left runs out, or take only a share of its bank_left, "
                f"which is safe despite this warning. {_UPLOADS_REFUSED}"
            )
        if not warning and any(outcome.stretched for outcome in self._outcomes):
            warning = (
                "It was late while other programs overloaded this machine, and passed once that "
                "time was given back. Leave a margin before the request's time_left runs out."
            )
        slowest = format_duration(max(self._times(), default=0))
        detail = f"slowest move {slowest} of {format_duration(limits.move_time)}"
        return CheckItem(_CLOCK, True, detail, warning)

    def _memory(self) -> Iterator[CheckItem]:
        """A heap that is only warming up stops growing, so more games tell it from a leak."""
        growth = memory_growth(self._outcomes, self._limits)
        if growth.games_left > _GROWTH_HORIZON:
            return
        scenario = self._last_rounds(self._candidate.rules[0], 1)
        can_confirm = self._is_upload and growth.games_left < _GROWTH_GAMES_OF_AN_UPLOAD
        give_up_at = time.monotonic() + _GROWTH_SECONDS
        for _ in range(_GROWTH_GAMES_OF_AN_UPLOAD if can_confirm else _GROWTH_GAMES):
            outcome = self._session.play(scenario)
            if outcome.fault or outcome.is_new_process or time.monotonic() > give_up_at:
                break
            growth = memory_growth(self._outcomes, self._limits)
            if growth.games_left > _GROWTH_HORIZON:
                return
        grows = f"grows by {format_size(growth.per_game)} with each game"
        limit = f"the limit of {format_size(self._limits.memory)}"
        if outcome.fault is None or not self._is_upload:
            games = count(len(self._outcomes) + int(growth.games_left), "game")
            warning = f"It would reach {limit} after about {games}, and may forfeit. {_RESET}"
            yield CheckItem(_MEMORY, True, f"it {grows}", warning)
        elif outcome.fault["kind"] == "memory":
            detail = f"Its memory {grows}, and it passed {limit} in game {len(self._outcomes)}."
            yield CheckItem(_MEMORY, False, detail, _RESET, outcome.output)
        else:
            yield self._failure(_SECOND_GAME, scenario, outcome)
