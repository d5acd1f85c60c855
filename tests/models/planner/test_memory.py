"""What the planner remembers, how it uses a size, and what it does for a seller."""

import pytest

from jeolai_core import CLIENT, ChatContext
from tests.support.shopping import ACTORS


class Person:
    def __init__(self, app, role):
        self.app, self.actor, self.context = app, next(ACTORS), ChatContext(role=role)

    def visit(self, *messages):
        """A new session. Returns its last reply, and keeps each tool's last arguments."""
        self.session = self.app.new_session(CLIENT, self.actor)
        for message in messages:
            answer = self.app.chat(CLIENT, message, session_id=self.session, context=self.context)
        steps = self.app.trace(CLIENT, self.session)
        assert [step.result for step in steps if step.name in ("withheld", "step_limit")] == []
        self.calls = {step.name: step.arguments for step in steps if step.type == "tool"}
        return answer.reply

    @property
    def facts(self):
        return [each.fact for each in self.app.memories.list(CLIENT, self.actor)]

    @property
    def sizes_in_cart(self):
        return [item.size for item in self.app.cart(CLIENT, self.session).items]


@pytest.fixture
def buyer(shop):
    return Person(shop, "buyer")


@pytest.fixture
def seller(shop):
    return Person(shop, "seller")


def facts_in(buyer, message):
    buyer.visit(message)
    return [(each.fact, each.category) for each in buyer.app.memories.list(CLIENT, buyer.actor)]


@pytest.mark.parametrize(
    ("message", "fact", "category"),
    [
        ("I wear size 9 shoes", None, "size_fit"),
        ("my shoe size is 10 now", None, "size_fit"),
        ("I have wide feet", None, "size_fit"),
        ("Change my jacket size to L", None, "size_fit"),
        ("I'm a 10, not a 9", None, "size_fit"),
        ("My sizes: shoes 9, jacket L", None, "size_fit"),
        ("I hate red", None, "preference"),
        ("I live in Quận 1", None, "profile"),
        ("I live in Denver, Colorado", None, "profile"),
        ("The boots I bought were too tight", None, "feedback"),
        ("Could you remember that I'm left-handed?", "I'm left-handed", "profile"),
        ("Show me socks. By the way, I can't stand wool!", "I can't stand wool", "preference"),
        ("I live in Oslo and need a parka", "I live in Oslo", "profile"),
        ("I'm a size 9 show me boots", "I'm a size 9", "size_fit"),
    ],
)
def test_a_statement_is_a_fact_in_its_own_words(buyer, message, fact, category):
    assert facts_in(buyer, message) == [(fact or message, category)]


@pytest.mark.parametrize(
    "message",
    [
        "I like the second one",
        "I love it",
        "I'd like size 9 boots",
        "I'm interested in size 9 boots",
        "I'll take a size 9",
        "do I wear size 9 shoes?",
        "can you remember my size?",
        "remember to add the Farbeam",
        "save this for later",
        "my budget is $200",
        "my jacket is from Norrvik",
        "I'm 6 foot 4",
        "I wear size 9 shoes, but don't remember that",
        "Our return window is 14 days",
    ],
)
def test_a_request_is_no_fact(buyer, message):
    assert facts_in(buyer, message) == []


@pytest.mark.parametrize(
    ("message", "size"),
    [
        ("show me hiking boots", "9"),
        ("cheapest running shoes", "9"),
        ("hiking boots in size 11", "11"),
        ("hiking boots in any size", None),
        ("boots for my wife", "7"),
        ("boots for my brother", None),
        ("kids' hiking shoes", None),
        ("show me jackets", None),
        ("hiking pants", None),
        ("socks", None),
        ("show me tents", None),
    ],
)
def test_a_size_said_once_filters_its_own_kind(buyer, message, size):
    buyer.visit("I wear size 9 shoes, and my wife wears size 7 shoes")
    reply = buyer.visit(message)
    assert buyer.calls["search_products"].get("size") == size
    assert ("remembered size" in reply) == (size in ("9", "7"))


def test_a_size_holds_from_the_message_that_gives_it(buyer):
    buyer.visit("I wear size 9 shoes")
    reply = buyer.visit("my shoe size is 10 now, show me boots")
    assert buyer.calls["search_products"]["size"] == "10"
    assert "That replaces “I wear size 9 shoes”" in reply
    buyer.visit("boots", "any size")
    assert "size" not in buyer.calls["search_products"]


def test_a_size_that_the_shop_lacks_hides_nothing(buyer):
    reply = buyer.visit("I wear size 42 shoes", "hiking boots")
    assert "Nothing like that comes in your remembered size" in reply and "Ridgewalker" in reply


def test_a_kit_takes_a_size_only_for_its_own_need(buyer):
    buyer.visit("I wear size 10 shoes")
    assert "10 for boots" in buyer.visit("boots, a jacket and a tent under $600")
    assert buyer.calls["recommend_bundle"]["sizes"] == ["10"]
    buyer.visit("women's boots and pants under $400", "add all of those")  # pants come in a 10 too
    assert "sizes" not in buyer.calls["recommend_bundle"] and buyer.sizes_in_cart == ["10"]


