"""The protocol's messages as lines of JSON. docs/protocol.md gives the exact form."""

import json
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from hansa.errors import HansaError
from hansa.v1.referee_pb2 import BotMessage, RefereeMessage

_Converter = Callable[[Any], Any]

_REPLY_FORM = 'A reply is one line, such as {"reply": {"number": 1, "actions": [42]}}.'
_QUOTED_LENGTH = 120


class BadLine(HansaError):  # noqa: N818 - reads as what it is
    """The program wrote something that is no message."""


def to_line(message: RefereeMessage) -> bytes:
    """`{"kind": {...}}` with every field present. Empty for a kind that we do not know."""
    kind = message.WhichOneof("kind")
    if kind is None:
        return b""
    body = getattr(message, kind)
    fields = _message_converter(body.DESCRIPTOR)(body)
    return json.dumps({kind: fields}, separators=(",", ":"), ensure_ascii=False).encode() + b"\n"


def from_line(line: bytes) -> BotMessage:
    """The message on a line of a program's output. Raises `BadLine` if there is none."""
    text = line.decode("utf-8-sig", errors="replace").strip()
    quoted = repr(text[:_QUOTED_LENGTH]) + ("..." if len(text) > _QUOTED_LENGTH else "")
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or list(fields) not in (["reply"], ["hello"]):
        raise BadLine(
            f"The program printed {quoted} on standard output, which is only for replies. "
            f"If that is a debug print, send it to standard error. {_REPLY_FORM}"
        )
    try:
        message = json_format.ParseDict(fields, BotMessage())
    except (json_format.ParseError, TypeError) as error:
        cause = str(error).splitlines()[0][: 2 * _QUOTED_LENGTH].rstrip(".")
        raise BadLine(f"Cannot read the reply {quoted}: {cause}. {_REPLY_FORM}") from None
    if "reply" in fields and not (message.reply.actions and "number" in fields["reply"]):
        raise BadLine(
            f"The reply {quoted} needs the request's number and at least one id. {_REPLY_FORM}"
        )
    return message


# protobuf's own MessageToDict leaves out unset messages and optional fields, which would make
# every reader test for them, and it takes several times as long.
@cache
def _message_converter(descriptor: Descriptor) -> _Converter:
    fields = [(field.name, _field_converter(field)) for field in descriptor.fields]
    optional = [field.name for field in descriptor.fields if field.containing_oneof]

    def convert(message: Message) -> dict[str, Any]:
        values = {name: converter(getattr(message, name)) for name, converter in fields}
        for name in optional:
            if not message.HasField(name):
                values[name] = None
        return values

    return convert


def _field_converter(field: FieldDescriptor) -> _Converter:
    convert: _Converter
    if field.message_type is not None:
        convert = _message_converter(field.message_type)
    elif field.enum_type is not None:
        convert = {value.number: value.name for value in field.enum_type.values}.get
    elif field.type == FieldDescriptor.TYPE_DOUBLE:
        convert = _finite
    else:
        return list if field.is_repeated else lambda value: value
    return (lambda values: list(map(convert, values))) if field.is_repeated else convert


def _finite(seconds: float) -> float:
    """JSON has no infinity."""
    return min(seconds, sys.float_info.max)
