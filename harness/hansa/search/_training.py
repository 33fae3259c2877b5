"""Training a network by self-play, in a folder that is always a bot."""

import secrets
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from hansa import disk, resources
from hansa._engine import RULES, combinations
from hansa.config import Play, load_config
from hansa.config.terms import SEAT_COUNTS, choose_rules
from hansa.errors import HansaError
from hansa.sandbox.machine import usable_cores
from hansa.search import _native
from hansa.search._champion import best_move
from hansa.search._network import Header, Network, rules_name
from hansa.search._planner import plan
from hansa.spec import Rules

NETWORK_FILE = "network.net"
CURVE_FILE = "training.csv"
TRIAL_EFFORT = 50
"""For each move of both sides, in the games that show the network's strength."""

_SAVE_EVERY = 10.0
_FIRST_TRIAL = 15.0
_TRIALS = 10
_TRIAL_SHARE = 0.08  # of the time


@dataclass(frozen=True, kw_only=True)
class TrainRequest:
    """What `hansa train` was asked."""

    folder: Path
    name: str
    """The bot's, if the folder is new."""
    seconds: float
    flags: Play
    """The edition, board, seats and jobs that were given."""
    arena_path: Path
    """Its `arena.toml` gives a new network's rules, where `flags` do not."""
    all_rules: bool
    parent: Path | None
    """A network file to start from."""
    command: str


@dataclass(frozen=True)
class Status:
    """How far training has come, over all its runs."""

    board: str
    rules: list[str]
    games: int
    seconds: float
    trial_games: int = 0
    """Those just played against the planner."""
    trial_wins: int = 0
    level: float = 0.0
    """The share of them that a bot as strong as the planner would win."""


def train(request: TrainRequest, observer: Callable[[Status], None]) -> Status:
    """Train for `request.seconds` more. The observer sees the start, and each trial."""
    folder = request.folder
    with _claimed(folder):
        file = folder / NETWORK_FILE
        own = Network.load(file) if file.exists() else None
        if own and request.parent:
            raise HansaError(f"{folder} has a network already. Leave out --network to go on.")
        start = Network.load(request.parent) if request.parent else own
        rules = _choose_rules(request, own)
        run = _Run(request, rules, start)
        _write_bot(folder, request.name)
        observer(run.status())
        try:
            return run.train(observer)
        finally:
            run.save()


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """Lock a folder that is new, empty or in training."""
    if folder.exists() and not folder.is_dir():
        raise HansaError(f"{folder} exists and is not a folder. Choose another name.")
    names = {entry.name for entry in disk.listing(folder) if not entry.name.startswith(".")}
    if names and not names & {NETWORK_FILE, CURVE_FILE}:
        raise HansaError(f"{folder} holds other files. Choose a new or empty folder.")
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(disk.locked(folder, timeout=0))
        except BlockingIOError:
            raise HansaError(f"{folder} is in training already. Stop that, or wait.") from None
        try:
            yield
        finally:
            if is_new and not disk.listing(folder):
                folder.rmdir()


def board_to_type(request: TrainRequest) -> str:
    """The `--board` of a trained folder. Only `arena.toml` may know a custom one's file."""
    header = Network.load(request.folder / NETWORK_FILE)._header
    if header.board_data is None:
        return header.board
    play = load_config(request.arena_path).play
    is_default = play.board and choose_rules(play).board_hash == header.board_hash
    return str(play.board) if is_default else "BOARD.json"


def _choose_rules(request: TrainRequest, own: Network | None) -> list[Rules]:
    flags = request.flags
    if own is None:
        chosen = choose_rules(load_config(request.arena_path, flags).play)
        return _all_rules(chosen) if request.all_rules else [chosen]
    header = own._header
    board = Rules("", header.board, header.board_hash, 0, header.board_data)
    rules = [r for r in _all_rules(board) if rules_name(r.edition, r.seats) in header.rules]
    asked = [r for r in rules if flags.seats in (None, r.seats)]
    asked = [r for r in asked if (flags.edition or r.edition).lower() == r.edition]
    if asked and flags.board is not None:
        given = Rules.choose(asked[0].seats, asked[0].edition, flags.board)
        asked = [r for r in asked if r.board_hash == given.board_hash]
    if not asked or (request.all_rules and rules != _all_rules(board)):
        raise HansaError(
            f"{request.folder} is trained for {', '.join(header.rules)} on {header.board}. Leave "
            "out --edition, --board, --seats and --all-rules to go on. For other rules, choose "
            f"a new folder, and add --network {request.folder / NETWORK_FILE}."
        )
    return rules


