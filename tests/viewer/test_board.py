"""The drawing, measured in Chromium."""

import itertools
import json
import random
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from hansa import Game
from hansa.viewer import board_svg
from tests.browser import browser, page  # noqa: F401
from tests.viewer.games import SETTINGS, finished

# With a marker on every route, a piece on every house and a flag on every city: [owner, box].
FULL_BOARD = """() => {
  const show = (selector, href) =>
    document.querySelectorAll(selector).forEach((use) => use.setAttribute("href", href));
  show(".hb-marker:not([href])", "#hansa-marker-1");
  show(".hb-piece", "#hansa-piece-0-2");
  show(".hb-pawn", "#hansa-pawn");
  show(".hb-city > use", "#hansa-flag-0");
  const box = (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return [element.closest("g")?.textContent ?? element.textContent, left, top, right, bottom];
  };
  const all = (selector, root = document) => [...root.querySelectorAll(selector)].map(box);
  const parts = ".hb-name, .hb-badge-text, .hb-badge use, .hb-space, .hb-shield, :scope > use";
  return {
    paper: all(".hb-paper")[0],
    things: all(".hb-city, .hb-house, .hb-marker, .hb-province, .hb-region-name, .hb-rose"),
    cities: [...document.querySelectorAll(".hb-city")].map((city) => ({
      rim: all(".hb-rim", city)[0],
      parts: all(parts, city),
      contents: all(".hb-name, .hb-badge-text, .hb-space, .hb-office[href]", city),
    })),
  };
}"""


def overlaps(boxes):
    return [
        (a[0], b[0])
        for a, b in itertools.combinations(boxes, 2)
        if min(a[3], b[3]) > max(a[1], b[1]) and min(a[4], b[4]) > max(a[2], b[2])
    ]


def outside(boxes, frame):
    return [
        box[0]
        for box in boxes
        if box[1] < frame[1] or box[2] < frame[2] or box[3] > frame[3] or box[4] > frame[4]
    ]


def assert_tidy(page, game):  # noqa: F811
    page.set_content(board_svg(game))
    drawn = page.evaluate(FULL_BOARD)
    board = game.setup().board
    least = len(board.cities) + sum(len(route.houses) + 1 for route in board.routes)
    assert len([box for box in drawn["things"] if box[3] > box[1]]) >= least
    assert overlaps(drawn["things"]) == []
    assert outside(drawn["things"], drawn["paper"]) == []
    for city in drawn["cities"]:
        assert overlaps(city["parts"]) == []
        assert outside(city["contents"], city["rim"]) == []


def own_board(places, routes, houses=3):
    cities = [
        {"name": f"Town{n}", "x": x, "y": y, "offices": [{"shape": "trader", "privilege": "white"}]}
        for n, (x, y) in enumerate(places)
    ]
    routes = [
        {"id": f"Road{n}", "cities": [f"Town{a}", f"Town{b}"], "houses": houses, "tavern": n < 3}
        for n, (a, b) in enumerate(routes)
    ]
    return {
        "id": "own",
        "players": [3],
        "completed_cities_limit": 2,
        "cities": cities,
        "routes": routes,
    }


def ring(size):
    return [(n, (n + 1) % size) for n in range(size)]


def shaken_hansa(seed):
    board, chance = json.loads(Game(3, 0)._board_source()), random.Random(seed)
    for city in board["cities"]:
        city["x"] += chance.randint(-35, 35)
        city["y"] += chance.randint(-35, 35)
    return board | {"id": "shaken"}


OWN_BOARDS = {
    "a ring": own_board([(0, 0), (1000, 0), (1000, 1000), (0, 1000)], ring(4), houses=8),
    "a row": own_board([(100 * n, 500) for n in range(6)], ring(6)[:-1]),
    "one spot": own_board([(500, 500)] * 3, ring(3)),
    "parallel routes": own_board([(0, 0), (900, 100)], [(0, 1), (0, 1), (1, 0)]),
    "a grid": own_board(
        [(n % 8 * 140, n // 8 * 240) for n in range(40)],
        [(n, n + 1) for n in range(40) if n % 8 < 7] + [(n, n + 8) for n in range(3, 32)],
        houses=2,
    ),
    "shaken": shaken_hansa(1),
}


@pytest.mark.parametrize("setting", SETTINGS, ids=str)
def test_nothing_overlaps_on_a_built_in_board(page, setting):  # noqa: F811
    assert_tidy(page, finished(*setting))


@pytest.mark.parametrize("name", OWN_BOARDS)
def test_nothing_overlaps_on_a_users_board(page, name):  # noqa: F811
    assert_tidy(page, Game(3, 1, board=OWN_BOARDS[name]))


def test_a_tangled_board_is_still_drawn():
    chance = random.Random(1)
    places = [(chance.randrange(1000), chance.randrange(1000)) for _ in range(6)]
    board = own_board(places, itertools.combinations(range(6), 2), houses=4)
    assert board_svg(Game(3, 1, board=board)).count('class="hb-house"') == 15 * 4


def test_another_process_draws_the_same():
    code = "import hansa; print(hansa.Game(2, 5)._repr_svg_(), end='')"
    drawn = subprocess.run([sys.executable, "-X", "utf8", "-c", code], capture_output=True)
    assert drawn.stdout.decode() == board_svg(Game(2, 5))


def test_the_drawing_is_xml_and_a_boards_title_stays_text():
    board = OWN_BOARDS["a ring"] | {"title": '"><script>&'}
    root = ElementTree.fromstring(board_svg(Game(3, 1, board=board)))
    assert root.tag == "{http://www.w3.org/2000/svg}svg"
    assert root.get("aria-label") == 'The board: "><script>&'


def test_a_drawings_styles_reach_nothing_outside_it(page):  # noqa: F811
    page.set_content(board_svg(Game(3, 1)))
    selectors = page.evaluate("[...document.styleSheets[0].cssRules].map((r) => r.selectorText)")
    parts = [part for text in selectors for part in re.sub(r"\(.*\)", "", text).split(",")]
    assert len(parts) > 50
    assert all(part.strip().startswith(".hansa-board") for part in parts)
    paper = page.evaluate("getComputedStyle(document.querySelector('.hb-paper')).fill")
    assert paper == "rgb(239, 227, 196)"


def test_only_a_game_with_a_pawn_shows_provinces_and_open_routes():
    game = Game(2, 1)
    game.apply("pawn 6")
    drawing = board_svg(game)
    assert drawing.count('class="hb-province"') == 16
    assert drawing.count('data-open="yes"') == 3
    assert 'class="hb-province"' not in board_svg(Game(3, 1))
