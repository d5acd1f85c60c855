"""All that awaits a decision, of either kind, and the deciding. It is `app.reviews`."""

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import Conflict, Forbidden, LookAgain, NotFound
from jeolai_core.base.records import Approval, Outcome, ToolApproval
from jeolai_core.base.storable import storable_text
from jeolai_core.policy import sessions
from jeolai_core.policy.approvals import checked_note, nothing_to_decide
from jeolai_core.services import Services
from jeolai_core.shop import checkout
from jeolai_core.store.sessions import Session
from jeolai_core.tools.mcp import approvals as calls
from jeolai_core.tools.mcp.tools import McpTools

TOLD = "approval.told"
"""The audit action by which a caller learns that an approval has ended."""


class Reviews:
    def __init__(self, services: Services, outside: McpTools) -> None:
        self._services, self._store, self._send = services, services.store, outside.call

    def waiting(self, by: Caller) -> list[Approval | ToolApproval]:
        """Held checkouts and outside calls, oldest first."""
        by.must_review()
        found: list[Approval | ToolApproval] = [*checkout.review_all(self._services)]
        found += calls.review_all(self._services)
        return sorted(found, key=lambda approval: approval.created_at)

    def one(self, by: Caller, approval_id: str) -> Approval | ToolApproval:
        by.must_review()
        found: list[Approval | ToolApproval | None] = []
        if approval_id.startswith(calls.PREFIX):
            found += calls.review_all(self._services)
        elif approval_id.isprintable() and (held := self._store.approvals.find(approval_id)):
            found.append(checkout.review(self._services, self._store.sessions[held.session_id]))
        for approval in found:
            if approval and approval.id == approval_id:
                return approval
        raise NotFound("No such approval is waiting for a decision.", code="unknown_approval")

    def decide(
        self, by: Caller, session_id: str, approved: bool, approval_id: str | None, note: str | None
    ) -> Outcome:
        if by.role == "client":
            raise Forbidden("A client cannot decide a checkout or an outside call.")
        services, note = self._services, checked_note(note)
        session = sessions.decidable(services.store, by, session_id)
        meant = storable_text(approval_id) if approval_id else self._only_waiting(by, session)
        if meant.startswith(calls.PREFIX):
            return calls.decide(services, session, by, approved, meant, note, self._send)
        return checkout.decide(services, session, by, approved, meant, note)

    def may_call_out(self, session_id: str, approval_id: str | None) -> bool:
        """Whether a decision may wait for an outside server, and so must hold no transaction.

        It stays true once the call is sent, so that a retry takes the same way and waits for it.
        """
        if approval_id:
            return approval_id.startswith(calls.PREFIX)
        session = sessions.find(self._services.store, session_id)
        return bool(session and self._services.store.tool_approvals.latest(session.id))

    def _only_waiting(self, by: Caller, session: Session) -> str:
        """What a decision with no id is about. It is never one that took another's place unseen."""
        with self._store.transaction():
            held = checkout.review(self._services, session)
            waiting = [each for each in (*calls.review(self._services, session), held) if each]
            if len(waiting) > 1:
                message = "Several approvals are waiting. Say which with approval_id."
                ids = [each.id for each in waiting]
                raise Conflict(message, code="approval_id_needed", approval_ids=ids)
            if ended := self._ended_unseen(by, session):
                told = {"ids": [each.id for each in ended]}
                self._store.audit.record(by.who, TOLD, None, told, session)
        if not waiting:
            raise nothing_to_decide("checkout", self._store.approvals.latest(session.id))
        if any(each.fingerprint != waiting[0].fingerprint for each in ended):
            message = "The earlier request has ended. Read this new one, and decide again."
            raise LookAgain(message, code="stale", approval=waiting[0].as_json())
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
        checkouts, outside = self._store.approvals, self._services.store.tool_approvals
        found = (checkouts.find(each) or outside.latest(session.id, each) for each in ids)
        return [approval for approval in found if approval]
