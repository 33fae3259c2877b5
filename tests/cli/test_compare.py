import signal

import pytest

from hansa.store import Arena
from tests.support import wait_for, write_bot

QUICK = ("--bounds", "0,40")


def stored_games(cli):
    with Arena.open(cli.arena, create=False) as arena:
        return arena.games.last_id()


def test_a_clearly_better_bot_is_called_stronger_and_nothing_is_rated_or_submitted(cli):
    answer = cli.json("compare", "greedy", "random", "--name", "easy", "--seed", 1)
    assert answer["verdict"] == "stronger" and answer["games"] <= 30
    assert 0 < answer["interval"][0] <= answer["difference"] <= answer["interval"][1]
    assert cli.json("leaderboard") == cli.json("bots") == []

    before = stored_games(cli)
    told = cli.run("resume", "easy").stdout
    assert told.startswith("greedy is stronger than random.") and "95% interval" in told
    assert stored_games(cli) == before


def test_a_bot_against_itself_plays_each_pair_alike_and_ends_soon(cli):
    answer = cli.json("compare", "greedy", "greedy", "--seats", 3, *QUICK)
    assert (answer["verdict"], answer["difference"]) == ("not-stronger", 0)
    assert answer["games"] <= 30
    with Arena.open(cli.arena) as arena:
        records = dict(arena.games.records(arena.runs.get(answer["name"])))
    assert records[0]["opening"] > 0
    assert records[0]["actions"] == records[1]["actions"] != records[2]["actions"]


def test_an_interrupted_or_undecided_comparison_goes_on_to_the_verdict_of_an_unbroken_one(cli):
    bots = ("compare", "builder", "scholar", "--field", "greedy", "--seats", 2)
    terms = ("--seed", 2, "--bounds", "20,70")
    unbroken = cli.json(*bots, *terms, "--jobs", 1)
    before = stored_games(cli)
    broken = cli.start(*bots, *terms, "--name", "broken", "--max-games", 4)
    try:
        wait_for(lambda: stored_games(cli) > before)
        broken.send_signal(signal.SIGKILL)
    finally:
        broken.kill()
        broken.communicate()
    short = cli.json("resume", "broken")
    assert (short["verdict"], short["games"]) == ("undecided", 4)
    longer = cli.json(*bots, "--name", "broken", "--max-games", 1000, "--jobs", 3)
    assert longer == unbroken | {"name": "broken"}


def test_a_comparison_cannot_go_on_with_other_bots_or_settings(cli):
    same = ("--name", "first", "--max-games", 2)
    assert "undecided" in cli.run("compare", "greedy", "builder", *same, "--new-time", 2).stdout
    assert "other bots" in cli.refused("compare", "builder", "greedy", *same)
    for change, what in (
        (("--alpha", 0.1), "other settings"),
        (("--move-time", "3s"), "other limits"),
        (("--seats", 3), "another count of seats"),
    ):
        assert what in cli.refused("compare", "greedy", "builder", *same, *change)
    with Arena.open(cli.arena) as arena:
        players = arena.games.record(1)["players"]
    assert {p["name"]: p.get("time_factor", 1) for p in players} == {"greedy": 2, "builder": 1}
    assert cli.run("games").stdout.count("greedy (2x time)") == 2


def test_forfeits_count_as_losses_and_are_pointed_out(cli):
    crasher = write_bot(cli.folder, "crasher", "raise SystemExit(1)")
    told = cli.run("compare", crasher, "greedy", *QUICK).stdout
    assert "it is weaker" in told and "crasher forfeited" in told


@pytest.mark.parametrize(
    "option", [("--bounds", "5"), ("--bounds", "10,0"), ("--alpha", "5"), ("--new-time", "nan")]
)
def test_senseless_options_are_refused_before_anything_is_stored(cli, option):
    assert option[0] in cli.refused("compare", "greedy", "random", *option)
    assert not cli.arena.exists()
