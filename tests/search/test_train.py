"""`hansa train`."""

import pytest

from hansa.search import Network
from tests.analysis.support import on_triangle
from tests.support import wait_for


@pytest.mark.slow
def test_training_outlives_a_kill_and_leaves_a_bot_for_its_board(cli):
    (cli.folder / "board.json").write_text(on_triangle()._board_source())
    terms, file = ("--board", "board.json"), cli.folder / "learner/network.net"
    with cli.start("train", "learner", *terms, "--for", "10m", "--jobs", 1) as first:
        try:
            wait_for((file.parent / "bot.toml").exists)
            assert "in training already" in cli.refused("train", "learner", "--for", "1s")
            wait_for(file.exists)
        finally:
            first.kill()
    before = Network.load(file)._header.games

    status = cli.json("train", "learner", "--for", "1s", "--jobs", 2)

    assert status["games"] > before > 0
    assert status["trial_games"] > 0
    assert "Leave out" in cli.refused("train", "learner", "--seats", 2, "--for", "1s")
    (cli.folder / "arena").mkdir(exist_ok=True)
    (cli.arena / "arena.toml").write_text('board = "../board.json"')
    assert "board.json --move-time" in cli.run("train", "learner", "--for", "100ms").stdout
    bots = ("./learner:effort=5", "champion:effort=5", "random")
    record = cli.json("play", *bots, *terms, "--stall", 2, "--move-time", "30s")
    notes = {note["seat"]: note["text"] for note in record["notes"]}
    assert record["faults"] == []
    assert notes[0].startswith("Expects to win")
    assert notes[1] == "No network suits this game, so the planner plays."


def test_a_folder_with_other_files_is_left_alone(cli):
    (cli.folder / "work").mkdir()
    (cli.folder / "work/notes.txt").touch()

    assert "holds other files" in cli.refused("train", "work", "--for", "1s")
    assert "no time" in cli.refused("train", "new", "--for", "0s")
    assert sorted(path.name for path in cli.folder.rglob("*")) == ["notes.txt", "work"]
