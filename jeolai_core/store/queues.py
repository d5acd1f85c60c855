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
    _left: WeakValueDictionary[str, threading.Event] = field(default_factory=WeakValueDictionary)
    """By lease. It spares the next in line the rest of their pause, if they are in this process."""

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
        """It gives up on a queue that stands still. The further back, the less often it looks."""
        place, moved_at = ticket.ahead, time.monotonic()
        while ahead := self._ahead_of(ticket):
            if len(ahead) < place:
                place, moved_at = len(ahead), time.monotonic()
            still_s = time.monotonic() - moved_at
            if still_s > capacity.LONGEST_WAIT_S:
                raise Overloaded("An earlier request is still running. Try again in a moment.")
            pause = place * min(FIRST_POLL_S + still_s / 2, SLOWEST_POLL_S)
            self._left.setdefault(ahead[-1], threading.Event()).wait(min(pause, 1))

    def leave(self, ticket: Ticket) -> None:
        def tell_others() -> None:
            ticket.has_left = True
            if left := self._left.pop(ticket.lease, None):
                left.set()

        sql = "DELETE FROM places WHERE tenant = ? AND key = ? AND holder = ?"
        with self.db.together(SHARED):
            self.db.queue(SHARED, Write("places", sql, (self.tenant, ticket.queue, ticket.lease)))
            self.db.after_commit(tell_others)

    def all(self) -> list[Ticket]:
        sql = "SELECT key, holder FROM places WHERE tenant = ? ORDER BY id"
        return [Ticket(row["key"], row["holder"]) for row in self.select(sql)]

    def _ahead_of(self, ticket: Ticket) -> list[str]:
        sql = "SELECT holder FROM places WHERE tenant = ? AND key = ? ORDER BY id"
        leases = [row["holder"] for row in self.select(sql, ticket.queue)]
        if ticket.lease not in leases:
            raise LeaseExpired
        return leases[: leases.index(ticket.lease)]
