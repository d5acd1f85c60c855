"""First-in, first-out queues across replicas. A ticket is a row, so waiting holds no connection."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from jeolai_core.base.errors import LeaseExpired, StorageError
from jeolai_core.store.repository import Repository

FIRST_POLL_S = 0.01
SLOWEST_POLL_S = 0.25


class Ticket(NamedTuple):
    queue: str
    lease: str


def turn_queue(session_id: str) -> str:
    return f"turns/{session_id}"


class Queues(Repository):
    def join(self, queue: str, lease: str) -> Ticket:
        self.insert("places", key=queue, holder=lease)
        return Ticket(queue, lease)

    @contextmanager
    def at_front(self, ticket: Ticket) -> Iterator[None]:
        """Wait until the ticket is the first of its queue, and leave the queue after the block."""
        pause = FIRST_POLL_S
        try:
            while self._position(ticket) > 0:
                time.sleep(pause)
                pause = min(2 * pause, SLOWEST_POLL_S)
            yield
        finally:
            with suppress(StorageError):  # recovery removes it once the database is back
                self.remove(ticket)

    def all(self) -> list[Ticket]:
        sql = "SELECT key, holder FROM places WHERE tenant = ? ORDER BY id"
        return [Ticket(row["key"], row["holder"]) for row in self.select(sql)]

    def remove(self, ticket: Ticket) -> None:
        self.delete("places", key=ticket.queue, holder=ticket.lease)

    def _position(self, ticket: Ticket) -> int:
        sql = "SELECT holder FROM places WHERE tenant = ? AND key = ? ORDER BY id"
        leases = [row["holder"] for row in self.select(sql, ticket.queue)]
        if ticket.lease not in leases:
            raise LeaseExpired
        return leases.index(ticket.lease)
