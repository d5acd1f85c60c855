"""Tells open pages that something changed, and holds the turns that are still being written.

Nothing here needs to survive a restart: a page that reconnects draws itself from the store.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from jeolai_core.base.events import ROOM, Draft, Topic, Watcher
from jeolai_core.base.records import Step


class Feed:
    def __init__(self, forward: Callable[[str, Topic], None] | None = None) -> None:
        self._forward = forward
        self._lock = threading.Lock()
        self._watchers: dict[str, list[Watcher]] = {}
        self._drafts: dict[str, list[Draft]] = {}
        self.unstored: dict[str, Step] = {}
        """By session: the error that ended its last turn, if the database could not take it."""
        self._changes: dict[str, Counter[Topic]] = {ROOM: Counter()}

    def publish(self, session_id: str, topic: Topic) -> None:
        """To every replica. A draft stays on the one that writes it."""
        self.deliver(session_id, topic)
        if self._forward and topic != "draft":
            self._forward(session_id, topic)

    def deliver(self, session_id: str, topic: Topic) -> None:
        """To this process alone."""
        with self._lock:
            if session_id in self._changes:
                self._changes[session_id][topic] += 1
            audience = self._watchers if session_id == ROOM else (session_id, ROOM)
            watchers = [watcher for key in audience for watcher in self._watchers.get(key, ())]
        for watcher in watchers:
            watcher(topic)

    def version(self, session_id: str, topic: Topic) -> int:
        """A number that grows with each change, from the first time that it is asked for."""
        with self._lock:
            own = self._changes.setdefault(session_id, Counter())
            return own[topic] + self._changes[ROOM][topic]

    @contextmanager
    def watching(self, session_id: str, watcher: Watcher) -> Iterator[None]:
        """The watcher is called on the thread that made the change, so it must not block."""
        with self._lock:
            self._watchers.setdefault(session_id, []).append(watcher)
        try:
            yield
        finally:
            with self._lock:
                self._watchers[session_id].remove(watcher)
                if not self._watchers[session_id]:
                    del self._watchers[session_id]

    def failure(self, session_id: str, turn: int) -> Step | None:
        step = self.unstored.get(session_id)
        return step if step and step.turn == turn else None

    def drafts(self, session_id: str) -> list[Draft]:
        with self._lock:
            return list(self._drafts.get(session_id, ()))

    def open_draft(self, session_id: str, draft: Draft) -> None:
        with self._lock:
            self._drafts.setdefault(session_id, []).append(draft)
            self.unstored.pop(session_id, None)
        self.publish(session_id, "draft")

    def close_draft(self, session_id: str, draft: Draft) -> None:
        with self._lock:
            self._drafts[session_id].remove(draft)
            if not self._drafts[session_id]:
                del self._drafts[session_id]
        self.publish(session_id, "session")
