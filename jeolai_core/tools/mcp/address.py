"""Where an MCP server is, what may be used of it, and what its tools are called here."""

from dataclasses import dataclass

from jeolai_core.base.errors import JeolError
from jeolai_core.base.records import Install
from jeolai_core.base.terms import Role
from jeolai_core.policy.rules import Rules
from jeolai_core.policy.schema import Transport, offered_name
from jeolai_core.store import Store


class OutsideError(JeolError):
    """Whoever runs the other service must act. The message is our own wording, never theirs."""

    code = "outside_failed"


@dataclass(frozen=True, slots=True)
class Address:
    url: str
    transport: Transport
    timeout_s: float
    token_env: str | None = None
    allowed_hosts: tuple[str, ...] | None = None
    """Every request to an installed server is checked against these."""
    wanted: tuple[str, ...] | None = None
    """The only tools worth reading, where that is known. A gateway may have hundreds."""


@dataclass(frozen=True, slots=True)
class Server:
    name: str
    address: Address
    tools: tuple[str, ...]
    read_only: tuple[str, ...]
    roles: tuple[Role, ...]
    install_id: str | None = None

    def name_of(self, tool: str) -> str:
        return offered_name(self.name, tool)


def servers_of(store: Store, rules: Rules) -> list[Server]:
    """Read afresh each time, so that a new policy or a removal holds from the next call."""
    policy = rules.policy
    of_policy = [
        Server(
            name,
            Address(
                listed.url,
                listed.transport,
                listed.timeout_seconds or policy.limits.outside_seconds,
                listed.token_env,
                wanted=listed.tools,
            ),
            listed.tools,
            listed.read_only,
            listed.roles,
        )
        for name, listed in policy.mcp.servers.items()
    ]
    return of_policy + [installed(rules, each) for each in store.approvals.installs("installed")]


def installed(rules: Rules, install: Install) -> Server:
    """Only the policy can call a tool read-only, so every call to this server needs approval."""
    policy = rules.policy
    address = Address(
        install.url,
        "sse" if install.url.partition("?")[0].rstrip("/").endswith("/sse") else "http",
        policy.limits.outside_seconds,
        allowed_hosts=policy.mcp.allowed_hosts,
    )
    return Server(install.name, address, tuple(install.tools), (), tuple(install.roles), install.id)


def allowlisted(store: Store, rules: Rules, role: Role) -> dict[str, tuple[Server, str]]:
    """Each tool that the role may call, by its name here. The policy's servers come first."""
    found: dict[str, tuple[Server, str]] = {}
    for server in servers_of(store, rules):
        for tool in server.tools if role in server.roles else ():
            found.setdefault(server.name_of(tool), (server, tool))
    return found
