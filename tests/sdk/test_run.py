"""Bots on the SDK and on the bridge, against the real referee."""

import subprocess
import sys

import pytest

from tests.support import write_bot

ECHO = """
import json, sys
for line in sys.stdin:
    if request := json.loads(line).get("request"):
        {extra}
        reply = dict(number=request["number"], actions=request["legal"][:1])
        print(json.dumps(dict(reply=reply)), flush=True)
"""


def stdio_bot(cli, extra="pass"):
    (cli.folder / "lines").mkdir()
    (cli.folder / "lines/bot.py").write_text(ECHO.format(extra=extra))
    (cli.folder / "lines/bot.toml").write_text('protocol = "stdio"\n')
    return "./lines"


def test_a_request_agrees_with_its_game_and_any_form_of_answer_will_do(cli):
    bot = write_bot(
        cli.folder,
        "forms",
        """
        game = request.game
        assert (game.legal_actions(), game.to_act) == (request.legal, request.seat)
        assert game.state() == request.state and request.params == {"depth": 3}
        assert 0 < request.time_left <= 1 or request.bank_left < 10
        action = request.rng.choice(request.legal)
        text = request.actions[action].text
        return request.rng.choice([action, text, [action], Reply([text], note="mine")])
        """,
    )

    record = cli.json("play", f"{bot}:depth=3", "greedy", "greedy", "--seed", "1")

    assert record["faults"] == []
    assert {note["text"] for note in record["notes"]} == {"mine"}


@pytest.mark.parametrize(
    ("answer", "kind", "words"),
    [
        ("None", "crash", "Return an id from request.legal"),
        ("'claim Groningen-Emden'", "illegal", "Groningen-Emden"),
        ("[]", "protocol", "no action"),
    ],
)
def test_a_wrong_answer_is_explained(cli, answer, kind, words):
    bot = write_bot(cli.folder, "wrong", f"return {answer}")

    (fault,) = cli.json("play", bot, "random")["faults"]

    assert fault["kind"] == kind
    assert words in fault["detail"]
    assert str(cli.arena) not in fault["detail"]


def test_a_bot_that_is_started_by_hand_says_what_it_needs(cli):
    bot = write_bot(cli.folder, "alone")

    done = subprocess.run([sys.executable, bot], env=cli.env, capture_output=True, text=True)

    assert done.returncode == 1
    assert "hansa play external" in done.stderr


def test_the_sdk_imports_nothing_heavy():
    code = "import sys, hansa.sdk; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert "grpc" in loaded
    assert not {"numpy", "pydantic", "rich", "sqlite3", "typer"} & set(loaded)


def test_a_program_plays_over_json_lines(cli):
    assert cli.json("play", stdio_bot(cli), "greedy")["faults"] == []


def test_a_stray_print_is_called_one(cli):
    bot = stdio_bot(cli, extra="print('thinking', flush=True)")

    (fault,) = cli.json("play", bot, "greedy")["faults"]

    assert fault["kind"] == "protocol"
    assert "'thinking'" in fault["detail"]
    assert "standard error" in fault["detail"]
