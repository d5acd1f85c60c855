"""Installing an MCP server: anyone may ask, and only the instructor decides.

Nothing connects until the instructor approves the address. That lists the server's tools, and
none of them is offered until the instructor has picked it.
"""

import re
from itertools import count
from urllib.parse import urlsplit

from jeolai_core.base.codes import new_code
from jeolai_core.base.errors import Conflict, NotFound
from jeolai_core.base.records import Install, InstallStatus, Step
from jeolai_core.base.storable import storable_text
from jeolai_core.base.terms import Role
from jeolai_core.services import Services
from jeolai_core.store.sessions import Session
from jeolai_core.tools.mcp.address import servers_of
from jeolai_core.tools.mcp.hosts import checked_url

MOST_FROM_ONE_ACTOR = 3
MOST_PENDING = 50
_TOLD: dict[InstallStatus, str] = {
    "pending": "The instructor has been asked to install {0.url}. Nothing has connected.",
    "installed": "The instructor approved {0.url} as {0.name}, and picks its tools.",
    "denied": "The instructor denied the request to install {0.url}.",
    "removed": "The instructor removed the server {0.name}.",
}


def request(services: Services, session: Session, who: str, role: Role, url: str) -> Install:
    """An address that is already waiting or installed is not filed twice."""
    url, installs = (
        checked_url(url, services.config.policy.mcp.allowed_hosts),
        services.store.installs,
    )
    with services.store.transaction():
        pending = installs.pending()
        for known in [*installs.installed(), *pending]:
            if known.url == url:
                return known
        own = sum(each.actor_id == session.actor for each in pending)
        if own >= MOST_FROM_ONE_ACTOR or len(pending) >= MOST_PENDING:
            raise Conflict("Too many install requests are waiting.", code="too_many_pending")
        install = Install(
            id=f"MCP-{new_code(10)}",
            url=url,
            name=_free_name(services, url),
            status="pending",
            session_id=session.id,
            actor_id=session.actor,
            roles=[role],
            created_at=services.store.clock.now(),
        )
        installs.add(install)
        _record(services, who, "request", None, install, _TOLD["pending"].format(install))
        return install


def find(services: Services, install_id: str, status: InstallStatus) -> Install:
    install = services.store.installs.find(storable_text(install_id))
    if not install:
        raise NotFound("There is no such install.", code="unknown_install")
    if install.status != status:
        raise Conflict(f"That install is {install.status}.", code=f"not_{status}")
    return install


def decide(services: Services, who: str, install_id: str, approved: bool) -> Install:
    with services.store.transaction():
        install = find(services, install_id, "pending")
        if not approved:
            return _move(services, who, "deny", install, "denied")
        checked_url(
            install.url, services.config.policy.mcp.allowed_hosts
        )  # the policy may have changed
        named = install.model_copy(update={"name": _free_name(services, install.url)})
        return _move(services, who, "approve", named, "installed")


def pick(
    services: Services, who: str, install_id: str, tools: list[str], roles: list[Role]
) -> Install:
    with services.store.transaction():
        before = find(services, install_id, "installed")
        after = before.model_copy(update={"tools": tools, "roles": roles})
        services.store.installs.save(after)
        told = f"Tools of {after.name} now on offer: {', '.join(tools) or 'none'}."
        _record(services, who, "pick_tools", before, after, told)
        return after


def remove(services: Services, who: str, install_id: str) -> Install:
    with services.store.transaction():
        return _move(services, who, "remove", find(services, install_id, "installed"), "removed")


def _move(
    services: Services, who: str, action: str, before: Install, status: InstallStatus
) -> Install:
    after = before.model_copy(update={"status": status})
    services.store.installs.save(after)
    _record(services, who, action, before, after, _TOLD[status].format(after))
    return after


def _record(
    services: Services, who: str, action: str, before: Install | None, after: Install, told: str
) -> None:
    """Audit the change, and tell the session that asked."""
    session = services.store.sessions[after.session_id]
    services.store.audit.record(
        who, f"install.{action}", before and before.as_json(), after.as_json(), session
    )
    step = Step(
        type="approval",
        label=told,
        name=f"install_{action}",
        result={"id": after.id, "status": after.status},
        policy="Only the instructor installs a server and picks its tools.",
    )
    services.store.log(session, step)


def _free_name(services: Services, url: str) -> str:
    """A word from the host, such as `parcels` from mcp.parcels.example."""
    words = re.findall(r"\b[a-z][a-z0-9]{2,19}\b", urlsplit(url).hostname or "")
    stem = next((word for word in words if word not in ("www", "api", "mcp")), "server")
    taken = {server.name for server in servers_of(services.store, services.config)}
    names = (f"{stem}{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)
