"""What every route needs from a request: the application, the caller and the idempotency key."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Depends, Header, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import AliasChoices, AliasGenerator, BaseModel, ConfigDict
from pydantic.alias_generators import to_camel, to_snake
from pydantic_core import to_json
from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from jeolai.api.failures import BODY_BYTES, TOO_LARGE, respond
from jeolai_core import Caller, JeolAI
from jeolai_core.app.idempotency import Keep
from jeolai_core.shop.importers.faults import MAX_BYTES as CATALOG_BYTES

MOST_IDS = 10_000
NAME_CHARACTERS = 80
"""Of a query parameter. `to_snake` takes quadratic time, and runs before the token is checked."""


class Body(BaseModel):
    """A request's JSON. Each name may also be written in camelCase."""

    model_config = ConfigDict(
        coerce_numbers_to_str=True,
        alias_generator=AliasGenerator(
            validation_alias=lambda name: AliasChoices(name, to_camel(name))
        ),
    )


class QueryAndSizeCheck:
    """Lets a query use camelCase, and refuses a large body before it is read."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        is_catalog = (scope["method"], scope["path"]) == ("PUT", "/catalog")
        limit = CATALOG_BYTES if is_catalog else BODY_BYTES
        if int(Headers(scope=scope).get("content-length", 0)) > limit:
            return await respond(TOO_LARGE)(scope, receive, send)
        pairs = parse_qsl(scope["query_string"].decode(errors="replace"))
        query = urlencode([(to_snake(name[:NAME_CHARACTERS]), value) for name, value in pairs])
        scope = {**scope, "query_string": query.encode()}
        return await RequestBodyLimitMiddleware(self._app, limit)(scope, receive, send)


FOR_REVIEWERS = {"x-open-to-reviewers": True}
"""A route's `openapi_extra`. Without it, a reviewer's token gets 403."""


async def sign_in(home: JeolAI, headers: Headers) -> tuple[JeolAI, Caller]:
    """The tenant that the request's token belongs to, and its holder."""
    scheme, _, token = headers.get("authorization", "").partition(" ")
    token = token.strip() if scheme.lower() == "bearer" else ""
    return await run_in_threadpool(home.tenants.sign_in, token)


class _SignedRoute(APIRoute):
    """Checks the token before anything else about the request is looked at."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def signed(request: Request) -> Response:
            app, by = await sign_in(request.app.state.jeolai, request.headers)
            if not FOR_REVIEWERS.items() <= (self.openapi_extra or {}).items():
                by.must_not_be_reviewer()
            request.state.tenant, request.state.caller = app, by
            return await handle(request)

        return signed


def signed_router(tag: str) -> APIRouter:
    shown_in_docs = Depends(HTTPBearer(auto_error=False))
    return APIRouter(route_class=_SignedRoute, dependencies=[shown_in_docs], tags=[tag])


async def _app(request: Request) -> JeolAI:
    """The token's tenant, or the home tenant on a route that needs no token."""
    app: JeolAI = getattr(request.state, "tenant", request.app.state.jeolai)
    return app


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


App = Annotated[JeolAI, Depends(_app)]
By = Annotated[Caller, Depends(_caller)]
Keeper = Callable[[object], None]


@dataclass
class _Write:
    """Runs a write. Sent again under the same `Idempotency-Key`, it gives the first response."""

    request: Request
    app: JeolAI
    by: Caller
    idempotency_key: str | None

    def __call__(self, body: BaseModel | None, write: Callable[[], object]) -> Response:
        if not (key := self.idempotency_key):
            return json_response(_text(write()))
        asked = self._asked(body)
        return json_response(
            self.app.idempotency.atomic(self.by, key, asked, lambda: _text(write()))
        )

    def calling_out(self, body: BaseModel | None, write: Callable[[], object]) -> Response:
        """For a write that waits for an outside server, and so must hold no transaction."""

        def run(keep: Keeper | None) -> object:
            result = write()
            if keep:
                keep(result)
            return result

        return json_response(self.slowly(body, run))

    def slowly(self, body: BaseModel | None, write: Callable[[Keeper | None], object]) -> str:
        """For a write that no transaction can span. It must pass its result to the keeper."""
        if not (key := self.idempotency_key):
            return _text(write(None))

        def run(keep: Keep) -> str:
            return _text(write(lambda result: keep(_text(result))))

        return self.app.idempotency.slow(self.by, key, self._asked(body), run)

    def _asked(self, body: BaseModel | None) -> str:
        return f"{self.request.method} {self.request.url.path} {body!r}"


def _text(result: object) -> str:
    return to_json(result, by_alias=True).decode()


def json_response(text: str) -> Response:
    return Response(text, media_type="application/json")


async def _write(
    request: Request, app: App, by: By, idempotency_key: Annotated[str | None, Header()] = None
) -> _Write:
    return _Write(request, app, by, idempotency_key)


Write = Annotated[_Write, Depends(_write)]
