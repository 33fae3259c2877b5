"""One seat in one game, before its first request and after its last."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

from hansa._engine import RULES, GameLoop
from hansa.referee import faults
from hansa.referee.events import Disconnected, Timeout
from hansa.referee.faults import BotFault
from hansa.referee.players.bot import Bot, LocalBot
from hansa.referee.players.human import HumanPlayer
from hansa.referee.players.meter import OVERLOAD_SHARE
from hansa.referee.players.remote import External
from hansa.referee.slot.ipc import Assignment
from hansa.referee.supervision.pausing import grace_period, running, wait_until_idle
from hansa.referee.supervision.pool import EXIT_TIMEOUT, Pool
from hansa.referee.supervision.watchdog import Watchdog
from hansa.spec import Program, Usage
from hansa.units import MIB, format_duration

_FLUSH_REMINDER = (
    "If it has printed a reply, it must end the line with a newline and flush standard output."
)


@dataclass(frozen=True)
class SeatTerms:
    """What the game loop tells a seat's bot, and holds it to."""

    move_time: float
    bank: float
    memory_mib: int
    cores: int
    seed: int
    has_clock: bool
    engine_revision: int

    @classmethod
    def of(cls, assignment: Assignment, index: int) -> "SeatTerms":
        limits, seat = assignment.spec.limits, assignment.spec.seats[index]
        program = assignment.programs[index]
        move_time = limits.move_time * seat.time_factor
        times = (micros / 1e6 for who, _, micros in assignment.earlier("moves") if who == index)
        overrun = sum(max(0.0, seconds - move_time) for seconds in times)
        return cls(
            move_time=move_time,
            bank=max(0.0, limits.bank * seat.time_factor - overrun),
            memory_mib=min(limits.memory // MIB, 2**32 - 1),
            cores=limits.cores,
            seed=seat.seed,
            has_clock=isinstance(program, Program),
            engine_revision=program.engine_revision if isinstance(program, Program) else RULES,
        )


@dataclass(frozen=True)
class GameContext:
    """What the seats of a game share."""

    assignment: Assignment
    pool: Pool
    watchdog: Watchdog
    loop: GameLoop


class Seat:
    """Gets a bot ready, and then either sends it the result or ends it for a fault."""

    bot: Bot
    """From `listen` or `join` on."""

    def __init__(self, context: GameContext, index: int) -> None:
        self.index = index
        self.log = ""
        self.usage = Usage()
        self.elapsed = 0.0
        """Once it has left: its start-up time, and all that it was charged."""
        self.has_forfeited = self.timed_out_under_load = False
        self._assignment, self._loop = context.assignment, context.loop
        self._pool, self._watchdog = context.pool, context.watchdog
        self._spec = self._assignment.spec.seats[index]
        self._program = self._assignment.programs[index]
        self._limits = self._assignment.spec.limits
        self._startup: float | None = None

    def listen(self) -> None:
        """Open an external seat's port."""
        if isinstance(self._program, External):
            self.bot = self._pool.listen(self._program)

    def join(self, *, warm: bool = True) -> None:
        """Get the bot ready for its first request. After a `BotFault`, call `forfeit`."""
        if isinstance(self._program, Program):
            sandboxed = self._assignment.sandboxed
            self.bot = self._pool.take(
                self._spec, self._program, self._limits, sandboxed=sandboxed, warm=warm
            )
        try:
            with running(self.bot):
                self._greet()
        except BotFault as fault:
            if not self.bot.games:
                raise
            # Until it has a request, a warm bot may end: it is between games.
            self._dismiss(fault)
            self.join(warm=False)

    def forfeit(self, fault: BotFault) -> BotFault:
        """End the bot for `fault`. Returns the fault in full."""
        self.has_forfeited = True
        return self._dismiss(self._explain_timeout(fault) if isinstance(fault, Timeout) else fault)

    def leave(self) -> None:
        """Tell the bot the result, unless it has forfeited. Whatever it does now is no fault."""
        if self.has_forfeited:
            return
        bot = self.bot
        with running(bot):
            self._loop.send_end(self.index, bot.connection)
            wait_until_idle(bot, self._watchdog, self._grace_period())
        bot.games += 1
        if isinstance(bot, LocalBot):
            self._watchdog.inspect(bot)
            bot.first_game_memory = bot.first_game_memory or bot.memory
            self._measure(bot, bot.memory)
            if not self._assignment.fresh and bot.connection.is_open:
                self.log += bot.take_output()
                self._pool.keep_warm(bot)
                return
        has_exited = self._pool.let_exit(bot)
        self.log += bot.take_output()
        if not has_exited:
            self.log += f"[stopped: it did not exit within {format_duration(EXIT_TIMEOUT)}]\n"
        self._pool.end(bot)

    def _greet(self) -> None:
        bot, connection = self.bot, self.bot.connection
        if not bot.games:
            began = monotonic()
            try:
                self._start_up("say hello", lambda: connection.said_hello)
            finally:
                self._startup = monotonic() - began
        self._loop.send_start(self.index, connection)
        if not bot.speaks_lines:  # a program that is slow to read its line pays from its clock
            self._start_up("read its GameStart", lambda: connection.is_flushed)
        wait_until_idle(bot, self._watchdog, self._grace_period())
        if bot.games and (bot.has_ended() or not connection.is_open):
            raise Disconnected

    def _start_up(self, step: str, is_done: Callable[[], bool]) -> None:
        bot, connection = self.bot, self.bot.connection
        budget = self._limits.startup_time if isinstance(bot, LocalBot) else math.inf
        if not self._watchdog.wait(bot, lambda: is_done() or not connection.is_open, budget):
            problem = f"It did not {step} within the start-up time of {format_duration(budget)}."
            fault = BotFault("startup", problem + faults.last_output(bot.output()))
            raise self._with_cpu_time(fault, budget, connection.cpu_time())
        connection.check()

    def _explain_timeout(self, timeout: Timeout) -> BotFault:
        cpu = self._loop.cpu_time_of_move(self.bot.connection)
        fault = self._with_cpu_time(timeout, timeout.used, cpu)
        is_first_move = sum(seat == self.index for seat, _, _ in self._loop.moves) == 1
        if self.bot.speaks_lines and is_first_move and not self.bot.games:
            return faults.with_sentence(fault, _FLUSH_REMINDER)
        return fault

    def _with_cpu_time(self, fault: BotFault, elapsed: float, cpu: float | None) -> BotFault:
        """`fault`, with what the bot got of the last `elapsed` seconds."""
        if cpu is None or not isinstance(bot := self.bot, LocalBot):
            return fault
        bot.meter.sample(bot.process.members, exact=True)
        starved = bot.meter.starved(elapsed, cpu, since=monotonic() - elapsed)
        self.timed_out_under_load = starved > elapsed * OVERLOAD_SHARE
        return faults.with_cpu_time(fault, cpu, overloaded=self.timed_out_under_load)

    def _dismiss(self, fault: BotFault) -> BotFault:
        bot = self.bot
        if isinstance(fault, Disconnected):
            if bot.fault is None:
                self._pool.let_exit(bot)  # a crashing bot may still be saying why
            fault = bot.fault or bot.explain_exit()
        if isinstance(bot, LocalBot):
            fault = faults.with_earlier_games(fault, bot.games, bot.first_game_memory)
            self._measure(bot, memory=0)
        bot.fail(fault)
        self.log += bot.take_output()
        self._pool.end(bot)
        return fault

    def _measure(self, bot: LocalBot, memory: int) -> None:
        self.elapsed = (self._startup or 0.0) + self._loop.charged(self.index)
        cpu = bot.meter.cpu
        self.usage = Usage(memory, self._startup, cpu, bot.meter.starved(self.elapsed, cpu))
        bot.meter.new_game()

    def _grace_period(self) -> float:
        return grace_period(self.bot, self._limits.move_time * self._spec.time_factor)


class HumanSeat(Seat):
    """A person's seat. It has no process to start, and is told nothing: its owner sees the game."""

    bot: HumanPlayer

    def join(self, *, warm: bool = True) -> None:
        self.bot = HumanPlayer()
        self._watchdog.wait(self.bot, self._has_read_greeting, math.inf)

    def leave(self) -> None:
        self.bot.close()

    def _has_read_greeting(self) -> bool:
        self.bot.is_asked()
        return self.bot.connection.said_hello
