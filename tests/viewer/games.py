"""Records for the viewer's tests, and a way to open one in the browser."""

import functools

from hansa import Game
from hansa.viewer import replay_html

# Every built-in board, and the pawn.
SETTINGS = [
    ("classic", "hansa-3", 2),
    ("classic", "hansa-3", 3),
    ("classic", "hansa-5", 5),
    ("big-box", "eastern", 4),
    ("big-box", "britannia-3", 3),
    ("big-box", "britannia-5", 5),
]
HOSTILE = "</script><img src=x onerror=alert(1)>\"'&amp;\x1b[2J\n"


@functools.cache
def finished(edition="classic", board="hansa-3", seats=3, seed=1):
    return Game(seats, seed, edition=edition, board=board)._played_out(seed)


def played(*actions, seats=3, **options):
    game = Game(seats, 1, **options)
    for action in actions:
        game.apply(action)
    return game


def refereed(names=("team-a", "blue", "green"), note="Saving up.", detail="over by 0.4s"):
    """A short game with a note and a slow move, which two faults end."""
    game = played(
        *("place t Groningen-Emden:1", "place m Groningen-Emden:2", "end"),
        *("displace t Groningen-Emden:1 pay 1t", "put Emden-Osnabrueck:2", "done", "end"),
    )
    game._forfeit(2)
    for action in ("end", "income 3t", "end"):
        game.apply(action)
    game._forfeit(1)
    return game.record() | {
        "players": [{"name": name, "version": 2} for name in names],
        "notes": [{"seat": 0, "at": 1, "text": note}],
        "faults": [
            {"seat": 2, "kind": "timeout", "at": 7, "detail": detail},
            {"seat": 1, "kind": "crash", "at": 10, "detail": ""},
        ],
        "limits": {"move_time": 1.0, "bank": 10.0},
        "moves": [[0, 0, 3_500_000], [1, 3, 20_000], [0, 4, 500_000]],
    }


def diverging(**changes):
    """A finished game whose 31st action is illegal."""
    record = finished().record()
    record["actions"][30] = "table black"
    return record | changes


def open_replay(page, folder, record, moment=""):
    file = folder / "replay.html"
    file.write_text(replay_html(record), encoding="utf-8")
    page.goto(file.as_uri() + moment)
