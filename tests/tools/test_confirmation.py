"""Rule 6: an order is what the shopper was shown and asked for."""

import threading

import pytest

from jeolai_core import CLIENT, ChatContext
from tests.support.scripted import calls, says
from tests.support.shop import BUSY, CATALOG, PROMOTIONS, adding, refused

pytestmark = pytest.mark.engine("sqlite", "postgres")

QUESTION = "Shall I place this order?"
DEARER = CATALOG.replace("200.00", "900.00")
WITHOUT_MUG = CATALOG.replace("MUG,Tin Mug,Kitchen,Moor,10.00,,A mug.,\n", "")
SELLER = ChatContext(role="seller")


def check_out(shop, message="check out"):
    return shop.say(message, calls("checkout"), says("All right."))


def press(shop, **more):
    return shop.app.checkout(shop.me, shop.session, **more)


def test_add_and_check_out_takes_one_confirmation_and_a_repeated_add_counts_once(shop):
    add = adding("CAMERA", quantity=1)
    answer = shop.say("Get me a camera and check out", calls(add, add, "checkout"), says("Ready."))
    listing = "In your cart:\n- 1 × Kite Camera at $200.00\nTotal: $200.00"
    assert answer.reply == f"Ready.\n\n{listing}\n\n{QUESTION}"
    assert answer.needs_confirmation and not shop.orders
    check_out(shop, "yes")
    assert [order.total for order in shop.orders] == [20_000]


def test_a_plain_request_takes_none(shop):
    shop.say("a camera, please", calls(adding("CAMERA")))
    shop.say("nice weather")
    assert check_out(shop).reply == "All right." and len(shop.orders) == 1


def test_code_asks_even_if_the_model_only_adds(shop):
    answer = shop.say("add a mug and check out", calls(adding("MUG")), says("Want to order?"))
    assert answer.reply.endswith(QUESTION)
    assert "A yes means checkout" not in shop.model.requests[-1].system
    check_out(shop, "yes")
    assert "A yes means checkout" in shop.model.requests[-1].system and len(shop.orders) == 1


def test_code_does_not_talk_over_a_question_about_the_size(shop):
    shop.add("MUG")
    answer = shop.say("add a jacket and check out", calls(adding("JACKET")), says("Which size?"))
    assert answer.reply == "Which size?" and not answer.needs_confirmation


def test_a_decline_never_leads_to_the_question(shop):
    shop.add("MUG")
    answer = shop.say("Hold off on the order", calls("checkout"), says("Want to see tents?"))
    assert answer.reply == "Want to see tents?" and not answer.needs_confirmation
    assert check_out(shop, "yes").needs_confirmation and not shop.orders


def test_a_yes_to_the_models_question_gets_codes_own(shop):
    shop.add("MUG")
    shop.say("I have all I need", says(QUESTION))
    assert "1 × Tin Mug at $10.00" in check_out(shop, "yes").reply and not shop.orders
    check_out(shop, "yes")
    assert len(shop.orders) == 1


def test_a_message_with_two_readings_gets_the_question(shop):
    shop.add("MUG")
    assert check_out(shop, "Could I confirm the order?").reply.endswith(QUESTION)
    assert not shop.orders


@pytest.mark.parametrize("then", ["yes", "check out"])
def test_a_message_that_was_sent_before_the_question_does_not_answer_it(shop, then):
    both_are_sent = threading.Event()
    first = calls(adding("CAMERA"), "checkout")
    shop.model.replies = [lambda _: both_are_sent.wait(30) and first, says("."), calls("checkout")]
    turns = [
        shop.app.start_chat(shop.me, message, session_id=shop.session)
        for message in ("add a camera and check out", then)
    ]
    both_are_sent.set()
    assert all(turn.result().reply.endswith(QUESTION) for turn in turns) and not shop.orders


@pytest.mark.parametrize(("failed", "orders"), [("yes", 1), ("is it heavy?", 0)])
def test_the_question_outlasts_only_a_yes_that_failed(shop, failed, orders):
    shop.say("add a mug and check out", calls(adding("MUG"), "checkout"))
    with refused("rate_limited"):
        shop.say(failed, BUSY, BUSY, BUSY)
    check_out(shop, "yes")
    assert len(shop.orders) == orders


def test_what_a_failed_turn_added_has_not_been_shown(shop):
    with refused("rate_limited"):
        shop.say("hello", calls(adding("CAMERA")), BUSY, BUSY, BUSY)
    assert check_out(shop).needs_confirmation and not shop.orders


