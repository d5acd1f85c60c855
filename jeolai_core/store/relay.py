"""Carries each tenant's live updates to the pages that are open on other replicas."""

from functools import partial
from typing import cast

from jeolai_core.base.events import ROOM, Topic
from jeolai_core.store.feed import Feed


class Relay:
    def __init__(self, database_url: str | None) -> None:
        self._hubs: dict[str, Feed] = {}
        self._broadcast = None
        if database_url:
            from jeolai_core.store.broadcast import Broadcast

            self._broadcast = Broadcast(database_url, self._hear, self._redraw_all)

    def hub(self, tenant: str) -> Feed:
        forward = partial(self._broadcast.send, tenant) if self._broadcast else None
        self._hubs[tenant] = Feed(forward)
        return self._hubs[tenant]

    def close(self) -> None:
        if self._broadcast:
            self._broadcast.close()

    def _hear(self, words: tuple[str, ...]) -> None:
        tenant, session_id, topic = words
        if hub := self._hubs.get(tenant):
            hub.deliver(session_id, cast(Topic, topic))

    def _redraw_all(self) -> None:
        for hub in list(self._hubs.values()):
            hub.deliver(ROOM, "session")
