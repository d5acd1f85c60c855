"""Heartbeats and leases, which tell work that is under way from work that nobody will finish.

Each process counts up a heartbeat in the database, so no clocks are compared. A row that stands
for unfinished work stores a lease, which names a process and one piece of work in it.
"""

import logging
import secrets
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from jeolai_core.base.errors import StorageError
from jeolai_core.store.database import Database

log = logging.getLogger(__name__)
BEAT_S = 1.0
MISSED_BEATS = 10


class Heartbeats:
    def __init__(self, db: Database) -> None:
        self.id = secrets.token_hex(6)
        self._db = db
        self._leases: set[str] = set()
        self._unchanged: Counter[tuple[str, int]] = Counter()
        self._beat()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="heartbeats", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join()
        with suppress(StorageError):
            self._remove(self.id)

    @contextmanager
    def lease(self) -> Iterator[str]:
        """It expires when the block ends or the process dies. What is left open is recovered."""
        lease = f"{self.id}/{secrets.token_hex(8)}"
        self._leases.add(lease)
        try:
            yield lease
        finally:
            self._leases.remove(lease)

    def expired(self, leases: Iterable[str]) -> set[str]:
        """Read the leases' rows first, in the same transaction, or one may have just finished."""
        if not (not_held_here := set(leases) - self._leases):
            return set()
        others = self.others()
        return {lease for lease in not_held_here if lease.partition("/")[0] not in others}

    def others(self) -> set[str]:
        """The other processes that count as alive."""
        return set(self._counts()) - {self.id}

    def forget_others(self) -> None:
        """For a process that knows by other means that it is alone."""
        for replica in self.others():
            self._remove(replica)

    def _run(self) -> None:
        answered = True
        while not self._stop.wait(BEAT_S):
            try:
                self._beat()
                self._remove_silent()
                answered = True
            except StorageError as error:
                if answered:
                    log.warning("%s", error)
                answered = False
                self._unchanged.clear()  # the others could not beat either

    def _beat(self) -> None:
        self._db.write(
            "INSERT INTO replicas (id, beats) VALUES (?, 0)"
            " ON CONFLICT (id) DO UPDATE SET beats = replicas.beats + 1",
            self.id,
        )

    def _remove_silent(self) -> None:
        counts = self._counts().items()
        self._unchanged = Counter({seen: self._unchanged[seen] + 1 for seen in counts})
        for (replica, _), rounds in self._unchanged.items():
            if rounds > MISSED_BEATS:
                self._remove(replica)

    def _counts(self) -> dict[str, int]:
        return {row["id"]: row["beats"] for row in self._db.query("SELECT * FROM replicas")}

    def _remove(self, replica: str) -> None:
        self._db.write("DELETE FROM replicas WHERE id = ?", replica)
