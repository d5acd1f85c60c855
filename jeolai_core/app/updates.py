"""How an open page learns that what it shows has changed."""

from contextlib import AbstractContextManager

from jeolai_core.base.access import Caller
from jeolai_core.base.events import NOTICES, ROOM, Draft, Topic, Watcher
from jeolai_core.policy import sessions
from jeolai_core.store import Store
from jeolai_core.store.feed import Feed


class Subscription:
    """To one session, or to the room, for a caller who may see it."""

    def __init__(self, feed: Feed, subject: str) -> None:
        self._feed, self.subject = feed, subject

    def watching(self, watcher: Watcher) -> AbstractContextManager[None]:
        """The watcher is called on the thread that made the change, so it must not block."""
        return self._feed.watching(self.subject, watcher)

    def drafts(self) -> list[Draft]:
        """The running turn, and the messages that wait behind it."""
        return self._feed.drafts(self.subject)


class Updates:
    """`app.updates`. A subject is a session's id, or one of the names in `base/events.py`."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def version(self, subject: str, topic: Topic) -> int:
        """A number that grows with each change."""
        return self._store.feed.version(subject, topic)

    def has_turn(self, subject: str) -> bool:
        """Whether this process is at work on a message of that session. Its end is a change."""
        return bool(self._store.feed.drafts(subject))

    def subscribe(self, by: Caller, subject: str) -> Subscription:
        if subject == ROOM:
            by.must_be_instructor()
        elif subject != NOTICES:
            sessions.visible(self._store, by, subject)
        return Subscription(self._store.feed, subject)
