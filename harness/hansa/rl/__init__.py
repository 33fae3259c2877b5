"""Learning on the engine: observations, a PettingZoo environment and a batched one.

docs/learning.md describes the arrays. Only `env` needs the `rl` extra.
"""

from typing import TYPE_CHECKING

from hansa.rl._arrays import BoardChoice, Observation, layout, observe
from hansa.rl._batch import Batch, Step

if TYPE_CHECKING:
    from hansa.rl._pettingzoo import Environment

__all__ = ["Batch", "Observation", "Step", "env", "layout", "observe"]


def env(
    seats: int = 3,
    *,
    edition: str = "classic",
    board: BoardChoice = None,
    version: int = 1,
    render_mode: str | None = None,
) -> "Environment":
    """One game as a PettingZoo `AECEnv`, with the agents `seat_0`, `seat_1` and so on."""
    from hansa import extras

    extras.require("rl")
    from hansa.rl._pettingzoo import Environment

    return Environment(seats, edition, board, version, render_mode)
