"""A bot's stream to the referee."""

import os
import queue
from collections.abc import Callable, Generator

import grpc

from hansa.v1.referee_pb2 import BotMessage, Hello, RefereeMessage

PROTOCOL = 1

_CHANNEL_OPTIONS = [
    ("grpc.enable_http_proxy", 0),  # or a proxy variable would capture a local address
    ("grpc.enable_retries", 0),
    ("grpc.http2.bdp_probe", 0),  # its pings would wake both ends for nothing
]


def connect(
    *, confirms: bool = False, keeps_setup: bool = False
) -> tuple[Generator[RefereeMessage, None, None], Callable[[BotMessage], None]]:
    """Dial `$HANSA_ADDRESS` and say hello. Returns the referee's messages and a way to answer.

    The messages stop when the referee ends the stream. If there is no referee, or it refuses
    the bot, the process exits with the reason. With `confirms`, the caller must answer each
    `GameStart` and `GameEnd` with an empty reply, once it has dealt with that. With `keeps_setup`,
    a `GameStart` has no setup if that is the same as in the game before.
    """
    address, token = os.environ.get("HANSA_ADDRESS"), os.environ.get("HANSA_TOKEN")
    if not address or not token:
        raise SystemExit(
            "This is a bot, and it needs a referee: HANSA_ADDRESS or HANSA_TOKEN is not set.\n"
            "Let the referee start it, with `hansa play YOUR_BOT greedy greedy`. To start it "
            "yourself, run `hansa play external greedy greedy` and set the two values it prints."
        )
    outbox: queue.SimpleQueue[BotMessage | None] = queue.SimpleQueue()
    outbox.put(BotMessage(hello=Hello(protocol=PROTOCOL, token=token)))
    offers = {"hansa-confirm": confirms, "hansa-keep-setup": keeps_setup}
    metadata = tuple((name, "1") for name, is_made in offers.items() if is_made)
    return _receive(address, outbox, metadata), outbox.put


def _receive(
    address: str,
    outbox: "queue.SimpleQueue[BotMessage | None]",
    metadata: tuple[tuple[str, str], ...],
) -> Generator[RefereeMessage, None, None]:
    with grpc.insecure_channel(address, options=_CHANNEL_OPTIONS) as channel:
        play = channel.stream_stream(
            "/hansa.v1.Referee/Play",
            request_serializer=BotMessage.SerializeToString,
            response_deserializer=RefereeMessage.FromString,
        )
        stream = play(iter(outbox.get, None), metadata=metadata)
        heard = False
        try:
            for message in stream:
                heard = True
                yield message
        except grpc.RpcError:
            gone = stream.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
            if not gone:
                raise SystemExit(f"The referee refused this bot: {stream.details()}") from None
            if not heard:
                raise SystemExit(
                    f"No referee answers at {address}. Check that `hansa play external ...` is "
                    "still waiting, and that HANSA_ADDRESS is the address it printed."
                ) from None
        finally:
            outbox.put(None)
