"""The one queue of held checkouts."""

from collections.abc import Iterable
from typing import Literal

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import JeolError, NotFound
from jeolai_core.base.records import Approval, Order, Record
from jeolai_core.base.storable import storable_text
from jeolai_core.policy import sessions
from jeolai_core.policy.approvals import checked_note, close
from jeolai_core.services import Services
from jeolai_core.shop import checkout
from jeolai_core.store.sessions import Session
from jeolai_core.tools.mcp import approvals as calls
from jeolai_core.workshop.room.desk import Desk


class Waiting(Approval):
    nickname: str


class Decided(Record):
    approval_id: str
    status: Literal["approved", "denied", "failed"]
    order: Order | None = None
    error: dict[str, str] | None = None
    """The `code` and `message` of a failure."""


class ApprovalQueue(Desk):
    def approvals(self, by: Caller) -> list[Waiting]:
        """Oldest first."""
        by.must_review()
        pending, now = self._store.approvals.all_pending(), self._services.store.clock.now()
        names = {session.id: session.nickname for session in self._sessions()} if pending else {}
        return [
            Waiting(**dict(approval), nickname=names[approval.session_id])
            for approval in pending
            if approval.session_id in names and now < approval.expires_at
        ]

    def decide(
        self, by: Caller, approval_ids: Iterable[str], approved: bool, note: str | None = None
    ) -> list[Decided]:
        """Only these, each in a transaction of its own: one that fails does not stop the rest."""
        by.must_review()
        note = checked_note(note)
        return [self._decide(by, each, approved, note) for each in dict.fromkeys(approval_ids)]

    def _decide(self, by: Caller, approval_id: str, approved: bool, note: str | None) -> Decided:
        try:
            approval = self._store.approvals.find(storable_text(approval_id))
            if not approval:
                raise NotFound("There is no such approval.")
            session = sessions.decidable(self._services.store, by, approval.session_id)
            outcome = checkout.decide(self._services, session, by, approved, approval_id, note)
        except JeolError as error:
            cause = {"code": error.code, "message": error.message}
            return Decided(approval_id=approval_id, status="failed", error=cause)
        return Decided(
            approval_id=approval_id,
            status="approved" if approved else "denied",
            order=outcome.order,
        )


def deny_pending(services: Services, by: Caller, leaving: Iterable[Session], note: str) -> None:
    """So that nothing is left waiting for those who leave. Call this in a transaction."""
    for session in leaving:
        if approval := checkout.review(services, session):
            close(services, session, approval, "denied", by.who, note)
        for call in calls.review(services, session):
            close(services, session, call, "denied", by.who, note)
