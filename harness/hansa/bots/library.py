"""Bots' files, named by their hash, and the builds made from them. It needs no database."""

import os
import re
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from hansa import disk
from hansa.bots import seals
from hansa.bots.build import cache
from hansa.bots.build.environments import Environments
from hansa.bots.build.failures import Inconclusive
from hansa.bots.build.program import build_program, load_program, runtime_of, save_program
from hansa.bots.build.rewritten import rewritten_files
from hansa.bots.build.steps import Steps
from hansa.bots.diagnosis import Diagnosis, diagnose, diagnose_build, find_warnings
from hansa.bots.intake.archives import open_archive
from hansa.bots.intake.selection import Entries, read_manifest, select_all
from hansa.bots.intake.source import UNLIMITED, hash_files, name_of, open_source, write_zip
from hansa.bots.intake.tree import DiskFolder
from hansa.bots.manifest import Manifest
from hansa.config import Config
from hansa.errors import BotError, HansaError, InfrastructureError
from hansa.spec import Program

_HASH = re.compile(r"[0-9a-f]{64}")
_read_thoroughly: set[Path] = set()


class DamagedFiles(InfrastructureError):  # noqa: N818 - reads as what happened
    """The library's copy of a bot's files is missing, or does not match its hash."""

    def __init__(self, content_hash: str, state: str) -> None:
        super().__init__(
            f"The arena's copy of the bot's files is {state} (library/files/{content_hash[:12]}…). "
            "Submit the same files again to repair it, or restore that folder from a backup."
        )
        self.content_hash = content_hash


@dataclass(frozen=True)
class Source:
    """A bot's files, once they are stored."""

    content_hash: str
    manifest: Manifest
    name: str
    """From its manifest, else from the name of its folder or file."""
    files: int
    size: int
    is_new: bool
    """The library did not have these files before."""
    undeclared_names: tuple[str, ...] = ()
    """Its files whose names came in a zip, in an unknown code page."""


