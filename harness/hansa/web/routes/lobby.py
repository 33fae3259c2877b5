"""An entrant's tables on the site, and the form that opens one."""

from urllib.parse import parse_qs

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from hansa.store import Entrant, StoredTable
from hansa.submissions.practice import opponents
from hansa.table import lobby
from hansa.table.levels import LEVELS
from hansa.table.view import names_at
from hansa.units import KIB
from hansa.web import auth, receiving
from hansa.web.auth import Caller, ThisSite, Token
from hansa.web.links import links_for
from hansa.web.render import page
from hansa.web.routes.account import sign_in_page
from hansa.web.routes.table import ThisTable, host_of
from hansa.web.site import Site

PATH = "account/tables"

router = APIRouter(prefix=f"/{PATH}", include_in_schema=False)

_FINISHED_SHOWN = 20


def _why_closed(site: Site) -> str | None:
    with site.connection() as arena:
        if not arena.writable:
            return "This site is read-only, so no game can be played on it."
    return None if site.config.web.tables else "The organiser has turned playing on this site off."


@router.get("")
def tables(request: Request, site: ThisSite, token: Token) -> Response:
    if not token:
        return sign_in_page(request, 200, None, PATH)
    entrant = auth.caller(request, site, token)
    with site.reading() as arena:
        unfinished = arena.tables.latest(entrant.id, finished=False, limit=lobby.MAX_UNFINISHED)
        finished = arena.tables.latest(entrant.id, finished=True, limit=_FINISHED_SHOWN)
        versions = opponents.own_versions(arena, entrant.id)
    return page(
        request,
        "tables",
        entrant=entrant,
        closed=_why_closed(site),
        levels=LEVELS,
        samples=lobby.SAMPLES,
        versions=versions if site.settings.takes_uploads else [],
        unfinished=unfinished,
        finished=finished,
        names_at=names_at,
    )


@router.post("")
async def open_table(request: Request, site: ThisSite, caller: Caller) -> Response:
    body = await receiving.read_body(request, 4 * KIB, "That form is too long. Reload the page.")
    table = await run_in_threadpool(_open, site, caller, parse_qs(body.decode(errors="replace")))
    return RedirectResponse(links_for(request)(PATH, table.key), 303)


def _open(site: Site, caller: Entrant, form: dict[str, list[str]]) -> StoredTable:
    if problem := _why_closed(site):
        raise HTTPException(403, problem)
    settings, seat = site.settings, form.get("seat", [""])[0]
    with site.connection() as arena, receiving.as_http():
        return lobby.open_table(
            arena,
            caller,
            (settings.rules, settings.limits),
            form.get("against", []),
            seat=int(seat[:9]) if seat.isdecimal() else None,
            guided="guided" in form,
            sandboxed=settings.takes_uploads,
        )


@router.post("/{key}/give-up")
def give_up(request: Request, seated: ThisTable) -> Response:
    if not seated.table.now.is_stored:
        host_of(request).discard(seated)
    return RedirectResponse(links_for(request)(PATH), 303)
