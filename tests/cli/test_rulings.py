import pytest

from tests.store import support
from tests.store.support import begin, enter, play, schedule

arena = support.arena


@pytest.fixture(autouse=True)
def cup(arena):
    players = enter(arena, "a", "b", "c", "d")
    run = begin(arena, players, name="the cup", total=12)
    play(arena, run, players, schedule(4, 12))
    arena.runs.finish(run)


def test_void_needs_a_reason_shows_it_and_says_how_to_replay(cli):
    assert "--reason" in cli.refused("void", 1)

    done = cli.run("void", 1, 5, "--reason", "the disk stalled")

    assert "hansa resume 'the cup'" in done.stderr
    standings = cli.run("leaderboard", "--tournament", "the cup").stdout
    assert "10 of 12 games" in standings and "game 5 is void: the disk stalled" in standings
    assert [game["id"] for game in cli.json("games") if game["void"]] == [5, 1]


def test_a_disqualification_can_be_lifted(cli):
    before = cli.json("leaderboard")

    cli.run("disqualify", "a", "--reason", "copied")

    assert {row["name"] for row in cli.json("leaderboard")} == {"b", "c", "d"}
    assert "a is disqualified: copied" in cli.run("bots", "a").stdout
    games = cli.json("games")
    left_out = [game for game in games if any(p["name"] == "a" for p in game["players"])]
    assert [game for game in games if not game["counts"]] == left_out != games
    assert cli.run("games").stdout.count("(not counted)") == len(left_out) > 0
    cli.run("disqualify", "a", "--lift", "--reason", "cleared")
    assert all(game["counts"] for game in cli.json("games"))
    assert cli.json("leaderboard") == before


def test_one_version_of_several_cannot_be_disqualified(cli, arena):
    enter(arena, "a", files="2")

    assert "every version" in cli.refused("disqualify", "a@1", "--reason", "copied")
    assert arena.bots.disqualified() == set()
