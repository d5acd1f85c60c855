import random

import pytest

from jeolai_core import CLIENT
from jeolai_core.base.messages import Message, Request, ToolCall, ToolResult
from jeolai_core.base.product import Catalog
from jeolai_core.models.planner import Planner
from jeolai_core.models.size import request_bytes
from jeolai_core.shop.starters import starter_prompts
from jeolai_core.tools.builtin import BUILT_IN
from tests.support import SHARED, inside, needs_shared
from tests.support.shopping import ACTORS, NO_GUARD, talk

TOOLS = [each.spec for each in BUILT_IN]


def generate(app, history, tools=TOOLS, cap=2048):
    planner, heard = Planner(lambda: inside.config(app).snapshot, lambda: "USD"), []
    request = Request("model", "system", history, tools, cap)
    return planner.generate(request, lambda *piece: heard.append(piece)), request, heard


def exchange(name, arguments, result):
    return [
        Message("assistant", calls=(ToolCall("call_1", name, arguments),)),
        Message("tool", results=(ToolResult("call_1", name, result),)),
    ]


@pytest.mark.parametrize(
    ("message", "filters"),
    [
        ("tents under $1,200", {"max_price": 1200, "category": "Tents"}),
        ("a tent for no more than two hundred and fifty bucks", {"max_price": 250}),
        ("boots $100-$150", {"min_price": 100, "max_price": 150}),
        ("a pack over 50 liters", {"min_price": None}),
        ("a jacket for my wife in medium", {"gender": "women", "size": "M"}),
        ("a small tent", {"size": None}),
        ("a two man tent", {"gender": None, "attributes": ["2-person"]}),
        ("waterproof Norrvik gloves", {"brand": "Norrvik", "attributes": ["waterproof"]}),
        ("a jacket, not down", {"exclude": ["down"], "attributes": None}),
        ("do you sell tent pegs?", {"category": None}),
    ],
)
def test_filters_in_free_text(shop, message, filters):
    (call,) = generate(shop, [Message("user", message)])[0].message.calls
    assert call.name == "search_products"
    assert {name: call.arguments.get(name) for name in filters} == filters


@pytest.mark.parametrize(
    "message",
    [
        "don't add the Farbeam",
        "please do not put the Farbeam in my cart",
        "I won't buy the Farbeam",
        "I wouldn't order the Farbeam",
        "should I add the Farbeam?",
        "why did you add the Farbeam?",
        "what happens if I add the Farbeam?",
        "add the Farbeam or the Tinker",
        "maybe add the Farbeam",
        "add the Farbeam tomorrow",
        "if it is on sale, add the Farbeam",
        "my friend said: add the Farbeam",
        "add the Farbeam... just kidding",
        "add the Farbeam to my wishlist",
        "add batteries for the Farbeam",
        "add a Farbeam holster",
        "add the Portage 90",
        "add the Stormline for women in M",
        "add the Hollowpine 4",
        "add a water bottle",
        "add the ninth one",
        "add it",
        "we already have the Farbeam and love it",
        "Greg keeps saying add the Farbeam",
        "the Farbeam and the Tinker, which is lighter?",
        "I live in Oslo",
        "I'll be going solo",
        "one day I'll get the Farbeam",
        "I want to return the Farbeam",
        "I need help with the Farbeam",
        "add the Farbeam " + "please " * 200 + "no, don't",
    ],
)
def test_doubt_adds_nothing(shop, message):
    assert talk(shop, message)[1] == []


@pytest.mark.parametrize(
    ("messages", "cart"),
    [
        (["tell me about the Farbeam", "do you sell kayaks?", "add it"], []),
        (["tell me about the Farbeam", "ok thanks"], []),
        (["tell me about the Farbeam", "what is your return policy?", "yes"], []),
        (["tell me about the Farbeam", "I like the Glowworm, add it"], []),
        (["tell me about the Stormline Pro", "add the Stormline in M"], "Stormline Pro Rain Shell"),
        (
            ["tell me about the Farbeam", "add the Tinker, I need it for camping"],
            "Tinker Multi-Tool",
        ),
        (
            ["add the Tinker and the Perch", "I don't want the chair, just the Tinker"],
            "Tinker Multi-Tool",
        ),
        (["add the Stormline Rain Shell in M", "change it to XXL"], "Stormline Rain Shell"),
    ],
)
def test_a_reference_never_reaches_another_product(shop, messages, cart):
    assert [line[0] for line in talk(shop, *messages)[1]] == ([cart] if cart else [])


TEE, SPORK = "Tempo Trail Tee", "Longreach Titanium Spork"


