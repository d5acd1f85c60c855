"""One person's data: exporting it, erasing it, and erasing chats that are past their time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from pydantic_core import to_json

from jeolai_core.base.access import SYSTEM, Caller
from jeolai_core.base.clock import utc_day
from jeolai_core.base.downloads import Chunks, Downloads, json_pieces
from jeolai_core.base.errors import BadRequest, Conflict, NotFound
from jeolai_core.base.events import ROOM
from jeolai_core.base.messages import Json
from jeolai_core.base.records import iso
from jeolai_core.base.spend import OWN_SCOPES
from jeolai_core.policy import rates
from jeolai_core.policy.approvals import Approvals
from jeolai_core.policy.rules import Rules
from jeolai_core.policy.sessions import checked_actor
from jeolai_core.policy.standing import budget_keys
from jeolai_core.policy.tool_rules.condition import condition_of
from jeolai_core.policy.tool_rules.look_back import tools_read
from jeolai_core.policy.tool_rules.rule import EVERY_TOOL
from jeolai_core.store import Store
from jeolai_core.store.people import Person, successor_id
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.sign_in import add_person

CHATS_PER_ROUND = 50
STREAMS_AT_ONCE = 8
WAIT_FOR_CALLS_S = 5
POLL_S = 0.05


@dataclass(frozen=True)
class Privacy:
    """`app.privacy`. An attendee reaches only their own data."""

    _store: Store
    _rules: Callable[[], Rules]
    _approvals: Approvals
    _downloads: Downloads = field(default_factory=lambda: Downloads(STREAMS_AT_ONCE))

    def export(self, by: Caller, actor_id: str | None = None) -> Json:
        """All that is held about them, in every workshop."""
        fields = self._held(by, actor_id).items()
        return {name: list(each) if isinstance(each, Iterator) else each for name, each in fields}

    def stream(self, by: Caller, actor_id: str | None = None) -> Chunks:
        """The export as JSON, read a session at a time. Read it to its end, or close it."""
        fields = self._held(by, actor_id)
        return self._downloads.start(lambda: json_pieces(fields, to_json))

    def erase(self, by: Caller, actor_id: str | None = None) -> None:
        """Their chats and memories go. Orders, spend and the audit stay, under a random id.

        It waits for a tool call that is under way, whose outcome would else go unrecorded.
        """
        store = self._store
        for _ in range(round(WAIT_FOR_CALLS_S / POLL_S)):
            with store.transaction():
                person = self._person(by, actor_id)
                sessions = store.sessions.ever_of(person.actor)
                if not self._awaits_a_tool(sessions):
                    return self._erase(by, person, sessions)
            store.clock.sleep(POLL_S)
        raise Conflict("A tool call is under way. Try again when it has ended.", code="busy")

    def erase_old_chats(self) -> None:
        """A chore. It takes a few at a time, so that no shopper waits long for the database."""
        if not (days := self._rules().policy.retention_days):
            return
        store = self._store
        with store.transaction():
            idle = store.sessions.idle(days, CHATS_PER_ROUND)
            for session in idle:
                self._close_approvals(session)
                store.erasure.erase_chat(session)
                store.audit.record(SYSTEM, "chat.erase", None, {"retention_days": days}, session)
                store.announce(session.id)

    def _held(self, by: Caller, actor_id: str | None) -> Json:
        store, actor = self._store, self._person(by, actor_id).actor
        if by.role == "attendee":
            rates.count(store, f"exports/{actor}", rates.EXPORTS_PER_MINUTE, "exports")
        tables = store.person_export.tables(actor, store.sessions.ever_of(actor))
        return {"actor_id": actor, "exported_at": iso(store.clock.now()), **tables}

    def _erase(self, by: Caller, person: Person, sessions: list[Session]) -> None:
        store = self._store
        if person.simulated:
            raise BadRequest("A simulated attendee is nobody. Clear the rehearsal instead.")
        if by.role == "attendee" and self._rules_look_back_on(person):
            message = "The shop's rules still count what you did in the last day."
            raise Conflict(
                f"{message} Ask the instructor to erase your data.", code="calls_counted"
            )
        if by.role == "attendee":  # the count passes to their successor
            rates.count(store, f"erasures/{person.actor}", rates.ERASURES_PER_MINUTE, "erasures")
        for session in sessions:
            self._close_approvals(session)
        successor = self._add_successor(person, sessions) if person.rejoin_code else None
        store.erasure.erase_person(person.actor, sessions, successor)
        who = by.role if by.role == "attendee" else by.who
        store.audit.record(who, "person.erase", None, {"sessions": len(sessions)})
        store.announce(ROOM)  # the arena's page hears nothing else

    def _add_successor(self, person: Person, sessions: list[Session]) -> str:
        """Their browsers carry on as someone new, who is no freer of any limit than they were."""
        store = self._store
        actor = add_person(store, actor=successor_id(person.actor)).actor
        limits = ("muted", "removed", "floor_percent", "instructor")
        store.people.change(actor, **{name: getattr(person, name) for name in limits})
        if sessions:
            keys = budget_keys(sessions[-1], utc_day(store.clock.now()))
            own = [keys[scope] for scope in OWN_SCOPES if scope != "session"]
            for key, balance in store.ledger.balances(own).items():
                new_key = key.removesuffix(person.actor) + actor
                store.ledger.add([new_key], real=balance.real + balance.held, raised=balance.raised)
        return actor

    def _close_approvals(self, session: Session) -> None:
        for held in self._store.approvals.pending(session.id):
            self._approvals.close(session, held, "denied", SYSTEM)

    def _awaits_a_tool(self, sessions: list[Session]) -> bool:
        store = self._store
        calls = [each.session_id for each in store.approvals.running().values()]
        orders = [each.order.session_id for each in store.handoffs.being_sent().values()]
        return any(
            each.id in calls + orders or (each.running and each.unfinished) for each in sessions
        )

    def _rules_look_back_on(self, person: Person) -> bool:
        """Calls hold the person's words, so they cannot pass to a successor."""
        for rule in self._rules().policy.rules:
            for tool in rule.tool:
                read = tools_read(condition_of(rule.when).tree, tool)
                tools = None if read is None or EVERY_TOOL in read else read
                if read != frozenset() and self._store.calls.of_actor(person.actor, tools, None, 1):
                    return True
        return False

    def _person(self, by: Caller, actor_id: str | None) -> Person:
        person = self._store.people.find(checked_actor(by.acting_as(actor_id) or ""))
        if not person or person.erased:
            raise NotFound("Nothing is held about that actor.", code="unknown_actor")
        return person
