"""Every error leaves as `{"error": {"code", "message"}}`."""

from http import HTTPStatus
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict
from starlette.exceptions import HTTPException

from jeolai_core.base import errors

BODY_BYTES = 1_000_000
TOO_LARGE = errors.BadRequest(
    "A request's body can be up to 1 MB, and a catalog 100 MB.", code="body_too_large"
)

_STATUS = {
    errors.BadRequest: 422,
    errors.SetupError: 422,
    errors.NotSignedIn: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.RateLimited: 429,
    errors.ModelError: 502,
    errors.OutcomeUnknown: 502,
    errors.Overloaded: 503,
    errors.StorageError: 503,
}


class Cause(BaseModel):
    model_config = ConfigDict(extra="allow")

    code: str
    message: str


class Failure(BaseModel):
    error: Cause


def status_of(error: errors.JeolError) -> int:
    known = (_STATUS[kind] for kind in type(error).__mro__ if kind in _STATUS)
    return 413 if error is TOO_LARGE else next(known, 500)


def respond(error: errors.JeolError) -> JSONResponse:
    status = status_of(error)
    wait_s = error.details.get("retry_after_s", 60)  # all but the quotas count by the minute
    headers = {
        401: {"WWW-Authenticate": "Bearer"},
        429: {"Retry-After": str(wait_s)},
        503: {"Retry-After": "5"},
    }
    return JSONResponse(error.as_json(), status, headers.get(status))


def _known(_: Request, error: errors.JeolError) -> JSONResponse:
    return respond(error)


def _invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    if isinstance(error.body, bytes):  # as `curl -d` sends it
        message = "Send the body as JSON, with `Content-Type: application/json`."
        return respond(errors.BadRequest(message, code="invalid_request"))
    causes = [
        f"{'.'.join(map(str, fault['loc'][1:]))[:200] or 'body'}: {fault['msg']}"
        if fault["type"] != "json_invalid"
        else "The body is not valid JSON"
        for fault in error.errors()[:5]
    ]
    return respond(errors.BadRequest("; ".join(causes) + ".", code="invalid_request"))


def _http(_: Request, error: HTTPException) -> JSONResponse:
    if error.status_code == 413:
        return respond(TOO_LARGE)
    if isinstance(error.__cause__, RecursionError):
        return respond(errors.BadRequest("The body is nested too deeply.", code="invalid_request"))
    code = HTTPStatus(error.status_code).name.lower()
    body = errors.JeolError(f"{error.detail}.", code=code).as_json()
    return JSONResponse(body, error.status_code, error.headers)


def _unexpected(_: Request, __: Exception) -> JSONResponse:
    return respond(errors.JeolError("Something went wrong on the server.", code="internal"))


HANDLERS: dict[Any, Any] = {
    errors.JeolError: _known,
    RequestValidationError: _invalid,
    HTTPException: _http,
    Exception: _unexpected,
}