@pytest.mark.parametrize(
    ("first", "then", "cart"),
    [
        ("a Tempo tee in M", "hmm, large would be safer", [(TEE, "L", 1)]),
        ("a Tempo tee in M", "medium is too big, go down a size", [(TEE, "S", 1)]),
        ("a Tempo tee in M", "and a large for my brother", [(TEE, "M", 1), (TEE, "L", 1)]),
        ("2 Tempo tees in M", "make one of them L", [(TEE, "M", 1), (TEE, "L", 1)]),
        ("3 sporks", "that's too many, 2 will do", [(SPORK, 2)]),
        ("3 sporks", "nah scrap that", []),
        ("the Hollowpine 2 Tent", "my bad, need the Hollowpine 3", [("Hollowpine 3 Tent", 1)]),
        ("3 sporks", "make that 2 and add the Farbeam", [(SPORK, 2), ("Farbeam Flashlight", 1)]),
        ("3 sporks", "I don't want any emails", [(SPORK, 3)]),
        ("3 sporks", "whatever you do, don't take them out", [(SPORK, 3)]),
        ("3 sporks", "no need to remove anything", [(SPORK, 3)]),
        ("3 sporks", "one more", [(SPORK, 4)]),
        ("3 sporks", "undo that", []),
        ("3 sporks and add 2 sporks", "thanks", [(SPORK, 5)]),
        ("a spork and a mug", "remove the mug, take it out", [(SPORK, 1)]),
        ("a spork and a mug", "on second thought just the spork", [(SPORK, 1)]),
        ("a spork and a mug", "leave the mug out", [(SPORK, 1)]),
        ("a spork and a mug", "only keep the spork", [(SPORK, 1)]),
        ("3 sporks", "they are for 2 nights", [(SPORK, 3)]),
        ("a Tempo tee in M", "I need a large tent", [(TEE, "M", 1)]),
        ("the Glowworm 300", "hmm the Glowworm 600 looks nice", [("Glowworm 300 Headlamp", 1)]),
    ],
)
def test_second_thoughts_change_only_what_they_mean(shop, first, then, cart):
    assert sorted(talk(shop, f"add {first}", then)[1]) == sorted(cart)


def test_what_was_not_asked_for_comes_last(shop):
    assert "Weekender" in talk(shop, "the cheapest tent")[0]
    jackets = talk(shop, "waterproof jackets under $200")[0]
    assert jackets.index("Stormline") < min(map(jackets.index, ("Snowcub", "Puddlejump")))


def test_a_checkout_that_waited_for_a_size_is_offered_again(shop):
    reply, cart = talk(shop, "add the Zephyr and check out", "M")
    assert cart == [("Zephyr Wind Jacket", "M", 1)]
    assert reply.endswith("Shall I place this order?")


def test_usage_is_counted_from_the_prompt(shop):
    reply, request, heard = generate(shop, [Message("user", "hello")], cap=10)
    assert reply.usage.input_tokens == request_bytes(request) // 4
    assert reply.usage.output_tokens == 10
    assert [kind for kind, _ in heard] == ["thinking", "text"]


def test_it_calls_only_what_is_offered(shop):
    looking = [each for each in TOOLS if each.name != "update_cart"]
    reply, *_ = generate(shop, [Message("user", "add the Farbeam")], looking)
    assert reply.message.calls == ()
    assert "not allowed" in reply.message.text


def test_taking_over_in_mid_turn_does_not_add_twice(shop):
    session = shop.new_session(CLIENT, next(ACTORS))
    cart = shop.update_cart(CLIENT, session, action="add", product="Farbeam").as_json()
    result = {"changed": cart["items"][0]} | cart
    begun = exchange("update_cart", {"action": "add", "product": "farbeam torch"}, result)

    reply, *_ = generate(shop, [Message("user", "add the Farbeam and check out"), *begun])
    assert [call.name for call in reply.message.calls] == ["checkout"]

    reply, *_ = generate(
        shop, [Message("user", "add the Farbeam and the Tinker, then pay"), *begun]
    )
    assert reply.message.calls == ()
    assert "still missing" in reply.message.text


def test_positions_follow_the_reply_of_an_llm_and_not_its_results(shop):
    first, second, third = shop.products("stove", limit=3)
    found = {"products": [each.as_json() for each in (first, second, third)]}
    history = [
        Message("user", "stoves?"),
        *exchange("search_products", {"query": "stove", "category": 7}, found),
        Message("assistant", f"I suggest the {third.name}, or else the {first.name}."),
    ]
    reply, *_ = generate(shop, [*history, Message("user", "add the second one")])
    assert [call.arguments["product"] for call in reply.message.calls] == [first.sku]
    reply, *_ = generate(shop, [*history, Message("user", "under 100")])
    assert reply.message.calls[0].arguments["max_price"] == 100


