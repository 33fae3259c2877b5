"""The batched environment beside one PettingZoo environment, on the same recorded games."""

import statistics
import time
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from hansa import rl
from hansa.bench.figure import Figure
from hansa.game import Game

_GAMES, _STEPS, _TRIALS = 1024, 200, 5
_LINES = 32


def measure(scale: float) -> Iterator[Figure]:
    """A step applies an action and gives the observation and mask: alone, then with choosing."""
    # Which markers a deal holds changes what is legal, so each line is played on its own deal.
    games = max(1, round(_GAMES * min(1, scale)))
    batch = rl.Batch(games)
    batch.reset(0)
    lines = [batch.game(index)._played_out(index).history() for index in range(games)]
    steps = min(_STEPS, *map(len, lines))
    actions = np.array([line[:steps] for line in lines]).T.copy()
    trials = [
        (_single(steps), _batched(rl.Batch(games, threads=1), actions), _batched(batch, actions))
        for _ in range(_TRIALS)
    ]
    single, one_thread, batched = map(statistics.median, zip(*trials, strict=True))
    yield Figure("steps of one PettingZoo environment", single, "/s")
    yield Figure(f"steps of a batch of {games:,} games, one thread", one_thread, "/s")
    yield Figure("the same on all cores", batched, "/s")
    yield Figure("that, against the PettingZoo environment", batched / single, "x", at_least=20)
    loops = [(_single_loop(steps), _batched_loop(batch, steps)) for _ in range(_TRIALS)]
    single, batched = map(statistics.median, zip(*loops, strict=True))
    yield Figure("steps of the PettingZoo environment, with its `sample(mask)`", single, "/s")
    yield Figure("steps of the batch, with its `sample()`", batched, "/s")
    yield Figure("that, against the PettingZoo environment", batched / single, "x", at_least=20)


def _single(steps: int) -> float:
    env, seconds = rl.env(), 0.0
    for seed in range(_LINES):
        env.reset(seed)
        game: Game = env.game
        line = game._played_out(seed).history()[:steps]
        began = time.perf_counter()
        for _, action in zip(env.agent_iter(), line, strict=False):
            env.last()
            env.step(action)
        seconds += (time.perf_counter() - began) / len(line)
    return _LINES / seconds


def _batched(batch: rl.Batch, actions: NDArray[np.int64]) -> float:
    batch.reset(0)
    began = time.perf_counter()
    for row in actions:
        batch.step(row)
    return actions.size / (time.perf_counter() - began)


def _single_loop(steps: int) -> float:
    env, began = rl.env(), time.perf_counter()
    for seed in range(_LINES):
        env.reset(seed)
        for agent in env.agent_iter(steps):
            env.step(env.action_space(agent).sample(env.last()[0]["action_mask"]))
    return _LINES * steps / (time.perf_counter() - began)


def _batched_loop(batch: rl.Batch, steps: int) -> float:
    games, began = len(batch.reset(0).done), time.perf_counter()
    for _ in range(steps):
        batch.step(batch.sample())
    return games * steps / (time.perf_counter() - began)
