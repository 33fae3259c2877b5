"""Finding games. Each filter walks an index from its newest end, so a page takes constant time."""

from collections.abc import Collection
from dataclasses import dataclass

from hansa.store.database import Database

_NO_END = 1 << 62


@dataclass(frozen=True)
class GameFilter:
    """Which games. The default is all of them."""

    players: Collection[int] | None = None
    """Ids, of which any one must have played."""
    run_id: int | None = None
    ladder_id: int | None = None
    faulted: bool = False
    """Only games with a fault; with `players`, a fault of theirs."""
    public: bool = False
    """Only games of tournaments that are not private, and of ladder runs."""


def game_ids(db: Database, wanted: GameFilter, limit: int | None, before: int | None) -> list[int]:
    """The highest ids below `before` that match, descending."""
    low, high = _id_range(db, wanted)
    values = {
        "low": low,
        "high": high if before is None else min(high, before - 1),
        "run": wanted.run_id,
        "ladder": wanted.ladder_id,
        "limit": -1 if limit is None else limit,
    }
    checks = ["1"]
    checks += ["g.run_id = :run"] * (wanted.run_id is not None)
    checks += ["g.ladder_id = :ladder"] * (wanted.ladder_id is not None)
    checks += ["g.public"] * wanted.public
    source, column, walks = _index(db, wanted)
    query = f"""SELECT {column} FROM {source} AND {column} BETWEEN :low AND :high
        AND {" AND ".join(checks)} ORDER BY {column} DESC LIMIT :limit"""
    found: set[int] = set()
    for key, public in walks:
        found.update(db.column(query, values | {"key": key, "public": public}))
    return sorted(found, reverse=True)[:limit]


def _index(db: Database, wanted: GameFilter) -> tuple[str, str, list[tuple[int, int]]]:
    """The narrowest index, its column of game ids, and each (:key, :public) to walk it with."""
    column, keys, publics = "g.id", [0], [1] if wanted.public else [0, 1]
    if wanted.players is not None:
        index = "seats_faulted" if wanted.faulted else "seats_by_player"
        source = f"""seats s INDEXED BY {index} CROSS JOIN games g ON g.id = s.game_id
            WHERE s.player_id = :key AND s.public = :public"""
        source += " AND s.fault IS NOT NULL" * wanted.faulted
        column, keys = "s.game_id", list(wanted.players)
    elif wanted.faulted:
        source = "games g INDEXED BY games_faulted WHERE g.faulted AND g.public = :public"
    elif wanted.run_id is not None:
        source, publics = "games g INDEXED BY games_by_run WHERE 1", [0]
    else:
        source = """games g INDEXED BY games_by_ladder
            WHERE g.ladder_id = :key AND g.public = :public"""
        keys = db.column("SELECT id FROM ladders WHERE id = coalesce(?, id)", [wanted.ladder_id])
    return source, column, [(key, public) for key in keys for public in publics]


def _id_range(db: Database, wanted: GameFilter) -> tuple[int, int]:
    """Bounds that spare a walk the games played before and after the wanted run or ladder."""
    if wanted.run_id is not None:
        parts = [("run_id = ?", [wanted.run_id])]
        if wanted.public and not db.value(
            "SELECT public FROM games WHERE run_id = ? LIMIT 1", [wanted.run_id]
        ):
            return 1, 0
    elif wanted.ladder_id is not None:
        parts = [("ladder_id = ? AND public = ?", [wanted.ladder_id, public]) for public in (0, 1)]
    else:
        return 1, _NO_END
    ends = [
        db.value(f"SELECT {end}(id) FROM games WHERE {condition}", values)
        for condition, values in parts
        for end in ("min", "max")
    ]
    ids = [end for end in ends if end is not None]
    return min(ids, default=1), max(ids, default=0)
