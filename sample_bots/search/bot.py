"""Plans each whole move by Monte Carlo search, in the engine's native code.

By default it thinks for as long as its clock allows. `search:playouts=500` fixes the effort
instead, which makes its games repeatable. `depth` and `width` are those of `hansa.search.plan`.
"""

from hansa.sdk import Reply, Request, run
from hansa.search import plan

SHARE_OF_MOVE = 0.8  # a turn that a displacement interrupts needs the rest
SHARE_OF_BANK = 0.04
RESERVE = 0.02  # seconds, for the messages and for a busy machine's pauses


def choose(request: Request) -> Reply:
    params = dict(request.params)
    if "playouts" not in params:
        allowed = SHARE_OF_MOVE * request.time_left + SHARE_OF_BANK * request.bank_left
        params.setdefault("seconds", max(0.0, allowed - RESERVE))
    best = plan(request.game, seed=request.rng.getrandbits(64), **params)
    return Reply(best.actions, note=f"Expects a lead of {best.lead:+.0f}.")


run(choose)
