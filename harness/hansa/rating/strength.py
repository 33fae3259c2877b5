"""The order-free fit: the strengths that best explain all games at once, and how sure they are."""

import math
from collections.abc import Iterable, Sequence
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
INFORMATION_AT_PAR = 2 / math.pi / DUEL**2
"""The Fisher information of one duel between equals."""

_Z95 = NormalDist().inv_cdf(0.975)
_ALLOWANCE = 1.07
"""A ladder tests a bot less once it looks clear of its neighbours, so some of its luck stays."""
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

    def of(self, players: Sequence[int]) -> tuple[Floats, Floats]:
        """The strengths of these players, and their covariance."""
        known = [place for place, player in enumerate(players) if player in self]
        rows = [self._rows[players[place]] for place in known]
        strengths, covariance = np.zeros(len(players)), np.eye(len(players)) * PRIOR**2
        strengths[known] = self.strengths[rows]
        covariance[np.ix_(known, known)] = self.covariance[np.ix_(rows, rows)]
        return strengths, covariance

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
    guess = start.strengths if start and start.players == players else np.zeros(len(players))
    strengths, information = _maximise(tally.arrays()[0], duel_weight(tally.seats) / 2, guess)
    widen = _ALLOWANCE * np.sqrt(_dispersion(tally, information))
    inverse = np.asarray(np.linalg.inv(information), np.float64)
    covariance = _centred(inverse, np.full(len(players), 1 / len(players)))
    covariance *= np.outer(widen, widen)
    members = set(players if field is None else field).intersection(players) or set(players)
    shares = np.array([player in members for player in players]) / len(members)
    return Fit(players, strengths - shares @ strengths, _centred(covariance, shares))


def duel_weight(seats: int) -> float:
    """The duels of one game share each bot's luck, so each counts for less than a game of two."""
    return 3 / (seats + 1)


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


def _dispersion(tally: Tally, information: Floats) -> Floats:
    """For each player, the factor by which its variance exceeds what the weighted duels suggest.

    The weight is right for equal bots. Duels between unequal ones share less of their luck, so
    they tell more. But a bot that either wins or crashes beats all its rivals or none, so its
    games tell less; that shows in how far its place swings.
    """
    half_wins, played, swings = tally.arrays()
    won, lost = half_wins.sum(axis=1) / 2, half_wins.sum(axis=0) / 2
    weight, rivals = duel_weight(tally.seats), tally.seats - 1
    at_par = np.maximum(won + lost, 1) * weight * INFORMATION_AT_PAR
    closeness = np.minimum((information.diagonal() - PRIOR**-2) / at_par, 1.0)
    expected = weight * (1 + (rivals - 1) / 3 * closeness)
    lead = (won - lost) / played
    allowed = (rivals**2 - lead**2) / (weight * rivals) * played
    prior = _SWING_PRIOR_GAMES * rivals / weight
    seen = (swings - lead**2 * played + prior * expected) / (allowed + prior)
    return np.asarray(np.maximum(seen, expected))
