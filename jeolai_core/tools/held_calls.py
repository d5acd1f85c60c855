"""A tool call as a kind of approval. It is bound to where the call goes and to its arguments."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from jeolai_core.base.access import SYSTEM
from jeolai_core.base.clock import stopwatch
from jeolai_core.base.codes import new_code
from jeolai_core.base.errors import BadRequest, Conflict, OutcomeUnknown, may_have_run
from jeolai_core.base.messages import Json
from jeolai_core.base.records import Approval, Outcome, Ruling, Step, ToolApproval
from jeolai_core.policy.approvals import Kind
from jeolai_core.shop.configuration import Configuration
from jeolai_core.store import Store
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.requests import SessionRequest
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


class CallHolding:
    """The same call, asked for again while it waits, is the same approval."""

    def waiting(self, context: ToolContext, tool: Tool, arguments: Json) -> ToolApproval | None:
        fingerprint = _fingerprint(tool, arguments)
        return next((each for each in _pending(context) if each.fingerprint == fingerprint), None)

    def approval(
        self, context: ToolContext, tool: Tool, arguments: Json, ruling: Ruling | None
    ) -> ToolApproval:
        if len(as_text(arguments)) > ARGUMENT_CHARACTERS:
            message = f"A call that needs approval has up to {ARGUMENT_CHARACTERS:,} characters."
            raise BadRequest(message, code="invalid_arguments")
        if len(_pending(context)) >= MOST_PENDING:
            message = f"{MOST_PENDING} calls already await approval."
            raise Conflict(message, code="too_many_pending")
        fingerprint = _fingerprint(tool, arguments)
        reasons = (ruling.why if ruling else "", _warning(context, tool.spec.name, fingerprint))
        return ToolApproval(
            id=PREFIX + new_code(10),
            reason=" ".join(filter(None, reasons)) or NOT_READ_ONLY,
            tool=tool.spec.name,
            arguments=arguments,
            role=context.request.role,
            fingerprint=fingerprint,
            **context.approvals.initial_fields(context.session, ruling),
        )


def held_decision(approval: Approval | ToolApproval, ruling: Ruling | None) -> Decision:
    """What the model, or whoever called, is told of a call that waits."""
    if isinstance(approval, Approval):
        result = Outcome(status="pending_approval", approval=approval).as_json()
    else:
        result = {
            "status": "pending_approval",
            "approval": {"id": approval.id, "for_instructor": approval.for_instructor},
            "message": "Nothing has run. A person decides, outside this chat."
            " After that, read_output with this id gives the outcome.",
        }
        if approval.rule:
            result["approval"] |= {"rule": approval.rule, "reason": approval.reason}
        elif approval.reason != NOT_READ_ONLY:
            result["warning"] = approval.reason
    if ruling:
        return Decision("held", result, "rule", ruling.note, ruling)
    return Decision("held", result, "approval", approval.reason)


@dataclass(frozen=True)
class HeldCalls(Kind[ToolApproval]):
    store: Store
    configuration: Callable[[], Configuration]
    registry: Registry
    run: Callable[[SessionRequest, ToolApproval], Decision]
    """Sends an approved call on through the gate."""

    def stale(self, waiting: Sequence[ToolApproval]) -> list[ToolApproval]:
        find = cache(partial(self.registry.find, self.configuration()))
        return [held for held in waiting if not covers(held, find(held.role, held.tool))]

    def calls_out(self) -> bool:
        return True

    def carry_out(self, request: SessionRequest, held: ToolApproval) -> Callable[[], Outcome]:
        self.store.approvals.mark_running(held.id, request.lease)

        def send() -> Outcome:
            elapsed_ms = stopwatch()
            decision = self.run(replace(request, role=held.role), held)
            return Outcome(status="approved", approval=self._finish(held, decision, elapsed_ms()))

        return send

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
        with store.transaction(approval.actor_id):
            session = store.sessions[approval.session_id]
            store.outputs.add(session, approval.id, as_text(result))
            if decision.outcome == "done":
                result = shortened(store, self.configuration(), session, result, approval.id)
            approval = approval.model_copy(update={"result": result})
            store.approvals.save(approval)
            if failed := decision.outcome == "refused":
                store.calls.remove(approval.id)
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


def _pending(context: ToolContext) -> list[ToolApproval]:
    waiting = context.approvals.pending(context.session)
    return [each for each in waiting if isinstance(each, ToolApproval)]


def _warning(context: ToolContext, name: str, fingerprint: str) -> str:
    """Whoever decides a retry is told that the first try may have worked."""
    calls = context.store.approvals.unconfirmed(context.actor_id)
    alike = [each for each in calls if each.tool == name]
    if same := [each for each in alike if each.fingerprint == fingerprint]:
        earlier = f"The same call was sent before, as {same[0].id}, and may have run."
    elif other := [each for each in alike if each.session_id == context.session_id]:
        earlier = f"An earlier call to this tool, {other[0].id}, may have run."
    else:
        return ""
    return f"{earlier} Check that before approving, or it may happen twice."
