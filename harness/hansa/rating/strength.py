"""The order-free fit: the strengths that best explain all games at once, and how sure they are."""

import math
from collections.abc import Iterable
from functools import cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from hansa.rating.skill import BETA
from hansa.rating.tally import Outcome, Tally

Floats = NDArray[np.float64]

PRIOR = 4 * BETA
"""The spread of strengths assumed before any game. It keeps a bot that never loses finite."""
DUEL = BETA * math.sqrt(2)
"""How much the gap between two bots' performances varies."""

_Z95 = NormalDist().inv_cdf(0.975)
_SETTLED = 1e-4
_MAX_STEPS = 60
_TABLE_END, _TABLE_STEPS = 32, 128
_SWING_PRIOR_GAMES = 20


class Fit:
    """Strengths on TrueSkill's scale, with the field's mean as zero.

    A player without games counts as average, with the prior's uncertainty.
    """

    def __init__(self, players: list[int], strengths: Floats, covariance: Floats) -> None:
        self.players = players
        self.strengths = strengths
        self.covariance = covariance
        self._rows = {player: row for row, player in enumerate(players)}

    def __contains__(self, player: int) -> bool:
        return player in self._rows

    def strength(self, player: int) -> float:
        """How far above the field's mean. Players with the same results get the same number."""
        return round(float(self.strengths[self._rows[player]]), 6) + 0.0 if player in self else 0.0

    def error(self, player: int) -> float:
        """The standard error of `strength`."""
        if player not in self:
            return PRIOR
        row = self._rows[player]
        return math.sqrt(max(self.covariance[row, row], 0.0))

    def interval(self, player: int) -> tuple[float, float]:
        """The 95% interval of `strength`."""
        strength, margin = self.strength(player), _Z95 * self.error(player)
        return strength - margin, strength + margin

    def distinct(self, a: int, b: int) -> bool:
        """Whether the games tell the two apart: the 95% interval of their gap leaves out zero."""
        if a not in self or b not in self or a == b:
            return False
        shared = float(self.covariance[self._rows[a], self._rows[b]])
        variance = self.error(a) ** 2 + self.error(b) ** 2 - 2 * shared
        return (self.strength(a) - self.strength(b)) ** 2 > _Z95**2 * variance


def fit(
    games: Tally | Iterable[Outcome],
    field: Iterable[int] | None = None,
    *,
    start: Fit | None = None,
) -> Fit:
    """Fit every player of `games`.

    Strengths are relative to the mean of those in `field` who have played; by default, of all.
    An earlier fit as `start` saves time, but changes the last digits.
    """
    tally = games if isinstance(games, Tally) else Tally(games)
    players = tally.players
    if not players:
        return Fit([], np.zeros(0), np.zeros((0, 0)))
    half_wins, played, swings = tally.arrays()
    guess = start.strengths if start and start.players == players else np.zeros(len(players))
    # The duels of one game share each bot's luck. This weight makes them count for what they tell.
    strengths, information = _maximise(half_wins, 3 / (tally.seats + 1) / 2, guess)
    widen = np.sqrt(_dispersion(half_wins, played, swings, tally.seats))
    covariance = _centred(np.linalg.inv(information), np.full(len(players), 1 / len(players)))
    covariance *= np.outer(widen, widen)
    members = set(players if field is None else field).intersection(players) or set(players)
    shares = np.array([player in members for player in players]) / len(members)
    return Fit(players, strengths - shares @ strengths, _centred(covariance, shares))


def _centred(covariance: Floats, shares: Floats) -> Floats:
    """The covariance once the mean with these shares is taken from every strength."""
    with_mean = covariance @ shares
    return np.asarray(covariance - with_mean[:, None] - with_mean + shares @ with_mean)


def _maximise(half_wins: NDArray[np.int32], weight: float, guess: Floats) -> tuple[Floats, Floats]:
    """The most probable strengths, by Newton's method, and the information matrix there."""
    size = len(guess)
    cells = np.flatnonzero(half_wins)
    winners, losers = np.divmod(cells, size)
    counts = half_wins.ravel()[cells] * weight
    strengths = guess - guess.mean()
    for _ in range(_MAX_STEPS):
        lead = (strengths[winners] - strengths[losers]) / DUEL
        surprise = _surprise(lead)
        pull = counts * surprise / DUEL
        slope = np.bincount(winners, pull, size) - np.bincount(losers, pull, size)
        one_way = np.zeros((size, size))
        one_way.ravel()[cells] = pull * (surprise + lead) / -DUEL
        information = one_way + one_way.T
        np.fill_diagonal(information, PRIOR**-2 - information.sum(axis=1))
        step = np.linalg.solve(information, slope - strengths / PRIOR**2)
        strengths = strengths + step
        if np.abs(step).max() < _SETTLED:
            break
    return strengths, information


def _surprise(lead: Floats) -> Floats:
    """pdf / cdf of the normal distribution: how hard a win with this lead pulls two bots apart."""
    values, slopes = _surprise_table()
    position = (np.minimum(lead, _TABLE_END) + _TABLE_END) * _TABLE_STEPS
    cell = np.maximum(position, 0).astype(np.intp)
    return np.asarray(values[cell] + slopes[cell] * (position - cell))


@cache
def _surprise_table() -> tuple[Floats, Floats]:
    """NumPy has no normal distribution function. Below the table, the curve is a straight line."""
    leads = np.linspace(-_TABLE_END, _TABLE_END, 2 * _TABLE_END * _TABLE_STEPS + 1)
    chances = np.array([math.erfc(x) / 2 for x in (-leads * math.sqrt(0.5)).tolist()])
    values = np.exp(-leads * leads / 2) / math.sqrt(math.tau) / chances
    return values, np.diff(values, append=0.0)


def _dispersion(
    half_wins: NDArray[np.int32], played: NDArray[np.int64], swings: NDArray[np.int64], seats: int
) -> Floats:
    """How many times more each player's place varies than the model allows, and at least 1.

    A bot that either wins or crashes beats all its rivals or none, so its games tell less.
    """
    rivals = seats - 1
    mean = (half_wins.sum(axis=1) - half_wins.sum(axis=0)) / 2 / played
    allowed = (rivals**2 - mean**2) * (seats + 1) / (3 * rivals) * played
    prior = _SWING_PRIOR_GAMES * rivals * (seats + 1) / 3
    return np.asarray(np.maximum((swings - mean**2 * played + prior) / (allowed + prior), 1.0))
