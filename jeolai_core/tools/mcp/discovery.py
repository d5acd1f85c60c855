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
class Found:
    description: str
    schema: "Schema | None" = field(compare=False)
    problem: str | None = None
    """Why it has no schema, and so cannot be offered."""


@dataclass(frozen=True, slots=True)
class Listing:
    status: Literal["connecting", "up", "down"] = "connecting"
    problem: str | None = None
    tools: Mapping[str, Found] = field(default_factory=dict)
    code: str | None = None
    """Of the error behind `problem`."""


@dataclass
class _Watch:
    listing: Listing = field(default_factory=Listing)
    since: float = field(default_factory=time.monotonic)
    due: float = 0
    asking: threading.Thread | None = None


class Discovery:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._lock = threading.Lock()
        self._watches: dict[Address, _Watch] = {}

    def listing(self, address: Address) -> Listing:
        """What was last heard. It never waits."""
        watch = self._watches.get(address)
        return watch.listing if watch else Listing()

    def follow(self, addresses: Iterable[Address]) -> None:
        """Watch exactly these, and start asking each one whose time has come."""
        with self._lock:
            self._watches = {each: self._watches.get(each) or _Watch() for each in addresses}
            for address, watch in self._watches.items():
                if watch.due <= time.monotonic():
                    self._start(address, watch)

    def doubt(self, address: Address) -> None:
        """A call failed. Only a listing can tell a dead server from one slow tool."""
        with self._lock:
            if watch := self._watches.get(address):
                self._start(address, watch)

    def await_newcomers(self) -> None:
        """A turn in a server's first seconds gives it a moment, so that its tools are on offer."""
        for address, watch in self._watches.items():
            if watch.listing.status == "connecting" and watch.asking:
                until = watch.since + min(FIRST_WAIT_S, address.timeout_s)
                watch.asking.join(max(0, until - time.monotonic()))

    def ask_now(self, addresses: Iterable[Address]) -> None:
        """For the instructor, who waits for an answer that is newer than the question."""
        watches = {each: watch for each in addresses if (watch := self._watches.get(each))}
        earlier = [w.asking for w in watches.values() if w.asking and w.due]
        for thread in earlier:
            thread.join()
        with self._lock:
            threads = [self._start(address, watch) for address, watch in watches.items()]
        for thread in threads:
            thread.join()

    def _start(self, address: Address, watch: _Watch) -> threading.Thread:
        if not watch.asking or not watch.asking.is_alive():
            thread = threading.Thread(
                target=self._ask, args=(address, watch), name="mcp-discovery", daemon=True
            )
            thread.start()
            watch.asking = thread
        return watch.asking

    def _ask(self, address: Address, watch: _Watch) -> None:
        try:
            listing = Listing("up", tools=_read_tools(address))
        except JeolError as error:
            listing = Listing("down", error.message, code=error.code)
        except Exception as error:
            log.warning("Reading an MCP server's tools failed with %s", type(error).__name__)
            listing = Listing("down", "Its list of tools could not be read.")
        changed, watch.listing = listing != watch.listing, listing
        watch.due = time.monotonic() + (REFRESH_S if listing.status == "up" else RETRY_S)
        if changed:
            self._on_change()


def _read_tools(address: Address) -> dict[str, Found]:
    from jeolai_core.tools.mcp.client import list_tools
    from jeolai_core.tools.mcp.schemas import Unusable, brief, read_schema

    found = {}
    for tool in list_tools(address):
        if 0 < len(tool.name) <= TOOL_NAME_CHARACTERS and tool.name.isprintable():
            description = brief(tool.description or "")
            try:
                found[tool.name] = Found(description, read_schema(tool.input_schema))
            except Unusable as reason:
                found[tool.name] = Found(description, None, str(reason))
    return found
