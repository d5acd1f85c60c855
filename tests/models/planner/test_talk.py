"""Remarks, buttons, kits and questions: what the planner does with loose talk."""

import re

import pytest

from jeolai_core import CLIENT
from jeolai_core.models.planner import understanding
from tests.support import SHARED, needs_shared
from tests.support.shopping import NO_GUARD, talk

TENT, FLEECE = "Weekender Dome Tent", "Hearthside Fleece Jacket"


def total_in(reply):
    return float(re.search(r"total is \*\*\$([\d.]+)", reply)[1])


@pytest.mark.parametrize(
    ("request_", "remark", "cart"),
    [
        ("add the Weekender tent", "there will be 3 of us", [(TENT, 1)]),
        ("add the Hearthside in L", "my wife is a small", [(FLEECE, "L", 1)]),
        ("add the Hearthside in L", "it's a small gift for my dad", [(FLEECE, "L", 1)]),
        ("add the Hearthside in L", "does it run small?", [(FLEECE, "L", 1)]),
        ("add the Weekender tent", "what if I made it 2?", [(TENT, 1)]),
    ],
)
def test_a_remark_changes_nothing(shop, request_, remark, cart):
    assert talk(shop, request_, remark)[1] == cart


@pytest.mark.parametrize(("answer", "cart"), [("yes", [(TENT, 2)]), ("no", []), ("thanks", [])])
def test_what_may_be_a_request_gets_a_question_that_a_yes_answers(shop, answer, cart):
    reply, before = talk(shop, "maybe add two Weekenders")
    assert (reply, before) == (f"Shall I add 2 × **{TENT}** to your cart?", [])
    assert talk(shop, "maybe add two Weekenders", answer)[1] == cart


@pytest.mark.parametrize(("chance", "asks", "quantity"), [(0.9, 0, 0), (0.5, 1, 1), (0.2, 0, 1)])
def test_the_classifier_s_doubt_decides_between_acting_asking_and_nothing(
    shop, monkeypatch, chance, asks, quantity
):
    real = understanding.intents_of

    def doubtful(words, embedder):
        return dict.fromkeys(real(words, embedder), 0.0) | {"remove": chance, "remark": 1 - chance}

    monkeypatch.setattr(understanding, "intents_of", doubtful)
    reply, cart = talk(shop, "add the Weekender", "the tent can take a hike")
    assert (reply.count("Shall I remove"), len(cart)) == (asks, quantity)


def test_a_size_said_of_a_list_goes_with_what_is_picked_from_it(shop):
    turns = ["a rain jacket for my wife", "she's a medium", "add the Drizzlewood"]
    assert talk(shop, *turns)[1] == [("Drizzlewood Rain Jacket", "M", 1)]


def test_the_cheaper_one_is_one_of_the_two_in_view(shop):
    turns = ["compare the Dayrambler 22 and 32", "cheaper one is fine, I'll take it"]
    assert talk(shop, *turns)[1] == [("Dayrambler 22 Daypack", 1)]


def test_that_is_what_a_button_added_last(shop):
    _, cart = talk(shop, "add the Glowworm 300", {"product": "Glowworm 600"}, "oops, remove that")
    assert cart == [("Glowworm 300 Headlamp", 1)]


def test_a_button_answers_the_open_question(shop):
    kit = "boots and a fleece jacket under $150"
    reply, cart = talk(shop, kit, "yes")
    assert reply.count("Which size") == 2 and cart == []
    reply, cart = talk(shop, kit, "yes", {"product": "Firstmile", "size": "9"}, "M")
    assert "Which size" not in reply
    assert cart == [("Firstmile Hiking Boots", "9", 1), (FLEECE, "M", 1)]


def test_taking_a_kit_skips_what_its_card_added(shop):
    _, cart = talk(shop, "a tent and a stove under $140", {"product": "Weekender"}, "add the kit")
    assert cart == [(TENT, 1), ("Sparrow Canister Stove", 1)]


def test_a_kit_has_quantities_and_stays_in_its_budget(shop):
    reply, cart = talk(shop, "a tent, two sleeping bags and two pads for under $400", "yes")
    assert [line[-1] for line in cart] == [1, 2, 2] and total_in(reply) <= 400


def test_a_kit_names_what_the_shop_lacks(shop):
    assert "We have no kayak" in talk(shop, "a tent, a kayak and a stove")[0]


def test_about_so_much_is_a_kit_s_limit(shop):
    reply, _ = talk(shop, "a camping kit", "about $250")
    assert "within your budget" in reply and 200 < total_in(reply) <= 250


def test_a_kit_over_its_budget_is_not_taken_by_a_yes(shop):
    assert talk(shop, "a tent and a sleeping bag for $40 total", "yes")[1] == []


def test_a_kit_can_be_edited_and_then_taken(shop):
    edits = [
        "without the stove",
        "without the kayak",
        "add a headlamp to the kit",
        "make it two pads",
    ]
    _, cart = talk(shop, "a tent, a stove and a pad under $200", *edits, "yes please")
    kinds = [(line[0].split()[-1], line[-1]) for line in cart]
    assert kinds == [("Tent", 1), ("Pad", 2), ("Headlamp", 1)]


def test_the_first_one_is_the_first_of_the_list(shop):
    need = "I need something to keep the rain off"
    first = re.search(r"1\. \*\*(.+?)\*\*", talk(shop, need)[0])[1]
    reply, _ = talk(shop, need, "add the first one")
    assert first in reply


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("how many people does it sleep?", "Its listing says “2-person”"),
        ("is it easy to pitch?", "five minutes"),
        ("how do I wash it?", "The listing does not say"),
        ("can I return it?", "30 days"),
        ("can I pay by credit card?", "terms do not say"),
        ("what happens if I check out?", "asks you to confirm"),
    ],
)
def test_a_question_is_answered_from_the_listing_or_the_terms(shop, question, said):
    assert said in talk(shop, "tell me about the Weekender", question)[0]


def test_a_human_is_the_shop_s_contact(shop, make_app):
    assert "has given me no contact" in talk(shop, "I want to talk to a human")[0]
    app = make_app(policy={"shop": {"contact": "Call 555 0100, 9 to 5."}})
    assert "555 0100" in talk(app, "I want to talk to a human")[0]


@pytest.mark.parametrize(
    "message",
    ["thanks so much!", "wow", "haha fair enough", "hello there", "that makes sense", "🙂"],
)
def test_small_talk_calls_no_tool(shop, message):
    session = shop.new_session(CLIENT)
    assert shop.chat(CLIENT, message, session_id=session).reply
    assert [step.name for step in shop.trace(CLIENT, session) if step.type == "tool"] == []


def test_more_goes_on_down_the_list(shop):
    first, more = (
        set(re.findall(r"\*\*(.+?)\*\*", talk(shop, *turns)[0]))
        for turns in (["jackets"], ["jackets", "show me more"])
    )
    assert more and not first & more


@needs_shared
@pytest.mark.parametrize(
    ("file", "messages", "word", "count"),
    [
        ("magento-luma.csv", ["show me pants"], "Pant", 5),
        ("magento-luma.csv", ["show me pants", "show me hoodies"], "Hoodie", 5),
        ("woocommerce-sample.csv", ["show me all hoodies"], "Hoodie", 3),
    ],
)
def test_a_kind_lists_its_products_in_other_catalogs(make_app, file, messages, word, count):
    app = make_app(catalog=SHARED / "catalogs" / file, files={"policy.yaml": NO_GUARD})
    assert talk(app, *messages)[0].count(word) >= count
