"""Asking for an MCP server. The tool itself connects to nothing."""

from jeolai_core.base.messages import Json
from jeolai_core.tools.decision import Decision
from jeolai_core.tools.mcp import installs
from jeolai_core.tools.tool import Arguments, ToolContext, tool


class Wanted(Arguments):
    url: str


@tool
def install_mcp(context: ToolContext, wanted: Wanted) -> Json | Decision:
    """Ask the instructor to add an MCP server."""
    context.policy_note = "Only the instructor installs a server, from a host the policy lists."
    install = installs.request(context, wanted.url)
    result = {"request_id": install.id, "url": install.url}
    if install.status == "installed":
        message = f"It is already installed, as {install.name}."
        return {"status": "installed", **result, "message": message}
    message = "Nothing is installed until the instructor approves."
    return Decision(
        "held", {"status": "pending_approval", **result, "message": message}, "approval"
    )
