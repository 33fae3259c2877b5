"""Whose failure it is when a build cannot reach a host, or is killed."""

import http.server
import itertools
import socket
import threading

import pytest

from hansa.bots import BuildFailed
from hansa.errors import InfrastructureError
from tests.bots.support import build, output_of

NO_HOST = "echo 'curl: (6) Could not resolve host: example.invalid'; false"


class Index(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b'<a href="pip-1.0-py3-none-any.whl">pip-1.0-py3-none-any.whl</a>')


@pytest.fixture
def nowhere():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{closed.getsockname()[1]}"


@pytest.fixture
def index(monkeypatch):
    with http.server.HTTPServer(("127.0.0.1", 0), Index) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield
        server.shutdown()


def building(command):
    return {"bot.toml": f'build = "{command}"\nrun = "echo built"'}


@pytest.mark.usefixtures("index")
@pytest.mark.parametrize(
    ("variable", "command"),
    [
        ("PIP_INDEX_URL", NO_HOST),
        ("npm_config_registry", "echo 'npm error code EAI_AGAIN'; false"),
        ("GOPROXY", "echo 'go: example.invalid/x: dial tcp: i/o timeout'; false"),
        ("CARGO_HTTP_PROXY", f"echo 'error: failed to get `x`'; {NO_HOST}"),
    ],
)
def test_an_index_that_is_down_is_not_the_bots_fault(
    tmp_path, monkeypatch, nowhere, variable, command
):
    monkeypatch.delenv(variable.swapcase(), raising=False)
    monkeypatch.setenv(variable, nowhere)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    with pytest.raises(InfrastructureError, match="could not reach a package index"):
        build(tmp_path, building(command), network=True)


@pytest.mark.usefixtures("index")
def test_nor_is_a_maven_mirror_that_is_down(tmp_path, monkeypatch, nowhere):
    mirror = f"<mirror><id>down</id><mirrorOf>*</mirrorOf><url>{nowhere}</url></mirror>"
    (settings := tmp_path / "home/.m2/settings.xml").parent.mkdir(parents=True)
    settings.write_text(f"<settings><mirrors>{mirror}</mirrors></settings>")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    command = "echo '[ERROR] Could not transfer artifact x'; false"

    with pytest.raises(InfrastructureError, match="could not reach a package index"):
        build(tmp_path, building(command), network=True)


@pytest.mark.usefixtures("index")
def test_a_wrong_address_in_a_bots_files_is_its_own_fault(tmp_path):
    with pytest.raises(BuildFailed, match=r"(?s)Correct the addresses.*example\.invalid"):
        build(tmp_path, building(NO_HOST), network=True)


@pytest.mark.usefixtures("index")
@pytest.mark.parametrize("failure", [NO_HOST, "kill -9 $$"])
def test_a_failure_that_does_not_repeat_costs_nothing(tmp_path, failure):
    files = building(f"if mkdir {tmp_path}/once; then {failure}; fi")

    assert output_of(build(tmp_path, files, sandboxed=False, network=True)) == "built"


@pytest.mark.parametrize("sandboxed", [True, False])
@pytest.mark.parametrize("command", ["kill -9 $$", "trap 'kill 0' EXIT; true"])
def test_a_build_that_kills_itself_is_at_fault(tmp_path, command, sandboxed):
    with pytest.raises(BuildFailed, match="killed by a signal, twice"):
        build(tmp_path, building(command), sandboxed=sandboxed)


def test_a_build_is_not_blamed_while_the_machine_runs_out_of_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("hansa.sandbox.build.oom_kills", itertools.count().__next__)

    with pytest.raises(InfrastructureError, match="ran out of memory"):
        build(tmp_path, building("kill -9 $$"))
