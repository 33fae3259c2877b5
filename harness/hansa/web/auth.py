"""Who is asking, and what they may have.

A program sends its token as a bearer token. A browser holds it in a cookie, which it would also
send for a form on another site; so a cookie changes nothing unless the browser's own headers
show that the request comes from one of our pages (a defence against CSRF).
"""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from hansa.store import Entrant
from hansa.web.site import Site

_COOKIE = "hansa_token"
_COOKIE_SECONDS = 30 * 86400

_bearer = HTTPBearer(
    auto_error=False, scheme_name="token", description="An entrant's token, from the organiser."
)


async def site_of(request: Request) -> Site:
    """The site that this request came to."""
    site: Site = request.app.state.site
    return site


async def _token(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> str | None:
    return bearer.credentials if bearer else request.cookies.get(_COOKIE)


ThisSite = Annotated[Site, Depends(site_of)]
Token = Annotated[str | None, Depends(_token)]


def require_own_page(request: Request) -> None:
    """Refuse a request that another site's page could have made a browser send."""
    if "sec-fetch-site" in request.headers:
        is_ours = request.headers["sec-fetch-site"] == "same-origin"
    else:  # Browsers send that header only over TLS and to loopback.
        origin = request.headers.get("origin", "").partition("://")[2]
        url = request.app.state.site.settings.url
        is_ours = bool(origin) and origin in (request.headers.get("host"), urlsplit(url).netloc)
    if not is_ours:
        raise HTTPException(
            403, "This request did not come from one of this site's pages, so nothing was done."
        )


def admit(request: Request, token: str | None, entrant: Entrant | None) -> Entrant:
    """The token's entrant, if it may make this request."""
    if not token:
        raise _unknown("This needs a token. Ask the organiser for one.")
    if entrant is None:
        raise _unknown("That token is not known here. Check it, or ask the organiser for one.")
    if entrant.status != "active":
        raise _unknown("That token has been revoked. Ask the organiser for a new one.")
    is_bearer = request.headers.get("authorization", "").lower().startswith("bearer ")
    if request.method != "GET" and not is_bearer:
        require_own_page(request)
    if not is_expected(request, entrant):
        raise HTTPException(
            409,
            "This page was opened for another entrant than the one who is signed in now, "
            "so nothing was done. Reload it.",
        )
    request.state.entrant_id = entrant.id
    return entrant


def is_expected(request: Request, entrant: Entrant) -> bool:
    """Tabs share the cookie, so a page that changes something says whose it is, with `?as=ID`."""
    return request.query_params.get("as") in (None, str(entrant.id))


def _unknown(message: str) -> HTTPException:
    return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def holder(site: Site, token: str | None) -> Entrant | None:
    """Whose token this is, whether or not it still works."""
    with site.connection() as arena:
        return arena.entrants.by_token(token) if token else None


def caller(request: Request, site: ThisSite, token: Token) -> Entrant:
    """The entrant who makes this request."""
    return admit(request, token, holder(site, token))


Caller = Annotated[Entrant, Depends(caller)]


def remember(request: Request, response: Response, token: str | None) -> None:
    """Sign this browser in, or with None out."""
    url = request.app.state.site.settings.url or ""
    response.set_cookie(
        _COOKIE,
        token or "",
        max_age=_COOKIE_SECONDS if token else 0,
        path=urlsplit(url).path or "/",
        secure=request.url.scheme == "https" or url.startswith("https:"),
        httponly=True,
        samesite="lax",
    )
