"""A tool call as a kind of approval. It is bound to where the call goes and to its arguments."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from jeolai_core.base.access import SYSTEM
from jeolai_core.base.clock import stopwatch
from jeolai_core.base.codes import new_code
from jeolai_core.base.errors import BadRequest, Conflict, OutcomeUnknown, may_have_run
from jeolai_core.base.messages import Json
from jeolai_core.base.records import Outcome, Step, ToolApproval
from jeolai_core.policy.approvals import Kind
from jeolai_core.shop.configuration import Configuration
from jeolai_core.store import Store
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.requests import SessionRequest
from jeolai_core.store.sessions import Session
from jeolai_core.tools.decision import Decision
from jeolai_core.tools.long_results import as_text, shortened
from jeolai_core.tools.registry import Registry
from jeolai_core.tools.tool import Tool, ToolContext

PREFIX = "CALL-"
MOST_PENDING = 5
ARGUMENT_CHARACTERS = 4_000
"""A person has to read them."""
SHOWN_IN_CHAT = 500
NOT_READ_ONLY = "The policy does not list this outside tool as read-only, so it needs approval."


def hold_call(context: ToolContext, tool: Tool, arguments: Json) -> Decision:
    """The same call, asked for again while it waits, is the same approval."""
    if len(as_text(arguments)) > ARGUMENT_CHARACTERS:
        message = f"A call that needs approval has up to {ARGUMENT_CHARACTERS:,} characters."
        raise BadRequest(message, code="invalid_arguments")
    approvals, fingerprint = context.approvals, _fingerprint(tool, arguments)
    with context.store.transaction():
        waiting = [
            each for each in approvals.pending(context.session) if isinstance(each, ToolApproval)
        ]
        approval = next((each for each in waiting if each.fingerprint == fingerprint), None)
        if not approval:
            if len(waiting) >= MOST_PENDING:
                message = f"{MOST_PENDING} calls already await approval."
                raise Conflict(message, code="too_many_pending")
            approval = ToolApproval(
                id=PREFIX + new_code(10),
                reason=_reason(context, tool.spec.name, fingerprint),
                tool=tool.spec.name,
                arguments=arguments,
                role=context.request.role,
                fingerprint=fingerprint,
                **approvals.initial_fields(context.session),
            )
            approvals.hold(context.request, approval)
    result: Json = {
        "status": "pending_approval",
        "approval": {"id": approval.id, "for_instructor": approval.for_instructor},
        "message": "Nothing has run. A person decides, outside this chat."
        " After that, read_output with this id gives the outcome.",
    }
    if approval.reason != NOT_READ_ONLY:
        result["warning"] = approval.reason
    return Decision("held", result, "approval", approval.reason)


@dataclass(frozen=True)
class HeldCalls(Kind[ToolApproval]):
    store: Store
    configuration: Callable[[], Configuration]
    registry: Registry
    run: Callable[[SessionRequest, ToolApproval], Decision]
    """Sends an approved call on through the gate."""
    transactional = False

    def stale(self, waiting: Sequence[ToolApproval]) -> list[ToolApproval]:
        find = cache(partial(self.registry.find, self.configuration()))
        return [held for held in waiting if not covers(held, find(held.role, held.tool))]

    def carry_out(self, session: Session, held: ToolApproval, who: str, lease: str) -> Outcome:
        elapsed_ms = stopwatch()
        decision = self.run(
            SessionRequest(self.store, session, who, held.role, "button", lease), held
        )
        return Outcome(status="approved", approval=self._finish(held, decision, elapsed_ms()))

    def recover(self, heartbeats: Heartbeats) -> None:
        """A call that a killed process had sent may have run, so it is never sent again."""
        unknown = OutcomeUnknown("JeolAI stopped before the answer came.", code="interrupted")
        running = self.store.approvals.running()
        for lease in heartbeats.expired(running):
            self._finish(running[lease], Decision("unknown", unknown), 0)

    def _finish(
        self, approval: ToolApproval, decision: Decision, latency_ms: float
    ) -> ToolApproval:
        """Put the result in the trace and the chat, and where the model can read it."""
        store, name, result = self.store, approval.tool, decision.content
        told, unknown = result_text(name, result), decision.outcome == "unknown"
        with store.transaction():
            session = store.sessions[approval.session_id]
            store.outputs.add(session, approval.id, as_text(result))
            if decision.outcome == "done":
                result = shortened(store, self.configuration(), session, result, approval.id)
            approval = approval.model_copy(update={"result": result})
            store.approvals.save(approval)
            failed = decision.outcome == "refused"
            ran = {"id": approval.id, "tool": name, "failed": failed, "may_have_run": unknown}
            store.audit.record(SYSTEM, "tool_approval.run", None, ran, session)
            step = Step(
                type="tool",
                label=f"{name} (approved) may have run" if unknown else f"{name} (approved)",
                name=name,
                arguments=approval.arguments,
                result=result,
                latency_ms=latency_ms,
                policy=f"Sent once under {approval.id}, with no model call.",
                control=decision.control,
                outcome=decision.outcome,
            )
            store.log(session, step)
            label = told if len(told) <= SHOWN_IN_CHAT else f"{told[:SHOWN_IN_CHAT]}…"
            step = Step(type="approval", label=label, name="result", result=ran, control="approval")
            store.log(session, step)
        return approval


def result_text(tool: str, result: Json) -> str:
    """What came of a call, for a person."""
    if "error" not in result:
        return f"{tool} answered: {as_text(result)}"
    error = result["error"]
    said = f" It said: {as_text({'content': error['content']})}" if error.get("content") else ""
    return f"{tool}{'' if may_have_run(result) else ' failed'}: {error['message']}{said}"


def covers(approval: ToolApproval, tool: Tool | None) -> bool:
    """Whether a call to the tool, as it is now, is the one that was held."""
    return tool is not None and _fingerprint(tool, approval.arguments) == approval.fingerprint


def _fingerprint(tool: Tool, arguments: Json) -> str:
    call = json.dumps([*tool.target, arguments], sort_keys=True)
    return hashlib.sha256(call.encode()).hexdigest()


def _reason(context: ToolContext, name: str, fingerprint: str) -> str:
    """Whoever decides a retry is told that the first try may have worked."""
    calls = context.store.approvals.unconfirmed(context.actor_id)
    alike = [each for each in calls if each.tool == name]
    if same := [each for each in alike if each.fingerprint == fingerprint]:
        earlier = f"The same call was sent before, as {same[0].id}, and may have run."
    elif other := [each for each in alike if each.session_id == context.session_id]:
        earlier = f"An earlier call to this tool, {other[0].id}, may have run."
    else:
        return NOT_READ_ONLY
    return f"{earlier} Check that before approving, or it may happen twice."
