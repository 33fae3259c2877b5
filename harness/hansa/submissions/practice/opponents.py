"""Who may take a seat in a practice game: the sample bots, and the entrant's own versions."""

from hansa.bots.reference import as_name
from hansa.errors import HansaError
from hansa.store import Arena, Version
from hansa.store.names import name_key

DEFAULT = "greedy"

# The planners get a fixed effort. With the whole clock, one game would hold the queue for minutes.
SAMPLES = {
    "random": "",
    "greedy": "",
    "scholar": "",
    "builder": "",
    "search": "playouts=100",
    "champion": "effort=300",
}
"""The sample bots on offer, the weakest first, with their parameters as typed."""


def own_versions(arena: Arena, entrant_id: int) -> list[Version]:
    """The newest first."""
    versions = [version for bot in arena.bots.all(entrant_id) for version in bot.versions]
    return sorted(versions, key=lambda version: -version.id)


def own_version(arena: Arena, entrant_id: int, text: str) -> Version:
    """The version that `name` or `name@2` means. Others' bots are treated as unknown."""
    if (named := as_name(text.strip())) and not named.params:
        for bot in arena.bots.all(entrant_id):
            for version in bot.versions if name_key(bot.name) == name_key(named.name) else ():
                if version.number == (named.number or bot.current.number):
                    return version
    raise HansaError(
        f"You have no bot {text[:60]!r}. Choose one of your own versions, such as my-bot@2, "
        f"or one of the sample bots {', '.join(SAMPLES)}."
    )


def opponent(arena: Arena, entrant_id: int, text: str) -> str:
    """A typed opponent as it is stored: a sample's name, or `name@2`."""
    word = text.strip().lower()
    return word if word in SAMPLES else own_version(arena, entrant_id, text).label
