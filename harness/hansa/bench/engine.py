"""The engine's speed, natively and from Python, beside OpenSpiel's chess if it is installed."""

import random
import statistics
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from importlib import util
from typing import Any

from hansa._engine import bench_playouts
from hansa.bench.figure import Figure
from hansa.game import Game

_TRIALS = 5
_CHESS_MIDGAME = 40  # plies


def measure(scale: float) -> Iterator[Figure]:
    """Each figure is the median of five trials. Ours and the peer's take turns."""
    for seats in (2, 3, 5):
        trials = [bench_playouts(seats, 0.2 * scale) for _ in range(_TRIALS)]
        rate = statistics.median(decisions / seconds for _, decisions, seconds in trials)
        name = f"native decisions with the legal list, {seats} seats, one core"
        yield Figure(name, rate, "/s", at_least=3e6)

    lines = [_hansa_line(seed) for seed in range(20)]
    midgame = Game(3, 0)
    for action in lines[0][: len(lines[0]) // 2]:
        midgame.apply(action)
    timings: list[Callable[[], float]] = [
        partial(_hansa_steps, lines),
        partial(_copy_time, midgame.copy),
    ]
    if util.find_spec("pyspiel"):
        timings += _chess_timings()
    trials_by_kind = zip(*([timing() for timing in timings] for _ in range(_TRIALS)), strict=True)
    step, copy, *peer = map(statistics.median, trials_by_kind)
    yield Figure("legal_actions and apply from Python", 1 / step, "/s")
    yield Figure("copy from Python, in mid-game", copy * 1e9, "ns")
    if peer:
        yield Figure("OpenSpiel chess: legal_actions and apply_action", 1 / peer[0], "/s")
        yield Figure("OpenSpiel chess: clone, in mid-game", peer[1] * 1e9, "ns")
        yield Figure("steps, against OpenSpiel chess", peer[0] / step, "x", at_least=4)
        yield Figure("copies, against OpenSpiel chess", peer[1] / copy, "x", at_least=5)


def _hansa_line(seed: int) -> list[int]:
    """The actions of a whole game by the playout policy."""
    return Game(3, seed)._played_out(seed).history()


def _hansa_steps(lines: list[list[int]]) -> float:
    began = time.perf_counter()
    for seed, line in enumerate(lines):
        game = Game(3, seed)
        for action in line:
            game.legal_actions()
            game.apply(action)
    return (time.perf_counter() - began) / sum(map(len, lines))


def _copy_time(copy: Callable[[], object], calls: int = 20_000) -> float:
    return timeit.timeit(copy, number=calls) / calls


def _chess_timings() -> list[Callable[[], float]]:
    import pyspiel

    chess, rng = pyspiel.load_game("chess"), random.Random(0)

    def random_game(plies: int) -> Any:
        state = chess.new_initial_state()
        while not state.is_terminal() and len(state.history()) < plies:
            state.apply_action(rng.choice(state.legal_actions()))
        return state

    lines = [random_game(200).history() for _ in range(20)]

    def steps() -> float:
        began = time.perf_counter()
        for line in lines:
            state = chess.new_initial_state()
            for action in line:
                state.legal_actions()
                state.apply_action(action)
        return (time.perf_counter() - began) / sum(map(len, lines))

    return [steps, partial(_copy_time, random_game(_CHESS_MIDGAME).clone)]
