"""What a person can do about their memory: see it, and delete from it."""

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import NotFound
from jeolai_core.base.records import Memory, SupersededMemory
from jeolai_core.base.terms import Role
from jeolai_core.policy.sessions import checked_actor
from jeolai_core.store import Store


class Memories:
    """Every method takes its caller first. An attendee reaches only their own facts."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._facts = store.facts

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
        """Erase a fact, and those that it superseded. The audit never says what they were."""
        by.must_not_be_reviewer()
        store = self._store
        with store.transaction():
            memory = self._facts.find(memory_id) if memory_id.isprintable() else None
            if not memory or not by.sees(memory.actor_id):
                raise NotFound("There is no such memory.", code="unknown_memory")
            self._facts.erase(memory)
            before = {"id": memory.id, "category": memory.category, "role": memory.role}
            store.audit.record(by.who, "memory.forget", before, None, actor=memory.actor_id)
            self._store.announce_to(memory.actor_id)
