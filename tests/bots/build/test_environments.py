import codecs
import hashlib
import io
import subprocess
import sys
import sysconfig
from pathlib import Path

import grpc
import pytest

import hansa
from hansa.bots import BuildFailed
from hansa.bots.build.requirements import listed_lines, requirements_for
from hansa.bots.intake.tree import File
from hansa.errors import InfrastructureError
from tests.bots.support import new_library, output_of, wheel, write_folder

SPICE = {"requirements.txt": "spice\n"} | wheel("spice", "NAME = 'pepper'")
REPORT = "import spice, sys; print(spice.NAME, sys.prefix)"


def build(library, folder, files):
    source = library.take(write_folder(folder, files))
    return library.build(source.content_hash, sandboxed=True, network=False, planner=True)


def requirements(data):
    names = ["Requirements.txt", "main.py", "wheels/a.whl"]
    files = {name: File(len(data), lambda: io.BytesIO(data)) for name in names}
    return requirements_for(listed_lines(files), files, offline=False)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A library in which one bot has had `spice` installed, and what that bot prints."""
    folder = tmp_path_factory.mktemp("Lübeck (v2)")
    library = new_library(folder)
    return library, output_of(build(library, folder / "first", SPICE | {"bot.py": REPORT}))


def test_bundled_wheels_are_installed_offline_into_an_environment_of_its_own(shared):
    name, prefix = shared[1].split(" ", 1)

    assert name == "pepper"
    assert prefix != sys.prefix


def test_bots_that_ask_for_the_same_share_an_environment(shared, tmp_path):
    text = "# frozen\r\nhansa-arena==1.0.0\r\ngrpcio==1.0\r\n  spice  # for taste\r\n"
    files = {"requirements.txt": text.encode("utf-16"), "bot.toml": 'run = "true; python b.py"'}

    assert output_of(build(shared[0], tmp_path, SPICE | files | {"b.py": REPORT})) == shared[1]


def test_an_environment_has_the_harnesss_hansa_and_grpc_and_no_more_of_it(shared, tmp_path):
    script = """
