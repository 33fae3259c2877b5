"""Hansa Arena: an engine, a referee and ladders for bots that play Hansa Teutonica.

The public Python API is this module, `hansa.sdk`, `hansa.rl` and the messages in `hansa.v1`.
Every other module serves the `hansa` command and may change.
"""

from hansa.errors import HansaError, IllegalAction
from hansa.game import Game

__all__ = ["Game", "HansaError", "IllegalAction"]
