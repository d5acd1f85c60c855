"""What the trace and the audit keep of a tool call."""

from contextlib import nullcontext

from jeolai_core.base.errors import JeolError
from jeolai_core.base.messages import Json, ToolCall, ToolResult
from jeolai_core.base.records import CallOutcome, Step
from jeolai_core.tools.actions import QUESTIONS, action_of
from jeolai_core.tools.decision import Decision
from jeolai_core.tools.long_results import shortened
from jeolai_core.tools.tool import Tool, ToolContext

_LABEL_ENDINGS: dict[CallOutcome, str] = {
    "refused": " was refused",
    "repeated": " was not run again",
    "unknown": " may have run",
}


def log_call(
    context: ToolContext, tool: Tool | None, call: ToolCall, decision: Decision, latency_ms: float
) -> ToolResult:
    """Returns the result as the model and the shopper get it. `tool` is None if there is none."""
    request, content, ruling = context.request, decision.content, decision.ruling
    is_reported = ruling is not None or not (tool and tool.read_only)
    if tool and tool.shortened and request.via != "button" and isinstance(decision.result, dict):
        content = shortened(request.store, context.config, request.session, content)
    asks = isinstance(decision.result, JeolError) and decision.result.code in QUESTIONS
    ending = " needs a choice" if asks else _LABEL_ENDINGS.get(decision.outcome, "")
    label = call.name[:80] + ending
    step = Step(
        type="tool",
        label=label if request.via == "chat" else f"{label} ({request.via})",
        name=call.name,
        arguments=call.arguments,
        result=content,
        latency_ms=latency_ms,
        policy=decision.note or context.policy_note or f"On the {request.role}'s allowlist.",
        rule=ruling,
        control=decision.control,
        outcome=decision.outcome,
        tier=context.tier.tier if context.tier else None,
        args=context.args,
    )
    with request.together() if is_reported else nullcontext():
        request.log(step)
        if is_reported and not _audits_itself(tool, decision):
            how = {"control": step.control, "rule": ruling and ruling.name}
            audit_call(context, f"tool.{step.outcome}", tool, call.name, call.arguments, **how)
    is_action = is_reported and decision.outcome != "repeated"
    return ToolResult(
        call.id, call.name, content, action_of(call.name, decision) if is_action else None
    )


def _audits_itself(tool: Tool | None, decision: Decision) -> bool:
    """A new approval has entries of its own, and so has a change to the cart or an order."""
    is_own_change = decision.outcome == "done" and tool is not None and tool.transactional
    return is_own_change or decision.filed


def audit_call(
    context: ToolContext,
    action: str,
    tool: Tool | None,
    name: str,
    arguments: Json | None,
    **how: object,
) -> None:
    request, shown = context.request, None if tool and tool.personal else arguments
    entry = {"tool": name[:128], "arguments": shown, "via": request.via, **how}
    request.store.audit.record(request.who, action, None, entry, request.session)
