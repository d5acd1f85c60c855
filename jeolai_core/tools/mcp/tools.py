"""The tools of MCP servers, as tools like any other. One that is not read-only is always held."""

from functools import partial

from jeolai_core.base.errors import JeolError
from jeolai_core.base.events import ROOM
from jeolai_core.base.messages import Json, ToolSpec
from jeolai_core.base.terms import Role
from jeolai_core.policy.rules import Rules
from jeolai_core.store import Store
from jeolai_core.tools.mcp.address import OutsideError, Server, allowlisted, servers_of
from jeolai_core.tools.mcp.discovery import Discovery
from jeolai_core.tools.repeats import Write
from jeolai_core.tools.tool import Tool, ToolContext

SHUT_OUT = ("outside_refused", "outside_no_token", "outside_redirect")
"""Why a listing failed, where a call would fail for the same reason."""


class McpTools:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.discovery = Discovery(self.note_change)
        self.version = 0
        """Changes when what is on offer does."""
        self._servers: list[Server] = []

    def note_change(self) -> None:
        """What is on offer has changed, and with it the cost of the smallest call."""
        self.version += 1
        self._store.feed.publish(ROOM, "spend")

    def refresh(self, rules: Rules) -> list[Server]:
        servers = servers_of(self._store, rules)
        if servers != self._servers:  # another replica may have picked other tools
            self._servers, self.version = servers, self.version + 1
        self.discovery.track(server.address for server in servers)
        return servers

    def get_ready(self, rules: Rules) -> None:
        """Before a turn. It waits a moment for a server that has not been asked yet."""
        if rules.policy.mcp.is_on:
            self.refresh(rules)
            self.discovery.wait_for_new_servers()

    def offered(self, rules: Rules, role: Role) -> list[ToolSpec]:
        if not rules.policy.mcp.is_on:
            return []
        specs = []
        for name, (server, tool) in allowlisted(self._store, rules, role).items():
            found = self.discovery.listing(server.address).tools.get(tool)
            if found and found.schema:
                specs.append(ToolSpec(name, found.description, found.schema.declared))
        return specs

    def find(self, rules: Rules, role: Role, name: str) -> Tool | None:
        if not (listed := allowlisted(self._store, rules, role).get(name)):
            return None
        server, tool = listed
        read_only = tool in server.read_only
        return Tool(
            ToolSpec(name, "", {}),  # `offered` has the declaration, once the server has given it
            self._call,
            check=partial(self._check, server, tool),
            run=partial(self._call, server, tool),
            as_write=lambda context, arguments: Write.of(arguments),
            read_only=read_only,
            remote=True,
            tier_rule=None if read_only else lambda tier: "hold",
            target=(server.address.url, server.install_id, tool),
        )

    def _check(self, server: Server, tool: str, context: ToolContext, arguments: Json) -> Json:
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
        return arguments

    def _call(self, server: Server, tool: str, context: ToolContext, arguments: Json) -> Json:
        from jeolai_core.tools.mcp.client import call_tool

        if read_only := tool in server.read_only:
            context.policy_note = f"The policy lists it as a read-only tool of {server.name}."
        try:
            return call_tool(server.address, tool, arguments, read_only)
        except JeolError:
            self.discovery.recheck(server.address)
            raise
