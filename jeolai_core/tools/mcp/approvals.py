"""An outside call that may change something waits for a person, at every tier.

As with a checkout, the approval is a stored row. It is bound to the server, the tool and the
arguments, can be decided once, and needs no model call.
"""

import hashlib
import json
from collections.abc import Callable

from jeolai_core.base.access import SYSTEM, Caller
from jeolai_core.base.clock import stopwatch
from jeolai_core.base.codes import new_code
from jeolai_core.base.errors import (
    BadRequest,
    Conflict,
    Forbidden,
    JeolError,
    OutcomeUnknown,
    may_have_run,
)
from jeolai_core.base.messages import Json
from jeolai_core.base.records import ApprovalStatus, Outcome, Step, ToolApproval
from jeolai_core.policy.approvals import (
    close,
    is_supervised,
    may_decide,
    nothing_to_decide,
    still_pending,
)
from jeolai_core.services import Services
from jeolai_core.store.sessions import Session
from jeolai_core.tools.mcp.address import Server, allowlisted
from jeolai_core.tools.output import as_text, shortened
from jeolai_core.tools.registry import ToolContext, result_of

PREFIX = "CALL-"
MOST_PENDING = 5
ARGUMENT_CHARACTERS = 4_000
"""A person has to read them."""
SHOWN_IN_CHAT = 500
NOT_READ_ONLY = "The policy does not list this outside tool as read-only, so it needs approval."


def hold(context: ToolContext, server: Server, tool: str, arguments: Json) -> Json:
    """The same call, asked for again while it waits, is the same approval."""
    services, session = context.services, context.session
    if len(as_text(arguments)) > ARGUMENT_CHARACTERS:
        message = f"A call that needs approval has up to {ARGUMENT_CHARACTERS:,} characters."
        raise BadRequest(message, code="invalid_arguments")
    fingerprint = _fingerprint(server, tool, arguments)
    with services.store.transaction():
        waiting = review(services, session)
        approval = next((each for each in waiting if each.fingerprint == fingerprint), None)
        if not approval and len(waiting) >= MOST_PENDING:
            raise Conflict(f"{MOST_PENDING} calls already await approval.", code="too_many_pending")
        approval = approval or _file(context, server.name_of(tool), arguments, fingerprint)
    context.policy_note = approval.reason
    warning = {} if approval.reason == NOT_READ_ONLY else {"warning": approval.reason}
    return {
        "status": "pending_approval",
        "approval": {"id": approval.id, "for_instructor": approval.for_instructor},
        "message": "Nothing has run. A person decides, outside this chat."
        " After that, read_output with this id gives the outcome.",
        **warning,
    }


def review(services: Services, session: Session) -> list[ToolApproval]:
    """The session's pending calls, without those that have just expired or gone stale."""
    approvals = services.store.tool_approvals
    if not approvals.pending(session.id):
        return []
    with services.store.transaction():
        found = [
            still_pending(services, session, each, matches=bool(_target(services, each)))
            for each in approvals.pending(session.id)
        ]
        return [approval for approval in found if approval]


def review_all(services: Services) -> list[ToolApproval]:
    sessions = map(
        services.store.sessions.__getitem__, services.store.tool_approvals.waiting_sessions()
    )
    waiting = [approval for session in sessions for approval in review(services, session)]
    return sorted(waiting, key=lambda approval: approval.created_at)


def decide(
    services: Services,
    session: Session,
    by: Caller,
    approved: bool,
    approval_id: str,
    note: str | None,
    call: Callable[[Server, str, Json], Json],
) -> Outcome:
    """The decision commits before the call goes out, so no race or crash can run it twice."""
    # On its own first, so that what it closes stays closed when the decision is then refused.
    review(services, session)
    with services.heartbeats.holding() as holder:
        with services.store.transaction():
            approval = next((a for a in review(services, session) if a.id == approval_id), None)
            if not approval or not (target := _target(services, approval)):
                meant = services.store.tool_approvals.latest(session.id, approval_id)
                raise nothing_to_decide("call", meant)
            if not may_decide(services, by, approval):
                raise Forbidden("The instructor decides this call.")
            status: ApprovalStatus = "approved" if approved else "denied"
            approval = close(services, session, approval, status, by.who, note)
            services.store.tool_approvals.hand_to(approval.id, holder)
        if not approved:
            return Outcome(status="denied", approval=approval)
        elapsed_ms = stopwatch()
        outcome: Json | JeolError
        try:
            outcome = call(*target, approval.arguments)
        except JeolError as error:
            outcome = error
        finished = _finish(services, approval, outcome, elapsed_ms())
        return Outcome(status="approved", approval=finished)


