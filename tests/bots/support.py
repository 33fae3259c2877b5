"""Bots as folders, archives and wheels."""

import io
import os
import subprocess
import tarfile
import zipfile

from hansa.bots import Library
from hansa.config import Config

BOT = {"bot.toml": 'name = "blue"\nrun = "python bot.py"\n', "bot.py": "print('hello')\n"}


def encoded(content):
    return content if isinstance(content, bytes) else content.encode()


def write_folder(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(encoded(content))
    return folder


def write_zip(path, files, prefix="", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(prefix + name, content)
    return path


def write_tar(path, files, prefix="", mode="w:gz", extra=()):
    with tarfile.open(path, mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(prefix + name)
            member.size = len(encoded(content))
            archive.addfile(member, io.BytesIO(encoded(content)))
        for member in extra:
            archive.addfile(member)
    return path


def tar_entry(name, kind, target=""):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = kind, target
    return member


def wheel(name, source, needs=()):
    """`{path: bytes}` of a wheel that holds one module."""
    info = f"{name}-1.0.dist-info"
    files = {
        f"{name}.py": source,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n"
        + "".join(f"Requires-Dist: {need}\n" for need in needs),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content)
    return {f"wheels/{name}-1.0-py3-none-any.whl": data.getvalue()}


def new_library(folder, **settings):
    return Library(folder / "library", Config.model_validate(settings))


def build(folder, files, *, sandboxed=True, network=False, **settings):
    """The program of a bot with these files, in a new library under `folder`."""
    library = new_library(folder, **settings)
    source = library.take(write_zip(folder / "bot.zip", files))
    return library.build(source.content_hash, sandboxed=sandboxed, network=network, planner=True)


def stored(folder, source):
    """The paths of a bot's files in the library that `new_library(folder)` made."""
    root = folder / "library" / "files" / source.content_hash
    return sorted(str(path.relative_to(root)) for path in root.rglob("*") if not path.is_dir())


def output_of(program):
    """What a built bot prints when it is simply started."""
    env = {**program.env, "PATH": f"{program.env['PATH']}:{os.defpath}"}
    done = subprocess.run(
        program.command, cwd=program.folder, env=env, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
