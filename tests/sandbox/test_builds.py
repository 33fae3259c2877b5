"""Builds: real toolchains, limits, and nothing left behind."""

import json
import os
import socket
import subprocess
import sys

import psutil
import pytest

from hansa.errors import HansaError
from hansa.sandbox import run_build
from hansa.units import MIB
from tests.support import wait_for

either = pytest.mark.parametrize("sandboxed", [True, False])


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "my bots" / "Lübeck (v2)"
    path.mkdir(parents=True)
    return path


def build(script, folder, **options):
    defaults = {"sandboxed": True, "network": False, "timeout": 240, "env": {}}
    return run_build(["sh", "-ec", script], folder, **defaults | options)


def working_in(folder):
    processes = psutil.process_iter(["cwd"])
    return [process for process in processes if process.info["cwd"] == str(folder)]


@pytest.mark.parametrize(
    "script",
    [
        "echo 'int main(){return 0;}' > a.c; cc a.c; ./a.out",
        "echo 'fn main(){}' > a.rs; rustc a.rs; ./a; cargo --version",
        "echo 'class A{public static void main(String[] a){}}' > A.java; java A.java; mvn -v",
        "node -e 1; npm --version",
        "echo 'package main; func main(){}' > a.go; go tool compile a.go",
        "python -c 'import hansa.sdk'",
    ],
    ids=["c", "rust", "java", "node", "go", "python"],
)
def test_toolchains_work_in_the_sandbox(folder, script):
    outcome = build(script, folder)

    assert outcome.ok, outcome.log


@either
def test_a_failure_has_its_exit_code_and_a_capped_log(folder, sandboxed):
    outcome = build(
        "echo head; head -c 9000000 /dev/zero; echo tail >&2; exit 3", folder, sandboxed=sandboxed
    )

    assert (outcome.ok, outcome.exit_code, outcome.timed_out) == (False, 3, False)
    assert outcome.log.startswith("head\n")
    assert outcome.log.endswith("tail\n")
    assert len(outcome.log) < 70_000


@either
@pytest.mark.parametrize("ending", ["true", "sleep 60"])
def test_no_process_is_left(folder, sandboxed, ending):
    timeout = 240 if ending == "true" else 1
    outcome = build(f"(setsid sleep 60 &); {ending}", folder, sandboxed=sandboxed, timeout=timeout)

    assert (outcome.ok, outcome.timed_out) == (ending == "true", ending != "true")
    assert working_in(folder) == []


@either
def test_a_build_ends_with_its_owner(folder, sandboxed):
    code = (
        "import sys, pathlib, hansa.sandbox as s; s.run_build("
        "['sh', '-c', '(setsid sleep 60 &); touch begun; sleep 60'], pathlib.Path(sys.argv[1]), "
        f"sandboxed={sandboxed}, network=False, timeout=60, env={{}})"
    )
    with subprocess.Popen([sys.executable, "-c", code, folder]) as owner:
        wait_for((folder / "begun").exists)
        assert working_in(folder)
        owner.kill()

    wait_for(lambda: not working_in(folder), timeout=20)


def test_memory_is_capped(folder):
    script = "python -c 'import time; x = b\"x\" * (200 << 20); time.sleep(60)'"

    outcome = build(script, folder, memory=100 * MIB)

    assert outcome.log.endswith("it used more than 100MiB of memory.\n")


def test_disk_is_capped(folder):
    script = "for n in $(seq 60); do head -c 4000000 /dev/zero > $n; sleep 0.05; done; sleep 20"

    outcome = build(script, folder, disk=8 * MIB)

    assert outcome.log.endswith("it filled more than 8MiB of disk.\n")


@pytest.mark.parametrize("network", [True, False])
def test_the_network_and_its_settings_come_only_when_allowed(folder, monkeypatch, network):
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.invalid:3128")
    monkeypatch.setenv("CARGO_REGISTRY_TOKEN", "a secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (folder / "dial.py").write_text(
            "import json, os, socket\n"
            f"refused = socket.socket().connect_ex({listener.getsockname()!r})\n"
            "print(json.dumps([not refused, list(os.environ)]))"
        )
        reached, names = json.loads(build("python dial.py", folder, network=network).log)

    assert (reached, "HTTPS_PROXY" in names) == (network, network)
    assert "CARGO_REGISTRY_TOKEN" not in names


def test_mirrors_are_passed_on_without_the_logins_beside_them(folder, tmp_path):
    files = {
        ".npmrc": "registry=https://npm.invalid/\n//npm.invalid/:_authToken=SECRET\n",
        ".cargo/credentials.toml": "[registry]\ntoken = 'SECRET'\n",
        ".cargo/config.toml": "[registries.own]\nindex = 'cargo.invalid'\ntoken = 'SECRET'\n",
        ".config/pip/pip.conf": "[global]\nextra-index-url =\n  https://pip.invalid\n",
        ".m2/settings.xml": "<settings xmlns='urn:x'><mirrors>maven.invalid</mirrors>"
        "<servers>SECRET</servers></settings>",
    }
    for name, text in files.items():
        (tmp_path / "home" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "home" / name).write_text(text)
    shown = " ".join(f"~/{name} {tmp_path}/home/{name}" for name in files)
    code = (
        "import sys, pathlib, hansa.sandbox as s; print(s.run_build(['sh', '-c', sys.argv[1]], "
        "pathlib.Path(sys.argv[2]), sandboxed=True, network=True, timeout=60, env={}).log)"
    )

    log = subprocess.check_output(
        [sys.executable, "-c", code, f"cat {shown}", folder],
        env=os.environ | {"HOME": str(tmp_path / "home")},
        text=True,
    )

    assert all(f"{index}.invalid" in log for index in ("npm", "cargo", "pip", "maven"))
    assert "SECRET" not in log


def test_a_failure_of_ours_is_not_the_builds(tmp_path):
    with pytest.raises(HansaError, match="Cannot start a build"):
        build("true", tmp_path / "missing")
