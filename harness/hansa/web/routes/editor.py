"""The editor's page, and the routes by which it keeps drafts. They are not part of the API."""

from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, StringConstraints, ValidationError

from hansa.bots import kits
from hansa.store.editor import LONGEST_NAME, MAX_DRAFT_SIZE, Draft, Save
from hansa.submissions.practice import opponents
from hansa.units import KIB, format_size
from hansa.web import auth, receiving
from hansa.web.auth import Caller, ThisSite, Token
from hansa.web.render import page
from hansa.web.routes.account import sign_in_page
from hansa.web.routes.api import PREFIX

router = APIRouter(include_in_schema=False)

_DRAFTS = f"{PREFIX}/drafts"
_LONGEST_BODY = 6 * MAX_DRAFT_SIZE + KIB  # JSON may spend six bytes on one
_TOO_LARGE = (
    f"A draft may have {format_size(MAX_DRAFT_SIZE)}. Shorten it, or download it and upload the "
    "file under Your bots."
)
_BAD_NAME = f"A draft's name has 1 to {LONGEST_NAME} characters, on one line."

_Number = Annotated[int, Field(ge=0, lt=1 << 53)]
_DraftId = Annotated[int, Path(ge=0, lt=1 << 53)]
_Name = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NAME, pattern=r"^\PC+$")
]


class _Naming(BaseModel):
    name: _Name


class _Saving(_Naming):
    text: str
    writer: Annotated[str, StringConstraints(min_length=1, max_length=64)]
    edit: _Number
    draft: _Number | None = None
    revision: _Number = 0


_Body = TypeVar("_Body", bound=BaseModel)


@router.get("/account/editor")
def editor(request: Request, site: ThisSite, token: Token) -> Response:
    if not token:
        return sign_in_page(request, 200, None, "account/editor")
    entrant = auth.caller(request, site, token)
    with site.reading() as arena:
        return page(
            request,
            "editor",
            entrant=entrant,
            upcoming=site.season(arena).next_for(entrant),
            kit=kits.python_strategy(),
            samples=opponents.SAMPLES,
            default_opponent=opponents.DEFAULT,
            versions=opponents.own_versions(arena, entrant.id),
            active=[bot.name for bot in arena.bots.all(entrant.id) if bot.active],
            games=arena.practice.latest(entrant.id, 1),
            closed=None if site.settings.takes_uploads else receiving.CLOSED,
        )


def _shown(draft: Draft) -> dict[str, Any]:
    return {"id": draft.id, "name": draft.name, "text": draft.text, "revision": draft.revision}


async def _read(request: Request, model: type[_Body]) -> _Body:
    try:
        return model.model_validate_json(
            await receiving.read_body(request, _LONGEST_BODY, _TOO_LARGE)
        )
    except ValidationError as error:
        is_name = error.errors()[0]["loc"] == ("name",)
        raise HTTPException(
            422, _BAD_NAME if is_name else "That is not a draft. Reload the editor."
        ) from None


@router.get(_DRAFTS)
def drafts(site: ThisSite, caller: Caller) -> list[dict[str, Any]]:
    with site.reading() as arena:
        return [_shown(draft) for draft in arena.drafts.all(caller.id)]


@router.post(_DRAFTS)
async def save(request: Request, site: ThisSite, caller: Caller) -> dict[str, Any]:
    sent = await _read(request, _Saving)
    if len(sent.text.encode()) > MAX_DRAFT_SIZE:
        raise HTTPException(413, _TOO_LARGE)

    def store() -> Draft:
        with site.connection() as arena, receiving.as_http():
            return arena.drafts.save(caller.id, Save(**dict(sent)))

    return _shown(await run_in_threadpool(store))


@router.patch(_DRAFTS + "/{draft}", status_code=204)
async def rename(request: Request, site: ThisSite, caller: Caller, draft: _DraftId) -> None:
    sent = await _read(request, _Naming)

    def store() -> None:
        with site.connection() as arena, receiving.as_http():
            arena.drafts.rename(caller.id, draft, sent.name)

    await run_in_threadpool(store)


@router.delete(_DRAFTS + "/{draft}", status_code=204)
def delete(
    site: ThisSite, caller: Caller, draft: _DraftId, revision: Annotated[_Number, Query()]
) -> None:
    with site.connection() as arena, receiving.as_http():
        arena.drafts.delete(caller.id, draft, revision)
