"""Carries each tenant's feed to the other replicas, by LISTEN and NOTIFY.

A message may be lost, so it says only that something changed.
"""

import json
import logging
import queue
import secrets
import threading

import psycopg

from jeolai_core.base.events import ROOM, Topic
from jeolai_core.store.feed import Feed
from jeolai_core.store.postgres import parameters

log = logging.getLogger(__name__)
CHANNEL = "jeolai"
BATCH_S = 0.05
RETRY_S = 1


class Broadcast:
    """One thread and one connection, for all tenants."""

    def __init__(self, url: str) -> None:
        self._options, self._id = parameters(url), secrets.token_hex(8)
        self._feeds: dict[str, Feed] = {}
        self._outbox: queue.SimpleQueue[tuple[str, str, Topic]] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="broadcast", daemon=True)
        self._thread.start()

    def open_feed(self, tenant: str) -> Feed:
        feed = Feed(lambda session_id, topic: self._outbox.put((tenant, session_id, topic)))
        self._feeds[tenant] = feed
        return feed

    def close(self) -> None:
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                with psycopg.connect(**self._options) as connection:
                    connection.execute(f"LISTEN {CHANNEL}")
                    for feed in list(self._feeds.values()):  # messages may have been missed
                        feed.deliver(ROOM, "session")
                    while not self._stop.is_set():
                        self._receive(connection)
                        self._send(connection)
            except psycopg.Error:
                log.warning("Live updates between replicas are off until the database is back.")
                self._stop.wait(RETRY_S)

    def _receive(self, connection: psycopg.Connection) -> None:
        for notice in connection.notifies(timeout=BATCH_S):
            try:
                sender, tenant, session_id, topic = json.loads(notice.payload)
                if sender != self._id and (feed := self._feeds.get(tenant)):
                    feed.deliver(session_id, topic)
            except Exception:
                log.exception("A message from another replica could not be used")

    def _send(self, connection: psycopg.Connection) -> None:
        waiting = {self._outbox.get() for _ in range(self._outbox.qsize())}
        if waiting:
            payloads = [json.dumps([self._id, *message]) for message in waiting]
            sql = "SELECT pg_notify(%s, payload) FROM unnest(%s::text[]) AS payload"
            connection.execute(sql, [CHANNEL, payloads])
