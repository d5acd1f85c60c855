"""The HTTP API."""

from fastapi import FastAPI
from starlette.middleware import Middleware

from jeolai.api import (
    actors,
    catalog,
    chat,
    health,
    lab,
    memories,
    outside,
    room,
    sessions,
    shop,
    usage,
)
from jeolai.api.failures import HANDLERS, Failure
from jeolai.api.requests import QueryAndSizeCheck
from jeolai.api.tracing import CallersTrace

ROUTERS = (
    health.router,
    chat.router,
    sessions.router,
    shop.router,
    catalog.router,
    room.router,
    memories.router,
    actors.router,
    outside.router,
    lab.router,
    usage.router,
)


def create_api() -> FastAPI:
    """Set `state.jeolai` to the application before the first request."""
    api = FastAPI(
        title="JeolAI",
        summary="A governed shopping agent.",
        version="1",
        exception_handlers=HANDLERS,
        responses={"4XX": {"model": Failure}, "5XX": {"model": Failure}},
        middleware=[Middleware(CallersTrace), Middleware(QueryAndSizeCheck)],
    )
    for router in ROUTERS:
        api.include_router(router)
    return api
