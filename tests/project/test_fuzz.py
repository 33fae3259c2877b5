"""Whatever users type, save or send is understood, or refused with a message."""

import gzip
import itertools
import json
import math
import os
import random
import time

import httpx
import pytest

from hansa import Game, HansaError, rl, search
from hansa.config import load_config
from hansa.contest.tune.parameter import parse_parameters
from hansa.search._network import SHIPPED
from hansa.store import Arena
from hansa.submissions.members import enrol
from hansa.submissions.roster import read_roster
from hansa.times import parse_time
from tests.table.support import running
from tests.web.hosted import add_entrant, bearer, serving

SECONDS = float(os.environ.get("HANSA_FUZZ_SECONDS", 0))
ODD = [
    *"\0\t\r\n \"',;:.=-+/\\()[]{}<>@#%_09eé²٣ß\u202e\ufeff\U0001f600",
    *(
        "..",
        "1e308",
        "1e-320",
        "nan",
        "inf",
        "-1",
        "true",
        "null",
        "0000",
        "9999",
        "24:00",
        "\\ud800",
    ),
    *("9" * 20, "9" * 5000, "a" * 300, "[" * 2000),
]


def mutated(rng, samples):
    text = rng.choice(samples)
    for _ in range(rng.choice([0, 1, 1, 1, 2, 4])):
        at, other = rng.randrange(len(text) + 1), rng.choice(samples)
        part = other[rng.randrange(len(other)) :][: rng.randint(1, 12)]
        text = (
            text[:at]
            + rng.choice(["", part, *rng.sample(ODD, 3)])
            + text[at + rng.choice([0, 0, 1, 4]) :]
        )
    return text


def fuzz(read, *samples, least=150):
    """Fails unless some inputs are taken, and all others are refused."""
    until, answers = time.monotonic() + SECONDS, set()
    for seed in itertools.takewhile(
        lambda n: n < least or time.monotonic() < until, itertools.count()
    ):
        text = mutated(rng := random.Random(seed), samples)
        try:
            read(text, rng)
            answers.add("taken")
        except HansaError:
            answers.add("refused")
        except Exception as error:
            raise AssertionError(f"seed {seed}: {text[:300]!r}") from error
    assert answers == {"taken", "refused"}


def test_rosters(tmp_path):
    def read(text, rng):
        encoding = rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"])
        (tmp_path / "class.csv").write_bytes(text.encode(encoding, "replace"))
        roster = read_roster(tmp_path / "class.csv")
        with Arena.open(tmp_path / f"arena-{next(arenas) // 50}") as arena, arena.transaction():
            enrol(arena, roster, move=rng.random() < 0.5, new_tokens=rng.random() < 0.2)

    arenas = itertools.count()
    fuzz(
        read,
        "team,name,email\nred,Member A,a@example.org\nblue,Member B,b@example.org\n",
        'Class\r\n\r\nGroup;Name 1;Mail 1;Name 2;Mail 2\r\n7;"A, M";a@a.test;Ü;c@a.test\r\n',
        "first name\tlast name\nMember\tA\nMember\tD\n",
    )


def test_ranges_to_tune():
    def read(text, rng):
        for parameter in parse_parameters([text], {"x": rng.choice([1, 0.5, "a", None, True])}):
            assert parameter.low <= parameter.value(rng.random()) <= parameter.high
            assert 0 <= parameter.position(parameter.start) <= 1

    fuzz(read, "depth=1..8", "x=0.5:0.0..2.0,y=-3..1e3", "x=1e-9..2e-9")


def test_times():
    def read(text, _):
        assert math.isfinite(parse_time(text).astimezone().timestamp())

    fuzz(read, "2027-03-01 18:00 Europe/Berlin", "31 Jan 2027 6:30pm AoE", "2027-06-01T18:00+02:00")


def test_deadlines(tmp_path):
    def read(text, _):
        (tmp_path / "arena.toml").write_text(text)
        for deadline in load_config(tmp_path).deadlines:
            assert math.isfinite(deadline.weight * 100 + deadline.at.astimezone().timestamp())

    fuzz(
        read,
        '[[deadlines]]\nname = "first"\nat = "2027-03-01 18:00 UTC"\nweight = 30\n',
        'stall = 5\n[[deadlines]]\nname = "b"\nat = 2027-06-01T18:00:00Z\nweight = "70%"\n',
    )


def test_names_of_policies():
    fuzz(lambda text, _: rl.rollout(Game(3, 1), text, rounds=1), "search:playouts=1", "playout")


def test_networks(tmp_path):
    header, _, weights = gzip.decompress((SHIPPED / "hansa-3.net").read_bytes()).partition(b"\n")

    def read(text, rng):
        at, noise = (
            rng.choice([0, rng.randrange(len(weights))]),
            rng.randbytes(rng.choice([0, 4, 4096])),
        )
        changed = weights[:at] + noise + weights[at + len(noise) + (rng.random() < 0.1) :]
        (tmp_path / "net").write_bytes(gzip.compress(text.encode() + b"\n" + changed, 0))
        network, game = search.Network.load(tmp_path / "net"), Game(3, 1)
        assert sum(search.evaluate(game, network=network)) == pytest.approx(1, abs=0.01)
        assert search.best_move(game, effort=1, network=network)[0] in game.legal_actions()

    fuzz(read, header.decode(), least=60)


def post(client, path, **request):
    response = client.post(path, **request)
    assert response.status_code < 500, response.text
    if response.is_client_error:
        raise HansaError(response.text)


JSON = {"Content-Type": "application/json"}


def test_clicks_at_a_table(cli):
    with running(cli, "play", *["human"] * 3) as table, httpx.Client(trust_env=False) as client:

        def read(text, rng):
            version = client.get(f"{table.url}/state").json()["version"]
            path = rng.choice(["act", "why-not", "why-not", "take-back"])
            body, origin = text.replace("VERSION", str(version)), table.url.partition("/table")[0]
            post(client, f"{table.url}/{path}", content=body, headers=JSON | {"Origin": origin})

        fuzz(
            read,
            '{"version":VERSION,"shown":0,"action":136,"target":"house:12","shape":"trader"}',
            '{"version":VERSION,"action":0,"target":"city:1"}',
            '{"version":VERSION,"target":"house:' + "9" * 5000 + '"}',
            least=60,
        )


def test_drafts(cli):
    draft = {
        "name": "draft",
        "text": "# é\n",
        "writer": "tab",
        "edit": 1,
        "draft": 1,
        "revision": 1,
    }
    headers = bearer(add_entrant(cli, "team")) | JSON
    with serving(cli) as site:
        fuzz(
            lambda text, _: post(site.http, "/api/v1/drafts", content=text, headers=headers),
            json.dumps(draft),
            json.dumps(draft | {"draft": None}),
            least=60,
        )
