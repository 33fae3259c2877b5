"""The arrays, against the protocol's account of the same positions."""

import numpy as np
import pytest

from hansa import Game, HansaError, rl
from hansa._engine import combinations


def one_hot(rows, columns, cells):
    table = np.zeros((rows, columns), int)
    for row, column in cells:
        table[row, column] += 1
    return table


def expected(game, viewer, board):
    """docs/learning.md, in numpy."""
    state, n = game.state(), game.seats
    answer = state.displacement

    def pieces(found):
        found = [(row, owner, shape) for row, owner, shape in found if owner >= 0]
        cells = [(row, (owner - viewer) % n) for row, owner, _ in found]
        return cells + [(row, n) for row, _, shape in found if shape == 2]

    houses = pieces(zip(range(128), state.house_owners, state.house_shapes, strict=False))
    houses += [(each.house, n + 1) for each in state.lifted] + [(h, n + 2) for h in answer.placed]
    spaces, cities = [], [(city, 2 * n + 1) for city in state.spent_permits]
    for index, city in enumerate(board.cities):
        row = [(state.office_owners[o.index], state.office_shapes[o.index]) for o in city.offices]
        green = [(o.owner, o.shape) for o in state.green_offices if o.city == index]
        spaces += (green + [(-1, 0)] * 8)[:8] if city.green else row
        if (controller := state.city_controllers[index]) >= 0:
            cities.append((index, (controller - viewer) % n))
            cities += [(index, 2 * n)] * all(owner >= 0 for owner, _ in row)
    cities += [(o.city, n + (o.owner - viewer) % n) for o in state.extra_offices]
    routes = [(route, marker - 1) for route, marker in enumerate(state.route_markers) if marker]
    routes += [(state.claimed_route, 7)] * state.HasField("claimed_route")
    routes += [(answer.route, 7)] * state.HasField("displacement")
    hand = [(1 + at, each.owner, each.shape) for at, each in enumerate(state.lifted)]
    hand += [(0, answer.owner, answer.shape)] * (state.HasField("displacement") and not answer.down)
    order = [(seat % n, state.seats[seat % n]) for seat in range(viewer, viewer + n)]
    table = [
        (at, (owner - viewer) % n) for at, owner in enumerate(state.table_owners) if owner >= 0
    ]
    counts = [state.round, state.actions_left, state.completed_cities, state.bag]
    counts += [state.bag_exhausted, state.free_move, state.free_move_deferred]
    counts += [state.pieces_left + answer.extras_left]
    counts += [state.placeable.traders, state.placeable.merchants]
    counts += [state.move_kind == kind for kind in (1, 2, 3)]
    return {
        "houses": one_hot(len(state.house_owners), n + 3, houses),
        "offices": one_hot(len(spaces), n + 1, pieces((i, *s) for i, s in enumerate(spaces))),
        "cities": one_hot(len(board.cities), 2 * n + 2, cities),
        "routes": one_hot(len(board.routes), 8, routes),
        "table": one_hot(len(board.table_spaces), n, table),
        "pawn": one_hot(len(board.provinces), 1, [(state.pawn, 0)] * state.HasField("pawn")),
        "seats": np.array([seat_row(game, seat, held) for seat, held in order]),
        "markers": np.array([marker_row(held) for _, held in order]),
        "hand": one_hot(6, n + 1, pieces(hand)),
        "phase": one_hot(12, 1, [(state.phase - 1, 0)]),
        "shown_marker": one_hot(8, 1, [(state.shown_marker, 0)])[1:],
        "counts": np.array(counts, int)[:, None],
    }


def seat_row(game, seat, held):
    piles = [
        count for pile in (held.supply, held.stock) for count in (pile.traders, pile.merchants)
    ]
    desk = [getattr(held.desk, name) for name in ("keys", "actions", "privilege", "book", "bags")]
    rest = [held.points, game.scores()[seat]["total"], held.linked, held.plate, seat]
    return [*piles, *desk, *rest, game.turn_seat == seat, game.to_act == seat]


def marker_row(held):
    piles = (held.markers, held.waiting_markers, held.used_markers)
    return [list(pile).count(kind) for pile in piles for kind in range(1, 8)]


@pytest.mark.parametrize(("edition", "board", "seats"), combinations())
def test_each_part_says_what_the_public_state_says(edition, board, seats):
    game = Game(seats, 3, edition=edition, board=board)
    parts, printed = rl.layout(game), game.setup().board
    for at, action in enumerate(game._played_out(3).history()):
        game.apply(action)
        if at % 25 and (game.phase == "turn" or at % 3):
            continue
        viewer = at % seats
        seen, wanted = rl.observe(game, seat=viewer), expected(game, viewer, printed)

        assert list(parts) == list(wanted)
        for name, table in wanted.items():
            assert np.array_equal(seen["observation"][parts[name]], table), (name, at)
        legal = game.legal_actions() if viewer == game.to_act else []
        assert np.flatnonzero(seen["action_mask"]).tolist() == legal
        hidden = rl.observe(game.resample(at), seat=viewer)["observation"]
        assert np.array_equal(hidden, seen["observation"])


def test_an_unknown_version_or_seat_is_refused():
    with pytest.raises(HansaError, match="version 1"):
        rl.observe(Game(), version=2)
    with pytest.raises(HansaError, match="seats 0 to 2"):
        rl.observe(Game(), seat=3)
