"""The whole room, for the instructor: budgets, the slider, the approval queue and the export."""

from fastapi import Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field, StrictBool

from jeolai.api.downloads import Download, saved_as
from jeolai.api.requests import FOR_REVIEWERS, MOST_IDS, App, Body, By, Write, signed_router
from jeolai_core.models.outages import Notice
from jeolai_core.workshop.room.export import Format, Table
from jeolai_core.workshop.room.overview import RoomSession
from jeolai_core.workshop.room.queue import Decided, Waiting, WaitingCall, WaitingInstall

router = signed_router("room")


class RoomSessions(BaseModel):
    sessions: list[RoomSession]
    provider_out: Notice | None = None


class RoomSpend(Body):
    percent: float
    actor_ids: list[str] | None = Field(None, max_length=MOST_IDS)


class Queue(BaseModel):
    approvals: list[Waiting | WaitingCall]


class Decisions(Body):
    approval_ids: list[str] = Field(max_length=MOST_IDS)
    approved: StrictBool
    reason: str | None = None


class Results(BaseModel):
    results: list[Decided]


@router.get("/room")
def room(app: App, by: By) -> RoomSessions:
    """Every session of this workshop, with its budget, and what to do if the key is spent."""
    return RoomSessions(
        sessions=app.room.overview.sessions(by), provider_out=app.status().provider_out
    )


@router.post("/room/set-spend", response_model=RoomSessions)
def set_room_spend(body: RoomSpend, app: App, by: By, write: Write) -> Response:
    """The slider for everyone, or for `actor_ids`. It also covers the sessions they start later."""

    def move() -> RoomSessions:
        app.room.budgets.set_spend(by, body.percent, body.actor_ids)
        return room(app, by)

    return write(body, move)


@router.get("/room/approvals", openapi_extra=FOR_REVIEWERS)
def approvals(app: App, by: By) -> Queue:
    """The held checkouts and tool calls, oldest first."""
    waiting = app.room.queue.waiting(by)
    return Queue(approvals=[each for each in waiting if not isinstance(each, WaitingInstall)])


@router.post("/room/approvals", response_model=Results, openapi_extra=FOR_REVIEWERS)
def decide(body: Decisions, app: App, by: By, write: Write) -> Response:
    """Decide these. One that cannot be decided is `failed`, and does not stop the rest."""

    def decide_each() -> Results:
        decided = app.room.queue.decide(by, body.approval_ids, body.approved, body.reason)
        return Results(results=decided)

    if app.room.queue.may_call_out(by, body.approval_ids):
        return write.calling_out(body, decide_each)
    return write(body, decide_each)


@router.get("/room/export", response_class=Response)
def export(
    app: App,
    by: By,
    format: Format = "json",
    table: Table | None = None,
    workshop: int | None = None,
) -> Response:
    """Without a table, all of them: one JSON object, or a zip of CSV files."""
    stream = app.room.exports.stream(by, format, table, workshop)
    return Download(stream.chunks, stream.media_type, stream.name)


@router.get("/room/report", response_class=HTMLResponse)
def report(app: App, by: By, workshop: int | None = None) -> Response:
    """One page for the client: attendance, exercises, arena scores, the controls and the cost."""
    file = app.room.exports.report(by, workshop)
    return HTMLResponse(file.content, headers=saved_as(file.name))
