"""The gate: every tool call passes here, from a model, a button, a route or an MCP client.

`Gate.check_and_run` has its controls in their order. To add one, add a check there. Limits that
only a tool can judge, such as stock and quantities, are errors that the tool raises.
"""

import logging
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from jeolai_core.base.clock import stopwatch
from jeolai_core.base.errors import BadRequest, Forbidden, JeolError, OutcomeUnknown, StorageError
from jeolai_core.base.messages import Json, ToolCall, ToolResult, ToolSpec
from jeolai_core.base.records import CallOutcome, Control, Step, ToolApproval
from jeolai_core.base.settings import Settings
from jeolai_core.memory import UserMemory
from jeolai_core.models.conversation import Conversation
from jeolai_core.policy.approvals import Approvals
from jeolai_core.policy.budget import SessionBudget
from jeolai_core.policy.tiers import TierDecision
from jeolai_core.shop.configuration import Configuration
from jeolai_core.store.requests import SessionRequest
from jeolai_core.tools.actions import QUESTIONS, action_of
from jeolai_core.tools.checkout_consent import CheckoutConsent
from jeolai_core.tools.decision import Decision
from jeolai_core.tools.held_calls import covers, hold_call
from jeolai_core.tools.long_results import shortened
from jeolai_core.tools.registry import Registry
from jeolai_core.tools.repeats import REPEATED, Write, Writes
from jeolai_core.tools.tool import Tool, ToolContext
from jeolai_core.tools.write_ahead import WriteAheadLog

log = logging.getLogger(__name__)
# For errors that a tool raises, the control that they come from.
_CONTROL_OF_ERROR: dict[str, Control] = {
    "tool_not_allowed": "allowlist",
    "invalid_arguments": "arguments",
    "quantity_limit": "quantity limit",
    "over_budget": "budget",
}
_LABEL_ENDINGS: dict[CallOutcome, str] = {
    "refused": " was refused",
    "repeated": " was not run again",
    "unknown": " may have run",
}