class Library:
    """Files, builds and environments under one folder. Several processes may share it.

    Everything but `files/` is a cache.
    """

    def __init__(self, root: Path, config: Config) -> None:
        self._root, self._config = root.resolve(), config
        self._environments = self._root / "environments"

    @contextmanager
    def scratch(self, root: Path, config: Config) -> Iterator["Library"]:
        """A library for bots that are not kept. It shares the environments, which are slow to make.

        The caller removes `root`.
        """
        library = Library(root, config)
        library._environments = self._environments
        with self.in_use():
            yield library

    def in_use(self) -> AbstractContextManager[object]:
        """A shared lock that blocks `discard` and `collect` until a version refers to new files."""
        return disk.locked(self._root / "locks" / "library", shared=True)

    def take(self, path: Path) -> Source:
        """Store the bot in a folder, an archive or a `.py` file. It replaces a damaged copy."""
        with open_source(path, self._config.submissions) as bot, self.in_use():
            # Reading a folder twice is cheaper than copying what is here already.
            content_hash = hash_files(bot.entries) if path.is_dir() else None
            is_new = False
            if content_hash is None or not self.is_whole(content_hash, thorough=True):
                content_hash, is_new = self._store(bot.entries)
            size = sum(getattr(entry, "size", 0) for entry in bot.entries.values())
            name = name_of(bot)
            return Source(
                content_hash,
                bot.manifest,
                name,
                len(bot.entries),
                size,
                is_new,
                bot.undeclared_names,
            )

    def hash_of(self, path: Path) -> str:
        """The hash that `take` would give, without storing anything."""
        with open_source(path, self._config.submissions) as bot:
            return hash_files(bot.entries)

    def has(self, content_hash: str) -> bool:
        """Whether these files are stored."""
        return self._place("files", content_hash).is_dir()

    def verify(self, content_hash: str, *, thorough: bool = False) -> None:
        """Raise `DamagedFiles` unless the stored files match their hash.

        Unless `thorough`, they are read only if their metadata has changed since the last time.
        """
        folder, verified = self._place("files", content_hash), self._place("stamps", content_hash)
        if not self.has(content_hash):
            raise DamagedFiles(content_hash, "gone")
        try:
            stamp = seals.stamp(folder, seals.list_files(folder)).encode()
            if stamp and not thorough and verified.exists() and verified.read_bytes() == stamp:
                return
            is_whole = hash_files(select_all(DiskFolder(folder), UNLIMITED)) == content_hash
        except (OSError, HansaError):
            is_whole = False
        with suppress(OSError):  # the arena may be read-only
            verified.parent.mkdir(exist_ok=True)
            verified.write_bytes(stamp if is_whole else b"")
        if not is_whole:
            raise DamagedFiles(content_hash, "damaged")

    def is_whole(self, content_hash: str, *, thorough: bool = False) -> bool:
        """Whether `verify` passes."""
        with suppress(DamagedFiles):
            self.verify(content_hash, thorough=thorough)
            return True
        return False

    def is_intact(self, program: Program) -> bool:
        """Whether a build and its Python environment are as they were made.

        Ask before a fault is stored. If they are not, the fault is ours: `build` again, and replay.
        """
        return all(map(_matches_seal, self._cached_folders(program)))

    def manifest(self, content_hash: str) -> Manifest:
        """The stored bot's `bot.toml`."""
        return read_manifest(self._files(content_hash))

    def entries(self, content_hash: str) -> Entries:
        """The stored bot's files."""
        return select_all(self._files(content_hash), UNLIMITED)

    def build(self, content_hash: str, *, sandboxed: bool, network: bool, planner: bool) -> Program:
        """The bot, ready to start. It is built once, and again only if that build is damaged.

        The program must run in the sandbox if `sandboxed`, since it may then share stored files.
        `planner` is whether it may use `hansa.search`.
        """
        manifest = self.manifest(content_hash)
        runtime = runtime_of(manifest, self._config)
        builds, log = self._root / "builds", self._place("build-logs", content_hash)
        conditions = cache.cache_key(self._root, runtime, sandboxed, planner=planner)
        key = f"{content_hash}-{conditions[:8]}"

        rewritten: set[str] = set()

        def make(place: Path, is_repeat: bool = False) -> None:
            self.verify(content_hash, thorough=True)
            files = self.entries(content_hash)
            steps = Steps(self._config.submissions, sandboxed, network, is_repeat, planner)
            environments = Environments(self._environments)
            try:
                program = build_program(files, place, manifest, runtime, environments, steps)
            except BotError as error:
                self.verify(content_hash)
                disk.write_whole(log, steps.log)
                raise diagnose_build(error, files, manifest, steps.log) from None
            disk.write_whole(log, steps.log)
            save_program(program, place)
            if not sandboxed:
                for earlier in set(builds.glob(f"{key}-*")) - {place}:
                    rewritten.update(rewritten_files(earlier, program.folder.relative_to(place)))

        if (place := cache.find(builds, key, self._is_usable)) is None:
            try:
                with self.in_use():
                    try:
                        place = cache.find_or_make(builds, key, make, self._is_usable)
                    except Inconclusive:
                        make_again = partial(make, is_repeat=True)
                        place = cache.find_or_make(builds, key, make_again, self._is_usable)
                    if rewritten:
                        seals.seal(place, without=rewritten)
            except OSError as error:
                raise InfrastructureError(f"Cannot build on this machine: {error}.") from error
        if (program := load_program(place)) is None:
            raise InfrastructureError("The build was deleted as it finished. Try again.")
        return replace(program, planner=planner)

    def diagnose(self, content_hash: str, output: str) -> Diagnosis | None:
        """The cause of a fault, if the bot's files show it. `output` is its detail and its log."""
        files = self.entries(content_hash)
        return diagnose(files, self.manifest(content_hash), output)

    def warnings(self, content_hash: str, undeclared_names: Sequence[str] = ()) -> list[Diagnosis]:
        """What the bot's files show may go wrong, though no game has failed."""
        files = self.entries(content_hash)
        return find_warnings(files, self.manifest(content_hash), undeclared_names)

    def build_log(self, content_hash: str) -> str:
        """What the last build printed; nothing, if it has not been built here."""
        try:
            return self._place("build-logs", content_hash).read_text(encoding="utf-8")
        except FileNotFoundError:
            return ""

    def pack(self, content_hash: str, file: Path | IO[bytes]) -> None:
        """Write the stored files as a zip."""
        self.verify(content_hash, thorough=True)
        write_zip(self.entries(content_hash), file)

    def unpack(self, file: Path | IO[bytes], content_hash: str) -> None:
        """Store what `pack` wrote, if it really has this hash. It replaces a damaged copy."""
        try:
            with (
                file.open("rb") if isinstance(file, Path) else nullcontext(file) as stream,
                open_archive(stream, "The packed bot", UNLIMITED) as root,
                self.in_use(),
            ):
                self._store(select_all(root, UNLIMITED), expected=content_hash)
        except BotError as error:  # we packed it ourselves
            raise InfrastructureError(str(error)) from None

    def discard(self, content_hash: str) -> None:
        """Delete a bot's files, builds and log, and the environments that no build uses."""
        with self._exclusive(wait=True):
            self._delete(content_hash)
            self._sweep_environments()

    def withdraw(self, content_hash: str, is_needed: Callable[[], bool]) -> None:
        """Delete what a failed submission stored; if the library is in use, `collect` will.

        Its environment stays, since it is slow to install and the fixed bot will want it again.
        """
        with suppress(BlockingIOError), self._exclusive(wait=False):
            if not is_needed():
                self._delete(content_hash)

    def collect(
        self,
        keep_files: Collection[str] | Callable[[], Collection[str]],
        keep_builds: Collection[str],
    ) -> int:
        """Delete all but the named files and builds, and what those need. Returns the bytes freed.

        It first waits for submissions in progress, then calls `keep_files` if that is a function,
        and then reads `keep_builds`.
        """
        if not self._root.is_dir():
            return 0
        with self._exclusive(wait=True):
            kept = keep_files() if callable(keep_files) else keep_files
            freed = self._sweep("incoming", lambda path: False)
            freed += self._sweep(
                "builds",
                lambda path: path.name[:64] in keep_builds and seals.is_sealed(path),
            )
            for kind in ("build-logs", "stamps", "files"):
                freed += self._sweep(kind, lambda path: path.name in kept)
            self._sweep("locks", lambda path: path.name == "library")
            return freed + self._sweep_environments()

    def _exclusive(self, *, wait: bool) -> AbstractContextManager[object]:
        return disk.locked(self._root / "locks" / "library", timeout=None if wait else 0)

    def _place(self, kind: str, content_hash: str) -> Path:
        if not _HASH.fullmatch(content_hash):
            raise HansaError(f"{content_hash[:80]!r} is not the hash of a bot's files.")
        return self._root / kind / content_hash

    def _files(self, content_hash: str) -> DiskFolder:
        self.verify(content_hash)
        return DiskFolder(self._place("files", content_hash))

    def _cached_folders(self, program: Program) -> set[Path]:
        """The build and the environments that a program uses."""
        caches = (self._root / "builds", self._environments)
        return {
            folder
            for path in (program.folder, *program.readable)
            for folder in (path, *path.parents)
            if folder.parent in caches
        }

    def _is_usable(self, build: Path) -> bool:
        program = load_program(build) if seals.matches_seal(build) else None
        return bool(
            program and all(map(seals.matches_seal, self._cached_folders(program) - {build}))
        )

    def _store(self, entries: Entries, expected: str | None = None) -> tuple[str, bool]:
        """The hash of `entries`, and whether they are new here."""
        for kind in ("incoming", "files"):
            (self._root / kind).mkdir(exist_ok=True)
        incoming = Path(tempfile.mkdtemp(dir=self._root / "incoming"))
        try:
            content_hash = hash_files(entries, copy_to=incoming)
            if expected not in (None, content_hash):
                raise InfrastructureError("The packed bot does not match its hash. Fetch it again.")
            incoming.chmod(0o755)
            place = self._place("files", content_hash)
            with disk.locked(self._root / "locks" / content_hash):
                is_new = not os.path.lexists(place)
                if not self.is_whole(content_hash, thorough=True):
                    if not is_new:
                        self._remove(place)
                    incoming.rename(place)
            return content_hash, is_new
        finally:
            disk.remove(incoming)

    def _delete(self, content_hash: str) -> None:
        for kind in ("builds", "build-logs", "stamps", "files", "locks"):
            self._sweep(kind, lambda path: path.name[:64] != content_hash)

    def _sweep(self, kind: str, keep: Callable[[Path], bool]) -> int:
        return sum(self._remove(path) for path in disk.listing(self._root / kind) if not keep(path))

    def _remove(self, path: Path) -> int:
        """Move it aside first, so that an interruption cannot leave half of it under its name."""
        incoming = self._root / "incoming"
        incoming.mkdir(exist_ok=True)
        aside = Path(tempfile.mkdtemp(dir=incoming))
        path.rename(aside / "removed")
        return disk.remove(aside)

    def _sweep_environments(self) -> int:
        builds = disk.listing(self._root / "builds")
        programs = filter(None, (load_program(path) for path in builds))
        used = {folder for program in programs for folder in program.readable}
        return self._sweep("environments", used.__contains__)


def _matches_seal(folder: Path) -> bool:
    """Reads the files the first time that this process asks, and later only if they change."""
    if not seals.matches_seal(folder, thorough=folder not in _read_thoroughly):
        with suppress(OSError):
            (folder / seals.SEAL).write_bytes(b"")  # so that a quick check finds the damage too
        return False
    _read_thoroughly.add(folder)
    return True
