"""Sessions, their budgets and their logs."""

from typing import Annotated

from fastapi import Response
from pydantic import BaseModel

from jeolai.api.requests import App, Body, By, Write, signed_router
from jeolai_core.base.records import AuditEntry, BudgetStatus, SessionInfo, Step, Summary
from jeolai_core.tools.tool import Numeric

router = signed_router("sessions")


class NewSession(Body):
    actor_id: str | None = None


class SessionId(BaseModel):
    session_id: str


class SessionList(BaseModel):
    sessions: list[SessionInfo]


class SpendRequest(Body):
    session_id: str
    dollars: Annotated[float, Numeric]


class Trace(SessionId):
    steps: list[Step]


class Audit(SessionId):
    entries: list[AuditEntry]


@router.post("/sessions", response_model=SessionId)
def new_session(app: App, by: By, write: Write, body: NewSession | None = None) -> Response:
    """Without an actor, the session belongs to a guest of its own."""
    actor_id = body.actor_id if body else None
    return write(body, lambda: SessionId(session_id=app.new_session(by, actor_id)))


@router.get("/sessions")
def list_sessions(actor_id: str, app: App, by: By) -> SessionList:
    """The most recently used first."""
    return SessionList(sessions=app.sessions(by, actor_id))


@router.get("/budget-status/{session_id}")
def budget_status(session_id: str, app: App, by: By) -> BudgetStatus:
    return app.budget(by, session_id)


@router.post("/debug/set-spend", response_model=BudgetStatus)
def set_spend(body: SpendRequest, app: App, by: By, write: Write) -> Response:
    """The spend slider, for the instructor. It only pretends: real spend is never forgiven."""
    return write(body, lambda: app.set_spend(by, body.session_id, body.dollars))


@router.get("/trace/{session_id}")
def trace(session_id: str, app: App, by: By) -> Trace:
    return Trace(session_id=session_id, steps=app.trace(by, session_id))


@router.get("/summary/{session_id}")
def summary(session_id: str, app: App, by: By) -> Summary:
    return app.summary(by, session_id)


@router.get("/audit/{session_id}")
def audit(session_id: str, app: App, by: By) -> Audit:
    return Audit(session_id=session_id, entries=app.audit(by, session_id))
