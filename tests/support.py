"""What tests share: the real command, and small real bots."""

import json
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_bots"
HANSA = [sys.executable, "-m", "hansa"]
BOARDS = [
    ("classic", "hansa-3", 2),
    ("classic", "hansa-5", 5),
    ("big-box", "hansa-3", 3),
    ("big-box", "eastern", 4),
    ("big-box", "britannia-3", 3),
    ("big-box", "britannia-5", 5),
]
"""An (edition, board, seats) for each board, which together have every seat count."""


class Cli:
    """Runs `hansa` as its user would, in a folder of its own with the arena at `./arena`."""

    def __init__(self, folder):
        self.folder = folder
        self.arena = folder / "arena"
        self.env = {key: value for key, value in os.environ.items() if not key.startswith("HANSA_")}

    def run(self, *args, code=0, env=None, timeout=240):
        """Run to the end. Checks the exit code (None: any), and that no traceback of ours shows."""
        done = subprocess.run(
            [*HANSA, *map(str, args)],
            cwd=self.folder,
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        assert code is None or done.returncode == code, done.stdout + done.stderr
        assert ", in main\n    build_app(" not in done.stderr, done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def refused(self, *args, **options):
        """The message of a command that must fail."""
        done = self.run(*args, code=None, **options)
        assert done.returncode != 0, done.stdout
        return done.stderr

    def start(self, *args, env=None, **options):
        """Start in the background. Both outputs go to `.stdout` unless `options` say otherwise."""
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(
            [*HANSA, *map(str, args)],
            cwd=self.folder,
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            **defaults | options,
        )


def write_bot(folder, name, body="return request.rng.choice(request.legal)", top=""):
    """A lone `.py` bot whose `choose(request)` is `body`."""
    path = Path(folder) / f"{name}.py"
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    path.write_text(
        f"# {name}\nfrom hansa.sdk import *\n{textwrap.dedent(top)}\n"
        f"def choose(request):\n{body}\n\nrun(choose)\n"
    )
    return path


def wait_for(condition, timeout=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def outcome(cli, tournament):
    """A tournament's games in order, its standings and the ladder, without times and dates."""
    lines = cli.run("games", "--export", "--tournament", tournament).stdout.splitlines()
    games = [[json.loads(line)[key] for key in ("deal", "actions", "faults")] for line in lines]
    boards = [cli.json("leaderboard", "--tournament", tournament), cli.json("leaderboard")]
    return games, [[row | {"time_per_move": None} for row in board] for board in boards]