@pytest.mark.parametrize(
    ("file", "text", "told"),
    [
        ("catalog.csv", DEARER, "Kite Camera now costs $900.00. It was $200.00."),
        ("catalog.csv", CATALOG.replace("Kite Camera", "Kite Decoy"), "1 × Kite Decoy"),
        ("catalog.csv", WITHOUT_MUG, "Tin Mug is no longer sold"),
        ("promotions.csv", PROMOTIONS.replace(",20,", ",5,"), "discount on Fell Jacket (M) has"),
    ],
    ids=["price", "name", "dropped", "promotion"],
)
def test_a_change_by_the_shop_is_shown_before_an_order(shop, file, text, told):
    for product in ("CAMERA", "MUG", "JACKET"):
        shop.add(product, size="M")
    shop.edit(file, text)
    shop.say("nice weather")
    answer = check_out(shop)
    assert told in answer.reply and answer.reply.endswith(QUESTION) and not shop.orders
    check_out(shop, "yes")
    assert shop.orders[0].items == answer.cart.items


def test_a_price_that_changes_after_the_question_is_asked_about_again(shop):
    shop.say("add a camera and check out", calls(adding("CAMERA"), "checkout"))
    shop.edit("catalog.csv", DEARER)
    assert "Total: $900.00" in check_out(shop, "yes").reply and not shop.orders


def test_a_price_that_changes_during_a_turn_is_told_at_its_end(shop):
    def reprice(_):
        shop.edit("catalog.csv", DEARER)
        return says("Added.")

    answer = shop.say("a camera, please", calls(adding("CAMERA")), reprice)
    assert "It was $200.00" in answer.reply and answer.reply.endswith("Total: $900.00")


def test_the_button_shows_a_new_total_once(shop):
    shop.add("CAMERA")
    shop.edit("catalog.csv", DEARER)
    shop.app.cart(CLIENT, shop.session)
    with refused("cart_changed") as caught:
        press(shop)
    assert caught.value.details["cart"]["total"] == 900 and "$900.00" in caught.value.message
    assert press(shop).order.total == 90_000


def test_a_yes_does_not_answer_the_buttons_refusal(shop):
    shop.say("add a camera and check out", calls(adding("CAMERA"), "checkout"))
    shop.edit("catalog.csv", DEARER)
    with refused("cart_changed"):
        press(shop)
    assert check_out(shop, "yes").needs_confirmation and not shop.orders


def test_a_new_total_is_shown_before_any_approval(shop):
    shop.add("CAMERA")
    shop.slide(96)
    shop.edit("catalog.csv", DEARER)
    with refused("cart_changed"):
        press(shop)
    assert not shop.pending


def test_an_expected_total_must_be_the_total(shop):
    shop.add("CAMERA")
    for _ in range(2):
        with refused("cart_changed"):
            press(shop, expected_total=199.99)
    shop.edit("catalog.csv", DEARER)
    assert press(shop, expected_total=900).order.total == 90_000


def test_the_old_total_does_not_cover_other_lines(shop):
    shop.add("CAMERA")
    shop.edit("catalog.csv", CATALOG.replace("Kite Camera", "Kite Decoy"))
    with refused("cart_changed"):
        press(shop, expected_total=200)


def test_another_agent_is_shown_a_new_total_too(shop):
    shop.add("CAMERA")
    shop.edit("catalog.csv", DEARER)
    first, second = (
        shop.app.served_tools.call(CLIENT, "checkout", {}, shop.session)[1] for _ in "12"
    )
    assert (first.code, second["order"]["total"]) == ("cart_changed", 900)


@pytest.mark.parametrize(
    ("without", "left"),
    [(WITHOUT_MUG, "JACKET"), (CATALOG.replace("S|M|L", "S|XL|L"), "MUG")],
    ids=["product", "size"],
)
def test_a_dropped_line_is_told_and_does_not_come_back(shop, without, left):
    shop.add("MUG")
    shop.add("JACKET", size="M")
    shop.edit("catalog.csv", without)
    (told,) = shop.app.view(shop.me, shop.session).cart_changes
    assert "is no longer sold" in told
    with refused("cart_changed") as caught:
        press(shop)
    assert told in caught.value.message
    shop.edit("catalog.csv", CATALOG)
    assert shop.cart == [(left, 1)]


def test_a_cart_that_lost_its_only_line_says_why_it_is_empty(shop):
    shop.add("MUG")
    shop.edit("catalog.csv", WITHOUT_MUG)
    assert check_out(shop).reply.endswith("was taken out of your cart.")


def test_a_seller_neither_sees_nor_orders_the_buyers_cart(shop):
    shop.add("MUG")
    order = press(shop).order
    shop.add("CAMERA")
    answer = shop.say("where is my order?", calls("order_status", "checkout"), context=SELLER)
    assert order.id not in str(shop.results) and "Camera" not in str(answer)
    shop.restart()
    assert shop.app.sessions(shop.me)[0].role == "seller"
    assert not shop.app.view(shop.me, shop.session).has_cart
    assert shop.app.summary(shop.me, shop.session).orders == []
    with refused("tool_not_allowed"):
        press(shop)
    shop.app.set_role(shop.me, shop.session, "buyer")
    assert press(shop).order.total == 20_000
