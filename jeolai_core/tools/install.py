"""Asking for an MCP server. The tool itself connects to nothing."""

from jeolai_core.base.messages import Json
from jeolai_core.tools.mcp import installs
from jeolai_core.tools.registry import Arguments, ToolContext, tool


class Wanted(Arguments):
    url: str


@tool
def install_mcp(context: ToolContext, wanted: Wanted) -> Json:
    """Ask the instructor to add an MCP server."""
    context.policy_note = "Only the instructor installs a server, from a host the policy lists."
    services, session = context.services, context.session
    install = installs.request(services, session, context.who, context.role, wanted.url)
    if install.status == "installed":
        status, message = "installed", f"It is already installed, as {install.name}."
    else:
        status, message = "pending_approval", "Nothing is installed until the instructor approves."
    return {"status": status, "request_id": install.id, "url": install.url, "message": message}
