"""What a Python bot imports.

    from hansa.sdk import run

    def choose(request):
        return request.rng.choice(request.legal)

    run(choose)

Bots start often, so this package imports only gRPC, protobuf and the engine.
"""

from hansa.sdk.enums import Ability, Effect, Marker, Phase, Privilege, Shape, Verb
from hansa.sdk.loop import Reply, run
from hansa.sdk.request import Request

__all__ = [
    "Ability",
    "Effect",
    "Marker",
    "Phase",
    "Privilege",
    "Reply",
    "Request",
    "Shape",
    "Verb",
    "run",
]
