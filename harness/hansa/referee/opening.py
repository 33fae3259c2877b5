"""The position at which the bots take over: a deal, a seeded opening, or a recorded game."""

import hashlib

from hansa.game import Game
from hansa.spec import GameSpec, derive_seed


def set_up(spec: GameSpec) -> tuple[Game, list[tuple[int, int]]]:
    """The game, and the (seat, id) of each action that has led to it."""
    played: list[tuple[int, int]] = []

    def play(action: int) -> None:
        assert game.to_act is not None
        played.append((game.to_act, action))
        game.apply(action)

    if spec.start is None:
        game = spec.rules.new_game(spec.deal_seed)
    else:
        # Every seat has a bot again, so earlier forfeits do not carry over.
        game = Game.from_record({**spec.start, "faults": []}, at=0)
        for text in spec.start["actions"]:
            play(game.action_id(text))

    # Bots see these actions, so they come from a one-way hash of what decides the bag.
    key = hashlib.blake2b(f"opening/{spec.deal_seed}".encode()).digest()
    while not game.is_over and game.round <= spec.opening:
        choices = _opening_choices(game)
        play(choices[derive_seed(key, len(played)) % len(choices)])
    return game, played


def _opening_choices(game: Game) -> list[int]:
    """Placements, or income when nothing is left to place."""
    legal = game.legal_actions()
    if game.phase == "pawn-setup":
        return legal
    for verb in ("place ", "income "):
        if choices := [action for action in legal if game.action_text(action).startswith(verb)]:
            return choices
    return [game._stand_in()]
