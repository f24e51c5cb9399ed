"""Tokens, ids and names. There are no accounts: a person is the hash of their browser's token."""

import hashlib
import re
import secrets
from typing import NamedTuple

from oddhand.names import LONGEST_NAME, one_line
from oddhand.server.refusals import Refusal

# No look-alikes, so that a link can be read out and typed.
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_TOKEN = re.compile(r"[A-Za-z0-9_-]{43}")


class Sender(NamedTuple):
    """Whose limits a request counts against."""

    person: str
    address: str


def new_id(length: int = 12) -> str:
    return "".join(secrets.choice(_ID_LETTERS) for _ in range(length))


def new_token() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()


def is_token(text: str) -> bool:
    return _TOKEN.fullmatch(text) is not None


def person_of(token: str) -> str:
    if not is_token(token):
        raise Refusal("bad_token", "This needs a token from POST api/token.")
    return digest(token)


def checked_name(text: str, *, may_be_empty: bool = False) -> str:
    name = one_line(text)
    if len(name) > LONGEST_NAME or not (name or may_be_empty):
        raise Refusal("bad_name", f"A name has 1 to {LONGEST_NAME} characters.")
    return name
