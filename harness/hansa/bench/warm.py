"""A large field against a small one, which shows what starting bots costs."""

import time
from collections.abc import Iterator

from hansa.bench.measurement import Measurement
from hansa.bench.temporary_arena import copies, temporary_arena

_GAMES, _BOTS, _SEATS = 600, 60, 3
_BOT = "python"  # the kit


def measure(scale: float) -> Iterator[Measurement]:
    """Each bot plays 30 games at any scale. Both rates include starting the slot and its bots."""
    bots = max(_SEATS + 1, round(_BOTS * scale))
    games = _GAMES * bots // _BOTS
    # The small field plays before and after the large one, since a machine's speed drifts.
    before, large, after = (_games_per_second(field, games) for field in (_SEATS, bots, _SEATS))
    small = (before + after) / 2
    yield Measurement(f"{games} games among {_SEATS} Python bots, one job", small, "/s")
    yield Measurement(f"{games} games among {bots} Python bots", large, "/s")
    yield Measurement("the large field against the small one", large / small, "x", at_least=0.8)


def _games_per_second(bots: int, games: int) -> float:
    with temporary_arena() as temporary:
        temporary.play(copies(_BOT), lambda _: None, games=1)  # builds it
        started, stored_at = time.perf_counter(), list[float]()
        temporary.play(
            copies(_BOT, bots), lambda _: stored_at.append(time.perf_counter()), games=games
        )
    return games / (stored_at[-1] - started)
