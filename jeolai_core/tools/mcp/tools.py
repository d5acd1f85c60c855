"""Outside tools as the toolbox sees them: allowlisted, validated, and held unless read-only."""

from functools import partial

from jeolai_core.base.errors import JeolError
from jeolai_core.base.events import ROOM
from jeolai_core.base.messages import Json, ToolSpec
from jeolai_core.base.terms import Role
from jeolai_core.services import Services
from jeolai_core.tools.mcp import approvals
from jeolai_core.tools.mcp.address import OutsideError, Server, allowlisted, servers_of
from jeolai_core.tools.mcp.discovery import Discovery
from jeolai_core.tools.registry import Run, ToolContext

SHUT_OUT = ("outside_refused", "outside_no_token", "outside_redirect")
"""Why a listing failed, where a call would fail for the same reason."""


class McpTools:
    def __init__(self, services: Services) -> None:
        self._services = services
        self.discovery = Discovery(self.note_change)
        self.version = 0
        self._servers: list[Server] = []

    def note_change(self) -> None:
        """What is on offer has changed, and with it the cost of the smallest call."""
        self.version += 1
        self._services.store.feed.publish(ROOM, "spend")

    def refresh(self) -> list[Server]:
        servers = servers_of(self._services.store, self._services.config)
        if servers != self._servers:  # another replica may have picked other tools
            self._servers, self.version = servers, self.version + 1
        self.discovery.track(server.address for server in servers)
        return servers

    def get_ready(self) -> None:
        self.refresh()
        self.discovery.wait_for_new_servers()

    def offered(self, role: Role) -> list[ToolSpec]:
        specs = []
        for name, (server, tool) in allowlisted(
            self._services.store, self._services.config, role
        ).items():
            found = self.discovery.listing(server.address).tools.get(tool)
            if found and found.schema:
                specs.append(ToolSpec(name, found.description, found.schema.declared))
        return specs

    def find(self, role: Role, name: str) -> Run | None:
        listed = allowlisted(self._services.store, self._services.config, role).get(name)
        return partial(self._run, *listed) if listed else None

    def is_read_only(self, role: Role, name: str) -> bool:
        listed = allowlisted(self._services.store, self._services.config, role).get(name)
        return listed is not None and listed[1] in listed[0].read_only

    def call(self, server: Server, tool: str, arguments: Json) -> Json:
        from jeolai_core.tools.mcp.client import call_tool

        try:
            return call_tool(server.address, tool, arguments, tool in server.read_only)
        except JeolError:
            self.discovery.recheck(server.address)
            raise

    def _run(self, server: Server, tool: str, context: ToolContext, arguments: Json) -> Json:
        listing = self.discovery.listing(server.address)
        if listing.problem and listing.code in SHUT_OUT:
            raise OutsideError(listing.problem, code=listing.code)
        found = listing.tools.get(tool)
        if not found or not found.schema:
            message = f"The outside server {server.name} does not offer this tool right now."
            raise OutsideError(message, code="outside_unavailable")
        arguments = found.schema.checked(arguments)
        if context.session.simulated:
            raise OutsideError("A rehearsal calls no outside tool.", code="rehearsal")
        if tool not in server.read_only:
            return approvals.hold(context, server, tool, arguments)
        context.policy_note = f"The policy lists it as a read-only tool of {server.name}."
        return self.call(server, tool, arguments)
