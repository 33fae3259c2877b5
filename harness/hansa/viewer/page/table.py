"""The parts of a table's page that it shares with the viewer, and the places to click."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from hansa.viewer.board.drawing import BoardDrawing
from hansa.viewer.board.relaxation import HOUSE
from hansa.viewer.markup import Cells, join, pair, tag
from hansa.viewer.page import controls, seats
from hansa.viewer.page.legend import legend
from hansa.viewer.text.words import house_names, score_parts

# A game in play has no last frame to say how many places its pieces will need. These suffice.
_ADDED_OFFICES = 12
_EXTRA_OFFICES = 5
_MARKERS = 32


def table_markup(drawing: BoardDrawing, names: Sequence[str], cells: Cells) -> dict[str, Markup]:
    """By name, the parts that show `cells`."""
    board = drawing.board
    room = [f"seat{seat}.marker{at}" for seat in range(len(names)) for at in range(_MARKERS)]
    for index, city in enumerate(board.cities):
        room += [f"extra{index}.{place}" for place in range(_EXTRA_OFFICES)]
        room += [f"green{index}.{place}" for place in range(_ADDED_OFFICES * city.green)]
    last = dict.fromkeys(room, "")
    over = [tag("g", class_="hs-turn ht-hint"), tag("g", _targets(drawing), class_="ht-targets")]
    return {
        "board": drawing.draw(cells, last, over=over, role="group"),
        "seats": join(seats.seat_card(seat, name, cells, last) for seat, name in enumerate(names)),
        "status": controls.status(board, cells),
        "scores": seats.live_scores(list(names), score_parts(board), cells),
        "legend": legend(drawing),
    }


def _targets(drawing: BoardDrawing) -> Iterator[Markup]:
    board, layout = drawing.board, drawing.layout

    def target(shape: str, key: str, name: str, **place: str | float) -> Markup:
        return tag(shape, tag("title", name), data_target=key, data_name=name, **place)

    for index, (route, laid) in enumerate(zip(board.routes, layout.routes, strict=True)):
        # Only as far as its houses, so that the highlight leaves the cities readable.
        points = map(pair, (laid.houses[0], *laid.houses))  # a lone house needs a segment too
        yield target("path", f"route:{index}", route.name, d="M" + "L".join(points))
    for index, (city, box) in enumerate(zip(board.cities, layout.cities, strict=True)):
        corner, size = box.grown(3).corner, 2 * box.grown(3).half
        frame = {"x": corner.real, "y": corner.imag, "width": size.real, "height": size.imag}
        yield target("rect", f"city:{index}", city.name, rx=7, **frame)
    for house, name in house_names(board).items():
        at = drawing.houses[house]
        yield target("circle", f"house:{house}", name, cx=at.real, cy=at.imag, r=HOUSE + 2.5)
    for index, at in enumerate(layout.provinces):
        name = f"Province {board.provinces[index].number}"
        yield target("circle", f"province:{index}", name, cx=at.real, cy=at.imag, r=21)
