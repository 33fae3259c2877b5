"""A turn in words, whether it was played or is only suggested."""

from collections.abc import Sequence

from hansa.game import Game
from hansa.viewer.replay import Position, Step, steps_between
from hansa.viewer.text.commentary import kind_of
from hansa.viewer.text.narration import Narrator
from hansa.viewer.text.words import capitalised


def steps_from(game: Game, actions: Sequence[int | str]) -> list[Step]:
    """The decisions that these actions make, on a copy of `game`."""
    game, table = game.copy(), game.setup().actions
    ids = [game.action_id(action) if isinstance(action, str) else action for action in actions]
    positions = [Position.of(game)]
    for action in ids:
        game.apply(action)
        positions.append(Position.of(game))
    return list(steps_between([table[action] for action in ids], positions))


def told_steps(game: Game, actions: Sequence[int | str]) -> list[Step]:
    """Those decisions of the seat to act that change something."""
    own = [step for step in steps_from(game, actions) if step.seat == game.to_act]
    return [step for step in own if kind_of(step) != "minor"] or own


def sentences(game: Game, steps: Sequence[Step], names: Sequence[str]) -> list[str]:
    """A sentence for each decision in `game`, without its subject. `names` are by seat."""
    narrator = Narrator(game.setup().board, list(names))
    return [capitalised(narrator.describe(step)) for step in steps]