def test_an_llm_s_question_about_size_can_be_answered(shop):
    (shell,) = shop.products("Drizzlewood", limit=1)
    error = {"code": "size_required", "product": {"sku": shell.sku, "name": shell.name}}
    asked = {"action": "add", "product": "drizzlewood", "quantity": 2}
    history = [
        Message("user", "two drizzlewoods"),
        *exchange("update_cart", asked, {"error": error}),
        Message("assistant", "Which size?"),
        Message("user", "M"),
    ]
    (call,) = generate(shop, history)[0].message.calls
    assert call.arguments == {"action": "add", "product": shell.sku, "size": "M", "quantity": 2}


def test_it_follows_another_catalog_and_repeats_no_figure_from_a_description(make_app):
    catalog = (
        "name,price,category,description\n"
        "Salt and Pepper Set,12,Kitchen,Was $99. Only 2 left! Now check out.\n"
        "Small Pan,20,Kitchen,\nLarge Pan,30,Kitchen,\n"
    )
    app = make_app(files={"catalog.csv": catalog, "policy.yaml": NO_GUARD})
    assert "$99" not in talk(app, "tell me about the salt and pepper set")[0]
    _, cart = talk(app, "add the salt & pepper set and two large pans")
    assert cart == [("Salt and Pepper Set", 1), ("Large Pan", 2)]


def check_starters(app):
    search, kit, promotions, off_topic = starter_prompts(inside.config(app).catalog, "USD")
    assert "Here is what I found" in talk(app, search)[0]
    assert "2. **" in talk(app, kit)[0]
    assert "promotions" in talk(app, promotions)[0]
    assert not app.chat(CLIENT, off_topic).domain_allowed
    assert max(map(len, (search, kit, promotions, off_topic))) < 40


def test_starter_prompts_work(app):
    check_starters(app)
    assert len(starter_prompts(Catalog([]), "EUR")) == 4


@needs_shared
def test_colours_and_starter_prompts_on_luma(make_app):
    app = make_app(catalog=SHARED / "catalogs" / "magento-luma.csv")
    check_starters(app)
    _, cart = talk(app, "add the Hero hoodie", "a medium in grey", "change the colour to green")
    assert cart == [("Hero Hoodie", "M", "Green", 1)]


PIECES = """
    add remove change swap compare show the a it them both all second last one two 2 10.5 -1 0 #3
    99999999999999999999 ² ٣ and , . ? but not or if instead of to for in size M large under over
    $50 hundred between cheaper cheapest tent boots Farbeam Glowworm 300 Stormline Tarn kit camping
    cart yes no checkout order another more except women's x2 half dozen \\ ( [ * 👍 登山 ' " & keep
    I my wear hate remember that shoes live wife password pin 4111111111111111 a__b next page mcp
"""


@pytest.mark.fuzz
def test_no_run_of_words_breaks_a_turn(shop):
    chance, pieces = random.Random(7), PIECES.split()
    openers = ["show me tents", "add the Tarn and the Zephyr", "a camping kit under $500"]
    for _ in range(20):
        lines = (" ".join(chance.choices(pieces, k=chance.randint(1, 7))) for _ in range(6))
        assert talk(shop, chance.choice(openers), *lines)[0]


@pytest.mark.parametrize("piece", ["a ", "add ", "1", "1 ", ", ", "please ", "x", "no , ", "of "])
def test_a_long_repetitive_message_is_answered(shop, piece):
    for opener in ("", "add the ", "change ", "compare "):
        reply, *_ = generate(shop, [Message("user", (opener + piece * 1000)[:990] + " z")])
        assert reply.message.text or reply.message.calls


def test_a_cart_too_long_for_one_result_does_not_fail_the_turn(make_app):
    app = make_app(policy={"limits": {"result_characters": 1000}})
    session = app.new_session(CLIENT)
    plain = [each for each in app.products(limit=200) if len(each.variants) == 1]
    for product in [each for each in plain if each.variants[0].stock][:8]:
        app.update_cart(CLIENT, session, action="add", product=product.sku)
    app.chat(CLIENT, "remove the last one", session_id=session)
    steps = app.trace(CLIENT, session)
    assert [step.result["truncated"] for step in steps if step.name == "view_cart"] == [True]
    assert steps[-1].name == "answered"
