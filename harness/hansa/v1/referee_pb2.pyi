from hansa.v1 import game_pb2 as _game_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class BotMessage(_message.Message):
    __slots__ = ("hello", "reply")
    HELLO_FIELD_NUMBER: _ClassVar[int]
    REPLY_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    reply: Reply
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., reply: _Optional[_Union[Reply, _Mapping]] = ...) -> None: ...

class RefereeMessage(_message.Message):
    __slots__ = ("game_start", "request", "game_end")
    GAME_START_FIELD_NUMBER: _ClassVar[int]
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    GAME_END_FIELD_NUMBER: _ClassVar[int]
    game_start: GameStart
    request: Request
    game_end: GameEnd
    def __init__(self, game_start: _Optional[_Union[GameStart, _Mapping]] = ..., request: _Optional[_Union[Request, _Mapping]] = ..., game_end: _Optional[_Union[GameEnd, _Mapping]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("protocol", "token")
    PROTOCOL_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    protocol: int
    token: str
    def __init__(self, protocol: _Optional[int] = ..., token: _Optional[str] = ...) -> None: ...

class Limits(_message.Message):
    __slots__ = ("move_time", "bank", "memory_mib", "cores")
    MOVE_TIME_FIELD_NUMBER: _ClassVar[int]
    BANK_FIELD_NUMBER: _ClassVar[int]
    MEMORY_MIB_FIELD_NUMBER: _ClassVar[int]
    CORES_FIELD_NUMBER: _ClassVar[int]
    move_time: float
    bank: float
    memory_mib: int
    cores: int
    def __init__(self, move_time: _Optional[float] = ..., bank: _Optional[float] = ..., memory_mib: _Optional[int] = ..., cores: _Optional[int] = ...) -> None: ...

class GameStart(_message.Message):
    __slots__ = ("setup", "seat", "limits", "seed")
    SETUP_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    setup: _game_pb2.Setup
    seat: int
    limits: Limits
    seed: int
    def __init__(self, setup: _Optional[_Union[_game_pb2.Setup, _Mapping]] = ..., seat: _Optional[int] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ..., seed: _Optional[int] = ...) -> None: ...

class Played(_message.Message):
    __slots__ = ("seat", "action")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    seat: int
    action: int
    def __init__(self, seat: _Optional[int] = ..., action: _Optional[int] = ...) -> None: ...

class Request(_message.Message):
    __slots__ = ("number", "state", "played", "legal", "time_left", "bank_left")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    LEGAL_FIELD_NUMBER: _ClassVar[int]
    TIME_LEFT_FIELD_NUMBER: _ClassVar[int]
    BANK_LEFT_FIELD_NUMBER: _ClassVar[int]
    number: int
    state: _game_pb2.State
    played: _containers.RepeatedCompositeFieldContainer[Played]
    legal: _containers.RepeatedScalarFieldContainer[int]
    time_left: float
    bank_left: float
    def __init__(self, number: _Optional[int] = ..., state: _Optional[_Union[_game_pb2.State, _Mapping]] = ..., played: _Optional[_Iterable[_Union[Played, _Mapping]]] = ..., legal: _Optional[_Iterable[int]] = ..., time_left: _Optional[float] = ..., bank_left: _Optional[float] = ...) -> None: ...

class Reply(_message.Message):
    __slots__ = ("number", "actions", "note")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    number: int
    actions: _containers.RepeatedScalarFieldContainer[int]
    note: str
    def __init__(self, number: _Optional[int] = ..., actions: _Optional[_Iterable[int]] = ..., note: _Optional[str] = ...) -> None: ...

class GameEnd(_message.Message):
    __slots__ = ("result", "played")
    RESULT_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    result: _game_pb2.Result
    played: _containers.RepeatedCompositeFieldContainer[Played]
    def __init__(self, result: _Optional[_Union[_game_pb2.Result, _Mapping]] = ..., played: _Optional[_Iterable[_Union[Played, _Mapping]]] = ...) -> None: ...
