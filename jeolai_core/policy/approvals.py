"""The one lifecycle of an approval, whether it holds a checkout, a tool call or an install.

An approval is a stored row, not a paused loop. It is bound to exactly what it holds, is decided
once, and needs no model call. It is pending until someone approves or denies it, its time runs
out, or what it holds has changed.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from jeolai_core.base.access import SYSTEM, Caller
from jeolai_core.base.errors import Conflict, Forbidden
from jeolai_core.base.records import (
    Approval,
    ApprovalStatus,
    Held,
    Install,
    Outcome,
    Ruling,
    ToolApproval,
)
from jeolai_core.policy.approval_log import ChangedBy, closing_words, log_end, log_request, noun
from jeolai_core.policy.rules import Rules
from jeolai_core.policy.schema import Policy
from jeolai_core.policy.standing import budget_of
from jeolai_core.policy.tiers import tier_at
from jeolai_core.policy.tool_rules.rule import denied_by
from jeolai_core.store import Store
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.ledger import session_key
from jeolai_core.store.requests import SessionRequest
from jeolai_core.store.sessions import Session

H = TypeVar("H", bound=Held)


class Kind(Protocol[H]):
    """All that differs between a held checkout, a held tool call and an install request."""

    def stale(self, waiting: Sequence[H]) -> list[H]:
        """Those whose approval would no longer do exactly what was asked for."""

    def as_approved(self, held: H) -> H:
        """What is stored on approval. Only an install differs from what was asked."""
        return held

    def calls_out(self) -> bool:
        """Whether an approval may wait for another server, so that no transaction may span it."""
        return False

    def carry_out(self, request: SessionRequest, held: H) -> Outcome | Callable[[], Outcome]:
        """In the decision's transaction. What calls out is returned, to run after the commit."""


