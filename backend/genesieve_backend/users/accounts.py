"""Accounts and their tokens, of which only hashes are stored."""

import hashlib
import secrets

from sqlalchemy import delete, false, or_, select, update
from sqlalchemy.orm import Session

from genesieve_backend.database import Now
from genesieve_backend.tables import Token, User

OWNER = "owner"
COOKIE_SECONDS = 30 * 24 * 3600


def _hash(token: str) -> str:
    # Tokens are random, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def named(session: Session, name: str) -> User | None:
    return session.scalar(select(User).where(User.name == name))


def ensure(session: Session, name: str) -> User:
    if (user := named(session, name)) is None:
        session.add(user := User(name=name))
        session.flush()
    return user


def issue(session: Session, user: User, kind: str = "personal", token: str | None = None) -> str:
    token = token or secrets.token_urlsafe(32)
    session.merge(Token(hash=_hash(token), user_id=user.id, kind=kind))
    return token


def bearer_of(session: Session, token: str, cookies: bool = False) -> User | None:
    """Whose token it is. A cookie counts only with `cookies`, so that one cannot be traded for another."""
    fresh = or_(Token.kind != "cookie", Token.created > Now() - COOKIE_SECONDS if cookies else false())
    return session.scalar(select(User).join(Token).where(Token.hash == _hash(token), fresh))


def revoke(session: Session, user: User) -> None:
    """End every way in, signed-in browsers too. The user's studies and runs stay."""
    session.execute(delete(Token).where(Token.user_id == user.id))


def sign_out(session: Session, cookie: str) -> None:
    session.execute(delete(Token).where(Token.hash == _hash(cookie), Token.kind == "cookie"))


def welcome_owner(session: Session, token: str | None, link: bool = False) -> str | None:
    """At a server's start: make `token` the owner's, and return a new one for the sign-in link.

    The link's is always another, since it is printed and `token` must stay out of logs.
    """
    owner = ensure(session, OWNER)
    own = select(Token.hash).where(Token.user_id == owner.id, Token.kind == "personal")
    if not token or session.scalar(own) != _hash(token):
        revoke(session, owner)  # browsers too: while the port was free, it may have been a stranger's
        if token:
            issue(session, owner, token=token)
    session.execute(delete(Token).where(Token.kind == "link"))
    return issue(session, owner, "link") if link else None


def lock(session: Session, user_id: str) -> None:
    """Hold back this user's other changes until the transaction ends."""
    session.execute(update(User).where(User.id == user_id).values(name=User.name))
