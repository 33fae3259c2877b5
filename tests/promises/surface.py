"""All that a program may rely on, a line for each thing. Run it to add new lines to surface.txt."""

import hashlib
import importlib
import inspect
import itertools
import json
import re
import tempfile
from pathlib import Path

import typer.main
from pydantic import BaseModel

from hansa import Game, rl
from hansa.bots import Manifest
from hansa.cli import build_app
from hansa.config import Config
from hansa.v1 import game_pb2, referee_pb2
from tests.promises.freeze import RELEASES, unpack
from tests.promises.revisions import EVERY_COMBINATION
from tests.support import ROOT, Cli
from tests.web.hosted import serving

SNAPSHOT = Path(__file__).with_name("surface.txt")


def python():
    for module in map(importlib.import_module, ("hansa", "hansa.sdk", "hansa.rl", "hansa.search")):
        for name in module.__all__:
            yield from _member(f"python {module.__name__}.{name}", getattr(module, name))


def _member(path, value):
    yield path
    if inspect.isclass(value):
        own = {*vars(value), *vars(value).get("__annotations__", ())}
        for name in sorted(name for name in own if not name.startswith("_")):
            yield from _member(f"{path}.{name}", vars(value).get(name))
    if (inspect.isroutine(value) and callable(value)) or value in (Game, rl.Batch):
        for at, each in enumerate(inspect.signature(value).parameters.values()):
            if each.name == "self":
                continue
            place = "keyword" if each.kind == each.KEYWORD_ONLY else f"argument {at}"
            yield f"{path} {place} {each.name}{'' if each.default is each.empty else ', optional'}"


def commands(command=None, path="hansa"):
    command = command or typer.main.get_command(build_app())
    yield f"command {path}"
    yield from (f"command {path} {flag}" for each in command.params for flag in each.opts)
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def _keys(path, value):
    if isinstance(value, list):
        return {key for item in value for key in _keys(f"{path}[]", item)}
    if isinstance(value, dict) and not path.endswith(("params", "board_data")):
        return {key for name, item in value.items() for key in _keys(f"{path}.{name}", item)}
    return {path}


UNREPEATABLE = (
    *("analyse 1 --effort 1", "ask greedy --from 1 --at 0", "stats builder --run cup"),
    *("similar --files-only", "entrant import class.csv", "train learner --for 1s"),
    "entrant extend team-b --deadline first --until 2099-02-02T18:00Z",
)
"""Commands whose keys are promised, though no release keeps their answers."""


def answers():
    """The keys of the commands' JSON, and the routes with theirs."""
    asked = set()
    with tempfile.TemporaryDirectory() as folder:
        for release in RELEASES:  # each command is asked of the first release that kept its answer
            (place := Path(folder, release.name)).mkdir()
            cli, kept = (
                unpack(release, Cli(place)),
                json.loads((release / "answers.json").read_text()),
            )
            for words in [each for each in kept if each not in asked]:
                yield from _keys(f"json `hansa {words}` ", cli.json(*words.split()))
            asked.update(kept)
        (cli.folder / "class.csv").write_text("team,name\nteam-b,Member Two\n")
        for words in UNREPEATABLE:
            yield from _keys(f"json `hansa {words}` ", cli.json(*words.split()))
        with serving(cli) as site:
            api = site.json("openapi.json")
    for route, methods in api["paths"].items():
        for method, about in methods.items():
            yield f"route {method} {route}"
            yield from (f"route {method} {route} {p['name']}" for p in about.get("parameters", []))
    for name, schema in api["components"]["schemas"].items():
        yield from (f"route schema {name}.{key}" for key in schema.get("properties", []))


def protocol():
    for file in (game_pb2.DESCRIPTOR, referee_pb2.DESCRIPTOR):
        for message in file.message_types_by_name.values():
            for field in message.fields:
                kind = getattr(field.message_type or field.enum_type, "name", f"type {field.type}")
                label = (
                    "repeated" if field.is_repeated else "optional" if field.has_presence else "a"
                )
                yield f"proto {field.full_name} = {field.number}, {label} {kind}"
        for enum in file.enum_types_by_name.values():
            yield from (f"proto {enum.full_name}.{v.name} = {v.number}" for v in enum.values)
        for service in file.services_by_name.values():
            yield from (f"proto {method.full_name}" for method in service.methods)


def boards():
    """Runs of ids end where the verb changes, so that a new kind of action only adds lines."""
    for edition, board, seats, revision in EVERY_COMBINATION:
        game = Game(seats, 0, edition=edition, board=board, revision=revision)
        texts = [game.action_text(action) for action in range(game.action_count)]
        yield f"rules {edition} {board} {seats}"
        yield f"board {board} {game.board_hash}"
        for verb, group in itertools.groupby(enumerate(texts), lambda row: row[1].split()[0]):
            run = list(group)
            digest = hashlib.sha256(repr(run).encode()).hexdigest()[:12]
            yield f"actions {board} {run[0][0]:04} to {run[-1][0]:04} {verb} {digest}"
        shapes = " ".join("x".join(map(str, part.shape)) for part in rl.layout(game, 1).values())
        yield f"observation 1 {board} {seats}: {shapes}; {len(rl.observe(game, 1)['action_mask'])}"


def settings():
    def keys(path, model):
        for name, field in model.model_fields.items():
            yield f"{path}{name}"
            for kind in (field.annotation, *getattr(field.annotation, "__args__", ())):
                if inspect.isclass(kind) and issubclass(kind, BaseModel):
                    yield from keys(f"{path}{name}.", kind)

    yield from keys("bot.toml ", Manifest)
    yield from keys("arena.toml ", Config)


def native():
    header = (ROOT / "engine/c/include/hansa.h").read_text()
    for declared in re.findall(r"^\w[^;{}#]*\);|HANSA_\w+ = \d+", header, re.MULTILINE):
        yield f"c {' '.join(declared.split())}"
    source = ROOT / "engine/core/src"
    exports = re.findall(r"pub use \w+::([^;]+)", (source / "lib.rs").read_text())
    public = set(re.findall(r"\w+", " ".join(exports)))
    yield from (f"rust {name}" for name in public)
    for file in set(source.rglob("*.rs")) - {source / "wire/hansa.v1.rs"}:  # generated, and hidden
        for owner, body in re.findall(
            r"(?ms)^impl(?:<'a>)? (\w+)[^\n]*\{$(.*?)^\}", file.read_text()
        ):
            for signature in re.findall(r"(?m)^    pub (?:const )?fn ([^{]+)", body):
                if owner in public:
                    yield f"rust {owner}::{' '.join(signature.split())}"


def current():
    parts = (python, commands, answers, protocol, boards, settings, native)
    return {line for part in parts for line in part()}


def promised():
    return set(SNAPSHOT.read_text().splitlines())


if __name__ == "__main__":
    SNAPSHOT.write_text("\n".join(sorted(promised() | current())) + "\n")
