import codecs

import pytest

from hansa.config import Config, load_config
from hansa.errors import HansaError

SETTINGS = """\
edition = "Big-Box"
move-time = "250ms"
bank = 0
MEMORY = "512MiB"
sandbox = "ON"

[submissions]
max-size = "500MB"

[runtimes.Torch]
python = "envs/torch"
env = { Mixed_Case = "kept" }

[web]
title = "Lübeck Cup"
"""


def load(folder, content):
    data = content if isinstance(content, bytes) else content.encode()
    (folder / "arena.toml").write_bytes(data)
    return load_config(folder)


def test_a_missing_arena_has_the_defaults_and_is_not_made(tmp_path):
    assert load_config(tmp_path / "arena") == Config()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "data",
    [
        SETTINGS.encode(),
        codecs.BOM_UTF8 + SETTINGS.replace("\n", "\r\n").encode(),
        SETTINGS.encode("utf-16"),
        SETTINGS.encode("cp1252"),
    ],
    ids=["plain", "bom-crlf", "utf-16", "windows"],
)
def test_settings_are_parsed_however_they_were_saved(tmp_path, data):
    config = load(tmp_path, data)

    play = config.play
    assert (play.edition, play.move_time, play.bank, play.sandbox) == ("big-box", 0.25, 0, "on")
    assert (play.memory, play.seats) == (512 << 20, None)
    assert config.submissions.max_size == 500_000_000
    assert config.runtimes["torch"].python == tmp_path / "envs/torch"
    assert config.runtimes["torch"].env == {"Mixed_Case": "kept"}
    assert config.web.title == "Lübeck Cup"


def test_a_board_file_lies_beside_arena_toml(tmp_path):
    assert load(tmp_path, 'board = "maps/own.json"').play.board == str(tmp_path / "maps/own.json")
    assert load(tmp_path, 'board = "Eastern"').play.board == "eastern"


@pytest.mark.parametrize(
    ("rule", "local", "upload"),
    [(None, True, False), ("always", True, True), ("never", False, False)],
)
def test_who_builds_with_the_network(tmp_path, rule, local, upload):
    limits = load(tmp_path, f'submissions.build_network = "{rule}"' if rule else "").submissions

    assert limits.allows_network(uploaded=False) == local
    assert limits.allows_network(uploaded=True) == upload


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('movetime = "1s"', "no key `movetime`. Did you mean `move_time`"),
        ("move_time = 2", "`move_time`: '2' is not a duration. Give a unit"),
        ("memory = 512", "`memory`: '512' is not a size"),
        ('move_time = "1s"\nmove-time = "2s"', "`move_time` is given twice"),
        ("seats = 6", "`seats` must be less than or equal to 5"),
        ('jobs = "2"', "`jobs` must be a whole number"),
        ('sandbox = "yes"', "`sandbox` must be 'auto', 'on' or 'off'"),
        ("[web]\nuploads_per_hour = 0", "`web.uploads_per_hour` must be greater"),
        ("[web]\nseats = 3", "`seats` is under [web]. Move it to the top"),
        ("web = 3", "`web` must be a table"),
        ('[runtimes.a]\npython = "x"\nrequirements = "y"', "`runtimes.a`: give `python` or"),
        ('[runtimes.a]\nenv = { "A=B" = "c" }', "`runtimes.a.env`"),
        ('[runtimes.a]\npath = "a\\u0000"', "`runtimes.a.path`"),
        ("edition = classic", "line 1"),
        ("edition = \u201cclassic\u201d", "curly quotes"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a." * 20_000 + "a = 1", "nested too deeply"),
        ("#" * 70_000, "larger than 64KiB"),
    ],
    ids=lambda value: value[:24],
)
def test_errors_name_the_file_the_key_and_the_remedy(tmp_path, text, words):
    with pytest.raises(HansaError) as error:
        load(tmp_path, text)

    assert words in str(error.value)
    assert "arena.toml" in str(error.value)


@pytest.mark.parametrize("text", ["broker = redis://:secret@host", 'broker = ["secret"]'])
def test_no_error_repeats_a_brokers_password(tmp_path, text):
    with pytest.raises(HansaError) as error:
        load(tmp_path, text)

    assert "secret" not in str(error.value)
