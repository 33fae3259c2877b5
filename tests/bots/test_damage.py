import os
import shutil

import pytest

from hansa.bots import DamagedFiles, seals
from tests.bots.support import BOT, new_library, output_of, wheel, write_folder, write_zip


def overwrite(file):
    """Other bytes of the same length, with the old modification time."""
    status = file.stat()
    file.chmod(0o755)
    file.write_bytes(file.read_bytes().swapcase())
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


DAMAGE = {
    "overwritten": lambda folder: overwrite(folder / "bot.py"),
    "manifest": lambda folder: overwrite(folder / "bot.toml"),
    "deleted": lambda folder: (folder / "bot.py").unlink(),
    "all-gone": shutil.rmtree,
}


@pytest.fixture(autouse=True)
def trust_new_stamps(monkeypatch):
    """So that these tests take the quick path, as an arena does after two seconds."""
    monkeypatch.setattr(seals, "_SETTLE_NS", 0)


def built(tmp_path, files=BOT):
    library = new_library(tmp_path)
    key = library.take(write_folder(tmp_path / "bot", files)).content_hash
    return library, key, lambda: library.build(key, sandboxed=True, network=False, planner=True)


@pytest.mark.parametrize(
    "damage",
    [
        *DAMAGE.values(),
        lambda folder: (folder / "bot.py").chmod(0o644),
        lambda folder: overwrite(folder.parent / "program.json"),
        lambda folder: overwrite(folder.parent / "seal.json"),
        lambda folder: (folder.parent / "bin/python").unlink(),
    ],
)
def test_a_damaged_build_is_noticed_and_built_again(tmp_path, damage):
    library, _, build = built(tmp_path)
    first = build()
    assert library.is_intact(first)

    damage(first.folder)

    assert output_of(second := build()) == "hello"
    assert library.is_intact(second)
    assert not library.is_intact(first)  # a game that began before the repair is still excused


def test_a_damaged_environment_is_installed_again(tmp_path):
    files = {"requirements.txt": "spice", "bot.py": "import spice; print(spice.NAME)"}
    library, _, build = built(tmp_path, files | wheel("spice", "NAME = 'salt'"))
    first = build()

    overwrite(next(tmp_path.glob("library/environments/**/spice.py")))

    assert not library.is_intact(first)
    assert output_of(build()) == "salt"


def test_damage_that_leaves_no_trace_in_the_metadata_is_found_before_a_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(seals, "stamp", lambda folder, paths: "unchanged")
    library, _, build = built(tmp_path)
    overwrite((first := build()).folder / "bot.py")

    assert not library.is_intact(first)
    assert output_of(build()) == "hello"


def test_an_unchanged_bot_is_not_read_again(tmp_path, monkeypatch):
    library, _, build = built(tmp_path)
    assert library.is_intact(program := build())
    monkeypatch.delattr("hansa.bots.seals._digest")
    monkeypatch.delattr("hansa.bots.library.hash_files")

    assert build() == program
    assert library.is_intact(program)


def test_files_that_appear_beside_a_bots_own_are_not_damage(tmp_path):
    library, key, build = built(tmp_path)
    program = build()
    write_folder(program.folder, {"notes.log": ""})
    write_folder(tmp_path / "library/files" / key, {".DS_Store": "", "__pycache__/bot.pyc": ""})

    assert build() == program
    assert library.is_intact(program)


def test_a_bot_without_a_sandbox_may_rewrite_its_own_data(tmp_path):
    files = BOT | {"bot.py": "open('games.log', 'a').write('.')", "games.log": "", "weights": "w"}
    library = new_library(tmp_path)
    key = library.take(write_folder(tmp_path / "bot", files)).content_hash
    output_of(first := library.build(key, sandboxed=False, network=False, planner=True))
    assert not library.is_intact(first)  # once, it could be damage

    output_of(second := library.build(key, sandboxed=False, network=False, planner=True))

    assert library.is_intact(second)
    assert library.build(key, sandboxed=False, network=False, planner=True) == second
    overwrite(second.folder / "weights")
    assert not library.is_intact(second)


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("damage", [*DAMAGE.values(), lambda folder: (folder / "os.py").touch()])
def test_damaged_files_stop_all_use_until_they_are_submitted_again(tmp_path, damage, as_zip):
    library, key, build = built(tmp_path)
    build()

    damage(tmp_path / "library/files" / key)

    for use in (build, lambda: library.verify(key), lambda: library.pack(key, tmp_path / "out")):
        with pytest.raises(DamagedFiles, match="Submit the same files again"):
            use()
    library.take(write_zip(tmp_path / "bot.zip", BOT) if as_zip else tmp_path / "bot")
    library.verify(key, thorough=True)
    assert output_of(build()) == "hello"


def test_sealing_does_not_read_the_holes_of_sparse_files(tmp_path):
    with (tmp_path / "sparse").open("wb") as file:
        file.seek(1 << 40)
        file.write(b"end")
    seals.seal(tmp_path)
    assert seals.matches_seal(tmp_path, thorough=True)

    os.truncate(tmp_path / "sparse", (1 << 40) + 2)

    assert not seals.matches_seal(tmp_path, thorough=True)


def test_damaged_builds_do_not_pile_up(tmp_path):
    library, key, build = built(tmp_path)
    for _ in range(3):
        overwrite(build().folder / "bot.py")
    program = build()
    assert len(list(tmp_path.glob("library/builds/*"))) == 2

    library.collect({key}, {key})

    assert list(tmp_path.glob("library/builds/*")) == [program.folder.parent]
