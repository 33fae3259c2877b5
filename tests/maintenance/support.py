"""Arenas with real bots' files, and real mounts."""

import shlex
import subprocess

from hansa.submissions import submit as entries
from tests.support import HANSA, assert_no_crash, write_bot


def stored_bot(arena, name, text="", draft=False):
    """A player with real files and a real build."""
    library = entries.library_of(arena)
    source = library.take(write_bot(arena.path.parent, name, top=f"# {text}"))
    library.build(source.content_hash, sandboxed=False, network=False, planner=True)
    described = name, source.content_hash, {}
    version = arena.bots.draft(*described) if draft else arena.bots.add_version(*described)[0]
    return arena.bots.player(version)


def hashes_in(arena, kind):
    return {path.name[:64] for path in (arena.path / "library" / kind).iterdir()}


def hashes(*players):
    return {player.version.content_hash for player in players}


def mounted(cli, mounts, script):
    """Run a shell script, in which `hansa` is the command, with real mounts of its own."""
    script = f'hansa() {{ {shlex.join(HANSA)} "$@"; }}\n{script}'
    command = ["bwrap", "--dev-bind", "/", "/", *mounts, "sh", "-c", script]
    done = subprocess.run(command, cwd=cli.folder, env=cli.env, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    assert_no_crash(done.stderr)
    return done
