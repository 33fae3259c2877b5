"""Real tournaments in a temporary arena, for the referee's benchmarks."""

import contextlib
import tempfile
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from hansa.contest.entries import resolve
from hansa.contest.schedule import Observer, Pairing
from hansa.contest.settings import Execution, run_seed
from hansa.contest.tournament import Format, create_tournament, play_tournament
from hansa.errors import HansaError
from hansa.record import Record
from hansa.spec import Limits, Rules
from hansa.store import Arena


class Enough(Exception):  # noqa: N818 - no error
    """Raised by whoever is told of a stored game, to end the tournament there."""


@dataclass(frozen=True)
class Rig:
    """An arena, and a folder for the bots that are submitted to it."""

    folder: Path
    arena: Arena

    def write_bot(self, name: str, source: str) -> str:
        """A lone `.py` bot, as a user would name it."""
        path = self.folder / f"{name}.py"
        path.write_text(textwrap.dedent(source))
        return str(path)

    def play(
        self,
        bots: list[str],
        on_stored: Callable[[Record], None],
        *,
        games: int = 1_000_000,
        jobs: int = 1,
        limits: Limits | None = None,
    ) -> None:
        """A seeded round robin of three seats, in the sandbox wherever that works."""
        players = [resolve(self.arena, bot, submit=True, sandbox="auto") for bot in bots]
        seed, form = run_seed("bench"), Format(games=games)
        run = create_tournament(
            self.arena, players, Rules.choose(3), limits or Limits(), seed, form=form
        )
        with contextlib.suppress(Enough):
            play_tournament(self.arena, run, Execution(jobs=jobs), _Telling(on_stored))


@contextlib.contextmanager
def temporary_rig() -> Iterator[Rig]:
    with tempfile.TemporaryDirectory() as folder, Arena.open(Path(folder, "arena")) as arena:
        yield Rig(Path(folder), arena)


def copies(bot: str, count: int = 3) -> list[str]:
    return [f"{bot}:copy={number}" for number in range(count)]


class _Telling(Observer):
    def __init__(self, on_stored: Callable[[Record], None]) -> None:
        self._on_stored = on_stored

    def stored(self, game_id: int, pairing: Pairing, record: Record) -> None:
        self._on_stored(record)

    def notice(self, message: str) -> None:
        if "blamed" in message:
            raise HansaError(f"The benchmark's tournament did not go smoothly. {message}")
