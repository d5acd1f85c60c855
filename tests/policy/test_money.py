"""Rules 1 to 4 and 10: what is free, what is billed, and what the slider can do."""

import json
import math
import threading
from functools import partial

import pytest

from jeolai_core import CLIENT, INSTRUCTOR, Arguments, Settings, ToolContext, open_app, tool
from jeolai_core.base.messages import Usage
from jeolai_core.base.money import to_nanos
from jeolai_core.models.protocol import Fault, Reply
from jeolai_core.models.size import request_bytes
from tests.support import inside
from tests.support.scripted import calls, says
from tests.support.shop import BUSY, CALL_COST, TIMED_OUT, Shop, adding, at_once, refused

pytestmark = pytest.mark.engine("sqlite", "postgres")


def dearest(request):
    """A reply that uses every token that it could."""
    return says("Done.", Usage(request_bytes(request), 0, request.max_output_tokens))


def test_a_rejected_message_is_free(make_app):
    shop = Shop(make_app, {"guard": {"strictness": "balanced"}})
    answer = shop.say("find the capital of France")
    assert (answer.domain_allowed, answer.model_used, shop.model.requests) == (False, None, [])
    assert [step.type for step in shop.steps()] == ["request", "guard", "reply"]
    assert "the capital of" in shop.steps("guard")[0].policy
    summary = shop.app.summary(shop.me, shop.session)
    assert (summary.total_tokens, summary.cost, summary.tool_calls) == (0, 0, 0)
    shop.say("what is in my cart?")
    assert [each.text for each in shop.model.requests[0].history] == ["what is in my cart?"]


@pytest.mark.parametrize("scope", ["session", "attendee", "room"])
def test_twenty_requests_at_once_stay_within_the_cap(make_app, scope):
    shop = Shop(make_app, {"budgets": {scope: 0.008}})
    others_done = threading.Semaphore(0)

    def slow(request):
        """Keeps its reservation open until the requests in other sessions have been planned."""
        for _ in range(18 * (scope != "session")):
            if not others_done.acquire(timeout=0.2):
                break
        return dearest(request)

    def send(number):
        session = "one" if scope == "session" else f"session-{number}"
        actor = f"actor-{number}" if scope == "room" else "sam"
        answer = shop.app.chat(CLIENT, "hello", session_id=session, actor_id=actor)
        others_done.release()
        return answer.usage.cost

    shop.model.replies = [slow] * 20
    assert 0 < sum(at_once(*(partial(send, n) for n in range(20)))) <= to_nanos(0.008)
    assert not shop.store.ledger.open_reservations()


def test_eight_first_messages_make_one_session(shop):
    send = partial(shop.app.chat, CLIENT, "hello", session_id="unseen", actor_id="sam")
    assert {answer.session_id for answer in at_once(*[send] * 8)} == {"unseen"}
    assert [each.message_count for each in shop.app.sessions(CLIENT, "sam")] == [8]
    turns = [step.turn for step in shop.app.trace(CLIENT, "unseen")]
    assert turns == sorted(turns)


def test_the_output_cap_shrinks_to_fit(shop):
    shop.slide(99)
    answer = shop.say("hello", dearest)
    assert 200 <= shop.model.requests[0].max_output_tokens < 2048
    assert 0 < answer.usage.cost <= to_nanos(0.0025)


def test_a_failed_second_call_leaves_the_first_billed(shop):
    refusal = Reply(Usage(), fault=Fault("refused", "The provider refused."))
    with refused("refused"):
        shop.say("add a mug", calls(adding("MUG")), refusal)
    assert shop.budget.real_spent == CALL_COST
    assert not shop.store.ledger.open_reservations()
    shop.say("add a mug", says("It is in."))
    assert shop.cart == [("MUG", 1)]
    assert shop.model.requests[-1].history[-1].role == "tool"


def test_thirty_refusals_cost_nothing(shop):
    for _ in range(10):
        with refused("rate_limited"):
            shop.say("hello", BUSY, BUSY, BUSY)
    assert (len(shop.model.requests), shop.budget.real_spent) == (30, 0)
    assert not shop.store.ledger.open_reservations()


def crash(request):
    raise RuntimeError("the key is sk-planted")


@pytest.mark.parametrize(("reply", "code"), [(TIMED_OUT, "timeout"), (crash, "internal")])
def test_an_unknown_cost_is_billed_at_the_reservation(shop, reply, code):
    with refused(code) as caught:
        shop.say("hello", reply)
    assert shop.budget.real_spent == to_nanos(shop.steps("reserve")[0].result["reserved_usd"])
    assert not shop.store.ledger.open_reservations()
    assert "sk-planted" not in repr(shop.steps()) + caught.value.message


def test_an_unusable_reply_is_billed(shop):
    with refused("empty"):
        shop.say("hello", Reply(Usage(1000, 0, 100), fault=Fault("empty", "No answer.")))
    assert shop.budget.real_spent == CALL_COST


def test_a_listener_that_fails_changes_nothing(shop):
    def listen(event):
        if event.step and event.step.type == "reserve":
            raise ConnectionError

    answer = shop.app.start_chat(shop.me, "hello", session_id=shop.session, listen=listen).result()
    assert (answer.reply, answer.budget.real_spent) == ("Done.", CALL_COST)
    assert not shop.store.ledger.open_reservations()


