"""A term: a roster, two deadlines, a late team, rulings and marks."""

import csv
import io
from datetime import UTC, datetime

import pytest

from hansa import HansaError
from hansa.config import load_config
from hansa.store import Arena
from hansa.submissions.submit import library_of
from tests.support import SAMPLES

SEASON = """
seats = 2
move_time = "30s"
startup_time = "90s"

[[deadlines]]
name = "first"
at = "2021-03-01 18:00 UTC"
weight = 1

[[deadlines]]
name = "final"
at = 2021-06-01T18:00:00Z
weight = 3
"""
TEAMS = {"early": "=SUM(A1)", "late": "Member B", "absent": "Member C", "cheat": "007"}


def hand_in(cli, team, sample, month):
    with Arena.open(cli.arena) as arena:
        source = library_of(arena).take(SAMPLES / sample)
        arena.bots.add_version(
            f"{team}-bot" if team else sample,
            source.content_hash,
            source.manifest.model_dump(mode="json"),
            entrant=team and arena.entrants.get(team).id,
            at=datetime(2021, month, 15, tzinfo=UTC).timestamp(),
        )


def marks(cli):
    return {row["entrant"]: row for row in cli.json("marks")}


@pytest.mark.slow
def test_a_term_is_marked_with_a_late_team_and_a_ruling(cli):
    cli.arena.mkdir()
    (cli.arena / "arena.toml").write_text(SEASON)
    rows = "".join(f"{team},{name},{team}@example.org\n" for team, name in TEAMS.items())
    (cli.folder / "class.csv").write_text(f"team,name,email\n{rows}")
    assert cli.run("entrant", "import", "class.csv").stdout.startswith("entrant,member,email,token")
    hand_in(cli, "early", "scholar", 2)
    hand_in(cli, "cheat", "scholar", 2)
    hand_in(cli, "late", "scholar", 4)
    against = ("--field", "random")
    hand_in(cli, None, "random", 2)

    assert "no entrant" not in cli.run("tournament", "--deadline", "first", *against).stderr
    before = marks(cli)
    assert (before["early"]["scores"], before["early"]["total"]) == (
        {"first": 100, "final": None},
        100,
    )
    assert before["late"]["notes"] == before["absent"]["notes"] == {"first": "nothing handed in"}
    assert "--replace" in cli.refused("tournament", "--deadline", "first")

    cli.run("entrant", "extend", "late", "--deadline", "first", "--until", "2021-05-01 12:00 UTC")
    assert marks(cli)["late"]["notes"] == {"first": "not played yet"}
    assert "--rounds would change" in cli.refused(
        "tournament", "--deadline", "first", "--rounds", 2
    )
    late = cli.json("tournament", "--deadline", "first")
    assert [row["name"] for row in late] == ["late-bot", "random"]
    assert marks(cli)["early"] == before["early"]

    hand_in(cli, "absent", "scholar", 5)
    cli.run("tournament", "--deadline", "final", *against)
    cli.run("disqualify", "cheat-bot", "--reason", "copied")
    sheet = {
        row["entrant"]: row for row in csv.DictReader(io.StringIO(cli.run("marks", "--csv").stdout))
    }
    assert {team: row["total"] for team, row in sheet.items()} == {
        "early": "100.00",
        "late": "100.00",
        "absent": "75.00",
        "cheat": "0.00",
    }
    assert sheet["cheat"]["notes"] == "first: disqualified | final: disqualified"
    assert (sheet["early"]["member"], sheet["cheat"]["member"]) == ("'=SUM(A1)", "'007")


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (('"final"', '"First"'), "two deadlines are named"),
        (("2021-03-01 18:00 UTC", "2021-03-01"), "start or end"),
        (("2021-03-01 18:00 UTC", "1 March 18:00"), "needs a year"),
        (('name = "final"', ""), "number 2: `name` is missing"),
        (("weight = 3", "weight = 3\nseats = 3"), "Move it to the top"),
    ],
)
def test_an_unclear_deadline_is_refused(tmp_path, change, problem):
    (tmp_path / "arena.toml").write_text(SEASON.replace(*change))

    with pytest.raises(HansaError, match=problem):
        load_config(tmp_path)
