"""How much CPU time a bot got, and how long it waited for a core."""

from bisect import bisect_right
from collections import deque
from collections.abc import Sequence
from time import monotonic

from hansa.sandbox import processes

OVERLOAD_SHARE = 1 / 3
"""The machine counts as overloaded when a bot was starved for this share of its time."""

_SAMPLES = 2000
_DELAY_INTERVAL = 0.04  # a file for each thread is too much to read in every quick game


class CpuMeter:
    """Adds up a bot's CPU time and run-queue delay since the start of its game."""

    def __init__(self) -> None:
        self.cpu_total = 0.0
        """Since the process started."""
        self._cpu_before = 0.0
        self._delays: dict[str, float] = {}
        self._delays_read = 0.0
        self._history = deque([(0.0, 0.0)], maxlen=_SAMPLES)

    @property
    def cpu(self) -> float:
        return max(0.0, self.cpu_total - self._cpu_before)

    def new_game(self) -> None:
        self._cpu_before = self.cpu_total
        self._history.clear()
        self._history.append((0.0, 0.0))

    def sample(self, pids: Sequence[int], *, exact: bool = False) -> None:
        """Unless it is `exact`, the latest delays may be left for the next sample."""
        self.cpu_total = processes.cpu_time(pids)
        if not exact and monotonic() - self._delays_read < _DELAY_INTERVAL:
            return
        self._delays_read = monotonic()
        before, self._delays = self._delays, processes.run_queue_delays(pids)
        added = sum(max(0, delay - before.get(name, 0)) for name, delay in self._delays.items())
        self._history.append((monotonic(), self._history[-1][1] + added))

    def starved(self, elapsed: float, cpu: float, since: float = 0.0) -> float:
        """How much of `elapsed`, in which the bot got `cpu`, it lost to other programs.

        Time without CPU also includes sleep, and run-queue delay also includes waiting for the
        bot's own threads. Only what both measures show can be the work of others.
        """
        first = max(0, bisect_right(self._history, since, key=lambda sample: sample[0]) - 1)
        return max(0.0, min(elapsed - cpu, self._history[-1][1] - self._history[first][1]))
