"""Installing an MCP server: anyone may ask, and only the instructor decides.

Nothing connects until the instructor approves the address. That lists the server's tools, and
none of them is offered until the instructor has picked it.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from urllib.parse import urlsplit

from jeolai_core.base.codes import new_code
from jeolai_core.base.errors import Conflict, JeolError, NotFound
from jeolai_core.base.records import Install, InstallStatus, Outcome
from jeolai_core.base.storable import storable_text
from jeolai_core.base.terms import Role
from jeolai_core.policy.approval_log import log_install
from jeolai_core.policy.approvals import Kind
from jeolai_core.policy.rules import Rules
from jeolai_core.store import Store
from jeolai_core.store.requests import SessionRequest
from jeolai_core.tools.mcp.address import servers_of
from jeolai_core.tools.mcp.hosts import checked_url
from jeolai_core.tools.tool import ToolContext

MOST_FROM_ONE_ACTOR = 3
MOST_PENDING = 50


@dataclass(frozen=True)
class HeldInstalls(Kind[Install]):
    """As a kind of approval. It is bound to an allowed address."""

    store: Store
    rules: Callable[[], Rules]

    def stale(self, waiting: Sequence[Install]) -> list[Install]:
        rules = self.rules()
        return [held for held in waiting if not _is_allowed(rules, held.url)]

    def as_approved(self, held: Install) -> Install:
        """Another server may have taken its name meanwhile."""
        return held.model_copy(update={"name": _free_name(self.store, self.rules(), held.url)})

    def carry_out(self, request: SessionRequest, held: Install) -> Outcome:
        """The approved row is the installed server."""
        return Outcome(status="approved")


def request(context: ToolContext, url: str) -> Install:
    """An address that is already waiting or installed is not filed twice."""
    store, session = context.store, context.session
    url = checked_url(url, context.config.policy.mcp.allowed_hosts)
    with store.transaction():
        pending = store.approvals.installs("pending")
        for known in [*store.approvals.installs("installed"), *pending]:
            if known.url == url:
                return known
        own = sum(each.actor_id == session.actor for each in pending)
        if own >= MOST_FROM_ONE_ACTOR or len(pending) >= MOST_PENDING:
            raise Conflict("Too many install requests are waiting.", code="too_many_pending")
        install = Install(
            id=f"MCP-{new_code(10)}",
            url=url,
            name=_free_name(store, context.config, url),
            status="pending",
            session_id=session.id,
            actor_id=session.actor,
            roles=[context.request.role],
            created_at=store.clock.now(),
        )
        context.approvals.hold(context.request, install)
        return install


def find(store: Store, install_id: str, status: InstallStatus) -> Install:
    install = store.approvals.find(storable_text(install_id))
    if not isinstance(install, Install):
        raise NotFound("There is no such install.", code="unknown_install")
    if install.status != status:
        raise Conflict(f"That install is {install.status}.", code=f"not_{status}")
    return install


def pick(store: Store, who: str, install_id: str, tools: list[str], roles: list[Role]) -> Install:
    with store.transaction():
        before = find(store, install_id, "installed")
        after = before.model_copy(update={"tools": tools, "roles": roles})
        store.approvals.save(after)
        label = f"Tools of {after.name} now on offer: {', '.join(tools) or 'none'}."
        log_install(store, who, "pick_tools", before, after, label)
        return after


def remove(store: Store, who: str, install_id: str) -> Install:
    with store.transaction():
        before = find(store, install_id, "installed")
        after = before.model_copy(update={"status": "removed"})
        store.approvals.save(after)
        label = f"The instructor removed the server {after.name}."
        log_install(store, who, "remove", before, after, label)
        return after


def _is_allowed(rules: Rules, url: str) -> bool:
    try:
        checked_url(url, rules.policy.mcp.allowed_hosts)
    except JeolError:
        return False
    return True


def _free_name(store: Store, rules: Rules, url: str) -> str:
    """A word from the host, such as `parcels` from mcp.parcels.example."""
    words = re.findall(r"\b[a-z][a-z0-9]{2,19}\b", urlsplit(url).hostname or "")
    stem = next((word for word in words if word not in ("www", "api", "mcp")), "server")
    taken = {server.name for server in servers_of(store, rules)}
    names = (f"{stem}{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)
