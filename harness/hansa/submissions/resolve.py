"""Finding the bot that a typed BOT means."""

import re
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hansa import resources
from hansa.bots import BuildFailed, Library
from hansa.bots.names import looks_like_a_file
from hansa.bots.reference import Located, as_name, as_path, param_warnings, parse_params
from hansa.config import load_config
from hansa.errors import HansaError
from hansa.reports.uploads import CheckItem
from hansa.spec import SandboxMode, SeatSpec
from hansa.store import Arena, Player, Version
from hansa.store.names import name_key
from hansa.submissions.check.conditions import Conditions
from hansa.submissions.check.report import Checklist, OnItem
from hansa.submissions.check.run import FILES, list_files, run_check
from hansa.submissions.naming import KEPT_BY_OWNER, SAMPLE_PREFIX, sample_names
from hansa.submissions.planner import gets_planner, version_gets_planner
from hansa.submissions.request import SubmitRequest
from hansa.submissions.submit import Rejected, library_of, stored, submit

_SAMPLE = re.compile(r"sample:([A-Za-z]+)(?::(.*))?", re.DOTALL)


def resolve(
    arena: Arena, text: str, *, submit: bool, sandbox: SandboxMode, activate: bool = True
) -> Player:
    """The player that a typed BOT means.

    A path, or a sample bot that this arena lacks, is built. It is then submitted, unchecked, if
    `submit`; else it is stored as a draft. A fixed opponent is submitted without `activate`, and
    becomes active only once it is named as a participant.
    """
    found, params = _find(arena, text)
    if isinstance(found, Path):
        name = _sample_alias(arena, found)
        request = SubmitRequest(found, name, check=False, sandbox=sandbox, activate=activate)
        found = _store(arena, request, as_draft=not submit)
    elif submit and activate and found.bot_id in arena.bots.never_entered():
        arena.bots.add_version(found.name, found.content_hash, found.manifest)
    return arena.bots.player(found, params)


def shadowed_folder(arena: Arena, text: str) -> tuple[Path, Version] | None:
    """A path that holds a bot, and the organiser's different bot that its name means."""
    named = as_name(text)
    bot = arena.bots.named(named.name) if named and named.number is None else None
    if bot is None or bot.entrant_id is not None:
        return None
    path = _other_files(arena, text, bot.current)
    return None if path is None else (path, bot.current)


def check_bot(arena: Arena, text: str, conditions: Conditions, report: OnItem) -> Checklist:
    """Check a typed BOT. A path is built in a temporary folder, so the arena is not changed."""
    found, params = _find(arena, text)
    config, checklist = load_config(arena.path), Checklist(report)
    for warning in param_warnings(params):
        checklist.add(CheckItem("Gets its parameters", True, remedy=warning))
    if isinstance(found, Version):
        if found.entrant_id is not None and not config.submissions.allows_network(uploaded=True):
            conditions = replace(conditions, network=False)
        checklist.add(CheckItem(FILES, True, f"stored as {found.label}"))
        seat = SeatSpec(found.name, found.number, found.content_hash, params)
        planner = version_gets_planner(config, found)
        run_check(library_of(arena), seat, conditions, checklist, play=True, planner=planner)
        return checklist
    with tempfile.TemporaryDirectory(prefix="hansa-check-") as scratch:
        library = Library(Path(scratch), config)
        try:
            source = library.take(found)
        except HansaError as error:
            checklist.add(CheckItem(FILES, False, str(error)))
            return checklist
        list_files(library, source, checklist)
        seat = SeatSpec(source.name, None, source.content_hash, params)
        planner = gets_planner(config, source.name, source.content_hash, None)
        run_check(library, seat, conditions, checklist, play=True, planner=planner)
    return checklist


def _find(arena: Arena, text: str) -> tuple[Version | Path, str]:
    """A submitted name comes first, then a path, then a sample bot. Also gives the parameters."""
    if (match := _SAMPLE.fullmatch(text)) and match[1].lower() in sample_names():
        return resources.sample_bots() / match[1].lower(), parse_params(match[2] or "")
    named = as_name(text)
    if named is not None and (bot := arena.bots.named(named.name)) is not None:
        if named.number is None and bot.entrant_id is not None:
            _require_one_meaning(arena, text, bot.current)
        return arena.bots.find(named.name, named.number), parse_params(named.params)
    located = as_path(text)
    if located is None and named is not None and named.number is None:
        sample = resources.sample_bots() / named.name.lower()
        located = Located(sample, named.params) if sample.is_dir() else None
    if located is not None:
        return located.path, parse_params(located.params)
    if named is not None:
        return arena.bots.find(named.name, named.number), parse_params(named.params)
    if looks_like_a_file(text.partition(":")[0]):
        raise HansaError(f"There is no file or folder {text[:300]!r}. Check the path.")
    raise HansaError(
        f"{text[:300]!r} names no bot. Give a name from `hansa bots`, name@2 for a version, or the "
        "path of a folder, an archive or a .py file."
    )


def _require_one_meaning(arena: Arena, text: str, version: Version) -> None:
    """An entrant chose this name, so it must not silently take the place of a path or a sample."""
    key = name_key(version.name)
    if path := _other_files(arena, text, version):
        other = f"./{path} for the files here"
    elif key in sample_names() and key not in KEPT_BY_OWNER:
        other = f"sample:{key} for the sample bot"
    else:
        return
    raise HansaError(
        f"{version.name} could mean two bots. Write {version.label} for the entrant's, or {other}."
    )


def _other_files(arena: Arena, text: str, version: Version) -> Path | None:
    """The path that `text` also means, if it holds a bot that differs from `version`."""
    with suppress(HansaError, OSError):  # there is no bot at that path
        located = as_path(text)
        if located and library_of(arena).hash_of(located.path) != version.content_hash:
            return located.path
    return None


def _sample_alias(arena: Arena, path: Path) -> str | None:
    """The name for a sample bot whose own name an entrant has."""
    if path.resolve().parent != resources.sample_bots():
        return None
    bot = arena.bots.named(path.resolve().name)
    return SAMPLE_PREFIX + path.resolve().name if bot and bot.entrant_id is not None else None


def _store(arena: Arena, request: SubmitRequest, *, as_draft: bool) -> Version:
    """Build the bot without a check, and submit it or keep it as a draft."""
    try:
        if not as_draft:
            return submit(arena, request).version
        library = library_of(arena)
        config = load_config(arena.path)
        conditions = Conditions.of(config, request.sandbox)
        with stored(arena, library, request.path) as source:
            name, content_hash = request.name or source.name, source.content_hash
            library.build(
                content_hash,
                sandboxed=conditions.sandboxed,
                network=conditions.network,
                planner=gets_planner(config, name, content_hash, None),
            )
            manifest = source.manifest.model_dump(mode="json")
            return arena.bots.draft(name, content_hash, manifest)
    except Rejected as error:
        failed = error.checklist.items[-1]
        raise BuildFailed(f"{request.path}: {failed.detail}", failed.output) from None
    except HansaError as error:
        error.args = (f"{request.path}: {error}",)
        raise
