"""Replays one session: the live budget and gate rules make each recorded decision again."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from jeolai_core.base.clock import utc_day
from jeolai_core.base.messages import Usage
from jeolai_core.base.money import Nanos, to_nanos
from jeolai_core.base.records import Step
from jeolai_core.base.spend import Plan
from jeolai_core.base.terms import WEB_SEARCH, Tier
from jeolai_core.models.call import call_name
from jeolai_core.policy.pricing import Price
from jeolai_core.policy.schema import TierRules
from jeolai_core.policy.standing import budget_keys
from jeolai_core.policy.tiers import fits, plan_call, pretended_for, rescaled
from jeolai_core.store.recordings import CallAsked, ChargeAsked, Reading
from jeolai_core.store.sessions import Session
from jeolai_core.tools.builtin import BUILT_IN
from jeolai_core.workshop.lab import estimates
from jeolai_core.workshop.lab.comparison import ComparedTurn, Comparison
from jeolai_core.workshop.lab.estimates import HistoryEdit
from jeolai_core.workshop.lab.findings import Decision
from jeolai_core.workshop.lab.guard_replay import GuardReplay
from jeolai_core.workshop.lab.ledger import Keys, ReplayLedger, follow_reading

TIER_RULES = {tool.spec.name: tool.tier_rule for tool in BUILT_IN if tool.tier_rule}


@dataclass(frozen=True, slots=True)
class OpenCall:
    """A model call or a paid tool between its reservation and its settlement."""

    keys: Keys
    """Of the day on which it was reserved."""
    recorded_reservation: Nanos
    reservation: Nanos | None
    """Under the what-if. None when nothing would have been paid for."""
    model_call: tuple[CallAsked, Plan, Price] | None = None


class SessionReplay:
    """Give it the session's readings and steps in the order in which they happened."""

    def __init__(
        self,
        session: Session,
        recorded: ReplayLedger,
        what_if: ReplayLedger,
        guard: GuardReplay,
        comparison: Comparison,
        offline: bool,
    ) -> None:
        self._session, self._guard, self._comparison = session, guard, comparison
        self._recorded, self._what_if = recorded, what_if
        self._day, self._keys = recorded.day, budget_keys(session, recorded.day)
        self._turn, self._in_turn = ComparedTurn(session.id), False
        self._open: dict[str | None, list[OpenCall]] = defaultdict(list)
        self._edits: list[HistoryEdit] = []
        self._last_reply: str | None = None
        # A call that the recording lacks is taken to be like the last one that it has.
        self._last_call = CallAsked([0], False, offline, None, None)
        # False once the model would have read or said something else.
        self._same_course = True

    def take_reading(self, reading: Reading, slider_keeps_share: bool) -> None:
        self._set_day(reading.day)
        follow_reading(reading, self._keys, self._recorded, self._what_if)
        self._move_slider(reading, slider_keeps_share)
        if reading.call:
            self._reserve_call(reading.tier, reading.call)
        elif reading.charge:
            self._reserve_charge(reading.charge)

    def take_step(self, step: Step) -> None:
        match step.type:
            case "request":
                self._start_turn(step)
            case "guard":
                self._check_topic(step)
            case "model" | "charge":
                self._settle(step)
            case "tool" if step.tier and not (step.turn and self._turn.stopped):
                self._gate(step, step.tier)
            case "reply" | "error":
                if step.name == "answered":
                    self._last_reply = step.result["reply"]
                self.end_turn()

    def end_turn(self) -> None:
        if not self._in_turn:
            return
        turn, self._in_turn = self._turn, False
        for side, ledger in ((turn.recorded, self._recorded), (turn.what_if, self._what_if)):
            budget = ledger.budget("session", self._keys)
            side.spent, side.budget_cap = budget.spent, budget.cap
            side.raised = budget.cap - ledger.rules.caps["session"]
        if turn.recorded.model is None:  # it never entered the recorded history
            self._edits.pop()

    def _set_day(self, day: date) -> None:
        """The daily and monthly budgets have other keys on another day."""
        if day != self._day:
            self._day, self._keys = day, budget_keys(self._session, day)

    def _start_turn(self, step: Step) -> None:
        self.end_turn()
        self._set_day(utc_day(step.timestamp))
        turn = ComparedTurn(self._session.id, step.turn, step.timestamp, step.arguments)
        turn.recorded.tier = self._recorded.tier(self._keys).tier
        turn.what_if.tier = self._what_if.tier(self._keys).tier
        self._turn, self._in_turn = turn, True
        self._comparison.turns.append(turn)
        self._edits.append(HistoryEdit())

    def _move_slider(self, reading: Reading, keeps_share: bool) -> None:
        was, key, target = reading.standing.session, self._keys["session"], reading.slider
        if target is None and was.pretended != self._recorded.balances[key].pretended:
            target = was.spent  # a change of the cap rescaled it, and left no reading
        if target is not None:
            now = self._what_if.budget("session", self._keys)
            moved = rescaled(target, was.cap, now.cap) if keeps_share else target
            self._recorded.balances[key].pretended = pretended_for(target, was)
            self._what_if.balances[key].pretended = pretended_for(moved, now)

    def _check_topic(self, step: Step) -> None:
        turn, message = self._turn, self._turn.request["message"]
        was = step.control is None
        now, exact = self._guard.allows(step, message, self._last_reply, turn.request["role"])
        turn.recorded.allowed, turn.what_if.allowed = was, now
        if not exact:
            self._comparison.assume(estimates.NEW_SCORE)
            turn.decisions_exact = False
        words = {True: "passed", False: "rejected"}
        self._compare_step(step, "guard", words[was], words[now], exact)
        if was and not now:
            turn.stopped, self._same_course = True, False
            self._edits[-1].dropped = True
        elif now and not was:
            least = self._what_if.smallest_input + len(message.encode())
            bounds = [max(least, self._last_call.bounds[0]), least]
            self._pay_for_new_call(self._plan(bounds, turn.request["wants_escalation"]))

    def _reserve_call(self, tier: Tier, asked: CallAsked) -> None:
        turn, reserved = self._turn, asked.plan.worst_case if asked.plan else 0
        turn.recorded.tier, turn.recorded.model = tier, asked.name or turn.recorded.model
        turn.recorded.reserved += reserved
        self._recorded.reserve(self._keys, reserved)
        self._last_call = asked
        plan = None if turn.stopped else self._plan_again(tier, asked)
        if not asked.name:  # it was refused, so no step settles it
            self._pay_for_new_call(plan)
        elif plan:
            call = (asked, plan, self._price(plan))
            self._open[asked.name].append(OpenCall(self._keys, reserved, plan.worst_case, call))
        else:
            self._open[asked.name].append(OpenCall(self._keys, reserved, None))

    def _plan_again(self, tier: Tier, asked: CallAsked) -> Plan | None:
        turn, bounds = self._turn, asked.bounds
        if not self._same_course:
            bounds = estimates.edited_bounds(bounds, self._edits)
        plan = self._plan(bounds, asked.wants_escalation)
        self._compare("tier", tier, turn.what_if.tier)
        self._compare("call", _kind(asked.plan, not asked.name), _kind(plan, turn.stopped))
        if asked.plan and plan:
            self._compare("model", asked.plan.model, plan.model)
            self._compare("history", _history(asked.plan), _history(plan))
        elif asked.plan and (turn.stopped or not asked.planner):
            self._same_course = False
        return plan

    def _plan(self, bounds: Sequence[int], wants_escalation: bool) -> Plan | None:
        turn, last, decision = self._turn, self._last_call, self._what_if.tier(self._keys)
        decision, plan = plan_call(
            decision, bounds, wants_escalation, last.planner, last.passed_over
        )
        turn.what_if.tier = decision.tier
        turn.decisions_exact &= self._is_exact(decision.tier)
        if not plan and decision.rules.policy.when_exhausted == "refuse":
            turn.stopped = True
            return None
        turn.what_if.model = call_name(plan, last.planner)
        if plan:
            turn.what_if.reserved += plan.worst_case
            self._what_if.reserve(self._keys, plan.worst_case)
        return plan

    def _pay_for_new_call(self, plan: Plan | None) -> None:
        """For a call that the recording does not have."""
        self._same_course &= self._turn.stopped
        if plan:
            cost = self._price(plan).cost(estimates.unrecorded(plan.input_bound, plan.output_cap))
            self._pay(self._keys, plan.worst_case, cost, [estimates.NEW_CALL])

    def _reserve_charge(self, asked: ChargeAsked) -> None:
        allowed = False
        if not (self._in_turn and self._turn.stopped):
            decision, rule = self._what_if.tier(self._keys), TIER_RULES.get(asked.name)
            refused = rule and rule(decision.allows) == "refuse"
            allowed = not refused and fits(decision, asked.worst_case)
            words = {True: f"{asked.name}: paid", False: f"{asked.name}: refused"}
            self._compare("call", words[asked.allowed], words[allowed])
        self._same_course &= allowed == asked.allowed
        if asked.allowed:
            reservation = asked.worst_case if allowed else None
            self._recorded.reserve(self._keys, asked.worst_case)
            self._what_if.reserve(self._keys, reservation or 0)
            self._open[asked.name].append(OpenCall(self._keys, asked.worst_case, reservation))
        elif allowed:
            self._pay(self._keys, 0, asked.worst_case, [estimates.NEW_CHARGE])

    def _settle(self, step: Step) -> None:
        call = self._take_open_call(step)
        self._recorded.settle(call.keys, call.recorded_reservation, step.cost)
        if self._in_turn:
            self._turn.recorded.cost += step.cost
        if call.reservation is None:
            if step.cost:
                self._pay(call.keys, 0, 0, [])
        elif call.model_call:
            self._pay(call.keys, call.reservation, *self._cost(step, *call.model_call))
        else:
            self._pay(call.keys, call.reservation, step.cost, [])

    def _take_open_call(self, step: Step) -> OpenCall:
        """A lost call can be billed after a later one of the same name has begun."""
        if calls := self._open[step.name]:
            return calls.pop(0 if _was_interrupted(step) else -1)
        # A call that recovery has billed can still end, and log a second step.
        self._comparison.cost_exact &= not step.cost
        return OpenCall(self._keys, 0, 0)

    def _cost(
        self, step: Step, asked: CallAsked, plan: Plan, price: Price
    ) -> tuple[Nanos, list[str]]:
        """The recorded usage at the what-if's price, and what had to be assumed."""
        was, assumed = asked.plan, [] if self._same_course else [estimates.OTHER_COURSE]
        if step.result.get("usage_unknown") or _was_interrupted(step):
            return plan.worst_case, assumed
        cached, written = (step.result.get(f"{n}_tokens", 0) for n in ("cached", "cache_write"))
        usage = Usage(step.input_tokens, cached, step.output_tokens, written)
        if not asked.planner and not (was and was.model == plan.model):
            assumed.append(estimates.OTHER_MODEL)
        if (sent := was.input_bound if was else asked.bounds[0]) != plan.input_bound:
            usage = estimates.scaled(usage, sent, plan.input_bound)
            assumed.append(estimates.OTHER_INPUT)
        cap_is_lower = not was or plan.output_cap < was.output_cap
        if cap_is_lower and usage.output_tokens > plan.output_cap:
            self._compare("output", f"{usage.output_tokens} tokens", f"cut at {plan.output_cap}")
            usage = replace(usage, output_tokens=plan.output_cap)
            assumed.append(estimates.CUT_REPLY)
        return price.cost(usage), assumed

    def _pay(self, keys: Keys, reserved: Nanos, cost: Nanos, assumed: Sequence[str]) -> None:
        """Settle on the what-if's side."""
        self._what_if.settle(keys, reserved, cost)
        if self._in_turn:
            self._turn.what_if.cost += cost
        if assumed or not self._turn.decisions_exact:
            self._comparison.assume(*assumed)
            self._what_if.estimated.update(keys.values())
            self._comparison.cost_exact = False
            self._turn.cost_exact &= not self._in_turn

    def _gate(self, step: Step, tier: Tier) -> None:
        """For a tool call that was decided by the tier. A paid one that ran has its own reading."""
        if step.name == WEB_SEARCH and step.control == "tier":
            price = self._what_if.rules.pricing.tools.get(WEB_SEARCH, 0)
            self._reserve_charge(ChargeAsked(WEB_SEARCH, to_nanos(price), allowed=False))
        elif step.name == "search_products" and step.outcome == "done":
            self._cap_results(step, self._recorded.rules.policy.tiers[tier])
        elif step.name == "checkout" and step.outcome in ("done", "held") and not step.rule:
            self._hold_checkout(step)

    def _cap_results(self, step: Step, recorded: TierRules) -> None:
        allows, exact = self._tier_for_tool(step)
        was, now = recorded.search_results, allows.search_results
        self._compare_step(step, "results", f"at most {was}", f"at most {now}", exact)
        if was != now and step.turn:
            more = estimates.more_result_bytes(step.result, now)
            self._edits[-1].more_bytes += more
            self._same_course &= not more

    def _hold_checkout(self, step: Step) -> None:
        allows, exact = self._tier_for_tool(step)
        was, now = step.outcome == "held", TIER_RULES["checkout"](allows) == "hold"
        words = {True: "held", False: "direct"}
        self._compare_step(step, "checkout", words[was], words[now], exact)
        self._same_course &= was == now

    def _tier_for_tool(self, step: Step) -> tuple[TierRules, bool]:
        """Once a turn's model call has not fitted, its tools stay at `exhausted` too."""
        unfit = step.turn and self._turn.what_if.tier == "exhausted"
        tier: Tier = "exhausted" if unfit else self._what_if.tier(self._keys).tier
        return self._what_if.rules.policy.tiers[tier], self._is_exact(tier)

    def _is_exact(self, tier: Tier) -> bool:
        """Whether no estimate went into it. A shared budget sets a tier only by running out."""
        ran_out = "exhausted" in (tier, self._turn.recorded.tier)
        ledger, keys = self._what_if, self._keys
        if not ran_out:
            return keys["session"] not in ledger.estimated
        capped = (key for scope, key in keys.items() if ledger.budget(scope, keys).capped)
        return ledger.estimated.isdisjoint(capped)

    def _price(self, plan: Plan) -> Price:
        return self._what_if.rules.price(plan.model, self._what_if.day)

    def _compare(self, decision: Decision, was: str, now: str) -> None:
        number, exact = self._turn.number if self._in_turn else 0, self._turn.decisions_exact
        self._comparison.compare(self._session.id, number, decision, was, now, exact)

    def _compare_step(
        self, step: Step, decision: Decision, was: str, now: str, exact: bool
    ) -> None:
        self._comparison.compare(self._session.id, step.turn, decision, was, now, exact)


def _was_interrupted(step: Step) -> bool:
    return bool(step.result) and step.result.get("error") == "interrupted"


def _kind(plan: Plan | None, refused: bool) -> str:
    if plan:
        return "paid"
    return "refused" if refused else "offline, unpaid"


def _history(plan: Plan) -> str:
    return f"{plan.window} oldest left out" if plan.window else "whole"
