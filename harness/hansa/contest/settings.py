"""The settings of a run, gathered from flags, `arena.toml` and the defaults."""

import dataclasses
import hashlib
import secrets
from dataclasses import dataclass, field

from hansa.errors import HansaError
from hansa.spec import Limits, SandboxMode
from hansa.units import MIB, format_size

SEED_BYTES = 16
_LONGEST = 7 * 86400.0
_MEMORY = range(16 * MIB, (1 << 40) + 1)


@dataclass(frozen=True)
class Execution:
    """Where and how games run. None of it changes what a well-behaved bot plays."""

    jobs: int = 1
    fresh: bool = False
    sandbox: SandboxMode = "auto"
    broker: str | None = field(default=None, repr=False)
    """The address of a Redis that workers listen to. It may hold a password."""


def choose_limits(*sources: object) -> Limits:
    """Each limit from the first of `sources` that sets it, else its default."""
    chosen = {}
    for name in (limit.name for limit in dataclasses.fields(Limits)):
        for source in sources:
            if (value := getattr(source, name)) is not None:
                chosen[name] = value
                break
    limits = Limits(**chosen)
    if limits.move_time + limits.bank <= 0:
        raise HansaError("No bot can move in no time. Give a --move-time or a --bank above 0.")
    if limits.startup_time <= 0:
        raise HansaError("No bot can start in no time. Give a --startup-time such as 20s.")
    if max(limits.move_time, limits.bank, limits.startup_time) > _LONGEST:
        raise HansaError("A time limit can be at most 7d. Give a shorter one.")
    if limits.memory not in _MEMORY:
        raise HansaError(
            f"{format_size(limits.memory)} is not a usable memory limit. Give a --memory from "
            f"{format_size(_MEMORY[0])} to {format_size(_MEMORY[-1])}."
        )
    return limits


def run_seed(typed: str | None) -> bytes:
    """The secret from which a run's order, deals and bots' seeds derive."""
    if typed is None:
        return secrets.token_bytes(SEED_BYTES)
    return hashlib.blake2b(typed.encode(errors="surrogateescape"), digest_size=SEED_BYTES).digest()
