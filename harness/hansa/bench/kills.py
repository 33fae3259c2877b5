"""`kill -9` of the coordinator or of a slot, at random moments, against an unbroken run."""

import contextlib
import json
import math
import random
import secrets
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from hansa.bench.figure import Figure
from hansa.bench.rig import hansa_command
from hansa.errors import HansaError
from hansa.resources import sample_bots
from hansa.store import Arena

_KILLS = 100
_GAMES = 60
_PATIENCE = 5.0
_NAME = "kills"
# Goes before the sample bot's code: a grandchild that leaves its session, and would outlive it.
_DAEMON = """
import os, time
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        time.sleep(120)
    os._exit(0)
"""


@dataclass
class _Trial:
    """Seeded tournaments of bots that are known by a tag in their parameters."""

    folder: Path
    games: int
    tag: str = field(default_factory=lambda: f"t{secrets.token_hex(8)}")
    rng: random.Random = field(default_factory=lambda: random.Random(1))
    waits: list[float] = field(default_factory=list)
    """For each kill, the seconds until the last process was gone."""

    def start(self, arena: Path, sandbox: str) -> "subprocess.Popen[bytes]":
        """`hansa resume`, or `hansa tournament` if that has not got as far as its run."""
        with Arena.open(arena, create=False) as store:
            exists = store.runs.named(_NAME) is not None
        bots = [f"{self.folder / 'leaver.py'}:tag={self.tag},copy={copy}" for copy in range(3)]
        new = ["tournament", *bots, "--name", _NAME, "--games", str(self.games), "--seed", "1"]
        words = ["resume", _NAME] if exists else [*new, "--move-time", "30s"]
        command = hansa_command(arena, *words, "--sandbox", sandbox)
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def play_broken(self, arena: Path, kills: int, span: float) -> None:
        """Play to the end, with a kill within every `span` seconds until there are `kills`."""
        while True:
            before = len(self.waits)
            with self.start(arena, self.rng.choice(["auto", "off"])) as coordinator:
                while len(self.waits) < kills and not _ends(coordinator, self.rng.random() * span):
                    self._kill_one(coordinator)
            if coordinator.returncode == 0:
                return
            # A command may give up on a game whose slot it has lost three times; nothing else may.
            if coordinator.returncode > 0 and len(self.waits) == before:
                raise HansaError(f"The command failed with no kill: {coordinator.args!r}")

    def _kill_one(self, coordinator: "subprocess.Popen[bytes]") -> None:
        """Kill the coordinator, or with the same chance a slot's keeper or its referee."""
        with contextlib.suppress(psutil.NoSuchProcess):
            whole = psutil.Process(coordinator.pid)
            keepers = whole.children()
            root = self.rng.choice(keepers) if keepers and self.rng.random() < 0.5 else whole
            victim = whole if root is whole else self.rng.choice([root, *root.children()])
            doomed = root.children(recursive=True)
            victim.kill()
            began = time.monotonic()
            while time.monotonic() - began <= _PATIENCE and (
                any(map(_is_alive, doomed)) or (root is whole and self._tagged())
            ):
                time.sleep(0.02)
            self.waits.append(time.monotonic() - began)

    def _tagged(self) -> bool:
        """Whether any bot is alive, even one that was started after the last look."""
        everyone = psutil.process_iter(["environ"])
        return any(self.tag in (p.info["environ"] or {}).get("HANSA_PARAMS", "") for p in everyone)


def measure(scale: float) -> Iterator[Figure]:
    kills, different, tournaments = math.ceil(_KILLS * scale), 0, 0
    with tempfile.TemporaryDirectory() as name:
        trial = _Trial(Path(name), games=_GAMES if scale >= 0.1 else 6)
        (greedy,) = (sample_bots() / "greedy").glob("*.py")
        (trial.folder / "leaver.py").write_text(_DAEMON + greedy.read_text("utf-8"), "utf-8")
        began = time.monotonic()
        trial.play_broken(trial.folder / "unbroken", kills=0, span=0)
        span = (time.monotonic() - began) * (0.5 if scale >= 0.1 else 1)
        expected = _outcome(trial.folder / "unbroken")
        while len(trial.waits) < kills:
            tournaments += 1
            arena = trial.folder / f"broken-{tournaments}"
            trial.play_broken(arena, kills, span)
            different += _outcome(arena) != expected
    left = sum(wait > _PATIENCE for wait in trial.waits)
    yield Figure(f"of {kills} kills left a process for five seconds", left, at_most=0)
    yield Figure("the longest that a process outlived a kill", max(trial.waits) * 1000, "ms")
    name = f"of {tournaments} resumed tournaments differ from the unbroken one"
    yield Figure(name, different, at_most=0)


def _outcome(arena: Path) -> tuple[Any, ...]:
    """The games by number, the standings and the ladder."""
    with Arena.open(arena, create=False) as store:
        games = [
            (number, record["deal"], record["actions"], record["faults"], record["result"])
            for number, record in store.games.records(store.runs.get(_NAME))
        ]
    boards = (
        json.loads(subprocess.check_output(hansa_command(arena, "leaderboard", "--json", *which)))
        for which in (["--tournament", _NAME], [])
    )
    keys = ("rank", "name", "version", "mu", "sigma", "rating", "games", "wins", "faults")
    return games, [[[row[key] for key in keys] for row in board] for board in boards]


def _ends(process: "subprocess.Popen[bytes]", within: float) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(within)
    return process.returncode is not None


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
