"""Picks any legal action. The smallest bot there is, and the one to beat first."""

from hansa.sdk import Request, run


def choose(request: Request) -> int:
    return request.rng.choice(request.legal)


run(choose)