def _all_rules(board: Rules) -> list[Rules]:
    """Every edition and seat count that the board of these rules allows."""
    editions = dict.fromkeys(edition for edition, _, _ in combinations())
    found = []
    for edition, seats in product(editions, SEAT_COUNTS):
        try:
            found.append(Rules.of(replace(board, edition=edition, seats=seats).new_game(0)))
        except HansaError:
            continue
    return found


def _write_bot(folder: Path, name: str) -> None:
    """Write the files that are missing. An author's changes to them stay."""
    files = {
        CURVE_FILE: "seconds,games,trial_games,trial_wins\n",
        "bot.py": (resources.sample_bots() / "champion" / "bot.py").read_text(encoding="utf-8"),
        "bot.toml": f'name = "{name}"\nrun = "python bot.py"\n',
    }
    for file, text in files.items():
        if not (folder / file).exists():
            disk.write_whole(folder / file, text)


class _Run:
    """One run of training."""

    def __init__(self, request: TrainRequest, rules: list[Rules], start: Network | None) -> None:
        self._request, self._rules = request, rules
        self._threads = request.flags.jobs or usable_cores()
        before = start._header if start else None
        self._header = Header(
            board=rules[0].board,
            board_hash=rules[0].board_hash,
            board_data=rules[0].board_source,
            revision=RULES,
            rules=[rules_name(each.edition, each.seats) for each in rules],
            games=before.games if before else 0,
            seconds=before.seconds if before else 0.0,
            commands=[*(before.commands if before else []), request.command],
        )
        self._trainer = _native.Trainer(
            [each.new_game(0) for each in rules],
            start._weights if start else None,
            before is not None and before.board_hash != self._header.board_hash,
            max(0, self._header.games),
            secrets.randbits(64),
        )
        self._games, self._began = 0, time.monotonic()

    def train(self, observer: Callable[[Status], None]) -> Status:
        total = self._request.seconds
        between = max(_FIRST_TRIAL, total / _TRIALS)
        end = total - _TRIAL_SHARE * min(between, total)
        next_save, next_trial = 0.0, between
        while True:
            self._games += self._trainer.step(self._elapsed() / end, self._threads)
            is_last = self._elapsed() >= end
            if is_last or self._elapsed() >= next_save:
                self.save()
                next_save = self._elapsed() + _SAVE_EVERY
            if is_last or next_trial <= self._elapsed() < end - between / 2:
                status = self._trial(_TRIAL_SHARE * min(between, total))
                next_trial += between
                observer(status)
                if is_last:
                    return status

    def status(self) -> Status:
        header = self._current_header()
        return Status(header.board, header.rules, header.games, header.seconds)

    def save(self) -> None:
        disk.write_whole(self._request.folder / NETWORK_FILE, self._network()._packed())

    def _elapsed(self) -> float:
        return time.monotonic() - self._began

    def _current_header(self) -> Header:
        seconds = round(self._header.seconds + self._elapsed(), 1)
        return self._header._replace(games=self._header.games + self._games, seconds=seconds)

    def _network(self) -> Network:
        return Network(self._current_header(), self._trainer.weights())

    def _trial(self, seconds: float) -> Status:
        """Play the planner on fresh deals for about this long."""
        network, until = self._network(), time.monotonic() + seconds

        def play(_: int) -> list[tuple[int, bool]]:
            results: list[tuple[int, bool]] = []
            while not results or time.monotonic() < until:
                rules = secrets.choice(self._rules)
                results.append((rules.seats, _beats_planner(rules, network)))
            return results

        with ThreadPoolExecutor(self._threads) as pool:
            results = [each for some in pool.map(play, range(self._threads)) for each in some]
        status = replace(
            self.status(),
            trial_games=len(results),
            trial_wins=sum(won for _, won in results),
            level=sum(1 / seats for seats, _ in results) / len(results),
        )
        with (self._request.folder / CURVE_FILE).open("a", encoding="utf-8") as curve:
            curve.write(f"{status.seconds},{status.games},{len(results)},{status.trial_wins}\n")
        return status


def _beats_planner(rules: Rules, network: Network) -> bool:
    """Play one game from a random seat, with the planner in every other."""
    game, own = rules.new_game(secrets.randbits(64)), secrets.randbelow(rules.seats)
    while (result := game.result()) is None:
        seed = secrets.randbits(64)
        if game.to_act == own:
            actions = best_move(game, effort=TRIAL_EFFORT, seed=seed, network=network)
        else:
            actions = plan(game, playouts=TRIAL_EFFORT, seed=seed).actions
        for action in actions:
            game.apply(action)
    return result["ranks"][own] == 1
