"""Running the steps of one build under the arena's limits, into one log."""

import re
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hansa.bots.build.failures import BuildFailed, Inconclusive, tail
from hansa.config import SubmissionLimits
from hansa.errors import HansaError, InfrastructureError
from hansa.sandbox import BuildOutcome, run_build
from hansa.units import format_duration

_WANTS_THE_NETWORK = re.compile(
    r"network|offline|download|resol(ve|ution)|dial tcp|GOPROXY|ENOTCACHED|matching distribution",
    re.IGNORECASE,
)
# How pip, npm, Cargo (curl), Go, Maven and NuGet report a network or an index that is down.
_UNREACHABLE = re.compile(
    r"NewConnectionError|ConnectTimeoutError|ReadTimeoutError|ProxyError|CERTIFICATE_VERIFY_FAILED"
    r"|too many 5\d\d error responses|code (EAI_AGAIN|ENOTFOUND|ETIMEDOUT|ECONN\w+|E5\d\d)"
    r"|Could(n't| not) (resolve (host|proxy)|connect to server)|dial tcp|TLS handshake timeout"
    r"|Could not transfer artifact|Unable to load the service index"
    r"|50[234] (Bad Gateway|Service Unavailable|Gateway Time)"
)
# Unlike `cargo info`, resolving a dependency also works through a mirror.
_CARGO_REQUEST = (
    "cargo init --name probe --vcs none && echo 'libc = \"0.2\"' >>Cargo.toml"
    " && CARGO_NET_RETRY=0 cargo generate-lockfile"
)
# By a sign of the tool that failed, a request that the arena's own index must answer.
_INDEX_REQUESTS = {
    "npm ": ("npm", "view", "npm", "version", "--fetch-retries=0"),
    "| go: ": ("go", "list", "-m", "golang.org/x/text@latest"),
    "| error: failed to ": ("sh", "-c", _CARGO_REQUEST),
    "[ERROR] ": (
        "mvn",
        "--batch-mode",
        "org.apache.maven.plugins:maven-resources-plugin:3.3.1:help",
    ),
    "": (sys.executable, "-I", "-m", "pip", "index", "versions", "pip", "--retries=0"),
}
# Without these, offline tools retry for minutes while other builds wait.
_DO_NOT_RETRY = {"npm_config_offline": "true", "CARGO_NET_OFFLINE": "true", "GOPROXY": "off"}
_OFFLINE = (
    "It had no network (`build_network` in arena.toml), so the bot must bundle all that it needs."
)


@dataclass
class Steps:
    """The conditions of a build, and what it has printed so far."""

    limits: SubmissionLimits
    sandboxed: bool
    network: bool
    is_repeat: bool = False
    """The first attempt was `Inconclusive`."""
    planner: bool = True
    """Whether its steps may see `hansa.search`, and so could copy it."""
    output: list[str] = field(default_factory=list)

    @property
    def log(self) -> str:
        """Each step's title and output."""
        return "".join(self.output)

    @property
    def is_offline(self) -> bool:
        """Only the sandbox can take the network away."""
        return self.sandboxed and not self.network

    def run(
        self,
        title: str,
        command: Sequence[str],
        folder: Path,
        env: Mapping[str, str],
        readable: Sequence[Path],
    ) -> BuildOutcome:
        """Run one step, which may write only to `folder`. One with no title is not logged."""
        outcome = run_build(
            command,
            folder,
            sandboxed=self.sandboxed,
            network=self.network,
            timeout=self.limits.build_time,
            memory=self.limits.build_memory,
            env={**(_DO_NOT_RETRY if self.is_offline else {}), **env},
            readable=readable,
            planner=self.planner,
        )
        if outcome.killed and not self.is_repeat:
            raise Inconclusive("The build was killed.")
        if title:
            self.output.append(f"$ {title}\n{outcome.log}".removesuffix("\n") + "\n")
        return outcome

    def error(self, step: str, outcome: BuildOutcome, remedy: str = "") -> HansaError:
        """The error for a failed step: the bot's, unless this machine's network failed."""
        if self.network and _UNREACHABLE.search(end := tail(outcome.log)):
            if not self._index_answers(end):
                return InfrastructureError(
                    f"{step} could not reach a package index. Check this machine's network and "
                    f"proxy settings, then try again.\n{end}"
                )
            cause = (
                "could not reach a host, although this machine's package index answers. Correct "
                "the addresses in the bot's files, or bundle what it downloads."
            )
            if not self.is_repeat:
                return Inconclusive(f"{step} {cause}")
        elif outcome.timed_out:
            cause = (
                f"exceeded the time limit of {format_duration(self.limits.build_time)}. Make it "
                "faster, or have the organiser raise `build_time` in arena.toml."
            )
        elif outcome.killed:
            cause = "was killed by a signal, twice. Look for a `kill` in its commands."
        elif outcome.exit_code is None:
            cause = "exceeded a limit. The organiser sets `build_memory` in arena.toml."
        else:
            cause = f"failed with exit code {outcome.exit_code}."
            if self.is_offline and _WANTS_THE_NETWORK.search(outcome.log):
                cause += f" {_OFFLINE}"
        return BuildFailed(f"{step} {cause}{remedy}", self.log, hit_limit=outcome.exit_code is None)

    def _index_answers(self, end: str) -> bool:
        """Ask in an empty folder, since a bot's files can name any host and print any error."""
        request = next(command for sign, command in _INDEX_REQUESTS.items() if sign in end)
        with tempfile.TemporaryDirectory(prefix="hansa-index-") as empty:
            outcome = self.run("", request, Path(empty), {}, ())
        return outcome.ok or outcome.exit_code == 127  # a missing tool has not met an outage
