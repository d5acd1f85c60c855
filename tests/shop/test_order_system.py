"""A shop's own last step of checkout, and its own order status."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.testclient import TestClient

from jeolai.api import create_api
from jeolai_core import CLIENT, INSTRUCTOR, JeolError, OrderSystem, Placed, open_app
from jeolai_core.app.hosting.tenants.admin import files_in
from jeolai_core.app.hosting.upkeep import delete_expired
from jeolai_core.store.expiring import DAY_S
from jeolai_core.workshop.room.variants import VariantChange
from tests.support.scripted import calls, says
from tests.support.shop import Shop, at_once, refused, room_audit
from tests.support.traces import traces

pytestmark = pytest.mark.engine("sqlite", "postgres")
LINK = "https://pay.shop.example/c/S3CR3T?x=1&y=2"
TAKEN = Placed(order_id="1042")


class BackEnd:
    """Gives its `answers` in turn, then takes every order. One may be an error or a function."""

    def __init__(self):
        self.answers, self.sent, self.statuses = [], [], {}

    def place(self, actor_id, order):
        self.sent.append(order)
        answer = self.answers.pop(0) if self.answers else TAKEN
        if isinstance(answer, Exception):
            raise answer
        return answer() if callable(answer) else answer

    @property
    def system(self):
        return OrderSystem(self.place, lambda actor_id: self.statuses.get(actor_id, {}))

    @property
    def keys(self):
        return [order.id for order in self.sent]


@pytest.fixture
def back():
    return BackEnd()


@pytest.fixture
def shop(make_app, back):
    return Shop(make_app, system=back.system)


def check_out(shop):
    return shop.app.checkout(shop.me, shop.session)


def in_chat(shop, reply="Done."):
    return shop.say("check out", calls("checkout"), says(reply))


def approved(shop):
    shop.slide(96)
    assert check_out(shop).status == "pending_approval"
    return shop.decide(True)


@pytest.mark.parametrize("way", [check_out, in_chat, approved])
def test_the_shop_gets_the_order_once_with_its_variant_ids(shop, back, way):
    shop.add("JACKET", size="M", quantity=2)
    order = way(shop).order
    (sent,) = back.sent
    assert [(item.variant_id, item.quantity) for item in sent.items] == [("JACKET:M", 2)]
    assert (order.id, order.shop_order_id, order.total) == (sent.id, "1042", 16000)
    assert (shop.orders, shop.cart, shop.stock("JACKET")) == ([order], [], [40, 38, 0])
    assert shop.steps("order")[-1].label == "Order 1042 placed for $160.00."


def test_consent_rules_and_approval_come_first(make_app, back):
    rules = [
        {"name": "a", "tool": "checkout", "when": "cart.total > 300", "then": "deny", "why": "No."},
        {"name": "b", "tool": "checkout", "when": "cart.total > 100", "then": "hold", "why": "Hm."},
    ]
    shop = Shop(make_app, {"rules": rules}, system=back.system)
    shop.add("MUG")
    assert shop.say("tell me about mugs", calls("checkout")).needs_confirmation
    shop.add("CAMERA")
    assert check_out(shop).status == "pending_approval"
    shop.decide(False)
    shop.add("CAMERA")
    with refused("rule_denied"):
        check_out(shop)
    assert back.sent == []


def test_code_shows_the_payment_link_and_no_model_reads_it(shop, back):
    back.answers = [Placed(payment_url=LINK)]
    shop.add("MUG")
    answer = in_chat(shop)
    shop.use("order_status")
    assert (answer.order.payment_url, answer.order.status) == (LINK, "awaiting payment")
    assert answer.actions[-1].text.endswith(f"for $10.00 awaits payment at {LINK}")
    read = [result.content for each in shop.model.requests[-1].history for result in each.results]
    assert len(read) == 2 and "S3CR3T" not in json.dumps(read)
    assert not any("S3CR3T" in each.text for each in shop.model.requests[-1].history)
    assert "S3CR3T" not in repr(shop.audit)


@pytest.mark.parametrize("way", [check_out, approved])
@pytest.mark.parametrize(
    ("failure", "code"),
    [
        (JeolError("We do not ship there."), "order_refused"),
        (TimeoutError("key=hunter2"), "order_unconfirmed"),
        (lambda: None, "order_unconfirmed"),
        (lambda: Placed(payment_url="javascript:alert(1)"), "order_unconfirmed"),
    ],
)
def test_a_failure_leaves_the_cart_whole(shop, back, way, failure, code):
    back.answers = [failure]
    shop.add("STOVE"), shop.add("JACKET", size="S", quantity=3)
    with refused(code) as caught:
        way(shop)
    assert "hunter2" not in caught.value.message + repr(shop.steps())
    assert (shop.cart, shop.orders) == ([("STOVE", 1), ("JACKET", 3)], [])
    assert shop.stock("STOVE") == [1 if code == "order_refused" else 0]
    assert way(shop).order.shop_order_id == "1042"
    assert (shop.stock("STOVE"), shop.stock("JACKET")) == ([0], [37, 40, 0])
    assert (back.keys[0] == back.keys[1]) == (code == "order_unconfirmed")


def test_a_model_cannot_send_it_twice_or_claim_that_it_worked(shop, back):
    back.answers = [TimeoutError()]
    shop.add("MUG")
    answer = shop.say(
        "check out", calls("checkout"), calls("checkout"), says("Your order has been placed.")
    )
    assert len(back.sent) == 1 and answer.order is None
    assert [each.status for each in answer.actions] == ["unknown"]
    assert "has been placed" not in answer.reply and shop.cart == [("MUG", 1)]


def test_the_key_outlasts_a_refusal_but_not_another_cart_or_a_day(shop, back):
    back.answers = [TimeoutError(), JeolError("Closed."), TimeoutError(), *[TimeoutError()] * 2]
    shop.add("MUG")
    for step in ["", "", "", "add", "wait"]:
        if step == "add":
            shop.add("MUG")
        if step == "wait":
            shop.clock.sleep(DAY_S + 1)
            delete_expired(shop.store)
        with pytest.raises(JeolError):
            check_out(shop)
    assert len(set(back.keys[:3])) == 1 and len(set(back.keys)) == 3


@pytest.mark.parametrize("way", [check_out, approved])
def test_a_refused_order_does_not_count_against_a_rule(make_app, back, way):
    when = "size(calls.filter(c, c.tool == tool)) >= 1"
    rule = {"name": "one", "tool": "checkout", "when": when, "then": "deny", "why": "One a day."}
    shop = Shop(make_app, {"rules": [rule]}, system=back.system)
    back.answers = [JeolError("Closed.")]
    shop.add("MUG")
    with refused("order_refused"):
        way(shop)
    assert way(shop).order


def test_racing_checkouts_send_one_order(shop, back):
    shop.add("MUG")
    outcomes = at_once(*[lambda: check_out(shop)] * 6)
    assert sum(not isinstance(each, JeolError) for each in outcomes) == len(back.sent) == 1


@pytest.mark.parametrize("route", ["checkout", "approve", "room"])
def test_no_transaction_is_open_during_the_step_even_under_an_idempotency_key(shop, back, route):
    api = create_api()
    api.state.jeolai = shop.app
    token = shop.app.sign_in.keys.instructor_token
    http = TestClient(api, headers={"Authorization": f"Bearer {token}", "Idempotency-Key": "k"})

    def write_from_another_thread():
        pool.submit(shop.add, "CAMERA").result(timeout=20)
        return TAKEN

    back.answers = [write_from_another_thread]
    held = shop.add("MUG") if route == "checkout" else shop.hold()
    path, body = {
        "checkout": lambda: (f"/checkout/{shop.session}", None),
        "approve": lambda: ("/approve", {"session_id": shop.session, "approved": True}),
        "room": lambda: ("/room/approvals", {"approval_ids": [held.id], "approved": True}),
    }[route]()
    with ThreadPoolExecutor(1) as pool:
        first, again = (http.post(path, json=body) for _ in range(2))
    assert '"shop_order_id":"1042"' in first.text and first.text == again.text
    assert (len(back.sent), shop.cart) == (1, [("CAMERA", 1)])


def test_what_was_added_during_a_failed_step_is_kept_and_must_be_seen(shop, back):
    def add_and_fail():
        adding = threading.Thread(target=shop.add, args=["CAMERA"])
        adding.start(), adding.join()
        raise JeolError("Closed.")

    back.answers = [add_and_fail]
    shop.add("MUG")
    with refused("order_refused"):
        check_out(shop)
    assert sorted(shop.cart) == [("CAMERA", 1), ("MUG", 1)]
    with refused("cart_changed"):
        check_out(shop)


def test_after_a_crash_the_cart_is_back_and_a_retry_has_the_same_key(shop, back):
    def die():
        raise SystemExit

    back.answers = [die]
    shop.add("STOVE")
    with pytest.raises(SystemExit):
        check_out(shop)
    assert shop.cart == []
    shop.restart(system=back.system)
    assert (shop.cart, shop.stock("STOVE"), len(back.sent)) == ([("STOVE", 1)], [0], 1)
    assert "may or may not exist" in shop.app.summary(CLIENT, shop.session).history[-1].content
    assert check_out(shop).order.id == back.keys[0] == back.keys[1]


def test_the_shop_has_the_last_word_on_status_and_only_of_the_shoppers_orders(shop, back):
    shop.add("MUG")
    own = check_out(shop).order
    back.statuses = {shop.me.actor_id: {"0977": "refunded", 1042: "shipped"}, "x": {"2000": "paid"}}
    listed = shop.use("order_status")["orders"]
    assert [(each["shop_order_id"], each["status"]) for each in listed] == [
        ("1042", "shipped"),
        ("0977", "refunded"),
    ]
    for number in ("#1042", own.id):
        assert shop.use("order_status", order_id=number)["orders"] == listed[:1]
    assert shop.use("order_status", order_id="2000")["error"]["code"] == "unknown_order"


@pytest.mark.parametrize(
    ("sentence", "stands"),
    [
        ("Order 1042 has been shipped.", True),
        ("Order 0977 has been refunded.", True),
        ("Order 1042 has been refunded.", False),
        ("Order 0977 has been shipped.", False),
    ],
)
def test_a_reply_may_give_the_shops_status_and_no_other(shop, back, sentence, stands):
    back.statuses = {shop.me.actor_id: {"0977": "refunded", "1042": "shipped"}}
    reply = shop.say("where are my orders", calls("order_status"), says(sentence)).reply
    assert (sentence in reply) == stands


def test_no_rehearsal_trial_or_other_tenant_reaches_the_shop(shop, back, tmp_path):
    def buy(app, session):
        app.update_cart(INSTRUCTOR, session, action="add", product="MUG")
        assert app.checkout(INSTRUCTOR, session).order.shop_order_id is None

    shop.app.tenants.admin.create("other", files_in(tmp_path))
    other = shop.app.tenants.open("other")
    buy(other, other.new_session(INSTRUCTOR))
    scratch = shop.app.settings.with_scratch_database(tmp_path / "scratch")
    with open_app(scratch, order_system=back.system) as trial:
        buy(trial, trial.new_session(INSTRUCTOR))
    shop.store.people.update("people", {"actor": shop.me.actor_id}, simulated=True)
    buy(shop.app, shop.session)
    assert back.sent == [] and "order.send" not in [each.action for each in room_audit(shop.app)]


def test_erasure_waits_for_the_step_and_leaves_no_link_or_number(shop, back):
    def try_to_erase():
        with refused("busy"):
            shop.app.privacy.erase(CLIENT, actor)
        return Placed(order_id="NR-77120", payment_url=LINK)

    actor, back.answers = shop.me.actor_id, [try_to_erase, TimeoutError()]
    shop.add("MUG"), in_chat(shop), shop.add("TENT")
    with refused("order_unconfirmed"):
        check_out(shop)
    held = shop.app.privacy.export(CLIENT, actor)
    assert (held["orders"][0]["payment_url"], len(held["handoffs"])) == (LINK, 1)
    shop.app.privacy.erase(CLIENT, actor)
    assert traces(shop.app, actor, shop.session, "S3CR3T", "NR-77120") == {}


def test_a_new_price_or_count_does_not_part_a_retry_from_its_key(shop, back):
    back.answers = [TimeoutError()]
    shop.add("STOVE")
    with refused("order_unconfirmed"):
        check_out(shop)
    assert "may or may not exist" in shop.use("order_status")["orders"][0]["status"]
    shop.app.room.variants.update(INSTRUCTOR, [VariantChange(id="STOVE", price=45, stock=0)])
    order = shop.app.checkout(shop.me, shop.session, expected_total=45).order
    assert back.keys == [order.id] * 2
    assert [each["status"] for each in shop.use("order_status")["orders"]] == ["placed"]


def test_a_response_that_is_stored_just_after_an_erasure_holds_nothing(shop, back):
    def order_then_erase(keep):
        text = check_out(shop).model_dump_json()
        shop.app.privacy.erase(CLIENT, shop.me.actor_id)
        keep(text)

    back.answers = [Placed(payment_url=LINK)]
    shop.add("MUG")
    shop.app.idempotency.slow(CLIENT, "k", "checkout", order_then_erase)
    assert traces(shop.app, shop.session, "S3CR3T") == {}
    with refused("erased"):
        shop.app.idempotency.slow(CLIENT, "k", "checkout", order_then_erase)
