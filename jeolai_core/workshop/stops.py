"""How often each control has stopped, held or limited something."""

import threading
from collections import Counter

from jeolai_core.base.records import Control, Step
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session

EFFECTS: dict[str, str] = {
    "secrets": "messages masked",
    "guard": "messages rejected",
    "tier": "turns and calls limited",
    "budget": "calls cut or refused",
    "quota": "models passed over",
    "output cap": "replies cut short",
    "step limit": "loops ended",
    "allowlist": "calls refused",
    "arguments": "calls refused",
    "repeat check": "repeats not run",
    "consent": "checkouts stopped",
    "quantity limit": "changes refused",
    "rule": "calls held or denied",
    "approval": "calls held",
    "reply check": "replies with a sentence withheld",
}


def stopped_by(step: Step) -> Control | None:
    """A held call counts once: its approval's own steps and a slider's move do not count."""
    return None if step.type in ("approval", "order", "slider") else step.control


class Stops:
    """It remembers how far each session's trace has been read, so that no step is read twice."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._read: dict[tuple[str, float], tuple[int, Counter[Control]]] = {}

    def of_session(self, session: Session) -> Counter[Control]:
        key = session.id, session.created_at  # the id of one that was erased can be used again
        with self._lock:
            position, counts = self._read.get(key, (0, Counter()))
        if fresh := self._store.trace.after(session.id, position):
            counts = counts + Counter(filter(None, (stopped_by(step) for _, step in fresh)))
            with self._lock:
                self._read[key] = fresh[-1][0], counts
        return counts
