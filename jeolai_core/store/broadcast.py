"""Messages between replicas, by LISTEN and NOTIFY. One may be lost, so none carries state."""

import json
import logging
import queue
import secrets
import threading
from collections.abc import Callable

import psycopg

from jeolai_core.store.postgres import parameters

log = logging.getLogger(__name__)
CHANNEL = "jeolai"
GATHER_S = 0.05
RETRY_S = 1
Payload = tuple[str, ...]


class Broadcast:
    """One thread and one connection. `receive` gets what the other replicas send.

    `resync` is called whenever the connection is new, since something may have been missed.
    """

    def __init__(
        self, url: str, receive: Callable[[Payload], None], resync: Callable[[], None]
    ) -> None:
        self._options, self._receive, self._resync = parameters(url), receive, resync
        self._own = secrets.token_hex(8)
        self._outbox: queue.SimpleQueue[Payload] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="broadcast", daemon=True)
        self._thread.start()

    def send(self, *fields: str) -> None:
        self._outbox.put(fields)

    def close(self) -> None:
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                with psycopg.connect(**self._options) as connection:
                    connection.execute(f"LISTEN {CHANNEL}")
                    self._resync()
                    while not self._stop.is_set():
                        self._listen(connection)
                        self._flush(connection)
            except psycopg.Error:
                log.warning("Feed updates between replicas are off until the database is back.")
                self._stop.wait(RETRY_S)

    def _listen(self, connection: psycopg.Connection) -> None:
        for notice in connection.notifies(timeout=GATHER_S):
            try:
                sender, *fields = json.loads(notice.payload)
                if sender != self._own:
                    self._receive(tuple(fields))
            except Exception:
                log.exception("A message from another replica could not be used")

    def _flush(self, connection: psycopg.Connection) -> None:
        waiting = {self._outbox.get() for _ in range(self._outbox.qsize())}
        if waiting:
            payloads = [json.dumps([self._own, *fields]) for fields in waiting]
            sql = "SELECT pg_notify(%s, payload) FROM unnest(%s::text[]) AS payload"
            connection.execute(sql, [CHANNEL, payloads])
