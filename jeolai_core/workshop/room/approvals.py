"""The one queue of held checkouts."""

from collections.abc import Iterable
from typing import Literal

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import JeolError, NotFound
from jeolai_core.base.records import Approval, Order, Record
from jeolai_core.base.storable import storable_text
from jeolai_core.policy import sessions
from jeolai_core.policy.approval_log import checked_note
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
        pending, now = (
            [each for each in self._services.approvals.queue() if isinstance(each, Approval)],
            self._services.store.clock.now(),
        )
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
            if not isinstance(approval, Approval):
                raise NotFound("There is no such approval.")
            session = sessions.decidable(self._services.store, by, approval.session_id)
            outcome = self._services.approvals.decide(by, session, approval_id, approved, note)
        except JeolError as error:
            cause = {"code": error.code, "message": error.message}
            return Decided(approval_id=approval_id, status="failed", error=cause)
        return Decided(
            approval_id=approval_id,
            status="approved" if approved else "denied",
            order=outcome.order,
        )
