"""Heartbeats, which show whether the process that began some work is still running.

A row that stands for unfinished work names its holder: a process, and one piece of work in it.
Each process counts up a heartbeat in the database. No clocks are compared.
"""

import logging
import secrets
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from jeolai_core.base.errors import StorageError
from jeolai_core.store.replicas import Replicas

log = logging.getLogger(__name__)
BEAT_S = 1.0
MISSED_BEATS = 10


class Heartbeats:
    def __init__(self, replicas: Replicas) -> None:
        self.id = secrets.token_hex(6)
        self._replicas = replicas
        self._working: set[str] = set()
        self._unchanged: Counter[tuple[str, int]] = Counter()
        replicas.beat(self.id)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="heartbeats", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join()
        with suppress(StorageError):
            self._replicas.remove(self.id)

    @contextmanager
    def holding(self) -> Iterator[str]:
        """A new holder name, valid until the block ends. Rows that still name it are recovered."""
        holder = f"{self.id}/{secrets.token_hex(8)}"
        self._working.add(holder)
        try:
            yield holder
        finally:
            self._working.remove(holder)

    def abandoned(self, holders: Iterable[str]) -> set[str]:
        """The holders that are gone. Read their rows in this transaction, or one may have ended."""
        if not (waiting := set(holders) - self._working):
            return set()
        others = self.others()
        return {holder for holder in waiting if holder.partition("/")[0] not in others}

    def others(self) -> set[str]:
        """The other processes that count as alive."""
        return set(self._replicas.beats()) - {self.id}

    def forget_others(self) -> None:
        """For a process that knows that it is the only one."""
        for replica in self.others():
            self._replicas.remove(replica)

    def _run(self) -> None:
        answered = True
        while not self._stop.wait(BEAT_S):
            try:
                self._beat()
                answered = True
            except StorageError as error:
                if answered:
                    log.warning("%s", error)
                answered = False
                self._unchanged.clear()  # the others could not beat either

    def _beat(self) -> None:
        self._replicas.beat(self.id)
        beats = self._replicas.beats().items()
        self._unchanged = Counter({seen: self._unchanged[seen] + 1 for seen in beats})
        for (replica, _), rounds in self._unchanged.items():
            if rounds > MISSED_BEATS:
                self._replicas.remove(replica)
