"""The gate: every tool call passes here, from a model, a button, a route or an MCP client.

`Gate.check_and_run` and `rule_and_run` have its controls in their order. Limits that only a tool
can judge, such as stock and quantities, are errors that the tool raises.
"""

import logging
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial

from jeolai_core.base.clock import stopwatch
from jeolai_core.base.errors import BadRequest, Forbidden, JeolError, OutcomeUnknown, StorageError
from jeolai_core.base.messages import Json, Message, ToolCall, ToolSpec
from jeolai_core.base.records import (
    Approval,
    CallOutcome,
    Control,
    Ruling,
    ToolApproval,
)
from jeolai_core.base.settings import Settings
from jeolai_core.memory import UserMemory
from jeolai_core.models.conversation import Conversation
from jeolai_core.policy.approvals import Approvals
from jeolai_core.policy.budget import SessionBudget
from jeolai_core.policy.tiers import TierDecision
from jeolai_core.policy.tool_rules.rule import denied_by
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.order_system import OrderSystem
from jeolai_core.store.requests import SessionRequest
from jeolai_core.tools.call_log import audit_call, log_call
from jeolai_core.tools.checkout_consent import CheckoutConsent
from jeolai_core.tools.decision import Decision
from jeolai_core.tools.held_calls import CallHolding, covers, held_decision
from jeolai_core.tools.registry import Registry
from jeolai_core.tools.repeats import REPEATED, Write, Writes
from jeolai_core.tools.rule_check import args_of, count_call, ruling_on
from jeolai_core.tools.tool import Tool, ToolContext
from jeolai_core.tools.write_ahead import WriteAheadLog

log = logging.getLogger(__name__)
RECENT_MESSAGES = 200
"""Among which an approved call looks for what the shopper said."""
# For errors that a tool raises, the control that they come from.
_CONTROL_OF_ERROR: dict[str, Control] = {
    "tool_not_allowed": "allowlist",
    "invalid_arguments": "arguments",
    "quantity_limit": "quantity limit",
    "over_budget": "budget",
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
    order_system: OrderSystem | None
    _writes: Writes = field(default_factory=Writes)
    _said: Sequence[str] = ()

    def run(self, call: ToolCall, write_ahead: WriteAheadLog | None = None) -> Decision:
        """Check a call, run it if it may run, and log it. A refusal is returned, not raised."""
        return self.start(call, write_ahead).finished()

    def start(self, call: ToolCall, write_ahead: WriteAheadLog | None = None) -> Decision:
        """All of `run` that may be part of a transaction."""
        store, elapsed_ms = self.request.store, stopwatch()

        def logged(decision: Decision) -> Decision:
            known = tool or self.registry.own.get(call.name)
            result = log_call(context, known, call, decision, elapsed_ms())
            store.db.after_commit(lambda: self.consent.results.append(result))
            if write_ahead:
                write_ahead.finished(tool, result)
            is_error = isinstance(decision.result, JeolError)
            return decision if is_error else replace(decision, result=result.content)

        is_transactional = self.registry.is_transactional(call.name)
        with self.request.transaction() if is_transactional else nullcontext():
            context = self._context()  # prices and the allowlist can change during a turn
            tool = self.registry.find(context.config, self.request.role, call.name)
            if write_ahead:
                write_ahead.starting(tool)
            attempt = partial(self.check_and_run, context, tool, call.arguments)
            return _attempt(call.name, attempt).then(logged)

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
        objection = self.consent.check(context.config) if tool.needs_consent else None

        decision = objection or self.rule_and_run(context, tool, arguments)
        if write and decision.outcome != "refused":
            self._writes.add(tool.spec.name, write)
        return decision

    def rule_and_run(self, context: ToolContext, tool: Tool, arguments: Json) -> Decision:
        store, request, name = context.store, self.request, tool.spec.name
        args = context.args = args_of(context, tool, arguments)
        holding = tool.holding or CallHolding()
        # Judged and counted in one transaction, so that calls which race see each other.
        is_judged = not tool.read_only or tool.tier_rule or _has_rule(context, name)
        with (
            store.db.syncing(not tool.read_only),
            request.together() if is_judged else nullcontext(),
        ):
            waiting = holding.waiting(context, tool, arguments) if is_judged else None

            # 5. The rules: the tier's, and those of policy.yaml
            by_tier = tool.tier_rule(context.read_tier().allows) if tool.tier_rule else "run"
            if by_tier == "refuse":
                return _off_in_tier(context, tool)
            ruling = ruling_on(context, tool, args, waiting)
            if ruling and ruling.then == "deny":
                return Decision("refused", denied_by(ruling), "rule", ruling.note, ruling)

            # 6. Approval
            if ruling or by_tier == "hold":
                approval = waiting or holding.approval(context, tool, arguments, ruling)
                if not waiting:
                    self.approvals.hold(request, approval)
                    count_call(context, tool, args, approval)
                return replace(held_decision(approval, ruling), filed=not waiting)
            if waiting:
                self.approvals.close(request.session, waiting, "withdrawn", request.who)

            key = count_call(context, tool, args)
            if not tool.read_only:  # before it runs, so that a crash leaves a record of it
                audit_call(context, "tool.run", tool, name, arguments)

        def counted_unless_refused(decision: Decision) -> Decision:
            if decision.outcome == "refused":
                with request.together():
                    store.calls.remove(key)
            return decision

        # 7. Run
        return self._execute(context, tool, arguments).then(counted_unless_refused)

    def ask_rules(self, held: Approval | ToolApproval) -> Ruling | None:
        """What the rules say of a waiting call at the moment of its approval."""
        name, arguments = (
            ("checkout", {}) if isinstance(held, Approval) else (held.tool, held.arguments)
        )
        context, role = self._context(), self.request.role
        tool = self.registry.own.get(name) or self.registry.find(context.config, role, name)
        if not (tool and _has_rule(context, name)):
            return None
        return ruling_on(context, tool, args_of(context, tool, arguments), held)

    def run_approved(self, approval: ToolApproval) -> Decision:
        """Run a held call that a person has approved. A held checkout goes to `HeldCheckouts`."""
        self._hear(self.request.store.history.latest(approval.session_id, RECENT_MESSAGES))
        context = self._context()
        tool = self.registry.find(context.config, approval.role, approval.tool)
        if not tool or not covers(approval, tool):  # the policy changed just after the decision
            return self._not_allowed()
        return self._execute(context, tool, approval.arguments)

    def offered(self, tier: TierDecision) -> list[ToolSpec]:
        return self.registry.offered(tier.rules, self.request.role, tier.tier)

    def load(self, conversation: Conversation) -> None:
        """Take in what the shopper has said, and what a failed attempt at this turn already did."""
        self._hear(conversation.messages)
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

    def _hear(self, messages: Sequence[Message]) -> None:
        self._said = [each.text for each in messages if each.role == "user"]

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
            self.order_system,
        )

    def _execute(self, context: ToolContext, tool: Tool, arguments: Json) -> Decision:
        def run() -> Decision:
            if tool.transactional:  # if it fails, it has changed nothing
                with self.request.transaction(), self.consent.own_change(context.config):
                    result = tool.run(context, arguments)
            else:
                result = tool.run(context, arguments)
            return result if isinstance(result, Decision) else Decision("done", result)

        decision = _attempt(tool.spec.name, run, tool.acts_outside)
        rest = decision.rest and partial(_attempt, tool.spec.name, decision.rest, acts_outside=True)
        return replace(decision, rest=rest)


def _has_rule(context: ToolContext, name: str) -> bool:
    return any(rule.covers(name) for rule in context.config.policy.rules)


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
