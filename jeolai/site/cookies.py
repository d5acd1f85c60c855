"""A browser is known by a signed cookie, never by its URL or a typed name."""

from collections.abc import Mapping

from itsdangerous import BadData, URLSafeTimedSerializer
from starlette.requests import HTTPConnection
from starlette.responses import Response

from jeolai_core import Caller, JeolAI

NAME = "jeolai"
LIFETIME_S = 30 * 24 * 3600


def read_caller(app: JeolAI, cookies: Mapping[str, str]) -> Caller | None:
    for role in ("attendee", "instructor"):
        try:
            return Caller(role, _signer(app, role).loads(cookies.get(NAME, ""), LIFETIME_S))
        except BadData:
            continue
    return None


def set_caller(app: JeolAI, request: HTTPConnection, response: Response, caller: Caller) -> None:
    value = _signer(app, caller.role).dumps(caller.actor_id)
    secure = request.url.scheme == "https"
    response.set_cookie(NAME, value, LIFETIME_S, httponly=True, samesite="lax", secure=secure)


def _signer(app: JeolAI, role: str) -> URLSafeTimedSerializer:
    """The instructor's token is part of their signature, so changing it signs them out."""
    keys = app.sign_in.keys
    salt = role + keys.instructor_token if role == "instructor" else role
    return URLSafeTimedSerializer(keys.cookie_key, salt)
