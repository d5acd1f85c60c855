"""MCP servers, requests to install one, and tool calls that await a decision."""

from fastapi import Response
from pydantic import BaseModel, Field, StrictBool

from jeolai.api.requests import FOR_REVIEWERS, MOST_IDS, App, Body, By, Write, signed_router
from jeolai_core.app.outside import Overview
from jeolai_core.base.records import Install, ToolApproval
from jeolai_core.base.terms import Role

router = signed_router("outside tools")


class ToolApprovals(BaseModel):
    approvals: list[ToolApproval]


class InstallDecision(Body):
    approved: StrictBool


class Picks(Body):
    tools: list[str] = Field(max_length=MOST_IDS)
    roles: list[Role] | None = Field(None, max_length=MOST_IDS)


@router.get("/outside")
def overview(app: App, by: By) -> Overview:
    """For the instructor: pending calls, install requests, and each server with its tools."""
    return app.outside.overview(by)


@router.post("/outside/check")
def check(app: App, by: By) -> Overview:
    """As `/outside`, after asking every server for its tools now."""
    return app.outside.check(by)


@router.get("/outside/approvals/{session_id}", openapi_extra=FOR_REVIEWERS)
def tool_approvals(session_id: str, app: App, by: By) -> ToolApprovals:
    """The session's pending calls, oldest first. `/approve` decides one."""
    return ToolApprovals(approvals=app.outside.pending(by, session_id))


@router.post("/outside/installs/{install_id}", response_model=Install)
def decide_install(
    install_id: str, body: InstallDecision, app: App, by: By, write: Write
) -> Response:
    """For the instructor. Approving connects and lists the tools, and offers none of them yet."""
    return write.calling_out(
        body, lambda: app.outside.decide_install(by, install_id, body.approved)
    )


@router.put("/outside/installs/{install_id}/tools", response_model=Install)
def pick_tools(install_id: str, body: Picks, app: App, by: By, write: Write) -> Response:
    """For the instructor. Replaces the server's allowlist."""
    return write(body, lambda: app.outside.pick_tools(by, install_id, body.tools, body.roles))


@router.delete("/outside/installs/{install_id}", response_model=Install)
def remove_install(install_id: str, app: App, by: By, write: Write) -> Response:
    """For the instructor. Calls to it that still await approval go stale."""
    return write(None, lambda: app.outside.remove(by, install_id))
