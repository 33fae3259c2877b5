"""Running strangers' code: what it may see and use, and how it is ended (docs/sandbox.md)."""

from hansa.sandbox.bubblewrap import sandbox_problem, use_sandbox
from hansa.sandbox.build import BuildOutcome, run_build

__all__ = ["BuildOutcome", "run_build", "sandbox_problem", "use_sandbox"]
