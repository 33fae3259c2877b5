"""Real workers on a Redis of our own, beside local slots, and the coordinator's own cost."""

import contextlib
import shutil
import socket
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from hansa import extras
from hansa.bench.figure import Figure
from hansa.bench.rig import copies, hansa_command, server, temporary_rig
from hansa.errors import HansaError
from hansa.record import Record

_SECONDS = 8.0


def measure(scale: float) -> Iterator[Figure]:
    """Workers, Redis and the coordinator share the cores that the local run has to itself."""
    extras.require("cluster")
    rounds, stamps = [], list[float]()

    def one_game(record: Record) -> int:
        return 1

    with temporary_rig() as rig, _cluster(rig.folder) as url:
        for _ in range(3 if scale >= 1 else 1):
            local = rig.rate("greedy", one_game, _SECONDS * scale, jobs=2)
            rounds.append((local, rig.rate("greedy", one_game, _SECONDS * scale, 2, url)))
        bots = copies("greedy")
        games = max(4, round(60 * scale))
        rig.play(bots, lambda _: stamps.append(time.process_time()), games=games, broker=url)
    local, remote = map(statistics.median, zip(*rounds, strict=True))
    yield Figure("games of `greedy`, two local jobs", local, "/s")
    yield Figure("the same on two workers", remote, "/s")
    ratio = statistics.median(remote / local for local, remote in rounds)
    yield Figure("two workers against two local jobs", ratio, "x", at_least=0.85)
    cost = (stamps[-1] - stamps[0]) / (len(stamps) - 1)
    yield Figure("the coordinator's processor time for a game, polling included", cost * 1e3, "ms")
    yield Figure("games that one coordinator can take in, at that cost", 1 / cost, "/s")


@contextlib.contextmanager
def _cluster(folder: Path) -> Iterator[str]:
    """The address of a Redis on loopback, with two workers of one job each."""
    if shutil.which("redis-server") is None:
        raise HansaError("This benchmark starts its own Redis. Install `redis-server`.")
    with socket.create_server(("127.0.0.1", 0)) as trial:
        port = trial.getsockname()[1]
    url = f"redis://127.0.0.1:{port}/0"
    redis = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with contextlib.ExitStack() as servers:
        servers.enter_context(server(redis, "Ready to accept"))
        for name in ("one", "two"):
            worker = hansa_command(folder / name, "worker", "--broker", url, "--jobs", "1")
            servers.enter_context(server([*worker, "--name", name], "Ready for games"))
        yield url