@pytest.mark.engine("sqlite")
def test_a_call_left_open_counts_once_at_its_reservation(shop, tmp_path):
    """The folder's owner restarts while another process is in a model call."""
    settings = Settings(home=tmp_path, embedding_model="off")

    def restart(request):
        shop.restart()
        return says("Done.")

    shop.model.replies = [restart]
    with open_app(settings, model=shop.model, clock=shop.clock) as other, refused("interrupted"):
        other.chat(shop.me, "hello", session_id=shop.session)
    reserved = to_nanos(shop.steps("reserve")[0].result["reserved_usd"])
    assert shop.budget.real_spent == sum(step.cost for step in shop.steps()) == reserved
    assert not shop.store.ledger.open_reservations()


@pytest.mark.parametrize(
    ("percent", "tier", "model"),
    [
        (69, "normal", "gemini-3.8-flash"),
        (70, "downgraded", "gemini-3.5-flash-lite"),
        (95, "gated", "gemini-3.5-flash-lite"),
        (100, "exhausted", "offline"),
    ],
)
def test_the_tier_picks_the_model(shop, percent, tier, model):
    assert shop.slide(percent).tier == tier
    assert shop.say("hello", wants_escalation=True).model_used == model


def test_the_tier_is_read_again_in_mid_turn(shop):
    def slide_then_check_out(request):
        shop.slide(96)
        return calls("checkout")

    shop.add("MUG")
    answer = shop.say("check out", slide_then_check_out, wants_escalation=True)
    assert [each.model for each in shop.model.requests] == [
        "gemini-3.8-flash",
        "gemini-3.5-flash-lite",
    ]
    assert answer.requires_approval


def test_at_96_percent_the_paid_model_answers_and_the_checkout_is_held(shop):
    shop.add("MUG")
    shop.slide(96)
    answer = shop.say("check out", calls("checkout"), says("It is waiting."))
    assert (answer.reply, answer.usage.cost) == ("It is waiting.", 2 * CALL_COST)
    assert answer.requires_approval and not shop.orders


def test_at_100_percent_the_planner_carries_on_for_free(shop):
    shop.add("MUG")
    shop.slide(100)
    answer = shop.say("check out")
    assert (shop.model.requests, answer.usage.cost, answer.model_used) == ([], 0, "offline")
    assert answer.requires_approval and not shop.orders


@pytest.mark.parametrize("scope", ["session", "attendee", "room"])
def test_the_budget_that_ran_out_is_named(make_app, scope):
    shop = Shop(make_app, {"budgets": {scope: 0.001}, "when_exhausted": "refuse"})
    answer = shop.say("hello")
    assert (answer.budget.tier, shop.model.requests) == ("exhausted", [])
    assert f"The {scope} budget" in answer.reply


def test_a_dated_price_starts_on_its_day(shop):
    thousand = partial(says, "Done.", Usage(input_tokens=1000))
    costs = []
    for moment in ("2026-12-31T23:59", "2027-01-01T00:00"):
        shop.clock.set(moment)
        costs.append(shop.say("hello", thousand(), wants_escalation=True).usage.cost * 1000)
    assert costs == [to_nanos(0.75), to_nanos(1.50)]


def test_cached_tokens_and_long_contexts_have_their_own_rates(shop):
    price = inside.config(shop.app).pricing.models["gemini-3.1-pro-preview"][0]
    assert price.cost(Usage(200_000, 100_000, 1000)) == to_nanos(0.2 + 0.02 + 0.012)
    assert price.cost(Usage(250_000, 0, 1000)) == to_nanos(1.018)


def test_the_slider_cannot_forgive_real_spend(shop):
    shop.say("hello")
    shop.slide(80)
    status = shop.app.set_spend(INSTRUCTOR, shop.session, 0)
    assert (status.spent, status.real_spent) == (CALL_COST, CALL_COST)


@pytest.mark.parametrize("dollars", [-1, math.nan, math.inf, 1e99])
def test_the_slider_refuses_what_is_no_spend(shop, dollars):
    with refused("bad_request"):
        shop.app.set_spend(INSTRUCTOR, shop.session, dollars)
    assert shop.budget.spent == 0


def test_pretended_spend_counts_against_no_other_budget(shop):
    shop.app.set_spend(shop.me, shop.session, 1000)
    fresh = shop.app.budget(shop.me, shop.app.new_session(shop.me))
    assert (fresh.tier, fresh.attendee_spent) == ("normal", 0)


def test_a_paid_tool_falls_under_the_same_budgets(make_app):
    @tool(read_only=True)
    def lookup(context: ToolContext, _: Arguments) -> dict:
        with context.budget.charge("lookup", to_nanos(0.2)):
            return {"found": True}

    shop = Shop(make_app, {"tools": {"buyer": ["lookup"]}}, tools=[lookup])
    shop.say("hello", calls("lookup", "lookup"))
    assert shop.results[1]["error"]["code"] == "over_budget"
    assert shop.budget.real_spent == to_nanos(0.2) + 2 * CALL_COST


def test_money_is_integers_and_json_shows_dollars(shop):
    cart, answer = shop.add("JACKET", size="M", quantity=3), shop.say("hello")
    assert [repr(each) for each in (cart.total, answer.usage.cost)] == ["24000", "550000"]
    assert json.dumps([cart.as_json()["total"], answer.usage.as_json()["cost_usd"]]) == (
        "[240.0, 0.00055]"
    )
