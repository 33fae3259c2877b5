"""What a person can click, and which of the engine's legal actions each click means.

A *target* is something on the page: `house:3`, `route:1`, `city:7`, `province:2`, `ability:4`,
`marker:3`, `income`, or one of the buttons. No rule is decided here.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hansa.errors import IllegalAction
from hansa.game import Game
from hansa.v1 import game_pb2 as pb
from hansa.viewer.frames import CITY_VERBS, HOUSE_VERBS, in_hand
from hansa.viewer.text.words import ABILITIES, MARKERS, PRIVILEGES, SHAPES, pieces

_DONE: dict[int, str] = {
    pb.PHASE_DISPLACED: "No more extras",
    pb.PHASE_REWARD: "Take nothing",
    pb.PHASE_REMOVE: "Remove no more",
    pb.PHASE_PAWN: "Leave the pawn",
    pb.PHASE_EFFECT: "Decline",
}
_NOTHING_HERE = "That has no part in this decision."


class Choice(NamedTuple):
    """A legal action, as the page is sent it."""

    action: int
    label: str
    targets: list[str]
    """The first is highlighted. A click on any of them offers this choice."""
    button: str | None
    """The words of a button for its last target."""
    shape: str | None
    """Of the piece that it places, so that the page can filter by the piece in hand."""
    confirm: bool
    """Whether to ask first, even if nothing else is offered there."""


def choices(game: Game, setup: pb.Setup) -> list[Choice]:
    """One for each legal action. Putting down the piece in hand comes first, as the prompt asks."""
    state, found = game.state(), []
    legal = (setup.actions[each] for each in game.legal_actions())
    for action in sorted(legal, key=lambda action: action.verb != pb.VERB_PUT):
        label, targets = _label(setup.board, state, action), _targets(setup.board, action)
        button = "Income" if action.verb == pb.VERB_INCOME else None
        if action.verb not in (
            *HOUSE_VERBS,
            pb.VERB_INCOME,
            pb.VERB_MARKER,
            pb.VERB_STEP,
            pb.VERB_PAWN,
        ):
            button, targets = label, [*targets, f"button:{action.id}"]
        places = action.verb in (pb.VERB_PLACE, pb.VERB_DISPLACE)
        confirm = action.verb in (pb.VERB_DISPLACE, pb.VERB_STEP)
        shape = SHAPES[action.shape] if places else None
        found.append(Choice(action.id, label, targets, button, shape, confirm))
    return found


def _targets(board: pb.Board, action: pb.Action) -> list[str]:
    verb = action.verb
    if verb in HOUSE_VERBS:
        return [f"house:{action.house}"]
    if verb in (pb.VERB_CLAIM, pb.VERB_MARKER):
        return [f"route:{action.route}", *(f"house:{h}" for h in board.routes[action.route].houses)]
    if verb in CITY_VERBS:
        return [f"city:{action.city}"]
    if verb == pb.VERB_TABLE:
        return [f"city:{board.table_city}"]
    if verb == pb.VERB_UPGRADE:
        return [f"ability:{action.ability}"]
    if verb in (pb.VERB_PAWN, pb.VERB_STEP):
        return [f"province:{action.province}"]
    if verb == pb.VERB_USE:
        return [f"marker:{action.marker}"]
    return ["income" if verb == pb.VERB_INCOME else "finish"]


def _label(board: pb.Board, state: pb.State, action: pb.Action) -> str:
    shape, city = SHAPES.get(action.shape), board.cities[action.city].name
    route = board.routes[action.route].name
    match action.verb:
        case pb.VERB_END:
            return "End turn"
        case pb.VERB_DONE:
            return _DONE[state.phase]
        case pb.VERB_INCOME:
            return f"Take {pieces(action.pieces)}"
        case pb.VERB_PLACE:
            return f"Place {'an extra' if state.phase == pb.PHASE_DISPLACED else 'a'} {shape}"
        case pb.VERB_DISPLACE:
            return f"Displace it with a {shape}, and pay {pieces(action.pieces)}"
        case pb.VERB_LIFT:
            return "Pick this piece up"
        case pb.VERB_PUT:
            return f"Put the {SHAPES[in_hand(board, state)[0].shape]} here"
        case pb.VERB_REMOVE:
            return "Remove this piece"
        case pb.VERB_CLAIM:
            return f"Claim {route}"
        case pb.VERB_OFFICE:
            return f"Open an office in {city}"
        case pb.VERB_EXTRA_OFFICE:
            return f"Extra office in {city}, with a {shape}"
        case pb.VERB_GREEN_OFFICE:
            return f"Open an office in {city}, with a {shape}"
        case pb.VERB_UPGRADE:
            return f"Upgrade {ABILITIES[action.ability]}"
        case pb.VERB_TABLE:
            points = board.table_spaces[action.space].points
            return f"Take the {PRIVILEGES[action.privilege]} prestige space, for {points}"
        case pb.VERB_USE:
            return f"Use {MARKERS[action.marker]}"
        case pb.VERB_SWAP:
            return f"Swap offices {action.space + 1} and {action.space + 2} in {city}"
        case pb.VERB_MARKER:
            return f"Lay the marker on {route}"
        case pb.VERB_STEP:
            return "Spend an action to move the pawn here"
        case _:
            return "Move the pawn here"


def why_not(game: Game, setup: pb.Setup, target: str, shape: str) -> str:
    """The engine's reason against what a click most likely meant. `shape` is the piece in hand."""
    state = game.state()
    there = [each for each in setup.actions if target in _targets(setup.board, each)]
    for verb in _meant(setup.board, state, target):
        meant = [each for each in there if each.verb == verb]
        meant = [each for each in meant if SHAPES.get(each.shape, shape) == shape] or meant
        if reasons := list(_reasons(game, meant)):
            # Of the ways to pay or to take income, most are wrong for their own sake.
            return next((each for each in reasons if "exactly" not in each), reasons[0])
    return _NOTHING_HERE


