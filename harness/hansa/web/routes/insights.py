"""The analysis of a game, and the statistics of a bot."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from hansa.reports import public
from hansa.reports.analysis import GameAnalysis, game_analysis
from hansa.reports.ladders import LadderFilter
from hansa.reports.profile import bot_report
from hansa.reports.stats import Stats, public_stats
from hansa.store.tasks import QueueFull
from hansa.web import auth
from hansa.web.auth import ThisSite, Token
from hansa.web.cache import PublicRoute
from hansa.web.links import links_for
from hansa.web.routes.api import PREFIX, REFUSALS

router = APIRouter(responses=REFUSALS, tags=["Results"])
results = APIRouter(prefix=PREFIX, tags=["Results"], route_class=PublicRoute, responses=REFUSALS)

_GameId = Annotated[int, Path(description="The id of a game.")]


@results.get("/bots/{name}/stats", response_model=Stats)
def stats(
    site: ThisSite,
    name: Annotated[str, Path(description="The name of a bot.")],
    ladder: Annotated[int | None, Query(description="The id of a ladder.")] = None,
) -> Response:
    """How a bot plays in its latest games, beside the bots that beat it."""
    with site.reading() as arena:
        public.GameSearch.of(arena, name, None, ladder, faults=False)
        report = bot_report(arena, name, wanted=LadderFilter(id=ladder))
        profile = report.main_profile()
        found = profile and report.ladder and public_stats(arena, profile.player, report.ladder.id)
    if not found:
        raise HTTPException(404, "This bot has no rated game that counts on that ladder.")
    return JSONResponse(found.to_json())


@results.get("/games/{id}/analysis", response_model=GameAnalysis)
def analysis(site: ThisSite, id: _GameId) -> Response:
    """A game's analysis, or where it stands."""
    with site.reading() as arena:
        return JSONResponse(game_analysis(arena, public.game(arena, id).id).to_json())


@router.post(f"{PREFIX}/games/{{id}}/analysis", status_code=202)
def analyse(request: Request, site: ThisSite, token: Token, id: _GameId) -> GameAnalysis:
    """Ask for a game's analysis, and poll it. A token gives you your own share of the queue."""
    entrant = auth.caller(request, site, token) if token else None
    return _request(site, id, entrant.id if entrant else None)


@router.post("/games/{game_id}/analysis", include_in_schema=False)
def analyse_from_page(request: Request, site: ThisSite, token: Token, game_id: int) -> Response:
    auth.require_own_page(request)
    entrant = auth.holder(site, token)
    _request(site, game_id, entrant.id if entrant and entrant.status == "active" else None)
    return RedirectResponse(links_for(request)("games", game_id), 303)


def _request(site: ThisSite, game_id: int, owner: int | None) -> GameAnalysis:
    with site.connection() as arena:
        game = public.game(arena, game_id)
        if not arena.writable:
            raise HTTPException(403, "This site is read-only. Run `hansa analyse` on the record.")
        try:
            arena.analyses.request(game.id, owner)
        except QueueFull as full:
            raise HTTPException(429, str(full), {"Retry-After": "60"}) from None
        return game_analysis(arena, game.id)
