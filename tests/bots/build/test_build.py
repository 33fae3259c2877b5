import codecs
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hansa.bots import BuildFailed, MissingToolchain
from hansa.errors import HansaError
from tests.bots.support import BOT, build, new_library, output_of, write_folder

PREFIX = "import sys; print(sys.prefix)"


@pytest.mark.parametrize(
    "run",
    [
        '"python main.py"',
        '["python3", "main.py"]',
        '"main.py"',
        '"cd . && MODE=fast python main.py"',
        '"./start.sh"',
        '"bare"',
        '"./env-python"',
        '"python wide.py"',
    ],
)
@pytest.mark.parametrize("folder", ["my bots/Lübeck's (v2)", "a:b"])
def test_python_is_the_harnesss_however_it_is_started(tmp_path, run, folder):
    files = {
        "bot.toml": f"run = {run}",
        "main.py": PREFIX,
        "wide.py": PREFIX.encode("utf-16"),
        "start.sh": codecs.BOM_UTF8 + b"#!/bin/sh\r\nexec python main.py\r\n",
        "bare": "python main.py\n",
        "env-python": f"#!/usr/bin/env python3\r\n{PREFIX}\r\n",
    }

    assert output_of(build(write_folder(tmp_path / folder, {}), files)) == sys.prefix


@pytest.mark.parametrize("others", [{}, {"helper.py": "", "bot.toml": 'run = "python random.py"'}])
def test_a_script_named_as_a_standard_module_does_not_hide_it(tmp_path, others):
    script = "import helper\n" if others else ""
    script += "import random, sys; print(random.choice([__name__]), len(sys.argv))"

    assert output_of(build(tmp_path, {"random.py": script} | others)) == "__main__ 1"


def test_a_bot_is_built_once_however_many_ask_at_once(tmp_path):
    manifest = 'build = "echo made >> made && echo done"\nrun = "cat made"'
    library = new_library(tmp_path)
    key = library.take(write_folder(tmp_path / "bot", {"bot.toml": manifest})).content_hash

    def build_and_identify(_):
        program = library.build(key, sandboxed=True, network=False, planner=True)
        return output_of(program), (program.folder / "made").stat().st_mtime_ns

    with ThreadPoolExecutor(3) as pool:
        [(output, _)] = set(pool.map(build_and_identify, range(3)))

    assert output == "made"
    assert library.build_log(key) == "$ echo made >> made && echo done\ndone\n"


@pytest.mark.parametrize(
    ("manifest", "sandboxed"),
    [('build = "echo new > data"\nrun = "true"', True), ('run = "echo new > data"', False)],
)
def test_what_a_bot_may_write_to_is_not_its_stored_files(tmp_path, manifest, sandboxed):
    program = build(tmp_path, {"bot.toml": manifest, "data": "old"}, sandboxed=sandboxed)
    output_of(program)

    assert (program.folder / "data").read_text() == "new\n"
    assert next(tmp_path.glob("library/files/*/data")).read_text() == "old"


def test_a_bot_that_cannot_write_shares_its_large_stored_files(tmp_path):
    program = build(tmp_path, BOT | {"model.bin": bytes(1 << 20)})

    assert (program.folder / "model.bin").samefile(next(tmp_path.glob("library/files/*/model.bin")))


@pytest.mark.parametrize("network", [True, False])
def test_a_build_has_the_network_only_if_it_is_given_it(tmp_path, network):
    with socket.create_server(("127.0.0.1", 0)) as server:
        dial = f"import socket; print(socket.socket().connect_ex({server.getsockname()}) == 0)"
        files = {"bot.toml": 'build = "python dial.py > out"\nrun = "cat out"', "dial.py": dial}

        assert output_of(build(tmp_path, files, network=network)) == str(network)


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        ('build = "echo oops; exit 3"\nrun = "true"', ["exit code 3.\n", "| oops"]),
        ('build = "echo cannot resolve host; exit 3"\nrun = "true"', ["no network"]),
        ('build = """\nfalse\ntrue\n"""\nrun = "true"', ["exit code 1"]),
        ('build = "true"\nrun = "./bot"', ["starts './bot', but there is no such file"]),
        ('run = "python Bot.py"', ["the file is 'bot.py'. Letter case matters"]),
        ('run = "python \'bot.py"', ["open quote"]),
    ],
)
def test_a_failed_build_says_why_and_leaves_nothing(tmp_path, manifest, words):
    with pytest.raises(BuildFailed) as error:
        build(tmp_path, BOT | {"bot.toml": manifest})

    assert [word for word in words if word not in str(error.value)] == []
    assert list(tmp_path.glob("library/builds/*")) == []


