"""`genesieve migrate` and `genesieve user`."""

import re
from argparse import Namespace
from datetime import date

from sqlalchemy import select

from genesieve.errors import InputError
from genesieve_backend.errors import in_bytes
from genesieve_backend.startup import join, set_up
from genesieve_backend.tables import Token, User
from genesieve_backend.users import accounts
from genesieve_cli.server.opening import configured
from genesieve_cli.terminal import say, table


def migrate(arguments: Namespace) -> None:
    with configured(arguments) as config:
        set_up(config)
    say("The database is up to date.")


def add_user(arguments: Namespace) -> None:
    name = arguments.name
    if not re.fullmatch(r"\w[\w.@+-]{0,63}", name):
        raise InputError("A user's name has up to 64 letters, digits or .@+-_ signs: choose such a one.")
    if name == accounts.OWNER:
        raise InputError(f"{name} is whoever starts the server: set GENESIEVE_TOKEN, or choose another name.")
    with configured(arguments) as config, set_up(config).sessions.begin() as session:
        user = accounts.ensure(session, name)
        if session.scalar(select(Token.hash).where(Token.user_id == user.id).limit(1)):
            raise InputError(f"{name} has a token: for a new one, first run genesieve user revoke {name}.")
        token = accounts.issue(session, user)
    say(f"The token of {name} on the server of {config.data_dir}, shown only now:")
    say(token)


def list_users(arguments: Namespace) -> None:
    with configured(arguments) as config, (site := join(config)).sessions() as session:
        admitted = set(session.scalars(select(Token.user_id)))
        rows = [
            [
                user.name,
                str(date.fromtimestamp(user.created)),
                "active" if user.id in admitted else "revoked",
                in_bytes(site.store.used(user.id)),
            ]
            for user in session.scalars(select(User).order_by(User.name))
        ]
    say(*table([["name", "added", "state", "storage"], *rows]))


def revoke_user(arguments: Namespace) -> None:
    with configured(arguments) as config, join(config).sessions.begin() as session:
        if (user := accounts.named(session, arguments.name)) is None:
            raise InputError(f"There is no user {arguments.name}: see genesieve user list.")
        accounts.revoke(session, user)
    say(f"{user.name} can no longer sign in. Their studies stay, and genesieve user add lets them in again.")
