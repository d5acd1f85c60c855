"""What a person can do about their memory: see it, and delete from it."""

from collections import deque

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import NotFound
from jeolai_core.base.records import Memory, SupersededMemory
from jeolai_core.base.terms import Role
from jeolai_core.models.prompt import facts_in, memory_block
from jeolai_core.policy.rates import DELETIONS_PER_MINUTE, count
from jeolai_core.policy.sessions import checked_actor
from jeolai_core.store import Store


class Memories:
    """Every method takes its caller first. An attendee reaches only their own facts."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._facts = store.facts
        self._still_in_use: deque[tuple[str, set[str]]] = deque()

    def superseded(
        self, by: Caller, actor_id: str | None = None, role: Role | None = None
    ) -> list[SupersededMemory]:
        """The facts that newer ones replaced, the last replaced first. No model reads them."""
        return self._facts.superseded(checked_actor(by.acting_as(actor_id) or ""), role)

    def list(
        self, by: Caller, actor_id: str | None = None, role: Role | None = None
    ) -> list[Memory]:
        """An actor's current facts, the newest first. Without a role, those of both roles."""
        return self._facts.of_actor(checked_actor(by.acting_as(actor_id) or ""), role)

    def forget(self, by: Caller, memory_id: str) -> None:
        """Erase a fact, those that it superseded, and their copies. The audit quotes none."""
        by.must_not_be_reviewer()
        store = self._store
        with store.transaction():
            memory = self._facts.find(memory_id) if memory_id.isprintable() else None
            if not memory or not by.sees(memory.actor_id):
                raise NotFound("There is no such memory.", code="unknown_memory")
            if by.role == "attendee":
                count(store, f"deletions/{memory.actor_id}", DELETIONS_PER_MINUTE, "deletions")
            erased = self._facts.erase(memory)
            # A prompt has a fact in a form of its own: shortened, and with no angle brackets.
            in_prompts = (facts_in(f"\n{memory_block([each])}")[0] for each in erased)
            self._erase_copies(memory.actor_id, {*(each.fact for each in erased), *in_prompts})
            before = {"id": memory.id, "category": memory.category, "role": memory.role}
            store.audit.record(by.who, "memory.forget", before, None, actor=memory.actor_id)

    def erase_late_copies(self) -> None:
        """A chore. A turn that had recalled a fact before it was deleted goes on recording it."""
        for _ in range(len(self._still_in_use)):
            with self._store.transaction():
                self._erase_copies(*self._still_in_use[0])
            self._still_in_use.popleft()

    def _erase_copies(self, actor: str, facts: set[str]) -> None:
        sessions = self._store.sessions.ever_of(actor)
        self._store.fact_copies.erase(actor, sessions, facts)
        self._store.announce_to(actor)
        if any(session.running for session in sessions):
            self._still_in_use.append((actor, facts))
