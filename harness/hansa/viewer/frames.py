"""Turns positions into cells, and a game into the differences between its frames.

The page's script knows nothing of the game: it copies cells into the elements bound to them.
A cell is a named text, such as the piece on one house. A cell that is not named is empty.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from hansa._engine import DESK
from hansa.record import Score, forfeits
from hansa.text import count
from hansa.units import format_duration
from hansa.v1 import game_pb2 as pb
from hansa.viewer.board import symbols
from hansa.viewer.board.drawing import BoardDrawing
from hansa.viewer.board.geometry import unit
from hansa.viewer.markup import Cells, pair, shift
from hansa.viewer.replay import Position, Replay, Step
from hansa.viewer.text.commentary import Commentary
from hansa.viewer.text.words import MARKERS, ordinal

Frame = dict[str, str]

_HOVER = 11 - 21j
HOUSE_VERBS = {pb.VERB_PLACE, pb.VERB_DISPLACE, pb.VERB_LIFT, pb.VERB_PUT, pb.VERB_REMOVE}
CITY_VERBS = {pb.VERB_OFFICE, pb.VERB_EXTRA_OFFICE, pb.VERB_GREEN_OFFICE, pb.VERB_SWAP}


@dataclass(frozen=True)
class Frames:
    """All the frames of a game."""

    changes: list[Frame]
    """By moment, the cells that differ from the moment before."""
    last: Cells
    """The final value of every cell that is ever filled."""

    @classmethod
    def of(cls, replay: Replay, commentary: Commentary, drawing: BoardDrawing) -> "Frames":
        """The frames of a replayed game."""
        states = [position.state for position in replay.positions]
        tracks = [
            _track(states, _houses_key, lambda state: _houses(drawing, state)),
            _track(states, _cities_key, lambda state: _cities(drawing, state)),
            _track(states, _routes_key, lambda state: _routes(drawing.board, state)),
            _marks(replay, drawing),
            _captions(replay, commentary),
            _clocks(replay),
            map(_status, states),
            *(_seat_track(replay, seat) for seat in range(replay.setup.seats)),
        ]
        changes: list[Frame] = [{} for _ in states]
        for track in tracks:
            for change, (old, new) in zip(changes, pairwise([{}, *track]), strict=True):
                if new is not old:
                    change.update(dict.fromkeys((key for key in old if key not in new), ""))
                    change.update(item for item in new.items() if old.get(item[0]) != item[1])
        return cls(changes, {key: value for change in changes for key, value in change.items()})


def board_cells(drawing: BoardDrawing, state: pb.State) -> Frame:
    """The pieces on the board in one position."""
    return _houses(drawing, state) | _cities(drawing, state) | _routes(drawing.board, state)


def position_cells(drawing: BoardDrawing, position: Position) -> Frame:
    """The board, the status and what each seat holds, in one position."""
    state = position.state
    cells = board_cells(drawing, state) | _status(state)
    for seat, (held, score) in enumerate(zip(state.seats, position.scores, strict=True)):
        cells |= {f"seat{seat}.{key}": value for key, value in _seat(held, score)}
    return cells


def _track(
    states: Iterable[pb.State],
    key: Callable[[pb.State], object],
    cells: Callable[[pb.State], Frame],
) -> Iterator[Frame]:
    """One part of each frame. It is computed again only when its `key` changes."""
    known: object = None
    frame: Frame = {}
    for state in states:
        if (now := key(state)) != known:
            known, frame = now, cells(state)
        yield frame


def _houses_key(state: pb.State) -> object:
    return state.house_owners[:], state.house_shapes[:], len(state.lifted)


def _houses(drawing: BoardDrawing, state: pb.State) -> Frame:
    cells = _pieces("house", state.house_owners, state.house_shapes)
    for place, piece in enumerate(in_hand(drawing.board, state)):
        cells[f"lifted{place}"] = symbols.piece(piece.owner, piece.shape)
        cells[f"lifted{place}.at"] = f"{shift(drawing.houses[piece.house] + _HOVER)} rotate(14)"
    return cells


def in_hand(board: pb.Board, state: pb.State) -> list[pb.LiftedPiece]:
    """The pieces that wait to be put down, in that order. A displaced one is on its route."""
    pieces, answer = list(state.lifted), state.displacement
    if state.phase == pb.PHASE_DISPLACED and not answer.down:
        houses = board.routes[answer.route].houses
        middle = houses[len(houses) // 2]
        pieces.append(pb.LiftedPiece(owner=answer.owner, shape=answer.shape, house=middle))
    return pieces


def _pieces(prefix: str, owners: Iterable[int], shapes: Iterable[int]) -> Frame:
    places = enumerate(zip(owners, shapes, strict=True))
    return {
        f"{prefix}{i}": symbols.piece(owner, shape) for i, (owner, shape) in places if owner >= 0
    }


def _cities_key(state: pb.State) -> object:
    added = state.extra_offices[:], state.green_offices[:]
    return state.office_owners[:], state.office_shapes[:], state.table_owners[:], added


def _cities(drawing: BoardDrawing, state: pb.State) -> Frame:
    cells = _pieces("office", state.office_owners, state.office_shapes)
    cells |= _pieces("table", state.table_owners, [pb.SHAPE_MERCHANT] * len(state.table_owners))
    added: Counter[tuple[str, int]] = Counter()
    for kind, offices in (("extra", state.extra_offices), ("green", state.green_offices)):
        for office in offices:
            place = added[kind, office.city]
            cells[f"{kind}{office.city}.{place}"] = symbols.piece(office.owner, office.shape)
            added[kind, office.city] += 1
    for city, controller in enumerate(state.city_controllers):
        cells[f"row{city}"] = drawing.cities[city].row_transform(
            added["extra", city], added["green", city]
        )
        if controller >= 0:
            cells[f"controller{city}"], cells[f"flag{city}"] = (
                str(controller + 1),
                symbols.flag(controller),
            )
        elif drawing.board.cities[city].green:
            cells[f"vacant{city}"] = "yes"
    return cells


def _routes_key(state: pb.State) -> object:
    return state.route_markers[:], state.HasField("pawn"), state.pawn


def _routes(board: pb.Board, state: pb.State) -> Frame:
    cells = {
        f"marker{i}": symbols.marker(kind) for i, kind in enumerate(state.route_markers) if kind
    }
    if state.HasField("pawn"):
        cells[f"pawn{state.pawn}"] = symbols.PAWN
        cells |= {f"open{route}": "yes" for route in board.provinces[state.pawn].routes}
    return cells


def _status(state: pb.State) -> Frame:
    cells = {
        "round": str(state.round),
        "completed": str(state.completed_cities),
        "bag": str(state.bag),
    }
    if state.HasField("to_act"):
        own_turn = state.to_act == state.turn_seat
        waiting = "sets the pawn" if state.phase == pb.PHASE_PAWN_SETUP else "displaced"
        doing = f"{count(state.actions_left, 'action')} left" if own_turn else waiting
        cells[f"seat{state.to_act}.doing"] = doing
    return cells


def _seat_track(replay: Replay, seat: int) -> Iterator[Frame]:
    known: object = None
    frame: Frame = {}
    for state, scores in replay.positions:
        if (now := (state.seats[seat], scores[seat])) != known:
            known, frame = now, {f"seat{seat}.{key}": value for key, value in _seat(*now)}
        yield frame


def _seat(held: pb.SeatState, score: Score) -> Iterator[tuple[str, str]]:
    for part, points in score.items():
        yield f"score.{part}", str(points)
    for name, pile in (("supply", held.supply), ("stock", held.stock)):
        yield f"{name}.traders", str(pile.traders)
        yield f"{name}.merchants", str(pile.merchants)
    for ability, steps in DESK.items():
        upgrades = getattr(held.desk, ability)
        yield ability, steps[upgrades]
        yield f"{ability}.step", str(upgrades + 1)
    markers = [
        *((kind, "ready") for kind in held.markers),
        *((kind, "waiting") for kind in held.waiting_markers),
        *((kind, "used") for kind in held.used_markers),
        *[(pb.MARKER_UNSPECIFIED, "to be placed")] * held.plate,
    ]
    for place, (kind, use) in enumerate(markers):
        yield f"marker{place}", symbols.marker(kind) or symbols.FACE_DOWN
        yield f"marker{place}.use", use
        yield f"marker{place}.target", f"marker:{kind}"
        yield f"marker{place}.name", f"Marker: {MARKERS.get(kind, 'face down')}, {use}"
    if held.linked:
        yield "linked", "yes"


def _marks(replay: Replay, drawing: BoardDrawing) -> Iterator[Frame]:
    yield {}
    steps = zip(replay.steps, replay.positions, strict=False)
    for _, turn in groupby(steps, key=lambda each: each[1].turn):
        yield from turn_marks(drawing, (step for step, _ in turn))


def turn_marks(drawing: BoardDrawing, steps: Iterable[Step]) -> Iterator[Frame]:
    """After each step, highlights all that they have touched so far, the last most strongly."""
    touched: Frame = {}
    for step in steps:
        places = _places(drawing.board, step)
        frame = touched | dict.fromkeys(places, "last") | {"actor": str(step.seat + 1)}
        if step.origin is not None and step.origin != step.action.house:
            frame["arrow"] = arrow(drawing.houses[step.origin], drawing.houses[step.action.house])
        touched |= dict.fromkeys(places, "turn")
        yield frame


def _places(board: pb.Board, step: Step) -> list[str]:
    action = step.action
    if action.verb in HOUSE_VERBS:
        return [f"at-house{action.house}"]
    if action.verb in CITY_VERBS:
        return [f"at-city{action.city}"]
    if action.verb in (pb.VERB_CLAIM, pb.VERB_MARKER):
        return [f"at-route{action.route}"]
    if action.verb in (pb.VERB_PAWN, pb.VERB_STEP):
        return [f"at-province{action.province}"]
    if action.verb == pb.VERB_TABLE:
        return [f"at-city{board.table_city}"]
    if action.verb == pb.VERB_INCOME:
        return [f"seat{step.seat}.at-supply"]
    if action.verb == pb.VERB_USE:
        return [f"seat{step.seat}.at-markers"]
    if action.verb == pb.VERB_UPGRADE:
        return [f"seat{step.seat}.at-ability{action.ability}"]
    return []


def arrow(start: complex, end: complex) -> str:
    """A curved arrow between two houses."""
    bow = (start + end) / 2 + unit(end - start) * -1j * max(34, abs(end - start) * 0.16)
    back = unit(bow - end)
    tail, tip = start + unit(bow - start) * 15, end + back * 19
    barbs = [pair(tip + back * complex(11, side * 7)) for side in (-1, 1)]
    return f"M{pair(tail)}Q{pair(bow)} {pair(tip)}M{barbs[0]}L{pair(tip)} {barbs[1]}"


def _captions(replay: Replay, commentary: Commentary) -> list[Frame]:
    """What has just happened. A note stays until its seat stops deciding."""
    frames: list[Frame] = [{} for _ in replay.positions]
    frames[0]["caption"] = "The game is set up."
    forfeits: list[tuple[int, int]] = []
    for turn in commentary.turns:
        notes: dict[int, str] = {}
        for line in turn.lines:
            frame = frames[line.at]
            if line.kind == "fault":
                frame["fault"] = f"{frame.get('fault', '')} {commentary.sentence(line)}".strip()
                frame["caption"], frame["speaker"] = "", symbols.piece(line.seat, pb.SHAPE_TRADER)
                forfeits.append((line.at, line.seat))
                notes.pop(line.seat, None)
            elif line.kind == "note":
                notes[line.seat] = frame["note"] = commentary.sentence(line, turn)
            else:
                frame["caption"] = commentary.sentence(line)
                frame["speaker"] = symbols.piece(line.seat, pb.SHAPE_TRADER)
                frame["note"] = notes.get(line.seat, "")
    for at, seat in forfeits:
        for frame in frames[at:]:
            frame[f"seat{seat}.forfeited"] = "forfeited"
    if replay.divergence is None and commentary.result:
        frames[-1]["outcome"] = commentary.outcome
        for seat, rank in enumerate(commentary.result["ranks"]):
            frames[-1][f"seat{seat}.rank"] = ordinal(rank)
    return frames


def _clocks(replay: Replay) -> Iterator[Frame]:
    """The time that each seat has been charged, and what is left of its bank."""
    record = replay.record
    limits, players = record.get("limits", {}), record.get("players", [])
    factors = [player.get("time_factor", 1) for player in players] or [1] * replay.setup.seats
    used = [0.0] * replay.setup.seats
    banks = [limits.get("bank", 0) * factor for factor in factors]
    out_at = forfeits(record)
    # A move is charged with its first action, or with the forfeit if that comes first.
    charges = [
        (min(at + 1, out_at.get(seat, len(record["actions"]))), seat, microseconds)
        for seat, at, microseconds in record.get("moves", [])
    ]
    due = sorted(charges, reverse=True)
    frame: Frame = {}
    for moment in range(replay.last + 1):
        changed = [] if moment else list(range(len(used)))
        while due and due[-1][0] <= moment:
            _, seat, microseconds = due.pop()
            used[seat] += microseconds / 1e6
            banks[seat] -= max(0, microseconds / 1e6 - limits.get("move_time", 0) * factors[seat])
            changed.append(seat)
        for seat in changed:
            frame = frame | {
                f"seat{seat}.time": format_duration(used[seat]),
                f"seat{seat}.bank": format_duration(max(0, banks[seat])),
            }
        yield frame
