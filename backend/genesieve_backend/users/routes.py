"""Trading a token for a cookie, and giving it back."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel
from sqlalchemy.orm import Session

from genesieve.reading.limits import Limits
from genesieve_backend.bodies import Body
from genesieve_backend.dependencies import CurrentUser, Db, ThisSite, cookie_name
from genesieve_backend.errors import Refusal
from genesieve_backend.tables import User
from genesieve_backend.users import accounts

router = APIRouter(tags=["Signing in"])


class Credentials(Body):
    token: str


class Account(BaseModel):
    name: str
    storage_used: int
    storage_quota: int
    queue_quota: int
    max_file_bytes: int


@router.get("/sign-in", include_in_schema=False)
def follow_link(request: Request, session: Db, token: str = "") -> Response:
    if (user := accounts.bearer_of(session, token)) is None:
        return RedirectResponse("/?signin=failed", 303)
    response = RedirectResponse("/", 303)
    _give_cookie(request, response, session, user)
    return response


@router.post("/api/session")
def sign_in(body: Credentials, request: Request, response: Response, session: Db, site: ThisSite) -> Account:
    """Trade a token for a cookie."""
    if (user := accounts.bearer_of(session, body.token.strip())) is None:
        raise Refusal(401, "That token is not known here: copy it again, or ask for a new one.")
    _give_cookie(request, response, session, user)
    return account(user, site)


@router.get("/api/session")
def account(user: CurrentUser, site: ThisSite) -> Account:
    """Who is signed in, and their quotas in bytes and runs."""
    return Account(
        name=user.name,
        storage_used=site.store.used(user.id),
        storage_quota=site.config.storage_quota,
        queue_quota=site.config.queue_quota,
        max_file_bytes=Limits().max_file_bytes,
    )


@router.delete("/api/session", status_code=204)
def sign_out(request: Request, response: Response, session: Db, _: CurrentUser) -> None:
    """End this browser's session."""
    accounts.sign_out(session, request.cookies.get(cookie_name(request), ""))
    session.commit()
    response.delete_cookie(cookie_name(request), path="/api")


def _give_cookie(request: Request, response: Response, session: Session, user: User) -> None:
    cookie = accounts.issue(session, user, "cookie")
    session.commit()
    response.set_cookie(
        cookie_name(request),
        cookie,
        max_age=accounts.COOKIE_SECONDS,
        path="/api",
        httponly=True,
        samesite="strict",
        secure=request.headers.get("x-forwarded-proto") == "https",
    )
