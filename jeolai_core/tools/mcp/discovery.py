"""Which tools each server has now. It is asked in the background, so nobody waits for it."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from jeolai_core.base.errors import JeolError
from jeolai_core.tools.mcp.address import Address

if TYPE_CHECKING:
    from jeolai_core.tools.mcp.schemas import Schema

log = logging.getLogger(__name__)
RETRY_S = 5
REFRESH_S = 60
FIRST_WAIT_S = 3
TOOL_NAME_CHARACTERS = 128


@dataclass(frozen=True, slots=True)
class ListedTool:
    description: str
    schema: "Schema | None" = field(compare=False)
    problem: str | None = None
    """Why it has no schema, and so cannot be offered."""


@dataclass(frozen=True, slots=True)
class Listing:
    status: Literal["connecting", "up", "down"] = "connecting"
    problem: str | None = None
    tools: Mapping[str, ListedTool] = field(default_factory=dict)
    code: str | None = None
    """The error code of `problem`."""


@dataclass
class _Server:
    listing: Listing = field(default_factory=Listing)
    added_at: float = field(default_factory=time.monotonic)
    due_at: float = 0
    thread: threading.Thread | None = None


class Discovery:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._lock = threading.Lock()
        self._servers: dict[Address, _Server] = {}

    def listing(self, address: Address) -> Listing:
        """The latest listing. It never waits."""
        server = self._servers.get(address)
        return server.listing if server else Listing()

    def track(self, addresses: Iterable[Address]) -> None:
        """Track exactly these servers, and start listing those that are due."""
        with self._lock:
            self._servers = {each: self._servers.get(each) or _Server() for each in addresses}
            for address, server in self._servers.items():
                if server.due_at <= time.monotonic():
                    self._start(address, server)

    def recheck(self, address: Address) -> None:
        """For when a call failed: only a listing can tell a dead server from one slow tool."""
        with self._lock:
            if server := self._servers.get(address):
                self._start(address, server)

    def wait_for_new_servers(self) -> None:
        """A turn waits briefly for a server's first listing, so that it can offer those tools."""
        for address, server in self._servers.items():
            if server.listing.status == "connecting" and server.thread:
                until = server.added_at + min(FIRST_WAIT_S, address.timeout_s)
                server.thread.join(max(0, until - time.monotonic()))

    def ask_now(self, addresses: Iterable[Address]) -> None:
        """List these servers and wait. A refresh under way may be out of date, so it is redone."""
        servers = {each: server for each in addresses if (server := self._servers.get(each))}
        earlier = [each.thread for each in servers.values() if each.thread and each.due_at]
        for thread in earlier:
            thread.join()
        with self._lock:
            threads = [self._start(address, server) for address, server in servers.items()]
        for thread in threads:
            thread.join()

    def _start(self, address: Address, server: _Server) -> threading.Thread:
        if not server.thread or not server.thread.is_alive():
            thread = threading.Thread(
                target=self._list, args=(address, server), name="mcp-discovery", daemon=True
            )
            thread.start()
            server.thread = thread
        return server.thread

    def _list(self, address: Address, server: _Server) -> None:
        try:
            listing = Listing("up", tools=_read_tools(address))
        except JeolError as error:
            listing = Listing("down", error.message, code=error.code)
        except Exception as error:
            log.warning("Reading an MCP server's tools failed with %s", type(error).__name__)
            listing = Listing("down", "Its list of tools could not be read.")
        changed, server.listing = listing != server.listing, listing
        server.due_at = time.monotonic() + (REFRESH_S if listing.status == "up" else RETRY_S)
        if changed:
            self._on_change()


def _read_tools(address: Address) -> dict[str, ListedTool]:
    from jeolai_core.tools.mcp.client import list_tools
    from jeolai_core.tools.mcp.schemas import UnusableSchema, one_line, read_schema

    found = {}
    for tool in list_tools(address):
        if 0 < len(tool.name) <= TOOL_NAME_CHARACTERS and tool.name.isprintable():
            description = one_line(tool.description or "")
            try:
                found[tool.name] = ListedTool(description, read_schema(tool.input_schema))
            except UnusableSchema as reason:
                found[tool.name] = ListedTool(description, None, str(reason))
    return found
