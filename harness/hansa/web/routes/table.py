"""One table: its page, and what that page asks for. These routes are not part of the API.

`hansa serve` has them for entrants, and `hansa play human` for whoever has the address.
"""

import asyncio
import json
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import BaseModel, Field, ValidationError

from hansa.errors import IllegalAction
from hansa.reports.analysis import GameAnalysis
from hansa.table.choices import reason_of, why_not
from hansa.table.host import Host, Seated
from hansa.units import KIB
from hansa.web import auth, receiving
from hansa.web.auth import ThisSite, Token
from hansa.web.render import page
from hansa.web.routes.pages import drawn_replay

router = APIRouter(prefix="/{key}", include_in_schema=False)

_LONG_POLL, _POLL_AFTER_THE_END = 20.0, 2.0
_Number = Annotated[int, Field(ge=0, lt=1 << 31)]
_Shown = Annotated[int | None, Query(ge=0)]


class _Click(BaseModel):
    version: _Number
    shown: _Number | None = None
    action: _Number = 0
    target: str = ""
    shape: str = ""


def host_of(request: Request) -> Host:
    host: Host = request.app.state.host
    return host


def _seated(request: Request, site: ThisSite, token: Token, key: str) -> Seated:
    if request.app.state.is_local:
        return host_of(request).find(key, None)
    return host_of(request).find(key, auth.caller(request, site, token).id)


async def _click(request: Request) -> _Click:
    try:
        return _Click.model_validate_json(await receiving.read_body(request, KIB, "Too long."))
    except ValidationError:
        raise HTTPException(422, "That is not a click. Reload the page.") from None


ThisTable = Annotated[Seated, Depends(_seated)]
Click = Annotated[_Click, Depends(_click)]


@router.get("")
def table(request: Request, seated: ThisTable) -> Response:
    host_of(request).wake(seated)
    return page(
        request,
        "table",
        parts=seated.view.markup(),
        table=seated.table,
        is_local=request.app.state.is_local,
    )


@router.get("/state")
async def state(
    request: Request, seated: ThisTable, version: int = -1, shown: _Shown = None
) -> Response:
    """Waits a while for a change, if the page has this `version`."""
    table, changed, loop = seated.table, asyncio.Event(), asyncio.get_running_loop()
    if not table.asks_person(table.now):
        await run_in_threadpool(host_of(request).wake, seated)
    with table.watched_by(lambda: loop.call_soon_threadsafe(changed.set)), suppress(TimeoutError):
        if table.now.version == version:
            is_quick = table.now.is_stored or table.now.status
            await asyncio.wait_for(changed.wait(), _POLL_AFTER_THE_END if is_quick else _LONG_POLL)
    return JSONResponse(await run_in_threadpool(seated.view.state, shown))


@router.post("/act")
def act(request: Request, seated: ThisTable, click: Click) -> Response:
    try:
        seated.table.act(click.version, click.action)
    except IllegalAction as refusal:
        raise HTTPException(422, reason_of(refusal)) from None
    host_of(request).wake(seated)
    return JSONResponse(seated.view.state(click.shown))


@router.post("/take-back")
def take_back(seated: ThisTable, click: Click) -> Response:
    seated.table.take_back(click.version)
    return JSONResponse(seated.view.state(None))


@router.post("/why-not")
def explain(seated: ThisTable, click: Click) -> dict[str, str]:
    game = seated.table.persons_turn(click.version).game
    return {"reason": why_not(game, seated.view.setup, click.target, click.shape)}


@router.post("/hint")
async def hint(request: Request, seated: ThisTable, click: Click) -> dict[str, Any]:
    async with request.app.state.hinting:  # a whole class must not take every thread
        return await run_in_threadpool(host_of(request).hint, seated, click.version)


def _finished(seated: Seated) -> int:
    if not seated.table.now.is_stored:
        raise HTTPException(404, "This game is not over. Its replay comes at the end.")
    return seated.table.now.record["id"]


@router.get("/replay")
def replay(request: Request, site: ThisSite, seated: ThisTable) -> Response:
    found = analysis(request, site, seated)
    kept = found.analysis.model_dump_json() if found.analysis else None
    record = json.dumps(seated.view.named_record(seated.table.now))
    return page(
        request,
        "table_replay",
        key=seated.table.key,
        game_id=_finished(seated),
        replay=drawn_replay(record, kept),
        analysis=found,
        is_local=request.app.state.is_local,
    )


@router.get("/analysis")
def analysis(request: Request, site: ThisSite, seated: ThisTable) -> GameAnalysis:
    with site.reading() as arena:
        found: GameAnalysis = request.app.state.analyst.state(arena, _finished(seated))
    return found


@router.post("/analysis")
def analyse(request: Request, site: ThisSite, seated: ThisTable) -> Response:
    with site.connection() as arena, receiving.as_http():
        request.app.state.analyst.request(arena, _finished(seated), seated.table.entrant_id)
    return RedirectResponse("replay", 303)
