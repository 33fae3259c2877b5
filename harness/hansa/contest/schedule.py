"""What a schedule gives the runner, and what the runner tells those who watch."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from hansa.record import Record
from hansa.store import Player


@dataclass(frozen=True)
class Pairing:
    """One game of a run."""

    number: int
    """Its place in the run, from 0."""
    players: tuple[Player, ...]
    """By seat."""
    deal: int | None = None
    """Games with one value share their deal, opening and bots' seeds. By default, `number`."""
    opening: int = 0
    time_factors: tuple[float, ...] | None = None


class Schedule(ABC):
    """Chooses a run's games. The run ends when it offers none and none is being played."""

    total: int | None = None
    """How many games the run has, stored ones included, if that is known."""
    done: int = 0
    """How many were stored before this start."""
    waits: bool = False
    """While true, the run goes on when nothing is offered, and asks again a few times a second."""
    stopped: bool = False
    """Once true, the run ends at once. Games in play leave no result."""

    @abstractmethod
    def next(self) -> Pairing | None:
        """The next game, or None if there is none for now."""

    def observe(self, pairing: Pairing, record: Record) -> None:  # noqa: B027 - optional
        """A game was stored. Games finish in any order."""

    def abandon(self, pairing: Pairing) -> None:  # noqa: B027 - optional
        """A game could not be played, through no bot's fault, and will not be tried again."""


class Observer:
    """Follows a run. This one shows nothing."""

    def started(self, done: int, total: int | None) -> None:
        """Play begins, with `done` games already stored."""

    def stored(self, game_id: int, pairing: Pairing, record: Record) -> None:
        """A game was stored."""

    def notice(self, message: str) -> None:
        """Something happened that the organiser should know."""

    def joined(self, worker: str, jobs: int) -> None:
        """A remote worker is ready to play this many games at once."""
