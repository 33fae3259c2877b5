"""An entrant's own pages."""

import re
from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from hansa.reports import public
from hansa.reports.own_bots import own_bots
from hansa.reports.uploads import receipt
from hansa.units import KIB
from hansa.web import auth, owning
from hansa.web.auth import Caller, ThisSite, Token
from hansa.web.links import links_for
from hansa.web.receiving import CLOSED, read_body
from hansa.web.render import page

router = APIRouter(prefix="/account", include_in_schema=False)

_LONGEST_FORM = 4 * KIB
_UPLOADS_SHOWN = 20
_FAULTS_SHOWN = 5
_PAGE_OF_LOGS = 30
_OWN_PAGE = re.compile(
    r"account(/editor|/practice|/tables(/[0-9a-f]{32})?|/(games|uploads|practice)/[0-9]{1,18}|/bots/[\w.-]+/logs)?"
)


def sign_in_page(request: Request, status: int, problem: str | None, then: str) -> Response:
    """The form, which leads on to the page `then` if that is one of these."""
    return page(request, "sign_in", status, problem=problem, then=_own_page(then))


def _own_page(path: str) -> str:
    return path if _OWN_PAGE.fullmatch(path) else "account"


def _redirect(request: Request, path: str) -> Response:
    return RedirectResponse(links_for(request)(path), 303)


@router.get("")
def overview(request: Request, site: ThisSite, token: Token) -> Response:
    if not token:
        return sign_in_page(request, 200, None, "account")
    entrant = auth.caller(request, site, token)
    with site.reading() as arena:
        bots = arena.bots.all(entrant.id)
        ladder = next(iter(site.ladders(arena)), None)
        searches = (public.GameSearch(bot, faults=True) for bot in bots)
        forfeits = {game.id: game for one in searches for game in one.find(arena, _FAULTS_SHOWN)}
        uploads = arena.uploads.latest(entrant.id, _UPLOADS_SHOWN)
        return page(
            request,
            "account",
            entrant=entrant,
            bots=own_bots(arena, bots, ladder),
            ladder=ladder,
            upcoming=site.season(arena).next_for(entrant),
            forfeits=[forfeits[key] for key in sorted(forfeits, reverse=True)[:_FAULTS_SHOWN]],
            uploads=[receipt(arena, upload) for upload in uploads],
            closed=None if site.settings.takes_uploads else CLOSED,
        )


@router.get("/sign-in")
@router.get("/sign-out")
def after_a_form(request: Request) -> Response:
    """A browser keeps a form's address in its history, and people type it."""
    return _redirect(request, "account")


@router.post("/sign-in")
async def sign_in(request: Request, site: ThisSite) -> Response:
    auth.require_own_page(request)
    form = await _read_form(request)
    token, then = form.get("token", "").strip(), form.get("then", "")
    try:
        auth.admit(request, token, await run_in_threadpool(auth.holder, site, token))
    except HTTPException as refusal:
        return sign_in_page(request, refusal.status_code, refusal.detail, then)
    response = _redirect(request, _own_page(then))
    auth.remember(request, response, token)
    return response


async def _read_form(request: Request) -> dict[str, str]:
    too_long = "That is too long to be a token. Paste only the token."
    body = await read_body(request, _LONGEST_FORM, too_long)
    return dict(parse_qsl(body.decode(errors="replace")))


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    auth.require_own_page(request)
    response = _redirect(request, "account")
    auth.remember(request, response, None)
    return response


@router.post("/bots/{name}/retire")
def retire(request: Request, site: ThisSite, caller: Caller, name: str) -> Response:
    with site.connection() as arena:
        owning.retire(arena, caller, name)
    return _redirect(request, "account")


@router.get("/bots/{name}/logs")
def bot_logs(
    request: Request, site: ThisSite, caller: Caller, name: str, before: int | None = None
) -> Response:
    with site.reading() as arena:
        bot = owning.own_bot(arena, caller, name)
        found = public.GameSearch(bot).find(arena, _PAGE_OF_LOGS + 1, before)
    games, more = found[:_PAGE_OF_LOGS], len(found) > _PAGE_OF_LOGS
    return page(request, "bot_logs", bot=bot, games=games, more=more, before=before)


@router.get("/uploads/{upload_id}")
def upload(request: Request, site: ThisSite, caller: Caller, upload_id: int) -> Response:
    with site.reading() as arena:
        return page(request, "upload", upload=owning.own_upload(arena, caller, upload_id))


@router.get("/games/{game_id}")
def logs(request: Request, site: ThisSite, caller: Caller, game_id: int) -> Response:
    with site.reading() as arena:
        return page(request, "logs", game_id=game_id, seats=owning.own_logs(arena, caller, game_id))
