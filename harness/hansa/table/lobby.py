"""The tables that an entrant may open on the site: against the sample bots and its own."""

import secrets
import time
from collections.abc import Sequence

from hansa import contest
from hansa.contest.settings import Execution
from hansa.errors import HansaError
from hansa.spec import Limits, Rules
from hansa.store import Arena, Entrant, StoredTable
from hansa.submissions.practice import opponents
from hansa.table.levels import LEVELS
from hansa.table.request import HUMAN, SEAT_PREFIX, TableRequest
from hansa.text import count

MAX_UNFINISHED = 5
MAX_AN_HOUR = 30
SAMPLES = [name for name in opponents.SAMPLES if name not in LEVELS]


def open_table(
    arena: Arena,
    entrant: Entrant,
    terms: tuple[Rules, Limits],
    against: Sequence[str],
    *,
    seat: int | None,
    guided: bool,
    sandboxed: bool,
) -> StoredTable:
    """`against` has a level, a sample or an own version for each other seat. None is any seat."""
    rules, limits = terms
    if len(against) != rules.seats - 1 or (seat is not None and seat not in range(rules.seats)):
        raise HansaError(
            f"A game here has {rules.seats} seats. Choose one of them, and "
            f"{count(rules.seats - 1, 'opponent')}."
        )
    if len(arena.tables.latest(entrant.id, finished=False, limit=MAX_UNFINISHED)) >= MAX_UNFINISHED:
        raise HansaError(f"You have {MAX_UNFINISHED} unfinished games. Finish one, or give it up.")
    if arena.tables.opened_since(entrant.id, time.time() - 3600) >= MAX_AN_HOUR:
        raise HansaError(f"You may begin {MAX_AN_HOUR} games an hour. Try again later.")
    bots = [_opponent(arena, entrant, text, sandboxed) for text in against]
    bots.insert(secrets.randbelow(rules.seats) if seat is None else seat, SEAT_PREFIX + HUMAN)
    request = TableRequest(
        rules=rules,
        limits=limits,
        execution=Execution(sandbox="on" if sandboxed else "off"),
        bots=bots,
        guided=guided,
        entrant_id=entrant.id,
    )
    return contest.start(arena, request)


def _opponent(arena: Arena, entrant: Entrant, text: str, sandboxed: bool) -> str:
    """As a typed BOT that can mean nothing else, such as a path on the server."""
    if text in LEVELS:
        return SEAT_PREFIX + text
    if text in SAMPLES:
        return f"sample:{text}"
    if not sandboxed:
        raise HansaError("This site has no sandbox, so it runs only the sample bots. Choose those.")
    return opponents.own_version(arena, entrant.id, text).label
