"""The bots that are compared: an arena's entries, and the samples."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hansa import resources
from hansa.bots import Library, Manifest
from hansa.bots.intake.selection import Entries
from hansa.config import Config
from hansa.errors import HansaError
from hansa.reports.similar import Lookalike
from hansa.spec import Program
from hansa.store import Arena
from hansa.submissions.deadline import select
from hansa.submissions.naming import sample_names
from hansa.submissions.planner import is_own_sample
from hansa.submissions.season import Season
from hansa.submissions.submit import library_of, program


@dataclass(frozen=True, eq=False)
class Entry:
    """A stored bot."""

    who: Lookalike
    content_hash: str
    library: Library
    build: Callable[..., Program]
    """It takes `sandboxed=`."""

    @property
    def manifest(self) -> Manifest:
        return self.library.manifest(self.content_hash)

    def files(self) -> Entries:
        return self.library.entries(self.content_hash)


def choose_entries(arena: Arena, config: Config, deadline: str | None = None) -> list[Entry]:
    """The active versions, or those of a named deadline, without the arena's own sample bots."""
    if deadline is None:
        versions = arena.bots.active()
    else:
        stage = Season(arena, config.deadlines).get(deadline)
        versions = select(arena, stage.at, stage.extensions).versions
    library = library_of(arena, config)
    owners = {entrant.id: entrant.name for entrant in arena.entrants.all()}
    entries = [
        Entry(
            Lookalike(bot=each.label, entrant=owners.get(each.entrant_id or 0), sample=False),
            each.content_hash,
            library,
            partial(program, arena, each),
        )
        for each in versions
        if not is_own_sample(each.name, each.content_hash, each.entrant_id)
    ]
    if not entries:
        raise HansaError(
            "There is nothing to compare: no bot but the samples was handed in. See `hansa bots`."
        )
    return entries


@contextmanager
def samples() -> Iterator[list[Entry]]:
    """The sample bots and the kits, in a temporary library, so that the arena gains no bot."""
    with tempfile.TemporaryDirectory(prefix="hansa-samples-") as scratch:
        library, found = Library(Path(scratch), Config()), []
        for name in sorted(sample_names()):
            stored = library.take(resources.sample_bots() / name).content_hash
            build = partial(library.build, stored, network=False, planner=True)
            who = Lookalike(bot=f"sample:{name}", entrant=None, sample=True)
            found.append(Entry(who, stored, library, build))
        yield found
