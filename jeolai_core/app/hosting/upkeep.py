"""Background chores, which run every few seconds."""

import logging
import threading
from collections.abc import Callable, Sequence

from jeolai_core.base.errors import StorageError
from jeolai_core.store import Store

log = logging.getLogger(__name__)
ROUND_S = 5.0
Chore = Callable[[], object]


def delete_expired(store: Store) -> None:
    with store.db.transaction("sweep"):  # no shopper needs these rows, so none has to wait
        store.outputs.sweep()
        store.attempts.sweep()
        store.receipts.sweep()
        store.calls.sweep()
        store.handoffs.sweep()


def run_chores(chores: Sequence[Chore]) -> None:
    """A chore that fails stops neither the others nor its own next round."""
    for chore in chores:
        try:
            chore()
        except StorageError:
            raise
        except Exception:
            log.exception("A background chore failed")


class Upkeep:
    """Runs the chores at an interval, on a thread of its own, until it is closed."""

    def __init__(self, chores: Sequence[Chore], every_s: float | None = None) -> None:
        self._chores, self._every_s = chores, every_s or ROUND_S
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="upkeep", daemon=True)
        self._thread.start()

    def close(self, timeout_s: float | None = None) -> None:
        self._stop.set()
        self._thread.join(timeout_s)

    def _run(self) -> None:
        while not self._stop.wait(self._every_s):
            try:
                run_chores(self._chores)
            except StorageError as error:
                log.warning("%s", error)
