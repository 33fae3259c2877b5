"""The referee's side of proto/hansa/v1/referee.proto. Requests come from the engine."""

from collections.abc import Sequence

from google.protobuf.message import DecodeError

from hansa.record import Result
from hansa.referee.faults import BotFault
from hansa.spec import Limits, SeatSpec
from hansa.units import KIB, MIB, format_size
from hansa.v1 import game_pb2, referee_pb2

PROTOCOL = 1
MAX_MESSAGE = 64 * KIB
MAX_NOTE = 200


def game_start(setup: bytes, seat: int, spec: SeatSpec, limits: Limits) -> bytes:
    """A `GameStart` around the engine's `Setup`, which is too large to parse for each seat."""
    rest = referee_pb2.GameStart(
        seat=seat,
        seed=spec.seed,
        limits=referee_pb2.Limits(
            move_time=limits.move_time * spec.time_factor,
            bank=limits.bank * spec.time_factor,
            memory_mib=min(limits.memory // MIB, 2**32 - 1),
            cores=limits.cores,
        ),
    )
    start = _field(referee_pb2.GameStart.SETUP_FIELD_NUMBER, setup) + rest.SerializeToString()
    return _field(referee_pb2.RefereeMessage.GAME_START_FIELD_NUMBER, start)


def game_end(result: Result, played: Sequence[tuple[int, int]]) -> bytes:
    end = referee_pb2.GameEnd(
        result=game_pb2.Result(
            scores=[game_pb2.Score(**score) for score in result["scores"]],
            ranks=result["ranks"],
            ending=result["ending"],
        ),
        played=[referee_pb2.Played(seat=seat, action=action) for seat, action in played],
    )
    return referee_pb2.RefereeMessage(game_end=end).SerializeToString()


def read_hello(data: bytes) -> referee_pb2.Hello:
    message = _parse(data)
    if not message.HasField("hello"):
        raise BotFault("protocol", f"Its first message was {_name(message)}, not a Hello.")
    return message.hello


def read_reply(data: bytes, number: int) -> referee_pb2.Reply:
    """The answer to request `number`, with at least one action."""
    message = _parse(data)
    reply = message.reply
    if reply.number == number and reply.actions:
        return reply
    if not message.HasField("reply"):
        problem = f"It answered request {number} with {_name(message)}, not a Reply."
    elif reply.number != number:
        problem = (
            f"It answered request {number} with a Reply numbered {reply.number}. "
            "Send one Reply for each Request, with that request's number."
        )
    else:
        problem = f"Its Reply to request {number} had no action."
    raise BotFault("protocol", problem)


def oversized(size: str) -> BotFault:
    return BotFault(
        "protocol", f"It sent a message of {size}; the limit is {format_size(MAX_MESSAGE)}."
    )


def _parse(data: bytes) -> referee_pb2.BotMessage:
    if len(data) > MAX_MESSAGE:
        raise oversized(format_size(len(data)))
    try:
        return referee_pb2.BotMessage.FromString(data)
    except (DecodeError, UnicodeDecodeError):
        problem = f"It sent {len(data)} bytes that are not a BotMessage: {data[:24].hex(' ')}"
        raise BotFault("protocol", problem) from None


def _name(message: referee_pb2.BotMessage) -> str:
    kind = message.WhichOneof("kind")
    return f"a {kind.capitalize()}" if kind else "an empty BotMessage"


def _field(number: int, data: bytes) -> bytes:
    """A length-delimited field, for a number below 16."""
    header, length = bytearray([number << 3 | 2]), len(data)
    while length > 0x7F:
        header.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*header, length]) + data
