"""Each bot here really fails, and the diagnosis is made from what it really prints."""

import gzip
import os
import struct
import subprocess
import zipfile
import zlib

import pytest

from hansa.bots import BuildFailed
from hansa.errors import BotError
from tests.bots.support import BOT, build, new_library, stored, wheel, write_folder, write_zip

WINDOWS = b"MZ\x90\0" + bytes(100)
MACOS = b"\xcf\xfa\xed\xfe" + bytes(100)
RISC_V = b"\x7fELF\x02\x01\x01" + bytes(9) + b"\x02\0\xf3\0" + bytes(100)
LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
SUBMODULE = {".gitmodules": '[submodule "tiny"]\n\tpath = extern/tiny\n'}
POOL = """import concurrent.futures as f, multiprocessing as m
f.ProcessPoolExecutor(1, m.get_context("spawn")).submit(int).result()"""


def runs(command, **files):
    return {"bot.toml": f"run = '{command}'"} | files


def script(code, files=()):
    return {"bot.py": code, "notes": "", **dict(files)}


def diagnosis(tmp_path, source):
    library = new_library(tmp_path)
    key = library.take(source).content_hash
    program = library.build(key, sandboxed=True, network=False, planner=True)
    done = subprocess.run(
        ["/bin/sh", "-c", 'exec "$@"', "sh", *program.command],
        cwd=program.folder,
        env={"PATH": f"{program.env['PATH']}:{os.defpath}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=60,
    )
    assert done.returncode != 0
    found = library.diagnose(key, done.stderr.decode(errors="replace"))
    return found and f"{found.cause} {found.remedy}"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (runs("./bot", bot=WINDOWS), "'bot' was built for Windows"),
        (runs("cd . && ./bot", bot=MACOS), "'bot' was built for macOS"),
        (runs("./bot", bot=RISC_V), "built for Linux on another processor"),
        (runs("./go.bat") | {"go.bat": "@echo off"}, "a script for Windows"),
        (runs("./bot", bot="#!/Users/me/venv/bin/python\n"), "on its author's machine"),
        (runs("./bot", bot="#!/bin/sh\n[[ a ]] || exit 1"), "for bash was run by sh"),
        (script("import ctypes; ctypes.CDLL('./a.so')", {"a.so": MACOS}), "built for macOS"),
        (script("import fast", {"fast.cp311-win_amd64.pyd": WINDOWS}), "built for Windows"),
        (script(r"{\rtf1\ansi import x}"), "'bot.py' is really a rich text document"),
        (script('{"cells": [null]}'), "really a Jupyter notebook"),
        (script("```python\npass\n```"), "really Markdown"),
        (script("import a", {"a.py": "\n<!DOCTYPE html>"}), "'a.py' is really a web page"),
        (script("import a", {"a.py": "../shared/a.py"}), "was a link to '../shared/a.py'"),
        (script("import pickle; pickle.load(open('m', 'rb'))", {"m": LFS}), "git lfs pull"),
        (script("import random; random.random()", {"random.py": ""}), "'random.py' hides"),
        (script("import hansa.sdk", {"hansa.py": ""}), "'hansa.py' hides"),
        (script("import tempfile", {"random.py": "1 / 0"}), "'random.py' hides"),
        (script(POOL), '`if __name__ == "__main__":`'),
        (script("import extern.tiny", SUBMODULE), "submodule 'extern/tiny' is empty"),
        (script("import msvcrt"), "exists only on Windows"),
        (script("import plan", {"Plan.py": ""}), "the file is 'Plan.py'"),
        (script("import plan", {"src/plan.py": ""}), "PYTHONPATH='src'"),
        (script("import spice", {"requirements.txt.txt": "spice"}), "from 'requirements.txt.txt'"),
        (script("import spice", {"Pipfile": ""}), "from 'Pipfile'"),
        (script("import spice", {"pyproject.toml": "[oops"}), "pyproject.toml is not valid TOML"),
        (
            script("# /// script\n# dependencies = ['spice']\n# ///\nimport spice"),
            "-w wheels spice",
        ),
        (script("import spice"), "list it in a requirements.txt"),
        (script("open('Data/a.bin')", {"data/a.bin": ""}), "the file is 'data/a.bin'"),
        (script(r"open('data\\a.bin')", {"data/a.bin": ""}), "a path for Windows"),
        (script("open('/Users/me/my bot/a.bin')"), "'/Users/me/my bot/a.bin' is outside"),
        (script(r"open('C:\\me\\a.bin')"), "is outside the bot's folder"),
        (script("open('../a.bin')"), "is outside the bot's folder"),
        (script("open('a.bin')", {"bot.toml": 'exclude = "*.bin"'}), "left out by '*.bin'"),
        ({"bot.py": "open('a.bin')"}, "Submit the whole folder"),
        (runs("./bot", bot="python a.py\r\n") | {"a.py": ""}, "Windows line endings"),
        (script("input()"), "no keyboard"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_of_a_fault_is_named(tmp_path, files, words):
    assert words in diagnosis(tmp_path, write_folder(tmp_path / "bot", files))


@pytest.mark.parametrize(
    "files",
    [
        runs("cat games.log; exit 1") | {"games.log": ""},
        script("import code; code.plan()", {"code.py": "def plan(): 1 / 0"}),
        script("1 / 0", {"bot.exe": WINDOWS, "page.html": "<html>", "logo.png": LFS, **SUBMODULE}),
        runs("cd . && python absent.py"),
        script("import multiprocessing; raise ValueError('hello')"),
    ],
)
def test_an_ordinary_bug_is_not_blamed_on_an_unrelated_file(tmp_path, files):
    assert diagnosis(tmp_path, write_folder(tmp_path / "bot", files)) is None


def builds(command, files=()):
    return {"bot.toml": f"build = '{command}'\nrun = 'true'", **dict(files)}


def needs(line, files=()):
    return script("", {"requirements.txt": line, **dict(files)})


FOR_WINDOWS = {"wheels/spice-1.0-cp311-cp311-win_amd64.whl": wheel("spice", "").popitem()[1]}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (builds("git describe"), "needs the `.git` folder"),
        (builds("cc a.c", {"a.c": '#include "extern/tiny/t.h"'} | SUBMODULE), "submodule update"),
        (builds("cc a.c", {"a.c": '#include "Plan.h"', "plan.h": ""}), "the file is 'plan.h'"),
        (builds("cc a.c", {"a.c": "#include <windows.h>"}), "only Windows has"),
        (builds("cc x.o", {"x.o": MACOS}), "'x.o' was built for macOS"),
        (runs(".venv/bin/python a.py"), "in a virtual environment"),
        (runs("py a.py"), "Use `python`"),
        (needs("spice @ file:///home/conda/feedstock_root/work"), "Replace that line"),
        (needs("spice=1.0=py311_0"), "Write name==version"),
        (needs("pywin32==306"), 'sys_platform == "win32"'),
        (needs("spice", FOR_WINDOWS), "does not fit this arena"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_of_a_failed_build_is_named(tmp_path, files, words):
    with pytest.raises(BuildFailed) as error:
        build(tmp_path, files)

    assert words in error.value.cause


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"Rar!\x1a\x07\x00", "is a RAR archive"),
        (b"7z\xbc\xaf\x27\x1c", "is a 7-Zip archive"),
        (b"<!doctype html>", "is a web page"),
        (LFS.encode(), "is a Git LFS pointer"),
        (b"import hansa", "is plain text"),
        (b"", "is empty"),
        (WINDOWS, "a program built for Windows"),
        (gzip.compress(b"import hansa"), "compressed in 'bot.zip' is not a bot: it is plain text"),
        ({"[Content_Types].xml": ""}, "is an office document"),
        ({"inner.zip": b"PK\x03\x04"}, "'inner.zip' is a zip archive"),
        ({"bot.ipynb": '{"cells": []}', "data": ""}, "is a Jupyter notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_that_is_really_something_else_is_named(tmp_path, content, words):
    if isinstance(content, dict):
        write_zip(tmp_path / "bot.zip", content)
    else:
        (tmp_path / "bot.zip").write_bytes(content)

    with pytest.raises(BotError, match=words):
        new_library(tmp_path).take(tmp_path / "bot.zip")


def zip_in_a_code_page(path, extra=b""):
    entry = zipfile.ZipInfo("bot/XXX.txt")
    entry.extra = extra
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(entry, "")
        archive.writestr("bot/bot.py", "open('мир.txt')")
    path.write_bytes(path.read_bytes().replace(b"XXX", "мир".encode("cp866")))
    return path


def test_names_in_a_local_code_page_are_named_and_not_guessed(tmp_path):
    archive, library = zip_in_a_code_page(tmp_path / "bot.zip"), new_library(tmp_path)
    source = library.take(archive)

    [warning] = library.warnings(source.content_hash, source.undeclared_names)

    assert "'¼¿\u03b1.txt' may have been misread" in warning.cause
    assert warning.cause in diagnosis(tmp_path, archive)


def test_a_name_that_a_zip_also_gives_in_unicode_is_read_from_there(tmp_path):
    field = (
        struct.pack("<BL", 1, zlib.crc32("bot/мир.txt".encode("cp866"))) + "bot/мир.txt".encode()
    )
    archive = zip_in_a_code_page(
        tmp_path / "bot.zip", struct.pack("<HH", 0x7075, len(field)) + field
    )

    source = new_library(tmp_path).take(archive)

    assert (stored(tmp_path, source), source.undeclared_names) == (["bot.py", "мир.txt"], ())


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (BOT, None),
        (BOT | {"model.pt": LFS}, "'model.pt' holds a Git LFS pointer"),
        (runs("./bot", bot=RISC_V), None),
        (runs("./bot", bot=RISC_V) | {"bot.c": ""}, "plays as it was last compiled"),
        (BOT | {"plan.py": "", "plan.abi3.so": RISC_V}, "not 'plan.py'"),
    ],
)
def test_files_that_may_mislead_their_author_get_a_warning(tmp_path, files, words):
    library = new_library(tmp_path)

    warnings = library.warnings(library.take(write_folder(tmp_path / "bot", files)).content_hash)

    assert [words in warning.cause for warning in warnings] == ([True] if words else [])
