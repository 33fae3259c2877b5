"""Replays a game, and counts what each seat did in it."""

from collections import Counter
from typing import cast

from hansa.game import Game
from hansa.record import Record, forfeits
from hansa.store import SCORE_PARTS
from hansa.v1 import game_pb2 as pb
from hansa.viewer.text.words import ABILITIES

_OFFICE_VERBS = {pb.VERB_OFFICE, pb.VERB_EXTRA_OFFICE, pb.VERB_GREEN_OFFICE}
_SPENDING = {
    pb.VERB_INCOME: "incomes",
    pb.VERB_PLACE: "placements",
    pb.VERB_LIFT: "moves",
    pb.VERB_CLAIM: "claims",
    pb.VERB_DISPLACE: "displacements_given",
}
"""What the verbs that spend an action are counted as, in the phase `turn`."""


def count_game(record: Record, actions: dict[str, pb.Action]) -> list[Counter[str]]:
    """By seat, the counts that `figures.py` names. `actions` is the board's table, by text.

    The decisions of the referee's opening and of a stand-in are not the bot's, and are left out.
    Raises `HansaError` if the record does not replay.
    """
    game = Game.from_record({**record, "faults": []}, at=0)
    seats = [_outcome(record, seat) for seat in range(game.seats)]
    opening, length = record.get("opening", 0), len(record["actions"])
    until = dict.fromkeys(range(game.seats), length) | forfeits(record)
    for at, text in enumerate(record["actions"]):
        seat = game.to_act
        if seat is not None and opening <= at < until[seat] and text in actions:
            _count_decision(game, actions[text], seats[seat])
        game.apply(text)
        if text.startswith("displace") and at < until[victim := cast(int, game.to_act)]:
            seats[victim]["displacements_taken"] += 1
    for counts, held in zip(seats, game.state().seats, strict=True):
        counts["markers_unused"] = len(held.markers)
        counts["markers_taken"] = sum(
            map(len, (held.markers, held.waiting_markers, held.used_markers))
        )
    for seat, _, microseconds in record.get("moves", []):
        seats[seat]["timed_moves"] += 1
        seats[seat]["microseconds"] += microseconds
    return seats


def _outcome(record: Record, seat: int) -> Counter[str]:
    rank, score = record["result"]["ranks"][seat], record["result"]["scores"][seat]
    forfeited = any(fault["seat"] == seat for fault in record.get("faults", []))
    won = int(rank == 1 and not forfeited)
    points = cast(dict[str, int], score)
    return Counter(
        {
            **{f"points.{part}": points[part] for part in (*SCORE_PARTS, "total")},
            "games": 1,
            "wins": won,
            "place": rank,
            "forfeits": int(forfeited),
            f"games.{seat}": 1,
            f"wins.{seat}": won,
            f"place.{seat}": rank,
        }
    )


def _count_decision(game: Game, action: pb.Action, counts: Counter[str]) -> None:
    verb = action.verb
    if verb in _SPENDING and game.phase == "turn":
        counts[_SPENDING[verb]] += 1
        if verb == pb.VERB_CLAIM:
            counts[f"route.{action.route}"] += 1
    elif verb == pb.VERB_END:
        counts["turns"] += 1
        counts["unused_actions"] += game.state().actions_left
    elif verb in _OFFICE_VERBS:
        counts["offices"] += 1
        counts[f"city.{action.city}"] += 1
    elif verb == pb.VERB_UPGRADE:
        ability = ABILITIES[action.ability]
        if not counts[f"upgrades.{ability}"]:
            counts[f"upgraded.{ability}"], counts[f"first_round.{ability}"] = 1, game.round
        counts[f"upgrades.{ability}"] += 1
