"""One person's data: export and erasure."""

from typing import Any

from fastapi import Response
from pydantic import BaseModel

from jeolai.api.downloads import Download
from jeolai.api.requests import App, By, signed_router

router = signed_router("actors")


class Erased(BaseModel):
    erased: bool = True


@router.get("/actors/{actor_id:path}/export", response_model=dict[str, Any])
def export(actor_id: str, app: App, by: By) -> Response:
    """All that is held about the person, in every workshop: a list of rows for each table."""
    return Download(app.privacy.stream(by, actor_id), "application/json")


@router.delete("/actors/{actor_id:path}")
def erase(actor_id: str, app: App, by: By) -> Erased:
    """Their chats and memories go. Orders, spend and the audit stay, as anonymous records.

    It needs no idempotency key: a repeat changes nothing, and is 404 `unknown_actor`.
    """
    app.privacy.erase(by, actor_id)
    return Erased()
