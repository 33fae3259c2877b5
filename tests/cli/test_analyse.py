import json

from tests.analysis.support import on_triangle, opening_of, winning_claim


def test_it_tells_the_blunder_in_words_and_writes_the_viewer(cli):
    game = winning_claim()
    at, seat = len(game.history()), game.to_act
    game.apply("end")
    (cli.folder / "game.json").write_text(json.dumps(game.record() | {"opening": at}))

    done = cli.run("analyse", "game.json", "--html", "out/game.html", "--effort", 300)
    (turn,) = cli.json("analyse", "game.json", "--seat", seat + 1, "--effort", 300)["turns"]

    assert f"Blunder by Seat {seat + 1} in round {turn['round']}, after {at} actions" in done.stdout
    assert "Played: Ends the turn." in done.stdout
    assert "Claims " in done.stdout.partition("Better:")[2]
    assert f"hansa ask BOT --from game.json --at {at}" in done.stderr
    assert turn.keys() >= {"at", "seat", "chances", "loss", "grade", "best"}
    assert f'class="hs-turn" data-before="{at}"' in (cli.folder / "out/game.html").read_text()


def test_it_does_not_suggest_asking_an_erased_bot(cli):
    game = winning_claim()
    at = len(game.history())
    game.apply("end")
    players = [{"name": f"erased~{seat}", "version": 1} for seat in range(game.seats)]
    record = game.record() | {"opening": at, "players": players}
    (cli.folder / "game.json").write_text(json.dumps(record))

    assert "hansa ask BOT " in cli.run("analyse", "game.json", "--effort", 300).stderr


def test_it_warns_of_the_heuristic_and_refuses_mistakes_at_once(cli):
    (cli.folder / "game.json").write_text(json.dumps(opening_of(on_triangle(), 9)))

    assert "only the heuristic" in cli.run("analyse", "game.json", "--effort", 10).stderr
    assert "from 1 to 3" in cli.refused("analyse", "game.json", "--seat", 4)
    assert "overwrite the record" in cli.refused("analyse", "game.json", "--html", "game.json")
    assert "hansa demo" in cli.refused("analyse", 7)