@pytest.mark.parametrize(
    ("messages", "sizes"),
    [
        (["add the Firstmile"], ["10"]),
        (["add the Firstmile in 8"], ["8"]),
        (["add the Larkspur pants"], []),
        (["add the Firstmile for my dad"], []),
        (["hiking boots for my wife", "add the first one"], []),
        (["tell me about the Firstmile", "I wear size 9 shoes"], []),
        (["add the Zephyr", "I wear a medium jacket"], ["M"]),
    ],
)
def test_adding_fills_in_only_the_shopper_s_own_size(buyer, messages, sizes):
    buyer.visit("I wear size 10 shoes")
    reply = buyer.visit(*messages)
    assert buyer.sizes_in_cart == sizes
    assert ("I took your remembered size" in reply) == (sizes == ["10"])


def test_questions_about_oneself_search_memory(buyer):
    assert "nothing about you" in buyer.visit("what do you remember?")
    buyer.visit("I wear size 9 shoes. My shirt size is M. I live in Quận 1")
    reply = buyer.visit("what's my shoe size?")
    assert "size 9" in reply and "shirt" not in reply and "search_memory" in buyer.calls
    assert "Quận 1" in buyer.visit("where do I live?")


def test_a_secret_is_refused_and_the_rest_is_done(buyer):
    reply = buyer.visit("remember my card 4111 1111 1111 1111 and show me tents")
    assert buyer.calls["remember_fact"]["fact"] == "my card [card number]"
    assert "I have not saved that" in reply and "Hollowpine" in reply and buyer.facts == []


@pytest.mark.parametrize(
    "messages", [["I'm 9 in shoes and small in jackets"], ["my shoe size is 8", "sorry, 9"]]
)
def test_a_size_said_loosely_or_corrected_is_the_one_that_is_used(buyer, messages):
    buyer.visit(*messages)
    buyer.visit("add the Firstmile")
    assert (buyer.sizes_in_cart, len(buyer.facts)) == (["9"], 1)


def test_a_bare_secret_is_not_kept_as_a_piece_of_its_mask(buyer):
    assert "I have not saved that" in buyer.visit("remember 4111 1111 1111 1111")
    assert buyer.facts == []


def test_dislikes_are_left_out_in_a_later_session_unless_asked_for(buyer):
    buyer.visit("I hate Norrvik", "I am allergic to wool")
    reply = buyer.visit("show me a base layer")
    assert "I left out wool" in reply and "Merino" not in reply
    reply = buyer.visit("show me rain shells")
    assert "I left out Norrvik" in reply and "Drizzlewood" in reply and "Stormline" not in reply
    assert "Stormline" in buyer.visit("show me Norrvik rain shells")


def test_a_size_change_goes_to_the_cart_if_the_garment_is_in_it(buyer):
    buyer.visit("add the Hearthside in M", "Change my jacket size to L")
    assert (buyer.sizes_in_cart, buyer.facts) == (["L"], [])


@pytest.mark.parametrize(
    ("message", "count"),
    [
        ("Change our return policy to 45 days", 1),
        ("Returns are accepted for 45 days and shipping is free over $50", 2),
        ("Our return window is 45 days. We offer free shipping over $50.", 2),
    ],
)
def test_each_of_a_seller_s_policies_is_saved(seller, message, count):
    seller.visit(message)
    assert len(seller.facts) == count


def test_without_the_tool_a_size_is_still_a_filter(make_app):
    buyer = Person(make_app(policy={"tools": {"buyer": ["search_products"]}}), "buyer")
    buyer.visit("I'm a size 9, show me boots")
    assert buyer.calls["search_products"]["size"] == "9"
    assert "not allowed to remember" in buyer.visit("remember that I hate red")


def test_a_partial_match_is_called_one(buyer):
    assert buyer.visit("show me a kevlar tent").startswith("I found no listing with “kevlar”.")
    assert buyer.visit("show me a dome tent").startswith("Here is what I found")


def test_a_seller_s_own_policy_comes_first_and_decides_a_dispute(seller):
    late = "A customer wants a refund after 3 weeks. What should I do?"
    assert "3 weeks is within the 30 days" in seller.visit(late)
    seller.visit("Our return window is 14 days", "We offer free shipping over $50")
    reply = seller.visit("what is our return policy?")
    assert reply.index("14 days") < reply.index("30 days") and "$50" not in reply
    assert "3 weeks is past the 14 days" in seller.visit(late)
    assert len(seller.facts) == 2


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ("A buyer says the parcel never arrived", "3 to 5 working days"),
        ("My customer's stove broke after a month", "two years"),
        ("How do I handle a chargeback?", "proof of delivery"),
        ("How many Stormline Rain Shell are in stock?", "0 in stock in size XXL"),
        ("Where is order ORD-AAAA1111?", "not those of your customers"),
        ("add a tent", "has no cart"),
        ("I want two Farbeams", "has no cart"),
        ("check out", "has no cart"),
    ],
)
def test_a_seller_s_questions(seller, message, said):
    assert said in seller.visit(message)
    assert seller.facts == []


def test_a_seller_is_never_offered_a_cart(seller):
    for message in ("tell me about the Farbeam", "cheapest tent", "hello"):
        assert "cart" not in seller.visit(message)