def _meant(board: pb.Board, state: pb.State, target: str) -> Sequence[int]:
    """The verbs that a click may have meant, the likeliest first."""
    kind, _, number = target.partition(":")
    by_phase: dict[int, int] = {
        pb.PHASE_MARKER: pb.VERB_MARKER,
        pb.PHASE_REMOVE: pb.VERB_REMOVE,
        pb.PHASE_SWAP: pb.VERB_SWAP,
        pb.PHASE_EFFECT: pb.VERB_GREEN_OFFICE,
    }
    likely = [by_phase[state.phase]] if state.phase in by_phase else []
    if kind == "house" and number.isdecimal() and int(number) < len(state.house_owners):
        owner = state.house_owners[int(number)]
        if owner < 0:
            puts = state.phase == pb.PHASE_MOVE or in_hand(board, state)
            likely.append(pb.VERB_PUT if puts else pb.VERB_PLACE)
        elif state.phase == pb.PHASE_TURN and owner != state.to_act:
            likely.append(pb.VERB_DISPLACE)
        else:
            likely.append(pb.VERB_LIFT)
    others = (pb.VERB_CLAIM, pb.VERB_OFFICE, pb.VERB_UPGRADE, pb.VERB_PAWN, pb.VERB_USE)
    return [*likely, *others, pb.VERB_GREEN_OFFICE, pb.VERB_INCOME, pb.VERB_END]


def _reasons(game: Game, actions: Sequence[pb.Action]) -> Iterator[str]:
    for action in actions:
        try:
            game.copy().apply(action.id)
        except IllegalAction as refusal:
            yield reason_of(refusal)


def reason_of(refusal: IllegalAction) -> str:
    """Without the action's notation, which comes first."""
    return str(refusal).partition(". ")[2] or str(refusal)
