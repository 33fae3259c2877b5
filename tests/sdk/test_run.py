"""Bots on the SDK, against the real referee."""

import subprocess
import sys
from pathlib import Path

import pytest

from hansa.spec import Program, Rules
from tests.referee.seating import Entry, bot, game, only_fault
from tests.support import write_bot


def against_steady(slot, script, **params):
    program = Program((sys.executable, Path(script).name), Path(script).parent)
    return slot.play(*game(Entry(str(script), program, params), bot("steady")))


def script(folder, body, top=""):
    return folder / write_bot(folder, "bot", body, top)


def test_a_request_agrees_with_its_game_and_any_form_of_answer_will_do(slot, tmp_path):
    body = """
        game = request.game
        assert (game.legal_actions(), game.to_act) == (request.legal, request.seat)
        assert game.state() == request.state and request.params == {"depth": 3}
        assert 0 < request.time_left <= 60
        action = request.rng.choice(request.legal)
        text, array = request.actions[action].text, numpy.array(action)
        forms = [action, text, [action], Reply([text], note="mine"), array, array[None], [array]]
        return request.rng.choice(forms)
    """

    record = against_steady(slot, script(tmp_path, body, "import numpy"), depth=3).record

    assert record["faults"] == []
    assert {note["text"] for note in record["notes"]} == {"mine"}


def test_a_warm_bot_is_sent_a_setup_only_when_the_rules_change(slot, tmp_path):
    body = """
        if request.state.round == 1:
            game, is_sent = request.game, request._info.start.HasField("setup")
            print("saw", game.edition, game.seats, request.board.id, is_sent)
        return next(a for a in request.legal if request.actions[a].text == "end")
    """
    program = Program((sys.executable, script(tmp_path, body).name), tmp_path)
    seen = []

    for seats, edition in [(3, "classic"), (3, "classic"), (3, "big-box"), (4, "big-box")]:
        rivals, rules = [bot("steady")] * (seats - 1), Rules.choose(seats, edition)
        played = slot.play(*game(Entry("watcher", program), *rivals, rules=rules))
        seen.append(played.logs[0].splitlines()[0])

    assert seen == [
        "saw classic 3 hansa-3 True",
        "saw classic 3 hansa-3 False",
        "saw big-box 3 hansa-3 True",
        "saw big-box 4 hansa-5 True",
    ]


@pytest.mark.parametrize(
    ("answer", "kind", "words"),
    [
        ("None", "crash", "Return an id from request.legal"),
        ("'claim Groningen-Emden'", "illegal", "Groningen-Emden"),
        ("[]", "protocol", "no action"),
    ],
)
def test_a_wrong_answer_is_explained(slot, tmp_path, answer, kind, words):
    fault = only_fault(against_steady(slot, script(tmp_path, f"return {answer}")))

    assert fault["kind"] == kind
    assert words in fault["detail"]
    assert str(tmp_path) not in fault["detail"]


@pytest.mark.parametrize(
    ("top", "unread"), [("", ("widht",)), ("import os; os.environ['HANSA_PARAMS']", ())]
)
def test_a_parameter_that_is_never_read_is_reported(slot, tmp_path, top, unread):
    body = "return request.legal[request.params.get('width', 0) * request.params['depth']]"

    played = against_steady(slot, script(tmp_path, body, top), depth=1, widht=2)

    assert played.unread_params == (unread, ())


def test_a_bot_without_a_main_guard_may_spawn_workers(slot, tmp_path):
    body = """
        global pool
        pool = pool or multiprocessing.get_context("spawn").Pool(1)
        return pool.apply(min, [request.legal])
    """

    played = against_steady(slot, script(tmp_path, body, "import multiprocessing; pool = None"))

    assert played.record["faults"] == []


def test_a_bot_that_is_started_by_hand_says_what_it_needs(cli):
    alone = write_bot(cli.folder, "alone")

    done = subprocess.run([sys.executable, alone], env=cli.env, capture_output=True, text=True)

    assert done.returncode == 1
    assert "hansa play external" in done.stderr


def test_the_sdk_imports_nothing_heavy():
    code = "import sys, hansa.sdk; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert "grpc" in loaded
    assert not {"numpy", "pydantic", "rich", "sqlite3", "typer"} & set(loaded)
