"""The typed face of the engine."""

try:
    from hansa._engine import Game
except ImportError:  # ENGINE: drop this guard once the native module is installed
    Game = None

__all__ = ["Game"]
