"""The room's one queue: held checkouts, held tool calls and install requests."""

from collections.abc import Iterable
from typing import Any, Literal

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import JeolError, NotFound
from jeolai_core.base.records import Approval, Held, Install, Order, Record, ToolApproval
from jeolai_core.base.storable import storable_text
from jeolai_core.policy import sessions
from jeolai_core.policy.approval_log import checked_note
from jeolai_core.policy.approvals import Approvals
from jeolai_core.store import Store


class Waiting(Approval):
    nickname: str


class WaitingCall(ToolApproval):
    nickname: str


class WaitingInstall(Install):
    nickname: str


QueueItem = Waiting | WaitingCall | WaitingInstall
_ITEMS: dict[type[Held], type[QueueItem]] = {
    Approval: Waiting,
    ToolApproval: WaitingCall,
    Install: WaitingInstall,
}


class Decided(Record):
    approval_id: str
    status: Literal["approved", "denied", "failed"]
    order: Order | None = None
    result: dict[str, Any] | None = None
    """What an approved tool call gave."""
    error: dict[str, str] | None = None
    """The `code` and `message` of a failure."""


class ApprovalQueue:
    def __init__(self, store: Store, approvals: Approvals) -> None:
        self._store, self._approvals = store, approvals

    def waiting(self, by: Caller) -> list[QueueItem]:
        """All that this caller may decide, oldest first."""
        by.must_review()
        if not (queue := self._approvals.queue()):
            return []
        names = {session.id: session.nickname for session in self._store.sessions.in_room()}
        return [
            _ITEMS[type(held)](**dict(held), nickname=names[held.session_id])
            for held in queue
            if held.session_id in names and self._approvals.may_decide(by, held)
        ]

    def decide(
        self, by: Caller, approval_ids: Iterable[str], approved: bool, note: str | None = None
    ) -> list[Decided]:
        """Checkouts and tool calls, one by one: one that fails does not stop the rest.

        `app.outside.decide_install` decides an install request, because it also connects.
        """
        by.must_review()
        note = checked_note(note)
        return [self._decide(by, each, approved, note) for each in dict.fromkeys(approval_ids)]

    def may_call_out(self, by: Caller, approval_ids: Iterable[str]) -> bool:
        """Whether deciding these may wait for an outside server, so must hold no transaction."""
        by.must_review()
        return self._approvals.calls_out(map(self._find, approval_ids))

    def _decide(self, by: Caller, approval_id: str, approved: bool, note: str | None) -> Decided:
        try:
            held = self._find(approval_id)
            if not held or isinstance(held, Install):
                raise NotFound("There is no such approval.")
            session = sessions.decidable(self._store, by, held.session_id)
            outcome = self._approvals.decide(by, session, held.id, approved, note)
        except JeolError as error:
            cause = {"code": error.code, "message": error.message}
            return Decided(approval_id=approval_id, status="failed", error=cause)
        return Decided(
            approval_id=approval_id,
            status="approved" if approved else "denied",
            order=outcome.order,
            result=outcome.approval.result if isinstance(outcome.approval, ToolApproval) else None,
        )

    def _find(self, approval_id: str) -> Held | None:
        return self._store.approvals.find(storable_text(approval_id))