@dataclass
class Gate:
    """For one request: a chat turn, or one direct call."""

    request: SessionRequest
    configuration: Callable[[], Configuration]
    settings: Settings
    registry: Registry
    approvals: Approvals
    budget: SessionBudget
    memory: UserMemory
    consent: CheckoutConsent
    _writes: Writes = field(default_factory=Writes)
    _said: Sequence[str] = ()

    def run(self, call: ToolCall, write_ahead: WriteAheadLog | None = None) -> Decision:
        """Check a call, run it if it may run, and log it. A refusal is returned, not raised."""
        store, elapsed_ms = self.request.store, stopwatch()
        with store.transaction() if self.registry.is_transactional(call.name) else nullcontext():
            context = self._context()  # prices and the allowlist can change during a turn
            tool = self.registry.find(context.config, self.request.role, call.name)
            if write_ahead:
                write_ahead.starting(tool)
            decision = _attempt(
                call.name, lambda: self.check_and_run(context, tool, call.arguments)
            )
            result = self._log(context, tool, call, decision, elapsed_ms())
            store.db.after_commit(lambda: self.consent.results.append(result))
            if write_ahead:
                write_ahead.finished(tool, result)
        is_error = isinstance(decision.result, JeolError)
        return decision if is_error else replace(decision, result=result.content)

    def check_and_run(
        self, context: ToolContext, tool: Tool | None, given: Json | None
    ) -> Decision:
        # 1. The allowlist
        if not tool or (self.request.via == "MCP" and not tool.served_over_mcp):
            return self._not_allowed()

        # 2. The arguments
        if given is None:
            error = BadRequest("The arguments must be a JSON object.", code="invalid_arguments")
            return Decision("refused", error, "arguments")
        arguments = tool.check(context, given)

        # 3. The repeat check
        write = None if tool.read_only else tool.as_write(context, given)
        if write and self._writes.has(tool.spec.name, write):
            note = "An identical write runs once in a turn."
            return Decision("repeated", REPEATED, "repeat check", note)

        # 4. Consent: an order is what the shopper saw and asked for
        if tool.needs_consent and (objection := self.consent.check(context.config)):
            decision = objection
        else:
            # 5. The tier's rule. This is where a checkout, or any call, is held for approval.
            match tool.tier_rule(context.read_tier().allows) if tool.tier_rule else "run":
                case "refuse":
                    decision = _off_in_tier(context, tool)
                case "hold":
                    decision = (tool.hold or hold_call)(context, tool, arguments)
                case _:
                    decision = self._execute(context, tool, arguments)

        if write and decision.outcome != "refused":
            self._writes.add(tool.spec.name, write)
        return decision

    def run_approved(self, approval: ToolApproval) -> Decision:
        """Run a held call that a person has approved. A held checkout goes to `HeldCheckouts`."""
        context = self._context()
        tool = self.registry.find(context.config, approval.role, approval.tool)
        if not tool or not covers(approval, tool):  # the policy changed just after the decision
            return self._not_allowed()
        return self._execute(context, tool, approval.arguments)

    def offered(self, tier: TierDecision) -> list[ToolSpec]:
        return self.registry.offered(tier.rules, self.request.role, tier.tier)

    def load(self, conversation: Conversation) -> None:
        """Take in what the shopper has said, and what a failed attempt at this turn already did."""
        self._said = [each.text for each in conversation.messages if each.role == "user"]
        self.consent.resume([result for _, result in conversation.exchanges])
        for call, result in conversation.exchanges:
            took_effect = result.action and result.action.status not in ("refused", "asked")
            if took_effect and call.arguments is not None:
                own = self.registry.own.get(call.name)
                write = (
                    own.as_write(self._context(), call.arguments)
                    if own
                    else Write.of(call.arguments)
                )
                self._writes.add(call.name, write)

    def _not_allowed(self) -> Decision:
        error = Forbidden("That tool is not available.", code="tool_not_allowed")
        note = f"Refused: not on the {self.request.role}'s allowlist."
        return Decision("refused", error, "allowlist", note)

    def _context(self) -> ToolContext:
        return ToolContext(
            self.request,
            self.configuration(),
            self.settings,
            self.approvals,
            self.budget,
            self.memory,
            self._said,
        )

    def _execute(self, context: ToolContext, tool: Tool, arguments: Json) -> Decision:
        def run() -> Decision:
            if tool.transactional:  # if it fails, it has changed nothing
                with context.store.transaction(), self.consent.own_change(context.config):
                    result = tool.run(context, arguments)
            else:
                result = tool.run(context, arguments)
            return result if isinstance(result, Decision) else Decision("done", result)

        return _attempt(
            tool.spec.name, run, acts_outside=not (tool.read_only or tool.transactional)
        )

    def _log(
        self,
        context: ToolContext,
        tool: Tool | None,
        call: ToolCall,
        decision: Decision,
        latency_ms: float,
    ) -> ToolResult:
        """Write the call's step, and return its result as the model and the shopper get it."""
        request, content = self.request, decision.content
        known = tool or self.registry.own.get(call.name)
        is_write = decision.outcome != "repeated" and not (known and known.read_only)
        action = action_of(call.name, decision) if is_write else None
        if (
            tool
            and tool.shortened
            and request.via != "button"
            and isinstance(decision.result, dict)
        ):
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
            control=decision.control,
            outcome=decision.outcome,
            tier=context.tier.tier if context.tier else None,
        )
        request.log(step)
        return ToolResult(call.id, call.name, content, action)


def _attempt(name: str, action: Callable[[], Decision], acts_outside: bool = False) -> Decision:
    """An error is a result like any other. If the call acts outside, it may have run."""
    try:
        return action()
    except StorageError:
        raise  # the operator's to mend, and the caller's transaction may be gone
    except JeolError as error:
        return _refusal(error)
    except Exception:
        log.exception("The tool %s failed", name)
        if acts_outside:
            return _refusal(OutcomeUnknown("The tool stopped on an error.", code="tool_failed"))
        return _refusal(JeolError("The tool failed.", code="tool_failed"))


def _refusal(error: JeolError) -> Decision:
    outcome: CallOutcome = "unknown" if isinstance(error, OutcomeUnknown) else "refused"
    return Decision(outcome, error, _CONTROL_OF_ERROR.get(error.code))


def _off_in_tier(context: ToolContext, tool: Tool) -> Decision:
    tier, name = context.read_tier(), tool.spec.name.replace("_", " ").capitalize()
    error = Forbidden(f"{name} is off in the {tier.tier} tier.", code="tier_forbids")
    return Decision("refused", error, "tier", f"Refused in the {tier.tier} tier. {tier.reason}")
