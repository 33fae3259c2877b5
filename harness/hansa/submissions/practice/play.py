"""Playing one practice game in the sandbox, and explaining how it went."""

import re
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from hansa import disk, resources
from hansa.bots import BuildFailed, Library
from hansa.bots.reference import parse_params
from hansa.config import Config
from hansa.errors import HansaError, InfrastructureError
from hansa.record import LAST_OUTPUT, Fault
from hansa.referee import Slot
from hansa.spec import GameSpec, Played, Program, Rules, SeatSpec, derive_seed
from hansa.store import Arena
from hansa.store.practice import Outcome, PracticeGame, Result
from hansa.submissions.check.conditions import Conditions
from hansa.submissions.check.report import remedy_for, without_flags
from hansa.submissions.eligibility import describe, require_token
from hansa.submissions.planner import gets_planner
from hansa.submissions.practice import opponents, queue
from hansa.submissions.submit import library_of
from hansa.text import count, decode

LONGEST_BUILD = 120.0
"""Seconds. Everyone else's practice games may be waiting."""

_DRAFT = "draft"
_FRAME = re.compile(r'^[ |]*File "(?:\./)?bot\.py", line ([0-9]{1,7})\b', re.MULTILINE)
_LONGEST_MARKED = 1 << 20  # bytes; the editor holds no larger file
_PLACES = ("first", "second", "third", "fourth", "fifth")
_OVERLOADED = "The server was busy, so your bot may have had less time than a rated game gives it."


@dataclass(frozen=True)
class _Bot:
    """A built bot."""

    seat: SeatSpec
    program: Program
    library: Library
    is_sample: bool = False

    def shown(self, text: str) -> str:
        """Its output, with paths that start in its own folder."""
        return text.replace(f"{self.program.folder}/", "").replace('File "/bot/', 'File "')


def play(arena: Arena, config: Config, conditions: Conditions, game_id: int) -> None:
    """Play a queued game under `conditions.contest`, and store the result.

    A failure of ours is raised, and nothing is stored.
    """
    game = arena.practice.get(game_id)
    if game is None or game.result is not None:
        return
    folder = queue.folder_of(arena.path, game.id)
    try:
        require_token(arena, game.entrant_id)
        disk.remove(folder / "library")  # of an attempt that was killed
        with library_of(arena, config).scratch(folder / "library", _hurried(config)) as scratch:
            _PracticeGame(arena, config, conditions, game, scratch).play()
    except InfrastructureError:
        if arena.practice.get(game.id):  # else its entrant was erased, and its files with it
            raise
    except HansaError as error:
        hide = re.compile(rf"{re.escape(str(folder))}/sent/|{re.escape(str(arena.path))}/")
        log = hide.sub("", error.log) if isinstance(error, BuildFailed) else ""
        cause = error.cause if isinstance(error, BuildFailed) else str(error)
        arena.practice.finish(game.id, "failed", hide.sub("", cause), Outcome(build_log=log))
    queue.tidy(arena)


def _hurried(config: Config) -> Config:
    build_time = min(config.submissions.build_time, LONGEST_BUILD)
    submissions = config.submissions.model_copy(update={"build_time": build_time})
    return config.model_copy(update={"submissions": submissions})


