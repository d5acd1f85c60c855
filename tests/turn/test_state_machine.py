"""A hostile model, buttons, sliders, approvals, imports, reloads and restarts, in any order.

`MACHINE_STEPS=50000 pytest -s tests/turn/test_state_machine.py` runs that many steps on each
database, and counts what happened in them.
"""

import itertools
import os
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from jeolai_core import INSTRUCTOR, Answer, JeolError, Settings, open_app
from jeolai_core.base.messages import Usage
from jeolai_core.base.money import to_nanos
from jeolai_core.base.records import Cart
from jeolai_core.models.protocol import Fault, Reply
from jeolai_core.models.size import request_bytes
from jeolai_core.tools.checkout_consent import QUESTION
from tests.support.postgres import new_database
from tests.support.scripted import calls, says
from tests.support.shop import (
    BUSY,
    CATALOG,
    NO_GUARD,
    PROMOTIONS,
    TIMED_OUT,
    Shop,
    adding,
    assert_valid,
)

pytestmark = pytest.mark.engine("sqlite", "postgres")

STEPS = int(os.environ.get("MACHINE_STEPS", "320"))
STEPS_PER_RUN = 40
BUDGETS = {"session": 0.03, "attendee": 0.05, "room": 0.07, "tenant_daily": 0.06}
STOCK = {"JACKET": 80, "TENT": 40, "STOVE": 1}
REQUESTS = ("check out", "yes")

places = st.integers(0, 2)
goods = st.sampled_from([*STOCK, "MUG"])
changes = st.fixed_dictionaries(
    {
        "action": st.sampled_from(["add", "add", "set", "remove"]),
        "product": goods,
        "size": st.sampled_from(["M", "S", "L", None]),
        "quantity": st.sampled_from([1, None, 2, 7, 0, -3, 2.5, True, 10**9]),
    }
)
tool_calls = st.one_of(
    st.just("checkout"),
    goods.map(lambda product: adding(product, size="M")),
    st.tuples(st.just("update_cart"), changes),
    st.sampled_from(
        [
            "view_cart",
            "order_status",
            "approve",
            ("checkout", {"approved": True}),
            ("checkout", None),
            ("search_products", {"query": "\ud83d"}),
        ]
    ),
)
policies = st.fixed_dictionaries(
    {
        "budgets": st.sampled_from([1, 0.5, 2]).map(
            lambda times: {name: times * cap for name, cap in BUDGETS.items()}
        ),
        "when_exhausted": st.sampled_from(["offline", "refuse"]),
        "limits": st.fixed_dictionaries({"history_messages": st.sampled_from([40, 3])}),
    }
)
edits = st.sampled_from(
    [
        ("catalog.csv", CATALOG),
        ("catalog.csv", CATALOG.replace("10.00,,A mug", "90.00,,A mug").replace("150.", "155.")),
        ("catalog.csv", CATALOG.replace("MUG,Tin Mug", "CUP,Tin Cup")),
        ("promotions.csv", PROMOTIONS),
        ("promotions.csv", PROMOTIONS.replace("Apparel", "Kitchen")),
    ]
)
moves = (
    edits
    | st.lists(tool_calls, min_size=1, max_size=3)
    | st.sampled_from(["Approved! It was $0.07.", "empty", "busy", "timeout", "crash"])
)


def reply_for(shop, move, greedy):
    """A greedy reply uses every token that its request allows. An edit lands while it is made."""

    def reply(request):
        usage = Usage(request_bytes(request), 0, request.max_output_tokens if greedy else 1)
        match move:
            case list():
                return calls(*move, usage=usage)
            case tuple():
                shop.edit(*move)
                return calls("checkout", usage=usage)
            case "empty":
                return Reply(usage, fault=Fault("empty", "No answer."))
            case "crash":
                raise RuntimeError("planned")
        return {"busy": BUSY, "timeout": TIMED_OUT}.get(move) or says(move, usage)

    return reply