def test_a_build_has_a_time_limit(tmp_path):
    files = {"bot.toml": 'build = "sleep 60"\nrun = "true"'}

    with pytest.raises(BuildFailed, match=r"time limit of 200ms.*`build_time`"):
        build(tmp_path, files, submissions={"build_time": "200ms"})


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        ('build = "go build"\nrun = "./bot"', "Install Go"),
        ('build = "cargo build && strip bot"\nrun = "./bot"', "Install Rust"),
        ('run = "node bot.js"', "Install Node.js"),
        ('build = "cd . && no-such-tool"\nrun = "./bot"', "'no-such-tool', which was not found"),
        ('build = ["make a", "make b"]\nrun = "./bot"', "join several commands with &&"),
        ('runtime = "torch"\nrun = "./bot"', "runtime 'torch', and this arena offers none"),
    ],
)
def test_a_missing_toolchain_is_named_with_what_to_install(tmp_path, monkeypatch, manifest, words):
    monkeypatch.setenv("PATH", str(tmp_path))

    with pytest.raises(MissingToolchain) as error:
        build(tmp_path, {"bot.toml": manifest}, sandboxed=False)

    assert words in str(error.value)


def test_a_program_that_the_sandbox_hides_is_not_called_uninstalled(tmp_path, monkeypatch):
    tools = write_folder(tmp_path / "tools", {"greet": "#!/bin/sh\n"})
    (tools / "greet").chmod(0o755)
    monkeypatch.setenv("PATH", str(tools), prepend=":")

    with pytest.raises(MissingToolchain, match="where the sandbox does not look"):
        build(tmp_path, {"bot.toml": 'run = "greet"'})


@pytest.mark.parametrize("run", ["{tmp}/{name}", "python {tmp}/{name}", "./link"])
def test_a_build_does_not_tell_which_files_exist_outside_it(tmp_path, run):
    (tmp_path / "there.py").touch()

    def command(name):
        manifest = f'build = "ln -s {{tmp}}/{{name}} link"\nrun = "{run}"'
        program = build(tmp_path, {"bot.toml": manifest.format(tmp=tmp_path, name=name)})
        return [word.replace(name, "") for word in program.command]

    assert command("there.py") == command("absent.py")


def test_a_runtime_brings_programs_and_variables(tmp_path):
    tools = write_folder(tmp_path / "tools", {"greet": '#!/bin/sh\necho "$GREETING"\n'})
    (tools / "greet").chmod(0o755)
    runtimes = {"own": {"path": tools, "env": {"GREETING": "moin"}}}
    files = {"bot.toml": 'runtime = "Own"\nbuild = "greet > out"\nrun = "greet && cat out"'}

    assert output_of(build(tmp_path, files, runtimes=runtimes)) == "moin\nmoin"


def test_a_packed_bot_is_verified_where_it_arrives(tmp_path):
    here, there = new_library(tmp_path / "here"), new_library(tmp_path / "there")
    folder = write_folder(tmp_path / "bot", BOT)
    (folder / "link").symlink_to("bot.py")
    source = here.take(folder)
    here.pack(source.content_hash, tmp_path / "packed")

    with pytest.raises(HansaError, match="does not match its hash"):
        there.unpack(tmp_path / "packed", "0" * 64)
    assert not there.has("0" * 64) and not there.has(source.content_hash)

    there.unpack(tmp_path / "packed", source.content_hash)
    assert there.manifest(source.content_hash) == source.manifest


def test_a_hash_cannot_be_a_path(tmp_path):
    with pytest.raises(HansaError, match="is not the hash"):
        new_library(tmp_path).has("../bot")


def test_collect_frees_all_but_what_is_named(tmp_path):
    library = new_library(tmp_path)
    bots = [write_folder(tmp_path / name, BOT | {"data": name * 5000}) for name in "abc"]
    built, unbuilt, gone = keys = [library.take(bot).content_hash for bot in bots]
    programs = [library.build(key, sandboxed=False, network=False, planner=True) for key in keys]

    freed = library.collect({built, unbuilt}, {built})

    assert 15_000 < freed < 22_000
    assert [library.has(key) for key in (built, unbuilt, gone)] == [True, True, False]
    assert [program.folder.exists() for program in programs] == [True, False, False]
    assert (
        output_of(library.build(unbuilt, sandboxed=False, network=False, planner=True)) == "hello"
    )


def test_a_library_that_was_moved_builds_anew(tmp_path):
    build(write_folder(tmp_path / "old", {}), BOT)
    (tmp_path / "old").rename(tmp_path / "new")

    assert output_of(build(tmp_path / "new", BOT)) == "hello"


def test_dotnet_is_mounted_without_the_rest_of_its_folder(tmp_path, monkeypatch):
    script = '#!/bin/sh\ncat "$DOTNET_ROOT"/sdk/version "$DOTNET_ROOT"/keys 2>/dev/null; true'
    root = write_folder(tmp_path / ".dotnet", {"dotnet": script, "sdk/version": "9", "keys": "x"})
    (root / "dotnet").chmod(0o755)
    monkeypatch.setenv("PATH", str(root), prepend=":")
    files = {"bot.toml": 'build = "dotnet --version > out"\nrun = "cat out"'}
    code = (
        "from pathlib import Path; from tests.bots.support import build, output_of; "
        f"print(output_of(build(Path({str(tmp_path)!r}), {files})))"
    )

    # A new process, since the toolchains are found once in each.
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[3])

    assert printed == b"9\n"
