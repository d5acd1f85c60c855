"""One actor's facts in one role, as a turn writes and reads them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from jeolai_core.base.clock import stopwatch
from jeolai_core.base.errors import BadRequest, Conflict
from jeolai_core.base.records import Step
from jeolai_core.base.settings import Settings
from jeolai_core.base.storable import one_line
from jeolai_core.base.terms import Category
from jeolai_core.guard.secrets.tool_calls import MEMORY_TOOLS
from jeolai_core.memory import ranking
from jeolai_core.memory.lookup import Lookup, open_lookup
from jeolai_core.memory.provenance import unsaid
from jeolai_core.memory.remote import RemoteEmbedder
from jeolai_core.memory.secrecy import holds_secret
from jeolai_core.memory.supersede import Superseded, superseded_by, twin_of
from jeolai_core.models.prompt import BLOCK_ENTRIES
from jeolai_core.models.wire import compact_json
from jeolai_core.policy.budget import SessionBudget
from jeolai_core.policy.schema import Limits
from jeolai_core.store.memories import Entry, Facts
from jeolai_core.store.requests import SessionRequest
from jeolai_core.text.embeddings import LocalEmbedder

MOST_FACTS = 2_000
"""For one actor in one role."""
FACT_CHARACTERS = 2_000
EMBEDDED_AT_ONCE = 64
"""After a change of model the rest wait for the next recalls, so that no turn stalls."""
MOST_POLICIES = 20


class Recall(NamedTuple):
    entries: list[Entry]
    method: str
    """For the trace."""


@dataclass(frozen=True)
class UserMemory:
    request: SessionRequest
    budget: SessionBudget
    settings: Settings
    local_embedder: LocalEmbedder

    def remember(
        self, fact: str, category: Category, said: Sequence[str], limits: Limits
    ) -> tuple[Entry, list[Entry]]:
        """Store a fact. Returns it, and the facts that it replaced."""
        fact = one_line(fact)
        self._check(fact, said, limits)
        store = self.request.store
        with self.request.transaction():
            known = self._entries()
            if twin := twin_of(fact, category, known):
                return twin, []
            replaced = superseded_by(fact, category, known)
            if len(known) - sum(not old.rest for old in replaced) >= MOST_FACTS:
                message = f"Memory holds {MOST_FACTS:,} facts. The user must delete some first."
                raise Conflict(message, code="memory_full")
            terms = ranking.index_of(fact, category)
            entry = self._facts.add(
                self.request.session.actor, self.request.role, fact, category, terms
            )
            self._retire(replaced, entry)
            before = {"superseded": [old.entry.id for old in replaced]} if replaced else None
            after = {"id": entry.id, "category": category, "role": self.request.role}
            store.audit.record(
                self.request.who, "memory.remember", before, after, self.request.session
            )
            self.request.store.announce_to(self.request.session.actor)
        # A paid vector waits until a recall needs it, which for most people is never.
        if isinstance(embedder := self._embedder(), LocalEmbedder):
            vector = embedder.embed([fact])[0].tobytes()
            with self.request.together():
                self._facts.set_vectors(embedder.name, {entry: vector})
        return entry, [old.entry for old in replaced]

    def recall(self, message: str) -> list[Entry]:
        """The facts for this turn's prompt."""
        elapsed_ms = stopwatch()
        entries, method = self._most_useful(message)
        if entries:
            step = Step(
                type="memory",
                label=f"Recalled {len(entries)} {'fact' if len(entries) == 1 else 'facts'}",
                name="recall",
                result={"memories": [entry.as_json() for entry in entries]},
                latency_ms=elapsed_ms(),
                policy=method,
            )
            self.request.log(step)
        return entries

    def _most_useful(self, message: str) -> Recall:
        """The closest, then sizes and profile, then the rest."""
        embedder = self._embedder()
        lookup = self._lookup(embedder)
        entries = lookup.entries
        if len(entries) <= BLOCK_ENTRIES:
            return Recall(entries, "All of them fit, so nothing was searched.")
        found, method = self._ranked(message, lookup, embedder)
        standing = sorted(entries, key=lambda each: each.category not in ("size_fit", "profile"))
        chosen = {each.id: each for each in [*found, *standing[:BLOCK_ENTRIES]]}
        return Recall(list(chosen.values())[:BLOCK_ENTRIES], method)

    def search(self, query: str) -> Recall:
        """The facts that match. A query that names nothing, such as "me", gives the newest."""
        embedder = self._embedder()
        lookup = self._lookup(embedder)
        entries = lookup.entries
        if not entries or not ranking.terms_of(query):
            return Recall(entries[:BLOCK_ENTRIES], "The newest facts.")
        return self._ranked(query, lookup, embedder)

    def policies(self) -> list[str]:
        """A seller's own shop policies, the newest first."""
        entries = self._entries() if self.request.role == "seller" else []
        return [entry.fact for entry in entries if entry.category == "shop_policy"][:MOST_POLICIES]

    def _check(self, fact: str, said: Sequence[str], limits: Limits) -> None:
        if holds_secret(fact):
            message = "Card numbers, codes, passwords and ids are never remembered."
            raise BadRequest(message, code="secret_refused")
        if not 0 < len(fact) <= FACT_CHARACTERS:
            message = f"A fact has 1 to {FACT_CHARACTERS:,} characters."
            raise BadRequest(message, code="invalid_arguments")
        if words := unsaid(fact, said, [*self._tool_results(limits)]):
            message = f"The user did not say: {', '.join(words[:5])}. Keep to their own words."
            raise BadRequest(message, code="not_said")

    def _tool_results(self, limits: Limits) -> Iterator[str]:
        count = limits.history_messages + 2 * limits.steps
        for message in self.request.store.history.latest(self.request.session.id, count):
            yield from (
                compact_json(r.content) for r in message.results if r.name not in MEMORY_TOOLS
            )

    def _retire(self, replaced: Sequence[Superseded], by: Entry) -> None:
        for old in replaced:
            if old.rest:
                terms = ranking.index_of(old.rest, old.entry.category)
                self._facts.supersede_in_part(old.entry.id, by.id, old.rest, terms)
            else:
                self._facts.supersede(old.entry.id, by.id)
        if replaced:
            self._facts.trim_superseded(self.request.session.actor, self.request.role)

    def _ranked(
        self, query: str, lookup: Lookup, embedder: LocalEmbedder | RemoteEmbedder | None
    ) -> Recall:
        entries, method = lookup.entries, "Found by full text."
        orders = [ranking.by_words(lookup.holders(ranking.terms_of(query)), entries)]
        missing = lookup.unembedded()[:EMBEDDED_AT_ONCE] if embedder else []
        rows = embedder.embed([query, *(entry.fact for entry in missing)]) if embedder else None
        if embedder and rows is not None:
            vectors = dict(zip(missing, (row.tobytes() for row in rows[1:]), strict=True))
            if vectors:
                with self.request.together():
                    self._facts.set_vectors(embedder.name, vectors)
            orders.append(ranking.by_meaning(lookup.cosines(rows[0], vectors)))
            method = "Found by full text and vectors, fused by rank."
        return Recall([entries[at] for at in ranking.fused(orders)[:BLOCK_ENTRIES]], method)

    def _embedder(self) -> LocalEmbedder | RemoteEmbedder | None:
        settings, local = self.settings, self.local_embedder
        if not (model := settings.memory_embedding_model):
            return local if local.ready else None
        # A rehearsal spends no real money.
        return (
            None if self.request.session.simulated else RemoteEmbedder(model, settings, self.budget)
        )

    def _lookup(self, embedder: LocalEmbedder | RemoteEmbedder | None) -> Lookup:
        model = embedder.name if embedder else None
        owner = self.request.session.actor, self.request.role
        lookup = open_lookup(self._facts, *owner, model)
        # A migration empties the terms when the way to work them out changes.
        if stale := [each for each in lookup.entries if not each.terms]:
            self._facts.set_terms({e: ranking.index_of(e.fact, e.category) for e in stale})
            return open_lookup(self._facts, *owner, model)
        return lookup

    def _entries(self) -> list[Entry]:
        return self._facts.entries(self.request.session.actor, self.request.role)

    @property
    def _facts(self) -> Facts:
        return self.request.store.facts