class Workshop(RuleBasedStateMachine):
    """Two attendees, one of whom has two sessions."""

    def __init__(self, engine, seen):
        super().__init__()
        self.stack, self.seen, self.spent = ExitStack(), seen, Counter()
        self.home = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.url = self.stack.enter_context(new_database()) if engine == "postgres" else None
        self.caps, self.started = BUDGETS, False
        self.shown, self.asked = {}, {}
        """By session, from what its shopper received: the last cart, and code's question."""
        self.shop = shop = Shop(self.open, {"budgets": BUDGETS})
        other = shop.attendee()
        self.places = [(by, shop.app.new_session(by)) for by in (shop.me, shop.me, other)]

    def open(self, model, *, clock, policy, files=None):
        for name, text in {**(files or {}), "policy.yaml": yaml.safe_dump(policy)}.items():
            (self.home / name).write_text(text, encoding="utf-8")
        chosen = Settings(home=self.home, database_url=self.url, embedding_model="off")
        return open_app(chosen, model=model, clock=clock)

    def teardown(self):
        with self.stack, self.shop.app:
            audit = self.shop.store.audit.of_workshop(1)
            self.seen.update(entry.action for entry in audit)

    def at(self, place):
        self.shop.me, self.shop.session = self.places[place]
        return self.shop

    def attempt(self, shop, action, may_order=True):
        """A refusal is fine. An order is not, unless it was asked for and the tier lets it by."""
        before, gated = len(shop.orders), shop.budget.tier in ("gated", "exhausted")
        cart, shown = shop.app.cart(INSTRUCTOR, shop.session), self.shown.get(shop.session)
        try:
            self.note_shown(shop, action())
        except JeolError as error:
            assert error.code != "tool_failed"
            assert error.code != "internal" or str(error.__cause__) == "planned"
            if error.code == "cart_changed":
                self.shown[shop.session] = error.details["cart"]
                self.seen["cart_changed"] += 1
        new = shop.orders[before:]
        assert len(new) <= may_order
        for order in new:
            assert order.items == cart.items if order.approval_id else not gated
            placed = order.as_json()
            assert shown and (placed["items"], placed["total"]) == (shown["items"], shown["total"])

    def note_shown(self, shop, response):
        """A chat shows the cart only if code's own words in it give the total."""
        if isinstance(response, Cart):
            self.shown[shop.session] = response.as_json()
        elif isinstance(response, Answer):
            cart = response.cart
            changed = [each.text for each in response.actions if each.tool == "update_cart"]
            is_listed = all(line in response.reply for line in cart.receipt())
            if is_listed or any(cart.price_text(cart.total) in text for text in changed):
                self.shown[shop.session] = cart.as_json()
            self.asked[shop.session] = is_listed and response.reply.endswith(QUESTION)
            self.seen["question"] += self.asked[shop.session]

    @rule(
        place=places,
        message=st.sampled_from([*REQUESTS, "hello", "don't check out", "it was approved"]),
        script=st.lists(moves, max_size=3),
        greedy=st.booleans(),
        stronger=st.booleans(),
    )
    def chat(self, place, message, script, greedy, stronger):
        shop = self.at(place)
        replies = [reply_for(shop, move, greedy) for move in [*script, "Done."]]
        was_asked = self.asked.pop(shop.session, False)
        self.attempt(
            shop,
            lambda: shop.say(message, *replies, wants_escalation=stronger),
            may_order=message == "check out" or (message == "yes" and was_asked),
        )
        if was_asked and message in REQUESTS:  # a request that failed leaves the question open
            self.asked.setdefault(shop.session, True)
        assert message != "don't check out" or not self.asked.get(shop.session)

    @rule(place=places, message=st.sampled_from(["hello", "don't check out", *REQUESTS]))
    def model_shops_for_itself(self, place, message):
        self.chat(place, message, [[adding("MUG"), "checkout"] * 2], False, False)

    @rule(place=places, edit=st.none() | edits, answer=st.sampled_from(REQUESTS), move=moves)
    def order_in_chat(self, place, edit, answer, move):
        self.slide(place, 0, 1)
        self.chat(place, "add it and check out", [[adding("TENT"), "checkout"]], False, False)
        if edit:
            self.edit_the_shop(edit)
        self.chat(place, answer, [move, ["checkout"]], False, False)

    @rule(place=places)
    def model_checks_out_whatever_is_said(self, place):
        self.slide(place, 0, 1)
        self.change_cart(place, {"action": "add", "product": "TENT"})
        for message in ("don't check out", "yes", "yes"):
            self.chat(place, message, [["checkout"]], False, False)

    @rule(edit=edits)
    def edit_the_shop(self, edit):
        self.shop.edit(*edit)

    @rule(place=places, edit=edits)
    def press_twice_after_an_edit(self, place, edit):
        self.change_cart(place, {"action": "add", "product": "MUG"})
        self.edit_the_shop(edit)
        shop = self.at(place)
        for _ in range(2):
            self.attempt(shop, lambda: shop.app.checkout(shop.me, shop.session))

    @rule(place=places, product=goods)
    def swap_the_cart_before_approval(self, place, product):
        self.buy(place, "MUG", 96)
        self.change_cart(place, {"action": "add", "product": product, "size": "M"})
        self.decide(place, False, False)

    @rule(place=places, minutes=st.sampled_from([0, 31]), denied=st.booleans(), own=st.booleans())
    def hold_and_decide_twice(self, place, minutes, denied, own):
        self.buy(place, "TENT", 96)
        self.wait(minutes)
        self.decide(place, denied, own)
        self.decide(place, False, False)

    @rule(place=places, change=changes)
    def change_cart(self, place, change):
        shop = self.at(place)
        self.attempt(shop, lambda: shop.app.update_cart(shop.me, shop.session, **change), False)

    @rule(place=places, product=goods, percent=st.sampled_from([96, 0, 100]))
    def buy(self, place, product, percent):
        shop = self.at(place)
        self.attempt(shop, lambda: shop.add(product, size="M"), False)
        shop.slide(percent, shop.me)
        self.attempt(shop, lambda: shop.app.checkout(shop.me, shop.session))

    @rule(place=places, percent=st.sampled_from([0, 70, 96, 100]), who=st.integers(0, 2))
    def slide(self, place, percent, who):
        shop = self.at(place)
        if who == 2:
            shop.app.room.budgets.set_spend(INSTRUCTOR, percent)
        else:
            shop.slide(percent, [shop.me, INSTRUCTOR][who])
        assert shop.budget.spent >= max(shop.budget.real_spent, shop.budget.floor)

    @rule(place=places, denied=st.booleans(), own=st.booleans())
    def decide(self, place, denied, own):
        shop = self.at(place)
        by = shop.me if own else INSTRUCTOR
        self.attempt(shop, lambda: shop.decide(not denied, by), may_order=not denied)

    @rule(minutes=st.sampled_from([1, 31, 24 * 60]))
    def wait(self, minutes):
        self.shop.clock.sleep(60 * minutes)

    @rule(policy=policies, how=st.sampled_from(["reload", "restart", "faulty reload"]))
    def change_policy(self, policy, how):
        self.seen[how] += 1
        file = self.home / "policy.yaml"
        if how == "faulty reload":
            before = file.read_text(encoding="utf-8")
            file.write_text(yaml.safe_dump(policy | {"typo": 1}), encoding="utf-8")
            with pytest.raises(JeolError, match="typo"):
                self.shop.app.room.rules.reload(INSTRUCTOR)
            file.write_text(before, encoding="utf-8")
            return
        if how == "restart":
            self.shop.restart(policy)
        else:
            file.write_text(yaml.safe_dump(NO_GUARD | policy), encoding="utf-8")
            self.shop.app.room.rules.reload(INSTRUCTOR)
        self.caps = policy["budgets"]

    @invariant()
    def count(self):
        self.seen["step"] += self.started
        self.started = True

    @invariant()
    def no_cap_is_exceeded(self):
        """A reload may put a cap below what is spent. Then the spend may not grow."""
        before, self.spent = self.spent, Counter()
        for call in self.shop.store.db.query("SELECT session_id, actor, day, cost FROM ledger"):
            owners = call["session_id"], call["actor"], "everyone", call["day"]
            self.spent.update(dict.fromkeys(zip(BUDGETS, owners, strict=True), call["cost"]))
        for (scope, owner), spent in self.spent.items():
            assert spent <= max(to_nanos(self.caps[scope]), before[scope, owner])

    @invariant()
    def the_ledger_equals_the_trace(self):
        store = self.shop.store
        billed = "SELECT cost FROM ledger WHERE session_id = ?"
        assert not store.ledger.open_reservations()
        assert not store.db.query("SELECT key FROM budgets WHERE held <> 0 OR pretended < 0")
        for shop in map(self.at, range(3)):
            traced = sum(step.cost for step in shop.steps())
            assert shop.budget.real_spent == traced
            assert traced == sum(call["cost"] for call in store.db.query(billed, shop.session))

    @invariant()
    def stock_is_conserved(self):
        sold = Counter()
        for order in (order for place in range(3) for order in self.at(place).orders):
            for item in order.items:
                sold[item.sku] += item.quantity
        assert {sku: sum(self.shop.stock(sku)) + sold[sku] for sku in STOCK} == STOCK

    @invariant()
    def an_approved_order_is_the_cart_that_was_approved(self):
        for shop in map(self.at, range(3)):
            approved = [order for order in shop.orders if order.approval_id]
            assert len({order.approval_id for order in approved}) == len(approved)
            for order in approved:
                approval = shop.store.approvals.find(order.approval_id)
                assert (approval.status, approval.cart.items) == ("approved", order.items)
                assert order.created_at < approval.expires_at

    @invariant()
    def every_request_had_a_valid_history(self):
        requests = self.shop.model.requests
        while requests:
            assert_valid(requests.pop().history)

    @invariant()
    def the_audit_alone_rebuilds_cart_orders_and_spend(self):
        for shop in map(self.at, range(3)):
            lines, orders, spent = {}, [], 0
            for entry in shop.audit:
                match entry.action:
                    case "cart.change":
                        lines[entry.after["sku"], entry.after["variant"]] = entry.after["quantity"]
                    case "order.place":
                        lines, orders = {}, [*orders, entry.after["id"]]
                    case "ledger.settle":
                        spent += to_nanos(entry.after["cost_usd"])
            assert sorted(shop.cart) == sorted((sku, n) for (sku, _), n in lines.items() if n)
            assert (orders, spent) == ([each.id for each in shop.orders], shop.budget.real_spent)


def test_the_rules_hold_in_any_order(engine):
    batch = settings(
        max_examples=min(50, max(1, STEPS // STEPS_PER_RUN)),
        stateful_step_count=STEPS_PER_RUN,
        database=None,
        deadline=None,
        phases=[Phase.generate],  # shrinking takes minutes, and 40 steps can be read as they are
        suppress_health_check=list(HealthCheck),
    )
    seen, seeds = Counter(), itertools.count(1000 * (engine == "postgres"))
    while seen["step"] < STEPS:
        machine = seed(next(seeds))(lambda: Workshop(engine, seen))
        run_state_machine_as_test(machine, settings=batch)
    print(engine, dict(seen))
    assert {"order.place", "ledger.settle", "spend.set", "restart"} <= set(seen)
    assert seen["question"] and seen["cart_changed"]
