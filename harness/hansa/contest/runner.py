"""The loop behind every run of many games: schedule, executor, store."""

from collections.abc import Sequence
from typing import TypeVar

from hansa.contest import events
from hansa.contest.events import Observer
from hansa.contest.executors import Executor, Finished, open_executor
from hansa.contest.findings import Findings
from hansa.contest.schedule import Pairing, Schedule
from hansa.contest.settings import Execution
from hansa.errors import HansaError, InfrastructureError
from hansa.failures import classify, log_failure
from hansa.spec import GameSpec, Played, SeatSpec, derive_seed
from hansa.store import Arena, NewGame, Run, Version
from hansa.store.files import command_on

S = TypeVar("S", bound=Schedule)

_POLL_SECONDS = 0.2
_MAX_GIVEN_UP_IN_A_ROW = 5


def play_schedule(schedule: S, execution: Execution, observer: Observer) -> S:
    """Play and store what `schedule` offers, then mark its run as finished.

    The caller holds the run. An interruption loses only the games in play.
    """
    observer(events.Started(schedule))
    _Runner(schedule, observer).play(execution)
    if obstacle := schedule.obstacle():
        command = resume_command(schedule.arena, schedule.run)
        resume = f" To continue, run `{command}`." if schedule.is_resumable else ""
        raise InfrastructureError(f"{obstacle}\nFinished games are stored.{resume}")
    schedule.arena.runs.finish(schedule.run)
    return schedule


def resume_command(arena: Arena, run: Run) -> str:
    """What to type to resume this run."""
    return command_on(arena.path, "resume", run.name)


class _Runner:
    def __init__(self, schedule: Schedule, observer: Observer) -> None:
        self._schedule, self._observer = schedule, observer
        self._arena, self._run = schedule.arena, schedule.run
        self._findings = Findings(self._arena, self._run, observer)
        self._playing: dict[int, Pairing] = {}
        self._given_up_in_a_row = 0

    def play(self, execution: Execution) -> None:
        for exclusion in self._schedule.excluded:
            self._observer(events.Excluded(exclusion))
        if self._schedule.stopped:
            return
        try:
            with open_executor(self._arena, self._run, execution, self._observer) as executor:
                self._prepare(executor)
                self._observer(events.Ready())
                while not self._schedule.stopped and self._step(executor):
                    pass
        finally:
            self._findings.report_unread_params()
            self._findings.report_constant_faults()

    def _prepare(self, executor: Executor) -> None:
        """Build the bots now, so that no build takes CPU time from a game."""
        for version in dict.fromkeys(player.version for player in self._run.players):
            self._apply_rulings(executor)
            if self._schedule.stopped or not self._schedule.may_play(version):
                continue
            try:
                executor.prepare(version)
            except (HansaError, OSError) as raised:
                error = classify(raised)
                error.args = (log_failure(self._arena.path, error),)
                self._set_aside(executor, version, error)
        self._apply_rulings(executor)

    def _step(self, executor: Executor) -> bool:
        """Hand out games, and take in those that have ended. Returns whether to continue."""
        while executor.has_room() and (pairing := self._schedule.next()) is not None:
            if pairing.number not in self._playing:
                self._playing[pairing.number] = pairing
                bots = [player.version for player in pairing.players]
                executor.submit(pairing.number, game_spec(self._run, pairing), bots)
        if not self._playing and not self._schedule.waits:
            return self._apply_rulings(executor)
        outcomes = executor.collect(_POLL_SECONDS)
        # Rulings come first: a bot whose files were erased in mid-game has not faulted.
        self._apply_rulings(executor)
        self._store([outcome for outcome in outcomes if isinstance(outcome, Finished)])
        for outcome in outcomes:
            if isinstance(outcome, Finished) or outcome.number not in self._playing:
                continue
            if outcome.bot is not None:
                self._set_aside(executor, outcome.bot, outcome.error)
            else:
                self._give_up(self._playing.pop(outcome.number), outcome.error)
        return True

    def _apply_rulings(self, executor: Executor) -> bool:
        """Follow the rulings and erasures since the last call. Returns whether there were any."""
        if not self._schedule.is_outdated():
            return False
        before = {exclusion.version for exclusion in self._schedule.excluded}
        self._schedule.reload()
        for exclusion in self._schedule.excluded:
            if exclusion.version not in before:
                self._observer(events.Excluded(exclusion))
        self._withdraw_unwanted(executor)
        return True

    def _withdraw_unwanted(self, executor: Executor) -> None:
        unwanted = [each for each in self._playing.values() if not self._schedule.wants(each)]
        executor.withdraw({pairing.number for pairing in unwanted})
        for pairing in unwanted:
            self._schedule.withdraw(self._playing.pop(pairing.number))

    def _store(self, finished: list[Finished]) -> None:
        games = [
            (self._playing.pop(outcome.number), outcome.played)
            for outcome in finished
            if outcome.number in self._playing
        ]
        ids = store_games(self._arena, self._run, games) if games else []
        for game_id, (pairing, played) in zip(ids, games, strict=True):
            self._given_up_in_a_row = 0
            self._schedule.observe(pairing, played.record)
            if game_id is not None:
                self._observer(events.GameStored(game_id, pairing, played.record))
                self._findings.add(pairing, played)

    def _set_aside(self, executor: Executor, version: Version, error: HansaError) -> None:
        self._arena.runs.mark_set_aside(version, str(error))
        self._schedule.set_aside(version, error)
        self._observer(events.SetAside(version, error))
        self._withdraw_unwanted(executor)

    def _give_up(self, pairing: Pairing, error: HansaError) -> None:
        self._given_up_in_a_row += 1
        if self._given_up_in_a_row >= _MAX_GIVEN_UP_IN_A_ROW:
            raise InfrastructureError(
                f"{self._given_up_in_a_row} games in a row could not be played, through no bot's "
                f"fault: {error}\nStored games are safe. Fix this first."
            )
        self._observer(events.GameGivenUp(pairing, str(error)))
        self._schedule.give_up(pairing)


def store_games(
    arena: Arena, run: Run, games: Sequence[tuple[Pairing, Played]]
) -> list[int | None]:
    """Store games, and return their ids. A bot that played one through is no longer set aside."""
    faultless = {
        player.version
        for pairing, played in games
        for seat, player in enumerate(pairing.players)
        if all(fault["seat"] != seat for fault in played.record.get("faults", []))
    }
    new = [NewGame(each.number, each.players, played, each.deal) for each, played in games]
    with arena.transaction():
        arena.runs.clear_set_aside(faultless)
        return arena.games.add_all(run, new)


def game_spec(run: Run, pairing: Pairing) -> GameSpec:
    """A pairing with its seeds."""
    deal = pairing.number if pairing.deal is None else pairing.deal
    factors = pairing.time_factors or (1.0,) * len(pairing.players)
    seats = tuple(
        SeatSpec(
            name=player.version.name,
            version=player.version.number,
            content_hash=player.version.content_hash,
            params=player.params,
            seed=derive_seed(run.seed, "bot", deal, pairing.attempt, seat, bits=32),
            time_factor=factor,
            transient=seat in pairing.transient,
        )
        for seat, (player, factor) in enumerate(zip(pairing.players, factors, strict=True))
    )
    deal_seed = derive_seed(run.seed, "deal", deal, pairing.attempt)
    return GameSpec(run.rules, run.limits, seats, deal_seed, pairing.opening)
