"""What callers can see and decide about outside tools. It is `app.outside`."""

from collections.abc import Callable, Sequence

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.records import Install, Record, ToolApproval
from jeolai_core.base.terms import Role
from jeolai_core.policy import sessions
from jeolai_core.policy.approvals import Approvals
from jeolai_core.policy.rules import Rules
from jeolai_core.store import Store
from jeolai_core.tools.mcp import installs
from jeolai_core.tools.mcp.address import Server, installed
from jeolai_core.tools.mcp.discovery import ListedTool
from jeolai_core.tools.mcp.tools import McpTools

MOST_PICKED = 20
"""Each tool's declaration is paid for in every model call."""
UNKNOWN_SHOWN_S = 24 * 60 * 60


class ToolStatus(Record):
    name: str
    offered_as: str
    description: str
    allowed: bool
    read_only: bool
    problem: str | None


class ServerStatus(Record):
    name: str
    url: str
    install_id: str | None
    """None for a server of the policy."""
    status: str
    problem: str | None
    roles: list[Role]
    tools: list[ToolStatus]


class Overview(Record):
    approvals: list[ToolApproval]
    may_have_run: list[ToolApproval]
    """The approved calls of the last day whose outcome is unknown, newest first."""
    requests: list[Install]
    servers: list[ServerStatus]


class Outside:
    def __init__(
        self, store: Store, rules: Callable[[], Rules], approvals: Approvals, tools: McpTools
    ) -> None:
        self._store, self._rules, self._approvals, self._tools = store, rules, approvals, tools

    def pending(self, by: Caller, session_id: str) -> list[ToolApproval]:
        """The session's calls that await a decision, oldest first. `app.approve` decides one."""
        find = sessions.under_review if by.reviews else sessions.visible
        waiting = self._approvals.pending(find(self._store, by, session_id))
        return [each for each in waiting if isinstance(each, ToolApproval)]

    def may_decide(self, by: Caller, approval: ToolApproval) -> bool:
        return self._approvals.may_decide(by, approval)

    def overview(self, by: Caller) -> Overview:
        by.must_be_instructor()
        waiting = self._approvals.queue()
        return Overview(
            approvals=[each for each in waiting if isinstance(each, ToolApproval)],
            may_have_run=self.may_have_run(by),
            requests=[each for each in waiting if isinstance(each, Install)],
            servers=[self._status(server) for server in self._tools.refresh(self._rules())],
        )

    def may_have_run(self, by: Caller) -> list[ToolApproval]:
        by.must_be_instructor()
        return self._store.approvals.unknown(self._store.clock.now() - UNKNOWN_SHOWN_S)

    def check(self, by: Caller) -> Overview:
        """Ask every server for its tools now, and wait for their answers."""
        by.must_be_instructor()
        servers = self._tools.refresh(self._rules())
        self._tools.discovery.ask_now(server.address for server in servers)
        return self.overview(by)

    def decide_install(self, by: Caller, install_id: str, approved: bool) -> Install:
        """Approving makes the first connection, and waits for the list of tools to pick from."""
        by.must_be_instructor()
        install = installs.find(self._store, install_id, "pending")
        session = self._store.sessions[install.session_id]
        self._approvals.decide(by, session, install.id, approved, None)
        install = installs.find(self._store, install.id, "installed" if approved else "denied")
        if approved:
            self._tools.refresh(rules := self._rules())
            self._tools.discovery.ask_now([installed(rules, install).address])
        return install

    def pick_tools(
        self, by: Caller, install_id: str, tools: Sequence[str], roles: Sequence[Role] | None = None
    ) -> Install:
        """Replace the allowlist. The roles start as that of whoever asked for the server."""
        by.must_be_instructor()
        install = installs.find(self._store, install_id, "installed")
        listing = self._tools.discovery.listing(installed(self._rules(), install).address)
        usable = {name for name, found in listing.tools.items() if found.schema}
        picked = list(dict.fromkeys(tools))
        if len(picked) > MOST_PICKED:
            raise BadRequest(f"Pick at most {MOST_PICKED} tools of one server.")
        if unknown := [name for name in picked if name not in {*usable, *install.tools}]:
            raise BadRequest(f"The server offers no tool {unknown[0]!r:.80}.", code="unknown_tool")
        chosen = list(dict.fromkeys(install.roles if roles is None else roles))
        install = installs.pick(self._store, by.who, install_id, picked, chosen)
        self._store.db.after_commit(self._tools.note_change)
        return install

    def remove(self, by: Caller, install_id: str) -> Install:
        by.must_be_instructor()
        install = installs.remove(self._store, by.who, install_id)
        self._store.db.after_commit(self._tools.note_change)
        return install

    def _status(self, server: Server) -> ServerStatus:
        listing = self._tools.discovery.listing(server.address)
        absent = ListedTool(
            "", None, "The server does not list it." if listing.status == "up" else None
        )
        tools = dict.fromkeys(server.tools, absent) | dict(listing.tools)
        url = server.address.url
        return ServerStatus(
            name=server.name,
            # Some gateways take their key in the path or the query, and this page is projected.
            url=url if server.install_id else "/".join(url.partition("?")[0].split("/")[:3]),
            install_id=server.install_id,
            status=listing.status,
            problem=listing.problem,
            roles=list(server.roles),
            tools=[
                ToolStatus(
                    name=name,
                    offered_as=server.name_of(name),
                    description=found.description,
                    allowed=name in server.tools,
                    read_only=name in server.read_only,
                    problem=found.problem,
                )
                for name, found in tools.items()
            ],
        )
