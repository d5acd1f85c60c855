"""First-in, first-out queues across replicas. A ticket is a row, so waiting holds no connection."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from jeolai_core.base import capacity
from jeolai_core.base.errors import LeaseExpired, Overloaded, StorageError
from jeolai_core.store.database import SHARED, Write
from jeolai_core.store.repository import Repository

FIRST_POLL_S = 0.01
SLOWEST_POLL_S = 0.25


@dataclass
class Ticket:
    queue: str
    lease: str
    ahead: int = 0
    """How many were in the queue when it joined."""
    has_left: bool = False


def turn_queue(session_id: str) -> str:
    return f"turns/{session_id}"


@dataclass(frozen=True)
class Queues(Repository):
    _moved: WeakValueDictionary[str, threading.Event] = field(default_factory=WeakValueDictionary)
    """By queue. It spares those who wait in this process the rest of their pause."""

    def join(self, queue: str, lease: str, lock: str) -> Ticket:
        """All who join one queue must name the same lock."""
        ahead = (
            "(SELECT COUNT(*) FROM places AS other WHERE other.tenant = places.tenant"
            " AND other.key = places.key AND other.id < places.id)"
        )
        row = self.insertion("places", key=queue, holder=lease)
        return Ticket(queue, lease, self.db.send(lock, row._replace(returning=ahead)) or 0)

    @contextmanager
    def holding(self, ticket: Ticket) -> Iterator[None]:
        """The ticket leaves its queue after the block, if it has not by then."""
        try:
            yield
        finally:
            if not ticket.has_left:
                with suppress(StorageError):  # recovery removes it once the database is back
                    self.leave(ticket)

    def wait_for_front(self, ticket: Ticket) -> None:
        pause, deadline = FIRST_POLL_S, time.monotonic() + capacity.LONGEST_WAIT_S
        while ticket.ahead:
            moved = self._moved.setdefault(ticket.queue, threading.Event())
            if self._is_first(ticket):
                return
            if time.monotonic() > deadline:
                raise Overloaded("An earlier request is still running. Try again in a moment.")
            moved.wait(pause)
            pause = min(2 * pause, SLOWEST_POLL_S)

    def leave(self, ticket: Ticket) -> None:
        def tell_others() -> None:
            ticket.has_left = True
            if moved := self._moved.pop(ticket.queue, None):
                moved.set()

        sql = "DELETE FROM places WHERE tenant = ? AND key = ? AND holder = ?"
        with self.db.together(SHARED):
            self.db.queue(SHARED, Write("places", sql, (self.tenant, ticket.queue, ticket.lease)))
            self.db.after_commit(tell_others)

    def all(self) -> list[Ticket]:
        sql = "SELECT key, holder FROM places WHERE tenant = ? ORDER BY id"
        return [Ticket(row["key"], row["holder"]) for row in self.select(sql)]

    def _is_first(self, ticket: Ticket) -> bool:
        sql = "SELECT holder FROM places WHERE tenant = ? AND key = ? ORDER BY id"
        leases = [row["holder"] for row in self.select(sql, ticket.queue)]
        if ticket.lease not in leases:
            raise LeaseExpired
        return bool(leases[0] == ticket.lease)
