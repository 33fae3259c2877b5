import pytest

from hansa.bots import kits
from hansa.config import Config
from hansa.spec import Limits, Rules
from hansa.store import Arena
from hansa.submissions.resolve import resolve
from hansa.submissions.similar.entries import choose_entries
from hansa.submissions.similar.find import Questions, find_similar
from hansa.submissions.submit import library_of
from tests.contest.executors.support import QUITS, damage, stored
from tests.submissions.support import Contest, zipped
from tests.support import SAMPLES, write_bot

GREEDY = (SAMPLES / "greedy/bot.py").read_text()
OWN = "import os\nprint('mine')\n"


def groups(found):
    return sorted([group.by, *(bot.bot for bot in group.bots)] for group in found.groups)


def by_files(arena):
    return find_similar(choose_entries(arena, Config()), None)


def test_files_match_whatever_their_names_white_space_and_encoding(arena):
    stored(arena, "first", QUITS, {"a.py": OWN, "README.md": "By Ada"})
    stored(arena, "edited", QUITS, {"a.py": OWN.replace("mine", "ours")})
    stored(arena, "more", QUITS, {"a.py": OWN, "weights.bin": "\0\1"})
    stored(arena, "only-a-manifest", QUITS)
    stored(arena, "another-manifest", QUITS)
    saved_on_windows = OWN.replace("\n", " \r\n\r\n").encode("utf-16")
    contest = Contest(arena)
    contest.enter(contest.a, "second.py", saved_on_windows)
    contest.enter(contest.b, "third.py", GREEDY.encode())
    resolve(arena, "greedy", submit=True, sandbox="off")

    found = by_files(arena)

    assert groups(found) == [
        ["files", "first@1", "second@1"],
        ["files", "third@1", "sample:greedy"],
    ]
    assert (found.entries, found.groups[0].bots[1].entrant) == (7, "team-a")


@pytest.mark.parametrize("language", kits.KITS)
def test_an_unchanged_kit_is_listed(arena, tmp_path, language):
    kits.create(tmp_path / "mine", kits.KITS[language], "mine")
    arena.bots.add_version("mine", library_of(arena).take(tmp_path / "mine").content_hash, {})

    assert groups(by_files(arena)) == [["files", "mine@1", f"sample:{language}"]]


def test_an_entrants_own_bots_are_not_listed_and_damage_stops_nothing(contest):
    contest.allow(bots=2)
    for name in ("one.py", "two.py"):
        contest.enter(contest.a, name, OWN.encode())
    damaged = stored(contest.arena, "damaged", QUITS)
    damage(contest.arena.path / "library/files" / damaged.content_hash / "bot.toml")

    found = by_files(contest.arena)

    assert (found.groups, [each.bot for each in found.not_compared]) == ([], ["damaged@1"])


def test_answers_show_a_rewritten_copy_and_leave_different_bots_alone(arena, tmp_path):
    run = 'run = "python bot.py"'
    stored(arena, "renamed", run, {"bot.py": GREEDY.replace("choose", "decide")})
    for name, body in [
        ("highest", "return max(request.legal)"),
        ("last", "return sorted(request.legal)[-1]"),
        ("lowest", "return min(request.legal)"),
    ]:
        stored(arena, name, run, {"bot.py": write_bot(tmp_path, name, body).read_text()})
    stored(arena, "quits", QUITS)
    stored(arena, "quits-too", QUITS)
    stored(arena, "unbuilt", f'build = "exit 1"\n{QUITS}')
    stored(arena, "other-seats", f"seats = [5]\n{QUITS}")
    questions = Questions(10, Rules.choose(2), Limits(0.02, 5, 90), sandboxed=False)

    found = find_similar(choose_entries(arena, Config()), questions)

    assert groups(found) == [
        ["answers", "highest@1", "last@1"],
        ["answers", "renamed@1", "sample:greedy"],
    ]
    assert [group.same for group in found.groups] == [10, 10]
    skipped = {each.bot: each.reason for each in found.not_compared}
    assert sorted(skipped) == ["other-seats@1", "quits-too@1", "quits@1", "unbuilt@1"]
    assert "rules out" in skipped["other-seats@1"] and "cannot be built" in skipped["unbuilt@1"]


def test_the_command_takes_a_deadline_and_exports_a_folder_for_each_entry(cli):
    assert "nothing to compare" in cli.refused("similar")
    files = {"bot.py": GREEDY, "lib/a.py": OWN, "net.bin": "\0", "node_modules/x/i.js": "1"}
    with Arena.open(cli.arena) as arena:
        contest = Contest(arena)
        contest.enter(contest.a, "alpha.zip", zipped(files))
        contest.enter(contest.b, "beta.py", GREEDY.encode("utf-16"))
    past, future = (
        (f"[[deadlines]]\nname = 'y{y}'\nat = '{y}-01-01 12:00Z'\n") for y in (2020, 2099)
    )
    (cli.arena / "arena.toml").write_text(past + future)

    (cli.folder / "killed/.abc.partial").mkdir(parents=True)
    cli.run("similar", "--files-only", "--export", "killed")
    shown = cli.run("similar", "--deadline", "y2099", "--files-only", "--export", "out").stdout

    assert "beta@1" in shown and "team-b" in shown and "not a verdict" in shown
    out = cli.folder / "out"
    written = {str(p.relative_to(out / "entries")) for p in out.glob("entries/**/*") if p.is_file()}
    assert written == {"alpha@1/bot.py", "alpha@1/lib/a.py", "beta@1/bot.py"}
    for path in ("entries/beta@1/bot.py", "samples/greedy/bot.py"):
        assert (out / path).read_text() == GREEDY
    assert (out / "kits/rust/src/strategy.rs").exists() and not (out / "kits/rust/engine").exists()
    assert "not an empty folder" in cli.refused("similar", "--export", "out")
    assert "nothing to compare" in cli.refused("similar", "--deadline", "y2020")
    assert cli.json("similar", "--files-only")["groups"][0]["bots"] == [
        {"bot": "beta@1", "entrant": "team-b", "sample": False},
        {"bot": "sample:greedy", "entrant": None, "sample": True},
    ]
