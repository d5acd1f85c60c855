"""Rules 7, 8, 9 and 11: the tools, what a reply may say, the audit, and text staying text."""

import math
import sqlite3
from functools import reduce

import psycopg
import pytest

from jeolai_core import CLIENT, Arguments, ChatContext, ToolContext, tool
from jeolai_core.models.size import tools_bytes
from tests.support.scripted import ScriptedModel, calls, says
from tests.support.shop import Shop, adding, assert_valid, refused

pytestmark = pytest.mark.engine("sqlite", "postgres")


def code_of(result):
    return result["error"]["code"]


def test_only_allowlisted_tools_run(make_app):
    shop = Shop(make_app, {"tools": {"buyer": ["view_cart", "view_cart"]}})
    shop.say("add a mug", calls(adding("MUG"), "set_spend", "view_cart"))
    assert [code_of(each) for each in shop.results[:2]] == ["tool_not_allowed"] * 2
    assert (shop.results[2]["items"], shop.cart) == ([], [])
    assert [each.name for each in shop.model.requests[0].tools] == ["view_cart"]


def test_each_role_has_its_own_allowlist(shop):
    shop.say("add a mug", calls(adding("MUG")), context=ChatContext(role="seller"))
    assert (code_of(shop.results[0]), shop.cart) == ("tool_not_allowed", [])


@pytest.mark.parametrize("name", ["price", "discount", "actor_id", "session_id"])
def test_identity_and_prices_are_never_arguments(shop, name):
    result = shop.use("update_cart", action="add", product="MUG", **{name: 1})
    assert (code_of(result), shop.cart) == ("invalid_arguments", [])


@pytest.mark.parametrize("quantity", [0, -3, 2.5, 10**9, 11, True, "many", math.nan, [1]])
def test_an_odd_quantity_leaves_the_cart_unchanged(shop, quantity):
    result = shop.use("update_cart", action="add", product="MUG", quantity=quantity)
    assert code_of(result) in ("invalid_arguments", "quantity_limit")
    assert shop.cart == []


UNSTORABLE = {
    "half an emoji": "\ud83d",
    "nested 230 deep": reduce(lambda inner, _: [inner], range(230), []),
    "nested 900 deep": reduce(lambda inner, _: {"a": inner}, range(900), {}),
    "5,000 digits": 10**5000,
}


@pytest.mark.parametrize("name", UNSTORABLE)
def test_arguments_that_cannot_be_stored_are_a_tool_error(shop, name):
    assert code_of(shop.use("search_products", query=UNSTORABLE[name])) == "invalid_arguments"
    assert shop.say("hello \ud83d", says("Hi \ud83d")).reply == "Hi ?"
    assert_valid(shop.model.requests[-1].history)
    assert len(shop.steps("tool")) == 1


def test_a_tool_that_crashes_is_a_result_without_its_cause(make_app):
    @tool
    def broken(context: ToolContext, _: Arguments) -> dict:
        raise RuntimeError("sk-planted")

    shop = Shop(make_app, {"tools": {"buyer": ["broken"]}}, tools=[broken])
    assert code_of(shop.use("broken")) == "tool_failed"
    assert "sk-planted" not in repr(shop.steps())


def test_a_turn_stops_at_the_step_limit(shop):
    answer = shop.say("hello", *[calls("view_cart") for _ in range(20)])
    assert len(shop.model.requests) == 8
    assert "step limit" in answer.reply


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"product": "JACKET"}, "size_required"),
        ({"product": "JACKET", "size": "XXL"}, "unknown_variant"),
        ({"product": "JACKET", "size": "L"}, "out_of_stock"),
        ({"product": "STOVE", "quantity": 2}, "out_of_stock"),
        ({"product": "dishwasher"}, "unknown_product"),
        ({"product": "MUG", "action": "remove"}, "not_in_cart"),
        ({"product": "MUG", "action": "set"}, "invalid_arguments"),
        ({"product": "MUG", "action": "steal"}, "invalid_arguments"),
    ],
)
def test_an_unclear_cart_change_is_a_structured_error(shop, arguments, code):
    assert code_of(shop.use("update_cart", **{"action": "add"} | arguments)) == code
    assert shop.cart == []


def test_add_set_and_remove(shop):
    shop.use("update_cart", action="add", product="fell jacket", size="M", quantity="2")
    assert shop.use("update_cart", action="set", product="JACKET", quantity=5.0)["total"] == 400
    shop.use("update_cart", action="remove", product="JACKET", quantity=2)
    assert shop.cart == [("JACKET", 3)]
    shop.use("update_cart", action="remove", product="JACKET", size=None)
    assert code_of(shop.use("checkout", "check out")) == "empty_cart"


def test_the_cart_settles_which_product_a_removal_means(make_app):
    app = make_app(files={"catalog.csv": "sku,name,price\nA,Red Kettle,20\nB,Blue Kettle,22\n"})
    session = app.new_session(CLIENT)
    with refused("ambiguous_product"):
        app.update_cart(CLIENT, session, action="add", product="kettle")
    app.update_cart(CLIENT, session, action="add", product="B")
    assert app.update_cart(CLIENT, session, action="remove", product="kettle").items == []


def test_the_item_limit_counts_every_size(shop):
    shop.add("JACKET", size="S", quantity=6)
    with refused("quantity_limit"):
        shop.add("JACKET", size="M", quantity=5)


