"""Carries each tenant's live updates to the pages that are open on other replicas."""

from functools import partial
from typing import cast

from jeolai_core.base.events import ROOM, Topic
from jeolai_core.store.feed import Feed


class Relay:
    def __init__(self, database_url: str | None) -> None:
        self._feeds: dict[str, Feed] = {}
        self._broadcast = None
        if database_url:
            from jeolai_core.store.broadcast import Broadcast

            self._broadcast = Broadcast(database_url, self._receive, self._redraw_all)

    def hub(self, tenant: str) -> Feed:
        forward = partial(self._broadcast.send, tenant) if self._broadcast else None
        self._feeds[tenant] = Feed(forward)
        return self._feeds[tenant]

    def close(self) -> None:
        if self._broadcast:
            self._broadcast.close()

    def _receive(self, fields: tuple[str, ...]) -> None:
        tenant, session_id, topic = fields
        if feed := self._feeds.get(tenant):
            feed.deliver(session_id, cast(Topic, topic))

    def _redraw_all(self) -> None:
        for feed in list(self._feeds.values()):
            feed.deliver(ROOM, "session")
