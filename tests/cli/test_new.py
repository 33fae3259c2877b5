import shlex
import tomllib

import pytest

from hansa.bots.kits import KITS
from tests.support import ROOT


@pytest.mark.parametrize("language", KITS)
def test_a_new_bot_is_named_for_its_folder_and_needs_nothing_outside_it(cli, language):
    said = cli.run("new", "bots/blue", "--lang", language).stdout

    folder = cli.folder / "bots/blue"
    assert tomllib.loads((folder / "bot.toml").read_text())["name"] == "blue"
    assert (folder / KITS[language].strategy).is_file()
    assert f"bots/blue/{KITS[language].strategy}" in said
    assert (folder / "README.md").is_file()
    assert (folder / ".gitignore").is_file()
    for path in folder.rglob("*"):
        assert not path.is_symlink()
        if path.is_file() and path.suffix not in (".so", ".dylib"):
            assert f"{ROOT}/" not in path.read_text()


def test_the_next_steps_work_as_printed_from_an_awkward_folder_name(cli):
    said = cli.run("new", "Lübeck (v2)").stdout

    steps = [shlex.split(line, comments=True) for line in said.splitlines() if "  hansa " in line]
    assert [step[1] for step in steps] == ["check", "play", "tournament"]
    for step in steps:
        cli.run(*step[1:])
    assert "Lübeck-v2" in [row["name"] for row in cli.json("leaderboard")]


def test_an_empty_repository_will_do(cli):
    (cli.folder / "blue/.git").mkdir(parents=True)

    cli.run("new", "blue", "--lang", "JS")

    assert (cli.folder / "blue/strategy.js").is_file()


def test_nothing_is_overwritten(cli):
    (cli.folder / "blue").mkdir()
    (cli.folder / "blue/bot.py").write_text("mine")

    assert "already holds files" in cli.refused("new", "blue")
    assert "is not a folder" in cli.refused("new", "blue/bot.py")
    assert [path.read_text() for path in (cli.folder / "blue").iterdir()] == ["mine"]


def test_an_unknown_language_gets_the_list_and_the_bridge(cli):
    message = cli.refused("new", "blue", "--lang", "cobol")

    assert "python, go, java, javascript, rust, c" in message
    assert "hansa bridge" in message
    assert not (cli.folder / "blue").exists()


def test_a_missing_toolchain_is_named_and_the_bot_is_still_made(cli):
    done = cli.run("new", "blue", "--lang", "java", env={"PATH": str(cli.folder)})

    assert "install JDK 17 or later, and Maven" in done.stderr
    assert (cli.folder / "blue/pom.xml").is_file()
