"""`app.reviews`: held checkouts and tool calls as a reviewer or a shopper sees and decides them."""

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import Conflict, Forbidden, NotFound, StaleView
from jeolai_core.base.records import Approval, Held, Install, Outcome, ToolApproval
from jeolai_core.base.storable import storable_text
from jeolai_core.policy import sessions
from jeolai_core.policy.approval_log import checked_note
from jeolai_core.policy.approvals import Approvals, nothing_to_decide, reviewable
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session

TOLD = "approval.told"
"""The audit action by which a caller learns that an approval has ended."""


class Reviews:
    def __init__(self, store: Store, approvals: Approvals) -> None:
        self._store, self._approvals = store, approvals

    def waiting(self, by: Caller) -> list[Approval | ToolApproval]:
        """Oldest first."""
        by.must_review()
        return reviewable(self._approvals.queue())

    def one(self, by: Caller, approval_id: str) -> Approval | ToolApproval:
        by.must_review()
        if held := self._find(approval_id):
            for each in reviewable(self._approvals.pending(self._store.sessions[held.session_id])):
                if each.id == approval_id:
                    return each
        raise NotFound("No such approval is waiting for a decision.", code="unknown_approval")

    def decide(
        self, by: Caller, session_id: str, approved: bool, approval_id: str | None, note: str | None
    ) -> Outcome:
        if by.role == "client":
            raise Forbidden("A client cannot decide a checkout or a tool call.")
        note, session = checked_note(note), sessions.decidable(self._store, by, session_id)
        meant = storable_text(approval_id) if approval_id else self._only_waiting(by, session)
        if isinstance(self._find(meant), Install):  # `app.outside` decides those
            raise nothing_to_decide(None)
        return self._approvals.decide(by, session, meant, approved, note)

    def may_call_out(self, session_id: str, approval_id: str | None) -> bool:
        """Whether a decision may wait for an outside server, and so must hold no transaction.

        It stays true once the call is sent, so that a retry takes the same way and waits for it.
        """
        if approval_id:
            return self._approvals.calls_out([self._find(approval_id)])
        session = sessions.find(self._store, session_id)
        of_session = self._store.approvals.of_session(session.id) if session else []
        return self._approvals.calls_out(of_session)

    def checkout_calls_out(self) -> bool:
        """Whether a checkout waits for the shop's own system, and so must hold no transaction."""
        return self._approvals.kinds[Approval].calls_out()

    def _find(self, approval_id: str) -> Held | None:
        return self._store.approvals.find(storable_text(approval_id))

    def _only_waiting(self, by: Caller, session: Session) -> str:
        """What a decision with no id is about. It is never one that took another's place unseen."""
        with self._store.transaction():
            waiting = reviewable(self._approvals.pending(session))
            if len(waiting) > 1:
                message = "Several approvals are waiting. Say which with approval_id."
                ids = [each.id for each in waiting]
                raise Conflict(message, code="approval_id_needed", approval_ids=ids)
            if ended := self._ended_unseen(by, session):
                told = {"ids": [each.id for each in ended]}
                self._store.audit.record(by.who, TOLD, None, told, session)
        if not waiting:
            latest_first = reversed(self._store.approvals.of_session(session.id))
            raise nothing_to_decide(
                next((a for a in latest_first if isinstance(a, Approval)), None)
            )
        if any(each.fingerprint != waiting[0].fingerprint for each in ended):
            message = "The earlier request has ended. Read this new one, and decide again."
            raise StaleView(message, code="stale", approval=waiting[0].as_json())
        return waiting[0].id

    def _ended_unseen(self, by: Caller, session: Session) -> list[Approval | ToolApproval]:
        """The approvals that have ended since this caller last decided one here, or tried to."""
        ids: list[str] = []
        for entry in self._store.audit.of_session(session.id):
            if entry.action.startswith(("approval.", "tool_approval.")):
                is_ending = bool(entry.before)  # only an ending has a state before it
                if entry.who == by.who and (is_ending or entry.action == TOLD):
                    ids = []
                elif is_ending:
                    ids.append(entry.before["id"])
        return reviewable(filter(None, map(self._find, ids)))
