"""The loop that turns a function into a bot."""

import json
import operator
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from types import FrameType
from typing import Any, NamedTuple, SupportsIndex

from hansa.errors import IllegalAction
from hansa.sdk.connection import connect
from hansa.sdk.params import Params
from hansa.sdk.request import GameInfo, Request
from hansa.v1 import referee_pb2

Choice = SupportsIndex | str | Iterable[SupportsIndex | str]

_NOTE_LENGTH = 200


class Reply(NamedTuple):
    """A choice with a short note, which the replay shows at that step."""

    actions: Choice
    note: str = ""


def run(
    choose: Callable[[Request], Choice | Reply],
    *,
    on_start: Callable[[referee_pb2.GameStart], object] | None = None,
    on_end: Callable[[referee_pb2.GameEnd], object] | None = None,
) -> None:
    """Play game after game until the referee has no more.

    `choose` returns an action's id or text, a list of them to play in order, or a `Reply`.
    Load models before you call this: the start-up budget ends here.
    """
    if _is_imported_by_a_worker():
        return
    params = Params(json.loads(os.environ.get("HANSA_PARAMS") or "{}"))
    info: GameInfo | None = None
    # A referee that has started this bot pauses it, so it needs to know when a callback is done.
    confirms = os.environ.get("HANSA_ADDRESS", "").startswith("unix:")
    messages, send = connect(confirms=confirms, keeps_setup=on_start is None)
    # Left open by an exception, the stream would hang the interpreter's shutdown.
    with closing(messages):
        for message in messages:
            kind = message.WhichOneof("kind")
            if kind == "request" and info is not None:
                request = Request(info, message.request)
                send(_answer(message.request.number, request, choose(request)))
            elif kind == "game_start":
                info = GameInfo(message.game_start, params, info)
                if on_start is not None:
                    on_start(message.game_start)
            elif kind == "game_end":
                if on_end is not None:
                    on_end(message.game_end)
                params.warn_of_unread()
            if confirms and kind in ("game_start", "game_end"):
                send(referee_pb2.BotMessage(reply=referee_pb2.Reply()))


def _is_imported_by_a_worker() -> bool:
    """Whether `multiprocessing` is importing the bot's script again, in a process that it spawned.

    Without a `__main__` guard that reaches `run`, which must not connect a second time.
    """
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if (frame.f_code.co_name, frame.f_globals.get("__name__")) == ("<module>", "__mp_main__"):
            return True
        frame = frame.f_back
    return False


def _answer(number: int, request: Request, choice: Choice | Reply) -> referee_pb2.BotMessage:
    message = referee_pb2.BotMessage()
    reply = message.reply
    reply.number = number
    if isinstance(choice, Reply):
        reply.note = str(choice.note)[:_NOTE_LENGTH].encode(errors="replace").decode()
        choice = choice.actions
    reply.actions.extend([_action_id(request, action) for action in _as_list(choice)])
    return message


def _as_list(choice: Any) -> Iterable[SupportsIndex | str]:
    """An array with no dimensions has `__iter__`, but refuses to be iterated: it is one action."""
    if isinstance(choice, int | str):
        return [choice]
    try:
        return iter(choice)  # type: ignore[no-any-return]
    except TypeError:
        return [choice]


def _action_id(request: Request, action: SupportsIndex | str) -> int:
    if isinstance(action, str):
        return request.game.action_id(action)
    try:
        number = operator.index(action)
    except TypeError:
        raise TypeError(
            f"choose() gave {type(action).__name__}. Return an id from request.legal, "
            "an action's text, or a list of them."
        ) from None
    if not 0 <= number < 1 << 32:
        raise IllegalAction(f"choose() gave {number}, which is no action's id.")
    return number