class _PracticeGame:
    """One game. The file and the sample bots are built in `scratch`, so the arena keeps neither."""

    def __init__(
        self,
        arena: Arena,
        config: Config,
        conditions: Conditions,
        game: PracticeGame,
        scratch: Library,
    ) -> None:
        assert conditions.contest is not None
        self._arena, self._config, self._game, self._scratch = arena, config, game, scratch
        self._conditions, self._file = conditions, queue.file_of(arena.path, game)
        self._rules: Rules = conditions.contest

    def play(self) -> None:
        game, limits = self._game, self._conditions.limits
        built = {text: self._bot(text) for text in dict.fromkeys(game.bots)}
        bots, key = [built[text] for text in game.bots], str(game.seed).encode()
        seats = tuple(
            replace(bot.seat, seed=derive_seed(key, "bot", seat, bits=32))
            for seat, bot in enumerate(bots)
        )
        spec = GameSpec(self._rules, limits, seats, derive_seed(key, "deal"))
        with closing(Slot(sandboxed=True, cores=limits.cores, rated=False)) as slot:
            played = slot.play(spec, [bot.program for bot in bots])
        self._arena.practice.finish(game.id, *self._judge(played, bots))

    def _bot(self, text: str | None) -> _Bot:
        library, samples = self._scratch, opponents.SAMPLES
        if text is None:
            if not self._file.is_file():
                raise HansaError("The server has lost the bot's file. Send it again.")
            seat = SeatSpec(_DRAFT, None, library.take(self._file).content_hash)
        elif text in samples:
            source = library.take(resources.sample_bots() / text)
            seat = SeatSpec(text, None, source.content_hash, parse_params(samples[text]))
        else:
            version = opponents.own_version(self._arena, self._game.entrant_id, text)
            seat = SeatSpec(version.name, version.number, version.content_hash)
            library = library_of(self._arena, self._config)
        if not library.manifest(seat.content_hash).plays(self._rules):
            raise HansaError(
                f"The bot.toml of {text or 'your bot'} rules out {describe(self._rules)}, which "
                "this contest plays. Widen or remove the keys seats, editions and boards there."
            )
        owner = None if text in samples else self._game.entrant_id
        program = library.build(
            seat.content_hash,
            sandboxed=True,
            network=self._conditions.network,
            planner=gets_planner(self._config, seat.name, seat.content_hash, owner),
        )
        return _Bot(seat, program, library, is_sample=text in samples)

    def _judge(self, played: Played, bots: list[_Bot]) -> tuple[Result, str, Outcome]:
        record, seat = played.record, self._game.seat
        for each in record["faults"]:
            each["detail"] = bots[each["seat"]].shown(
                without_flags(each["detail"].partition(LAST_OUTPUT)[0])
            )
        logs = [
            None if bot.is_sample else bot.shown(log)
            for bot, log in zip(bots, played.logs, strict=True)
        ]
        outcome = Outcome(record, logs, advice=_OVERLOADED * played.overloaded)
        fault = next((each for each in record["faults"] if each["seat"] == seat), None)
        if fault is not None:
            log = logs[seat] or ""
            advice = f"{self._remedy(bots[seat], fault, played.logs[seat])} {outcome.advice}"
            line, line_text = _last_frame(self._file, log)
            outcome = replace(outcome, advice=advice.strip(), line=line, line_text=line_text)
            return "forfeited", f"Your bot forfeited ({fault['kind']}). {fault['detail']}", outcome
        rank = record["result"]["ranks"][seat]
        points = count(record["result"]["scores"][seat]["total"], "point")
        if rank == 1:
            return "won", f"Your bot won, with {points}.", outcome
        return "lost", f"Your bot came {_PLACES[rank - 1]}, with {points}.", outcome

    def _remedy(self, bot: _Bot, fault: Fault, log: str) -> str:
        library, content_hash = bot.library, bot.seat.content_hash
        if not library.is_intact(bot.program):
            raise InfrastructureError("The build of a practising bot was damaged.")
        if diagnosis := library.diagnose(content_hash, f"{fault['detail']}\n{log}"):
            return f"{diagnosis.cause} {diagnosis.remedy}"
        return remedy_for(fault, log, library.manifest(content_hash), self._conditions.limits)


def _last_frame(file: Path, log: str) -> tuple[int | None, str]:
    """The number and the text of the last line of a lone Python file that a traceback names."""
    frames = _FRAME.findall(log)
    if frames and file.suffix.lower() == ".py" and file.stat().st_size <= _LONGEST_MARKED:
        lines, number = decode(file.read_bytes()).split("\n"), int(frames[-1])
        if 1 <= number <= len(lines):
            return number, lines[number - 1]
    return None, ""