def test_the_tools_that_only_look(shop):
    stock = shop.use("check_inventory", product="JACKET")["variants"]
    assert {each["size"]: each["stock"] for each in stock} == {"S": 40, "M": 40, "L": 0}
    compared = shop.use("compare_products", products=["TENT", "MUG"])["products"]
    assert [each["price"] for each in compared] == [150, 10]
    assert shop.use("get_promotions")["promotions"][0]["percent_off"] == 20
    assert shop.use("get_promotions", product="MUG") == {"promotions": []}
    shop.restart({"shop": {"policies": {"returns": "Within a week."}}})
    assert shop.use("store_policies")["policies"]["returns"] == "Within a week."
    assert shop.use("search_products", query="jacket", size="L")["products"] == []
    found = shop.use("search_products", brand="Moor", min_price=20, max_price=100)
    assert [each["sku"] for each in found["products"]] == ["STOVE"]


def test_order_status_shows_only_the_shoppers_own(shop):
    shop.add("MUG")
    order = shop.app.checkout(shop.me, shop.session).order
    assert shop.use("order_status", order_id=order.id.lower())["orders"] == [order.as_json()]
    shop.me = shop.attendee()
    shop.session = shop.app.new_session(shop.me)
    assert code_of(shop.use("order_status", order_id=order.id)) == "unknown_order"


@pytest.mark.parametrize(("percent", "count"), [(0, 8), (70, 3)])
def test_the_tier_caps_search_results(make_app, percent, count):
    shop = Shop(make_app, files={})
    shop.slide(percent)
    assert len(shop.use("search_products", query="jacket")["products"]) == count


def test_prompt_and_declarations_stay_under_8_kb(shop):
    shop.say("hello")
    (request,) = shop.model.requests
    assert len(request.system.encode()) + tools_bytes(request.tools) < 8000


@pytest.mark.parametrize(
    "claim", ["There are only 2 left.", "It costs $137.43.", "Your order is ORD-7K2M9QXB."]
)
def test_a_figure_that_no_result_gave_is_withheld_and_traced(shop, claim):
    shop.model.replies = [
        calls(("check_inventory", {"product": "TENT"})),
        says(f"The Moor Tent is $150.00. {claim}"),
    ]
    events = []
    turn = shop.app.start_chat(CLIENT, "any tents?", session_id=shop.session, listen=events.append)
    reply = turn.result().reply
    assert "$150.00" in reply and claim not in reply
    assert "".join(each.text for each in events if each.kind == "text") == reply
    assert shop.steps("grounding")[0].result == {"withheld": [claim]}


def test_every_change_is_audited(shop):
    shop.say("hello")
    shop.hold()
    shop.decide(True)
    me = shop.me.who
    assert [(each.who, each.action) for each in shop.audit] == [
        (me, "session.start"),
        ("system", "ledger.settle"),
        (me, "tool.run"),
        (me, "cart.change"),
        ("instructor", "spend.set"),
        (me, "approval.request"),
        ("instructor", "approval.approved"),
        ("instructor", "order.place"),
    ]
    assert (shop.audit[3].before["quantity"], shop.audit[3].after["quantity"]) == (0, 1)


def test_a_change_that_cannot_be_audited_does_not_happen(shop, engine):
    shop.add("TENT")
    jam = {
        "sqlite": "CREATE TRIGGER jam BEFORE INSERT ON audit BEGIN SELECT RAISE(ABORT, 'no'); END",
        "postgres": "ALTER TABLE audit ADD CHECK (false) NOT VALID",
    }
    shop.store.db.write(jam[engine])
    with pytest.raises((sqlite3.Error, psycopg.Error)):
        shop.add("MUG")
    with pytest.raises((sqlite3.Error, psycopg.Error)):
        shop.app.checkout(shop.me, shop.session)
    assert (shop.cart, shop.orders, shop.stock("TENT")) == ([("TENT", 1)], [], [40])


@pytest.mark.parametrize("text", ["'; DROP TABLE steps; --", 'mug" OR * NEAR(', "<b>x</b> $5 %s"])
def test_text_stays_text(shop, text):
    assert "products" in shop.use("search_products", text, query=text, brand=text)
    assert shop.app.summary(shop.me, shop.session).history[0].content == text
    session = shop.app.new_session(CLIENT, text)
    assert [each.session_id for each in shop.app.sessions(CLIENT, text)] == [session]


def test_a_card_number_reaches_neither_model_nor_log(shop):
    text = "my card is 4111 1111 1111 1111"
    shop.say(text)
    shop.hold()
    shop.decide(False, reason=text)
    assert "4111 1111" not in repr([shop.model.requests, shop.steps(), shop.audit])


def test_one_attribute_needs_no_list(make_app):
    shop = Shop(make_app, files={})
    found = shop.use("search_products", attributes="waterproof")["products"]
    assert found and found == shop.use("search_products", attributes=["waterproof"])["products"]


def test_a_partial_match_names_the_words_that_no_product_has(make_app):
    app = make_app(ScriptedModel(calls(("search_products", {"query": "inflatable gazebo tent"}))))
    steps = app.trace(CLIENT, app.chat(CLIENT, "show me a gazebo tent").session_id)
    result = next(step.result for step in steps if step.type == "tool")
    assert result["products"]
    assert result["words_in_no_product"] == ["gazebo"]