def recover(services: Services) -> None:
    """A call that a killed process had sent may have run, so it is never sent again."""
    unknown = OutcomeUnknown("JeolAI stopped before the answer came.", code="interrupted")
    running = services.store.tool_approvals.running()
    for holder in services.heartbeats.abandoned(running):
        _finish(services, running[holder], unknown, 0)


def result_text(tool: str, result: Json) -> str:
    """What came of a call, for a person."""
    if "error" not in result:
        return f"{tool} answered: {as_text(result)}"
    error = result["error"]
    said = f" It said: {as_text({'content': error['content']})}" if error.get("content") else ""
    return f"{tool}{'' if may_have_run(result) else ' failed'}: {error['message']}{said}"


def _fingerprint(server: Server, tool: str, arguments: Json) -> str:
    call = json.dumps([server.address.url, server.install_id, tool, arguments], sort_keys=True)
    return hashlib.sha256(call.encode()).hexdigest()


def _target(services: Services, approval: ToolApproval) -> tuple[Server, str] | None:
    """Where the call would go today, if that is still what was asked for."""
    listed = allowlisted(services.store, services.config, approval.role).get(approval.tool)
    same = listed and _fingerprint(*listed, approval.arguments) == approval.fingerprint
    return listed if same else None


def _reason(context: ToolContext, name: str, fingerprint: str) -> str:
    """Whoever decides a retry is told that the first try may have worked."""
    calls = context.services.store.tool_approvals.unconfirmed(context.actor_id)
    alike = [each for each in calls if each.tool == name]
    if same := [each for each in alike if each.fingerprint == fingerprint]:
        earlier = f"The same call was sent before, as {same[0].id}, and may have run."
    elif other := [each for each in alike if each.session_id == context.session_id]:
        earlier = f"An earlier call to this tool, {other[0].id}, may have run."
    else:
        return NOT_READ_ONLY
    return f"{earlier} Check that before approving, or it may happen twice."


def _file(context: ToolContext, name: str, arguments: Json, fingerprint: str) -> ToolApproval:
    services, session, now = context.services, context.session, context.services.store.clock.now()
    approval = ToolApproval(
        id=PREFIX + new_code(10),
        session_id=session.id,
        actor_id=session.actor,
        status="pending",
        reason=_reason(context, name, fingerprint),
        tool=name,
        arguments=arguments,
        role=context.role,
        fingerprint=fingerprint,
        for_instructor=is_supervised(services, session),
        created_at=now,
        expires_at=now + services.config.policy.limits.approval_minutes * 60,
    )
    services.store.tool_approvals.add(approval)
    services.store.audit.record(
        context.who, "tool_approval.request", None, approval.as_json(), session
    )
    step = Step(
        type="approval",
        label=f"The call to {name} is held for approval.",
        name="pending",
        arguments=arguments,
        result={"id": approval.id, "status": "pending", "tool": name},
        policy=approval.reason,
    )
    services.store.log(session, step)
    return approval


def _finish(
    services: Services, approval: ToolApproval, outcome: Json | JeolError, latency_ms: float
) -> ToolApproval:
    """Put the result in the trace and the chat, and where the model can read it."""
    store, name = services.store, approval.tool
    whole = result_of(outcome)
    told, unknown = result_text(name, whole), may_have_run(whole)
    with store.transaction():
        session = store.sessions[approval.session_id]
        services.store.outputs.add(session, approval.id, as_text(whole))
        result = (
            whole
            if "error" in whole
            else shortened(services.store, services.config, session, whole, approval.id)
        )
        approval = approval.model_copy(update={"result": result})
        services.store.tool_approvals.save(approval)
        failed = "error" in whole and not unknown
        ran = {"id": approval.id, "tool": name, "failed": failed, "may_have_run": unknown}
        store.audit.record(SYSTEM, "tool_approval.run", None, ran, session)
        step = Step(
            type="tool",
            label=f"{name} (approved)" + " may have run" * unknown,
            name=name,
            arguments=approval.arguments,
            result=result,
            latency_ms=latency_ms,
            policy=f"Sent once under {approval.id}, with no model call.",
        )
        services.store.log(session, step)
        label = told[:SHOWN_IN_CHAT] + "…" * (len(told) > SHOWN_IN_CHAT)
        services.store.log(session, Step(type="approval", label=label, name="result", result=ran))
    return approval