@dataclass(frozen=True)
class Approvals:
    store: Store
    rules: Callable[[], Rules]
    heartbeats: Heartbeats
    kinds: Mapping[type[Held], Kind[Any]]
    ask_rules: Callable[[Session, Held, str], Ruling | None]
    """What the policy's rules say now of a call that waits. It is given the decision's lease."""

    def hold(self, request: SessionRequest, held: Held) -> None:
        """Call this in a transaction."""
        self.store.approvals.add(held)
        log_request(self.store, request.session, request.who, held)

    def initial_fields(self, session: Session, ruling: Ruling | None) -> dict[str, Any]:
        """With which a checkout or a call starts to wait. No shopper decides what a rule holds."""
        now = self.store.clock.now()
        return {
            "session_id": session.id,
            "actor_id": session.actor,
            "status": "pending",
            "rule": ruling and ruling.name,
            "for_instructor": bool(ruling) or session.id in self._supervised([session.id]),
            "created_at": now,
            "expires_at": now + self.rules().policy.limits.approval_minutes * 60,
        }

    def queue(self) -> list[Held]:
        """All that waits, oldest first. The number of queries does not grow with its length."""
        return self._waiting(None)

    def pending(self, session: Session) -> list[Held]:
        """All that waits in this session, once what has expired or gone stale is closed."""
        return self._waiting(session)

    def held_checkout(self, session: Session) -> Approval | None:
        return next((each for each in self.pending(session) if isinstance(each, Approval)), None)

    def close_if_stale(
        self, session: Session | None = None, changed_by: ChangedBy = "shop"
    ) -> list[Held]:
        """Close for good what has expired or gone stale, in one session or in all.

        Returns what still waits.
        """
        with self.store.transaction(session.actor if session else None):
            waiting = self.store.approvals.pending(session.id if session else None)
            endings = self._endings(waiting)
            for held in waiting:
                if status := endings.get(held.id):
                    own = self.store.sessions[held.session_id]
                    cause: ChangedBy = changed_by if isinstance(held, Approval) else "shop"
                    self.close(own, held, status, SYSTEM, changed_by=cause)
        return [held for held in waiting if held.id not in endings]

    def may_decide(self, by: Caller, held: Held) -> bool:
        if isinstance(held, Install):
            return by.role == "instructor"
        if by.role == "attendee" and not held.for_instructor:
            return self_service(self.store, self.rules().policy)
        return by.reviews

    def decide(
        self, by: Caller, session: Session, approval_id: str, approved: bool, note: str | None
    ) -> Outcome:
        waiting = self.pending(session)  # first, so that what it closes stays closed on a refusal
        is_personal = any(held.id == approval_id for held in reviewable(waiting))
        with self.heartbeats.lease() as lease:
            with self.store.transaction(session.actor if is_personal else None):
                held = self._pending_by_id(session, approval_id)
                if not self.may_decide(by, held):
                    raise Forbidden(f"The instructor decides this {noun(held)}.")
                if not approved:
                    held = self.close(session, held, "denied", by.who, note)
                    shown = None if isinstance(held, Install) else held
                    return Outcome(status="denied", approval=shown)
                self._check_rules_again(by, session, held, lease)
                kind = self.kinds[type(held)]
                held = self.close(session, kind.as_approved(held), "approved", by.who, note)
                request = SessionRequest(self.store, session, by.who, session.role, "button", lease)
                outcome = kind.carry_out(request, held)
            # The decision has committed, so no race or crash can make a call go out twice.
            return outcome if isinstance(outcome, Outcome) else outcome()

    def calls_out(self, found: Iterable[Held | None]) -> bool:
        return any(self.kinds[type(held)].calls_out() for held in found if held)

    def deny_all(self, by: Caller, sessions: Iterable[Session], note: str) -> None:
        """So that nothing is left waiting for those who leave. Call this in a transaction."""
        for session in sessions:
            for held in self.pending(session):
                self.close(session, held, "denied", by.who, note)

    def close(
        self,
        session: Session,
        held: Held,
        status: ApprovalStatus,
        who: str,
        note: str | None = None,
        changed_by: ChangedBy | None = None,
    ) -> Held:
        """Store the end, audit it and tell the session. Call this in a transaction."""
        closed: Held
        if isinstance(held, Install):
            closed = held.model_copy(
                update={"status": "installed" if status == "approved" else "denied"}
            )
        else:
            closed = held.model_copy(update={"status": status, "decided_by": who, "note": note})
        self.store.approvals.save(closed)
        if status == "approved":
            self.store.calls.start_day(held.id)
        else:
            self.store.calls.remove(held.id)
        log_end(self.store, session, who, held, closed, changed_by if status == "stale" else None)
        return closed

    def _check_rules_again(self, by: Caller, session: Session, held: Held, lease: str) -> None:
        """A rule that was added while the call waited applies to it too."""
        if not (ruling := self.ask_rules(session, held, lease)):
            return
        if ruling.then == "deny":
            raise denied_by(ruling)
        if not by.reviews:
            raise Forbidden(f"The instructor decides this {noun(held)}. {ruling.why}")

    def _pending_by_id(self, session: Session, approval_id: str) -> Held:
        """The pending approval with this id. If it has ended, the error says how."""
        for held in self.pending(session):
            if held.id == approval_id:
                return held
        ended = self.store.approvals.find(approval_id)
        raise nothing_to_decide(ended if ended and ended.session_id == session.id else None)

    def _waiting(self, session: Session | None) -> list[Held]:
        if not (waiting := self.store.approvals.pending(session.id if session else None)):
            return []
        if self._endings(waiting):  # asked first, so that most reads need no transaction
            waiting = self.close_if_stale(session)
        supervised = self._supervised(held.session_id for held in waiting)
        return [
            held.model_copy(update={"for_instructor": True})
            if held.session_id in supervised and not isinstance(held, Install)
            else held
            for held in waiting
        ]

    def _endings(self, waiting: Sequence[Held]) -> dict[str, ApprovalStatus]:
        """By id, those that can wait no longer. An install request has no time limit."""
        if not waiting:
            return {}
        endings: dict[str, ApprovalStatus] = {}
        for record, kind in self.kinds.items():
            if of_kind := [held for held in waiting if isinstance(held, record)]:
                endings.update((held.id, "stale") for held in kind.stale(of_kind))
        now = self.store.clock.now()
        sessions = self.store.sessions.by_id(held.session_id for held in waiting)
        for held in waiting:
            is_late = not isinstance(held, Install) and now >= held.expires_at
            if is_late or sessions[held.session_id].archived:
                endings[held.id] = "expired"
        return endings

    def _supervised(self, session_ids: Iterable[str]) -> set[str]:
        """The sessions whose approvals the room's slider sends to the instructor."""
        found = self.store.sessions.by_id(session_ids).values()
        if not (sessions := {session_key(each.id): each for each in found if each.supervised}):
            return set()
        rules, balances, ids = self.rules(), self.store.ledger.balances(list(sessions)), set()
        for key, session in sessions.items():
            cap = budget_of(rules, "session", balances[key]).cap
            if rules.policy.tiers[tier_at(session.floor, cap, rules.policy)].needs_approval:
                ids.add(session.id)
        return ids


def reviewable(found: Iterable[Held]) -> list[Approval | ToolApproval]:
    """Without install requests, which only the instructor sees."""
    return [held for held in found if not isinstance(held, Install)]


def self_service(store: Store, policy: Policy) -> bool:
    """Whether attendees move their own slider and decide their own approvals."""
    switched = store.workshops.current().self_service
    return policy.self_service if switched is None else bool(switched)


def nothing_to_decide(meant: Held | None) -> Conflict:
    if isinstance(meant, Approval | ToolApproval) and meant.status in ("stale", "expired"):
        return Conflict(closing_words(meant), code=meant.status)
    what = noun(meant) if meant else "approval"
    return Conflict(f"No such {what} is waiting for a decision.", code="nothing_pending")
