"""One session lived again: each recorded decision is put to the production rules once more."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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
from jeolai_core.policy.tiers import fits, plan_call, pretended_for
from jeolai_core.store.recordings import CallAsked, ChargeAsked, Reading
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.lab import estimates
from jeolai_core.workshop.lab.books import Books, Keys
from jeolai_core.workshop.lab.estimates import Edit
from jeolai_core.workshop.lab.findings import Decision
from jeolai_core.workshop.lab.sheet import Line, Sheet
from jeolai_core.workshop.lab.verdicts import Judge


@dataclass(frozen=True, slots=True)
class Underway:
    """A call or a charge between its reservation and its settlement."""

    keys: Keys
    """Of the day on which it was reserved."""
    recorded_hold: Nanos
    hold: Nanos | None
    """None when nothing would have been paid for."""
    call: tuple[CallAsked, Plan, Price] | None = None


class Retrace:
    def __init__(
        self, session: Session, recorded: Books, what_if: Books, sheet: Sheet, planner: bool
    ) -> None:
        self._session, self._id = session, session.id
        self._keys = budget_keys(session, recorded.world.day)
        self._recorded, self._what_if, self._sheet = recorded, what_if, sheet
        self._planner = planner
        self._passed_over: Sequence[str] = ()
        self._line = Line(session.id, Step(type="request", label="No turn yet"))
        self._in_turn = False
        self._underway: dict[str | None, Underway] = {}
        self._edits: list[Edit] = []
        self._longest: int | None = None
        self._previous: str | None = None
        self._tool_tier: Tier = "normal"
        self._same_course = True

    def read(self, reading: Reading, slider_keeps_share: bool) -> None:
        self._keys = budget_keys(self._session, reading.day)
        self._recorded.world.observe(self._keys, reading, self._recorded)
        self._move_slider(reading, slider_keeps_share)
        if reading.call:
            self._call(reading.tier, reading.call)
        elif reading.charge:
            self._charge(reading.charge)
        if reading.slider is None:
            self._tool_tier = reading.tier

    def follow(self, step: Step, judge: Judge) -> None:
        match step.type:
            case "request":
                self.end_turn()
                self._keys = budget_keys(self._session, utc_day(step.timestamp))
                self._line, self._in_turn = Line(self._id, step), True
                self._sheet.lines.append(self._line)
                self._edits.append(Edit())
                self._line.recorded.tier = self._recorded.read(self._keys)[1].tier
                self._line.what_if.tier = self._what_if.read(self._keys)[1].tier
            case "guard":
                self._guard(step, judge)
            case "model" | "charge":
                self._settle(step)
            case "tool" if not (step.turn and self._line.stopped):
                self._tool(step)
            case "reply" | "error":
                if step.name == "answered":
                    self._previous = step.result["reply"]
                self.end_turn()

    def end_turn(self) -> None:
        line = self._line
        if not self._in_turn:
            return
        self._in_turn = False
        for side, books in ((line.recorded, self._recorded), (line.what_if, self._what_if)):
            budget = books.budget("session", self._keys)
            side.spent, side.budget_cap = budget.spent, budget.cap
            side.raised = budget.cap - books.rules.caps["session"]
        if line.recorded.model is None:  # it never entered the recorded history
            self._edits.pop()

    def _move_slider(self, reading: Reading, keeps_share: bool) -> None:
        was, key, target = reading.standing.session, self._keys["session"], reading.slider
        if target is None and was.pretended != self._recorded.accounts[key].pretended:
            target = was.spent  # rescaled to another cap, or moved before recordings were kept
        if target is not None:
            now = self._what_if.budget("session", self._keys)
            moved = -(-target * now.cap // was.cap) if keeps_share else target
            self._recorded.accounts[key].pretended = pretended_for(target, was)
            self._what_if.accounts[key].pretended = pretended_for(moved, now)

    def _guard(self, step: Step, judge: Judge) -> None:
        line, asked = self._line, self._line.request.arguments
        was = line.recorded.allowed = step.result["allowed"]
        now, exact = judge.allows(step, asked["message"], self._previous, asked["role"])
        line.what_if.allowed = now
        if not exact:
            self._assume(estimates.NEW_SCORE)
            line.decisions_exact = False
        words = {True: "passed", False: "rejected"}
        self._sheet.compare(self._id, step.turn, "guard", words[was], words[now], exact)
        if was and not now:
            self._stop()
            self._edits[-1].dropped = True
        elif now and not was:
            least = self._what_if.world.smallest_input + len(asked["message"].encode())
            bounds = [max(least, self._longest or 0), least]
            self._imagine(self._plan(bounds, asked["wants_escalation"]))

    def _call(self, tier: Tier, asked: CallAsked) -> None:
        line, held = self._line, asked.plan.worst_case if asked.plan else 0
        line.recorded.tier, line.recorded.model = tier, asked.name or line.recorded.model
        line.recorded.reserved += held
        self._planner, self._longest = asked.planner, asked.bounds[0]
        self._passed_over = asked.passed_over
        self._recorded.hold(self._keys, held)
        self._underway[asked.name] = Underway(self._keys, held, None)
        if line.stopped:
            return
        bounds = asked.bounds
        if not self._same_course:
            bounds = estimates.edited_bounds(bounds, self._edits)
        plan = self._plan(bounds, asked.wants_escalation)
        self._compare("tier", tier, line.what_if.tier)
        self._compare("call", _kind(asked.plan, not asked.name), _kind(plan, line.stopped))
        if plan and asked.plan:
            self._compare("model", asked.plan.model, plan.model)
            self._compare("history", _history(asked.plan), _history(plan))
        if not asked.name:
            self._imagine(plan)
        elif plan:
            call = (asked, plan, self._what_if.price(plan.model))
            self._underway[asked.name] = Underway(self._keys, held, plan.worst_case, call)
        elif asked.plan and (line.stopped or not asked.planner):
            self._same_course = False

    def _plan(self, bounds: Sequence[int], wants_escalation: bool) -> Plan | None:
        books, side = self._what_if, self._line.what_if
        policy = books.rules.policy
        ruling, plan = plan_call(
            books.read(self._keys)[1],
            bounds,
            wants_escalation,
            self._planner,
            self._passed_over,
        )
        side.tier = ruling.tier
        self._line.decisions_exact &= self._certain(ruling.tier)
        if not plan and policy.when_exhausted == "refuse":
            self._line.stopped = True
            return None
        side.model = call_name(plan, self._planner)
        if plan:
            side.reserved += plan.worst_case
            books.hold(self._keys, plan.worst_case)
        return plan

    def _imagine(self, plan: Plan | None) -> None:
        """A call that the recording does not have."""
        self._same_course &= self._line.stopped
        if plan:
            usage = estimates.unrecorded(plan.input_bound, plan.output_cap)
            cost = self._what_if.price(plan.model).cost(usage)
            self._pay(self._keys, plan.worst_case, cost, [estimates.NEW_CALL])

    def _charge(self, asked: ChargeAsked) -> None:
        stopped = self._in_turn and self._line.stopped
        _, ruling = self._what_if.read(self._keys)
        rules = self._what_if.rules.policy.tiers[ruling.tier]
        barred = stopped or (asked.name == WEB_SEARCH and not rules.web_search)
        allowed = not barred and fits(ruling, asked.worst_case)
        words = {True: f"{asked.name}: paid", False: f"{asked.name}: refused"}
        if not stopped:
            self._compare("call", words[asked.allowed], words[allowed])
        self._same_course &= allowed == asked.allowed
        if asked.allowed:
            self._recorded.hold(self._keys, asked.worst_case)
            self._what_if.hold(self._keys, asked.worst_case * allowed)
            hold = asked.worst_case if allowed else None
            self._underway[asked.name] = Underway(self._keys, asked.worst_case, hold)
        elif allowed:
            self._pay(self._keys, 0, asked.worst_case, [estimates.NEW_CHARGE])

    def _settle(self, step: Step) -> None:
        underway = self._underway.pop(step.name, None)
        keys = underway.keys if underway else self._keys
        self._recorded.settle(keys, underway.recorded_hold if underway else 0, step.cost)
        if self._in_turn:
            self._line.recorded.cost += step.cost
        if not underway:
            self._pay(keys, 0, step.cost, [estimates.NO_READING] * bool(step.cost))
        elif underway.call:
            self._pay(keys, underway.hold or 0, *self._cost(step, *underway.call))
        elif underway.hold is not None:
            self._pay(keys, underway.hold, step.cost, [])
        elif step.cost:
            self._pay(keys, 0, 0, [])

    def _cost(
        self, step: Step, asked: CallAsked, plan: Plan, price: Price
    ) -> tuple[Nanos, list[str]]:
        """The recorded usage at the what-if's price, and what had to be assumed."""
        was, assumed = asked.plan, [estimates.OTHER_COURSE] * (not self._same_course)
        if step.result.get("usage_unknown") or step.result.get("error") == "interrupted":
            return plan.worst_case, assumed
        cached, written = (step.result.get(f"{n}_tokens", 0) for n in ("cached", "cache_write"))
        usage = Usage(step.input_tokens, cached, step.output_tokens, written)
        if not asked.planner and not (was and was.model == plan.model):
            assumed.append(estimates.OTHER_MODEL)
        if (sent := was.input_bound if was else asked.bounds[0]) != plan.input_bound:
            usage = estimates.scaled(usage, sent, plan.input_bound)
            assumed.append(estimates.OTHER_INPUT)
        if usage.output_tokens > plan.output_cap and not (
            was and was.output_cap <= plan.output_cap
        ):
            self._compare("output", f"{usage.output_tokens} tokens", f"cut at {plan.output_cap}")
            usage = replace(usage, output_tokens=plan.output_cap)
            assumed.append(estimates.CUT_REPLY)
        return price.cost(usage), assumed

    def _pay(self, keys: Keys, held: Nanos, cost: Nanos, assumed: Sequence[str]) -> None:
        self._assume(*assumed)
        exact = not assumed and self._line.decisions_exact
        self._what_if.settle(keys, held, cost, exact)
        self._sheet.cost_exact &= exact
        if self._in_turn:
            self._line.what_if.cost += cost
            self._line.cost_exact &= exact

    def _tool(self, step: Step) -> None:
        if error := step.result.get("error"):
            price = self._what_if.rules.pricing.tools.get("web_search", 0)
            if step.name == WEB_SEARCH and error["code"] == "tier_forbids":
                self._charge(ChargeAsked(WEB_SEARCH, to_nanos(price), allowed=False))
        elif step.name == "search_products":
            self._search(step)
        # A checkout that nobody asked for stops short of the tier, and its note names none.
        elif step.name == "checkout" and " tier " in (step.policy or ""):
            self._checkout(step)

    def _search(self, step: Step) -> None:
        rules, exact = self._tool_rules(step)
        cap = self._recorded.rules.policy.tiers[self._tool_tier].search_results
        was, now = f"at most {cap}", f"at most {rules.search_results}"
        self._sheet.compare(self._id, step.turn, "results", was, now, exact)
        if was != now and step.turn:
            more = estimates.more_result_bytes(step.result, rules.search_results)
            self._edits[-1].more_bytes += more
            self._same_course &= not more

    def _checkout(self, step: Step) -> None:
        rules, exact = self._tool_rules(step)
        held = self._recorded.rules.policy.tiers[self._tool_tier].needs_approval
        words = {True: "held", False: "direct"}
        was, now = words[held], words[rules.needs_approval]
        self._sheet.compare(self._id, step.turn, "checkout", was, now, exact)
        self._same_course &= was == now

    def _tool_rules(self, step: Step) -> tuple[TierRules, bool]:
        """As in a live turn, a call that did not fit keeps the turn's tools at `exhausted`."""
        unfit = step.turn and self._line.what_if.tier == "exhausted"
        tier: Tier = "exhausted" if unfit else self._what_if.read(self._keys)[1].tier
        return self._what_if.rules.policy.tiers[tier], self._certain(tier)

    def _stop(self) -> None:
        self._line.stopped, self._same_course = True, False

    def _certain(self, tier: Tier) -> bool:
        """A shared budget only decides a tier by running out, on one side or the other."""
        ran_out = "exhausted" in (tier, self._line.recorded.tier)
        books, keys = self._what_if, self._keys
        deciding = [s for s in keys if s == "session" or (ran_out and books.budget(s, keys).capped)]
        return not any(books.accounts[keys[scope]].estimated for scope in deciding)

    def _compare(self, decision: Decision, was: str, now: str) -> None:
        turn = self._line.request.turn * self._in_turn
        self._sheet.compare(self._id, turn, decision, was, now, self._line.decisions_exact)

    def _assume(self, *assumptions: str) -> None:
        self._sheet.estimates.update(dict.fromkeys(assumptions))


def _kind(plan: Plan | None, refused: bool) -> str:
    return "paid" if plan else "refused" if refused else "offline, unpaid"


def _history(plan: Plan) -> str:
    return f"{plan.window} oldest left out" if plan.window else "whole"