import importlib.util, os, grpc, hansa.sdk
print(os.path.realpath(hansa.__file__), os.path.realpath(grpc.__file__), sep="\\n")
print(importlib.util.find_spec("pydantic"))
"""
    lines = output_of(build(shared[0], tmp_path, SPICE | {"bot.py": script})).split("\n")

    assert lines == [str(Path(module.__file__).resolve()) for module in (hansa, grpc)] + ["None"]


def test_a_bot_in_an_environment_can_read_files_through_hansa(shared, tmp_path):
    script = "from hansa.text import decode; print(ascii(decode(b'L\\xfcbeck')))"

    assert output_of(build(shared[0], tmp_path, SPICE | {"bot.py": script})) == "'L\\xfcbeck'"


def test_another_wheel_of_the_same_name_gets_another_environment(shared, tmp_path):
    files = SPICE | wheel("spice", "NAME = 'salt'") | {"bot.py": REPORT}

    assert output_of(build(shared[0], tmp_path / "a", files)).startswith("salt")
    assert output_of(build(shared[0], tmp_path / "b", SPICE | {"b.py": REPORT})) == shared[1]


def test_a_build_cannot_write_to_a_shared_environment(shared, tmp_path):
    spoil = "import spice; open(spice.__file__, 'a').write('; NAME = 1')"
    files = {"bot.toml": 'build = "python spoil.py"\nrun = "true"', "spoil.py": spoil}

    with pytest.raises(BuildFailed, match="Read-only file system"):
        build(shared[0], tmp_path, SPICE | files)


def test_an_offline_install_without_wheels_says_how_to_bundle_them(tmp_path):
    with pytest.raises(BuildFailed, match="pip wheel -r requirements") as error:
        build(new_library(tmp_path), tmp_path / "bot", {"requirements.txt": "spice", "bot.py": ""})

    assert "spice" in error.value.log
    assert list(tmp_path.glob("library/environments/*")) == []


def test_a_runtime_is_an_existing_environment_that_a_bot_can_add_to(tmp_path):
    offered = tmp_path / "offered"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", offered], check=True)
    packages = sysconfig.get_path("purelib", "venv", {"base": offered})
    Path(packages, "heavy.py").write_text("NAME = 'iron'")
    library = new_library(tmp_path, runtimes={"big": {"python": offered}})
    script = "import hansa.sdk, heavy, spice; print(heavy.NAME, spice.NAME)"
    manifest = 'runtime = "big"\nbuild = "python bot.py > out"\nrun = "cat out"'

    program = build(library, tmp_path / "bot", SPICE | {"bot.toml": manifest, "bot.py": script})

    assert output_of(program) == "iron pepper"
    assert library.collect([], []) > 0
    assert list(tmp_path.glob("library/environments/*")) == []
    assert Path(packages, "heavy.py").exists() and Path(grpc.__file__).exists()


def test_a_broken_runtime_is_not_the_bots_fault(tmp_path):
    library = new_library(tmp_path, runtimes={"big": {"python": tmp_path / "nowhere"}})

    with pytest.raises(InfrastructureError, match=r"\[runtimes.big\]"):
        build(library, tmp_path / "bot", {"bot.toml": 'runtime = "big"', "bot.py": ""})


def test_requirements_are_read_without_their_layout():
    text = (
        "b==2 \\\r\n    --hash=sha256:00\r\n\r\n# note\r\n\ta>=1\t# why\r\nprotobuf\r\ngrpcio-tools"
    )

    wanted = requirements(codecs.BOM_UTF8 + text.encode())

    assert wanted.lines == ("a>=1", "b==2 --hash=sha256:00", "grpcio-tools")
    assert requirements(b"# nothing\nhansa_arena @ file:///somewhere\n") is None


@pytest.mark.parametrize(
    "line", ["a==1.0", "./wheels/a.whl", "a @ https://example.org/a.zip", "-i https://example.org"]
)
def test_a_shared_install_sees_only_wheels(line):
    assert list(requirements(line.encode()).files) == ["wheels/a.whl"]


@pytest.mark.parametrize("line", [".", "-e .", "./lib", "-r more.txt", "a @ file:lib", "a.tar.gz"])
def test_an_install_from_a_bots_own_files_is_named_for_all_of_them(line):
    assert "main.py" in requirements(line.encode()).files


@pytest.mark.parametrize(
    "lines",
    [
        "Hansa_Arena[web]==1.0.0",
        "hansa-arena=1.0.0=pypi_0",
        "hansa-arena @ git+https://example.org/x.git@5136a53",
        "-e git+ssh://git@example.org/x.git@5136a53#egg=hansa_arena",
        "# Editable Git install with no remote (hansa-arena==1.0.0)\n-e /home/me/work",
        "# Editable install with no version control (hansa-arena==1.0.0)\r\n-e c:\\users\\me\\x",
        "-e file:///home/me/src/hansa",
        "--editable ../hansa-arena/",
        "git+https://example.org/hansa-arena.git@main",
        "/tmp/hansa_arena-1.0.0-cp311-abi3-linux_x86_64.whl",
    ],
)
def test_the_harnesss_own_line_is_skipped_in_every_form(lines):
    assert requirements(f"a\n{lines}\nhansa-tools\n".encode()).lines == ("a", "hansa-tools")


def test_an_included_file_is_read_as_if_it_were_written_in_place(shared, tmp_path):
    files = {
        "requirements.txt": "-r lists/base.txt",
        "lists/base.txt": "hansa-arena\n--requirement=more.txt",
        "lists/more.txt": "spice\n-r base.txt",
    }

    assert output_of(build(shared[0], tmp_path, SPICE | files | {"bot.py": REPORT})) == shared[1]


@pytest.mark.parametrize("hashed", [False, True])
def test_a_package_may_need_what_the_harness_supplies(tmp_path, hashed):
    bundled = wheel("spice", "NAME = 'mace'", needs=["protobuf>=4", "grpcio", "hansa-arena"])
    digest = hashlib.sha256(*bundled.values()).hexdigest()
    lines = f"protobuf==5.0 \\\n --hash=sha256:00\nspice==1.0 --hash=sha256:{digest}"
    files = bundled | {"requirements.txt": lines if hashed else "spice", "bot.py": REPORT}

    assert output_of(build(new_library(tmp_path), tmp_path / "bot", files)).startswith("mace")


LOCAL = {"lib/pyproject.toml": '[project]\nname = "Spice"', "lib/spice.py": "NAME = 'pepper'"}


@pytest.mark.parametrize(
    "line", ["./lib", "-e lib", "spice @ file:lib", "spice @ git+https://example.org/a.git"]
)
def test_offline_a_bundled_wheel_stands_in_for_its_source(shared, tmp_path, line):
    files = SPICE | LOCAL | {"requirements.txt": line, "bot.py": REPORT}

    assert output_of(build(shared[0], tmp_path, files)).startswith("pepper")


def test_a_bundled_wheel_that_is_older_than_its_source_is_refused(shared, tmp_path):
    files = {"requirements.txt": "./lib", "bot.py": REPORT, "lib/spice.py": "NAME = 'edited'"}

    with pytest.raises(BuildFailed, match=r"out of date: 'lib/spice\.py' has changed"):
        build(shared[0], tmp_path, SPICE | LOCAL | files)


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": '[project]\ndependencies = ["hansa-arena", "spice>=1"]'},
        {"pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.11"\nspice = "^1.0"'},
        {"bot.py": f'# /// script\r\n# dependencies = [\n# "spice"]\n# ///\n{REPORT}'},
    ],
    ids=["pyproject", "poetry", "pep-723"],
)
def test_declared_dependencies_are_installed(shared, tmp_path, files):
    files = wheel("spice", "NAME = 'pepper'") | {"bot.py": f"import numpy; {REPORT}"} | files

    assert output_of(build(shared[0], tmp_path, files)).startswith("pepper")


@pytest.mark.parametrize("declared", ['[project]\ndependencies = ["numpy", "pylint"]', "[broken"])
def test_a_bot_plays_without_declared_dependencies_that_it_does_not_import(tmp_path, declared):
    library = new_library(tmp_path)
    files = {"pyproject.toml": declared, "bot.py": "import numpy; print('fine')"}

    assert output_of(build(library, tmp_path / "bot", files)) == "fine"
    assert "are not installed" in library.build_log(library.hash_of(tmp_path / "bot"))
