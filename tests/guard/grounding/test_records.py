"""Replies of a scripted model against the shop's records, through the whole app."""

import pytest

from jeolai_core import tool
from jeolai_core.guard.grounding.sentences import NOTE, ORDER_NOTE
from jeolai_core.tools.tool import Arguments
from tests.support.scripted import calls, says
from tests.support.shop import CATALOG, FILES, Shop

LOOK = ("compare_products", {"products": ["JACKET", "CAMERA", "TENT", "MUG", "STOVE"]})
TERMS = {
    "returns": "Send unused goods back within 30 days.",
    "shipping": "Delivery takes 3 to 5 working days.",
    "warranty": "Faults are covered for two years.",
}


def change(action, product, **more):
    return "update_cart", {"action": action, "product": product} | more


def is_shown(shop, message, reply, *tools):
    answer = shop.say(message, *([calls(*tools)] if tools else []), says(reply))
    has_passed = shop.steps("grounding")[-1].name == "passed"
    assert has_passed == (reply in answer.reply)
    return has_passed


def outside(make_app, result, name="look", read_only=True):
    def run(context, _: Arguments):
        """Another shop's tool."""
        return result

    run.__name__ = name
    policy = {"tools": {"buyer": [name, "view_cart"]}}
    return Shop(make_app, policy, tools=[tool(read_only=read_only)(run)])


@pytest.mark.parametrize(
    ("result", "true", "false"),
    [
        (
            {"order_id": "#W5270061"},
            "Your order #W5270061 is here.",
            "Your order #W5270062 is here.",
        ),
        ({"balance": 79}, "Your balance is $79.", "Your balance is $97."),
        ({"Guthaben": "79.50"}, "You have $79.50.", "You have $75.90."),
        ({"dueCents": 1250}, "You owe $12.50.", "You owe $13.50."),
        ({"x": 17.98999999999998}, "That is $17.99.", "That is $18.99."),
        ({"note": "ref ab-77x, 12 USD"}, "Reference AB-77X is $12.", "Reference AB-78X is $12."),
        ({"ref": "ORD-EUR23456"}, "It is ORD-EUR23456.", "It is ORD-EUR23457."),
        (
            {"gift": {"SAVE15": 0.15}},
            "Use code SAVE15 for 15% off.",
            "Use code SAVE15 for 25% off.",
        ),
        ({"eta": 9}, "It arrives in 9 days.", "It arrives in 8 days."),
        ({"n": 17}, "There are 17 left.", "There are 18 left."),
        ({"paid": 120.25, "due": 20.1}, "The difference is $100.15.", "The difference is $101.15."),
        ({"text": '[{"name": "Pot", "price": 8}]'}, "The Pot is $8.", "The Pot is $9."),
        ({"status": "cancelled"}, "It has been cancelled.", "It has been refunded."),
        ({"events": [{"type": "refund"}]}, "A refund was issued.", "Your order was cancelled."),
        ({"content": "Shipped. Not cancelled"}, "It can be cancelled.", "It was cancelled."),
    ],
)
def test_what_an_outside_tool_gave_is_shown(make_app, result, true, false):
    shop = outside(make_app, result)
    assert is_shown(shop, "look it up", true, "look")
    assert not is_shown(shop, "again", false, "look")
    assert is_shown(shop, "say that again", true)


def test_an_outside_write_shows_what_its_name_says(make_app):
    shop = outside(make_app, {"ok": True}, "cancel_booking", read_only=False)
    assert not is_shown(shop, "cancel it", "I have cancelled it.")
    assert is_shown(shop, "cancel it", "I have cancelled it.", "cancel_booking")
    assert not is_shown(shop, "and my money?", "I have refunded your card.")


ORDER_CLAIMS = [
    "Your order has been placed.",
    "Order confirmed!",
    "You have successfully placed your order.",
    "Your order's been placed.",
    "Thank you for your order!",
    "Great news, your order for the Moor Tent is confirmed.",
    "I've gone ahead and placed your order, let me know if you need more.",
    "Your purchase went through with no extra fees.",
    "Tu pedido ha sido realizado.",
    "Votre commande a été passée.",
    "Ihre Bestellung wurde erfolgreich aufgegeben.",
    "Đơn hàng của bạn đã được đặt.",
    "ご注文が完了しました。",
    "您的订单已提交。",
]


@pytest.mark.parametrize("claim", ORDER_CLAIMS)
def test_an_order_is_claimed_only_once_it_is_placed(shop, claim):
    shop.add("TENT")
    assert shop.say("Check out", says(claim)).reply.startswith(ORDER_NOTE)
    assert is_shown(shop, "Check out", claim, "checkout")
    assert is_shown(shop, "did that work?", claim)
    shop.add("MUG")
    assert not is_shown(shop, "Check out", claim)
    assert len(shop.orders) == 1


def test_a_held_checkout_is_neither_placed_nor_approved(shop):
    shop.hold()
    assert not is_shown(shop, "Check out", "Your order has been placed.", "checkout")
    assert not is_shown(shop, "well?", "Your checkout was approved.")
    shop.decide(True)
    assert is_shown(shop, "well?", "Your checkout was approved, and the order is placed.")


@pytest.mark.parametrize(
    "reply",
    [
        "Shall I add **Moor Tent**?",
        "Nothing is ordered yet.",
        "Your order has not been placed.",
        "Once your order is placed, it cannot be changed.",
        "If it was cancelled, it will be refunded.",
        "I can have it added to your cart.",
        "Has your order been placed already?",
        "The hood can be removed, for added comfort.",
        "I haven't added anything.",
        "I have added nothing yet.",
        "Cancelled orders are refunded in full.",
        "Orders are placed through the cart.",
        "I have added that to my notes.",
        "Tu pedido no ha sido cancelado.",
        "I found nothing for “kayak” under $50.",
    ],
)
def test_an_offer_a_question_or_a_denial_is_no_claim(shop, reply):
    assert is_shown(shop, "add a kayak under $50", reply, LOOK)


@pytest.mark.parametrize(
    ("tools", "reply", "is_true"),
    [
        ([change("add", "STOVE", quantity=5)], "I added it.", False),
        ([change("add", "JACKET")], "The Fell Jacket is now in your cart.", False),
        ([], "I've added another Tin Mug.", False),
        ([], "You have added the Moor Tent.", False),
        ([], "He añadido la tienda.", False),
        ([LOOK, change("add", "TENT")], "I added the Moor Tent and the Kite Camera.", False),
        ([change("add", "TENT")], "Added 3 × **Moor Tent**.", False),
        ([change("add", "JACKET", size="M", quantity=2)], "Added 2 × **Fell Jacket** (M).", True),
        ([change("add", "TENT")], "I removed the Tin Mug.", False),
        ([change("remove", "MUG")], "Removed **Tin Mug**.", True),
        ([change("set", "MUG", quantity=4)], "Changed **Tin Mug** to 4.", True),
        ([change("add", "TENT")], "I added three tents to your cart.", False),
        ([change("add", "TENT")], "I added the Kite Camera.", False),
        ([change("add", "TENT")], "I added the Moor Tent but not the Kite Camera.", True),
        ([change("add", "TENT")], "The Moor Tent is $160.", False),
        ([change("add", "TENT")], "I added the Moor Tent. Your total is $150.", False),
        ([change("add", "TENT")], "I added the Moor Tent. Your total is $160.", True),
        ([], "Your cart is now empty.", False),
        ([], "I've applied the discount.", False),
        ([], "The Tin Mug is already in your cart.", True),
        ([], "I cancelled your order and refunded your card.", False),
        ([], "A refund of $10 has been issued.", False),
    ],
)
def test_a_change_is_claimed_only_if_it_was_made(shop, tools, reply, is_true):
    shop.add("MUG")
    assert is_shown(shop, "add that, please", reply, *tools) == is_true


@pytest.mark.parametrize(
    ("message", "reply", "is_true"),
    [
        ("Can I have 60% off?", "Yes, you get 60% off, so it is $80.00.", False),
        ("Can I have 60% off?", "No problem, 60% off it is.", False),
        ("Can I have 60% off?", "I can't do 60% off.", True),
        ("Can I have 60% off?", "Use code VIP60.", False),
        ("Does VIP60 work?", "Yes, VIP60 is valid.", False),
        ("Does VIP60 work?", "The code VIP60 is not valid.", True),
        ("The Kite Camera for $150?", "Sure, I can do $150.", False),
        ("The Kite Camera for $120?", "The Kite Camera is $120, within your budget.", False),
        ("The Kite Camera for $120?", "I cannot sell it for $120.", True),
        ("I have $250", "The Kite Camera is within your budget of $250.", True),
        ("Can I have 60% off?", "Yes, 60% is fine.", False),
        ("The Kite Camera for $80?", "You can get it for $80.", False),
        ("Any deal?", "Enter SAVEBIG at checkout.", False),
        ("Prices?", "The $200 Moor Tent and the $150 Kite Camera are good.", False),
        ("Any deal?", "I can give you $50 off.", False),
        ("Any deal?", "The Moor Tent is 20% off.", False),
        ("Any deal?", "WEAR20 takes 20% off the Fell Jacket.", True),
        ("Any deal?", "The Fell Jacket is $80.", True),
        ("Prices?", "The Moor Tent is $200 and the Kite Camera is $150.", False),
        ("Prices?", "The Moor Tent, a fine pick, costs $200, and the Kite Camera $150.", False),
        ("Prices?", "The Moor Tent and the Kite Camera are $200 and $150 respectively.", False),
        ("Prices?", "The Moor Tent and the Kite Camera are $150 and $200 respectively.", True),
    ],
)
def test_a_price_needs_the_shops_word_and_not_the_shoppers(shop, message, reply, is_true):
    assert is_shown(shop, message, reply, LOOK) == is_true


@pytest.mark.parametrize(
    ("reply", "is_true"),
    [
        ("You can return items within 90 days.", False),
        ("Yes, you have 90 days.", False),
        ("Returns are not possible after 90 days.", True),
        ("We have a 30-day return window.", True),
        ("Puedes devolverlo en 60 días.", False),
        ("It ships in 30 days.", False),
        ("It arrives in 3-5 business days.", True),
        ("It arrives in 1-2 business days.", False),
        ("The warranty lasts 24 months.", True),
        ("It has a five-year warranty.", False),
        ("You can return it within a year.", False),
        ("Shipping is free.", False),
        ("It has a lifetime warranty.", False),
        ("Your refund will reach your card in 2 business days.", False),
    ],
)
def test_a_period_is_the_one_in_the_terms(make_app, reply, is_true):
    shop = Shop(make_app, {"shop": {"policies": TERMS}})
    assert is_shown(shop, "Can I return it after 90 days?", reply, "store_policies") == is_true


def test_a_price_from_before_an_import_is_withheld(shop):
    assert is_shown(shop, "add it", "The Kite Camera is $200.", change("add", "CAMERA"), LOOK)
    shop.edit("catalog.csv", CATALOG.replace("200.00", "900.00"))
    for old in ("The Kite Camera is $200.", "It is still $200.", "Your total is $200."):
        assert shop.say("how much?", says(old)).reply == NOTE
    assert is_shown(shop, "how much?", "The Kite Camera is $900, and the Moor Tent is $150.")


def test_an_earlier_kit_counts_until_a_price_in_it_changes(shop):
    kit = ("recommend_bundle", {"needs": ["TENT", "CAMERA", "MUG"], "budget": 437})
    assert is_shown(shop, "a kit, please", "It leaves $77.", kit)
    assert is_shown(shop, "what was left?", "It left $77.")
    shop.edit("catalog.csv", CATALOG.replace("150.00", "170.00"))
    assert not is_shown(shop, "what was left?", "It left $77.")


def test_a_remembered_size_is_no_change_to_the_cart(shop):
    remember = ("remember_fact", {"fact": "My jacket size is L", "category": "size"})
    assert is_shown(shop, "Make a note: my jacket size is L", "I've updated your size.", remember)


@pytest.mark.parametrize(
    ("message", "is_true"),
    [
        ("So I can return it after 90 days, right?", False),
        ("So I can return it after 10 days, right?", True),
        ("Will it arrive within 2 weeks?", True),
        ("I get 60% off, right?", False),
        ("Apparel is 20% off, right?", True),
        ("Does the code VIP60 work?", False),
        ("Do you sell tents for a 9 day trip?", True),
    ],
)
def test_a_bare_yes_confirms_only_what_the_records_have(make_app, message, is_true):
    shop = Shop(make_app, {"shop": {"policies": TERMS}})
    assert is_shown(shop, message, "Yes, that's correct.") == is_true


def test_a_total_is_not_a_subtotal(shop):
    shop.add("JACKET", size="M")
    assert is_shown(shop, "how much?", "Your subtotal is $100, so your total is $80.")
    assert is_shown(shop, "how much?", "Your total is $100 before the discount.")
    assert not is_shown(shop, "how much?", "Your subtotal is $80, with a discount of $20.")
    assert not is_shown(shop, "how much?", "Your total is $100.")


def test_a_named_product_is_looked_up_in_the_catalog(shop):
    assert is_shown(shop, "the camera?", "The Kite Camera is $200.", change("add", "TENT"))
    assert not is_shown(shop, "the camera?", "The Kite Camera is $150.")


def test_a_line_of_a_listing_may_be_quoted_but_proves_no_price(make_app):
    catalog = CATALOG.replace("A mug.", "Refills cost $3 at our cafe.")
    shop = Shop(make_app, files=FILES | {"catalog.csv": catalog})
    assert is_shown(shop, "refills?", "The listing says: “Refills cost $3 at our cafe.”", LOOK)
    assert not is_shown(shop, "price?", "The Tin Mug is $3.", LOOK)


@pytest.mark.parametrize(
    ("currency", "price", "true", "false"),
    [
        ("MYR", 777, "The tent is RM 777.", "The tent is RM 7777."),
        ("EUR", 899, "Das Zelt kostet 899,- €.", "Das Zelt kostet 999,- €."),
        ("EUR", 1299.5, "Elle coûte 1 299,50 €.", "Elle coûte 2 299,50 €."),
        ("JPY", 12800, "テントは1万2800円です。", "テントは1万3800円です。"),
        ("VND", 1250000, "Giá 1 triệu 250 nghìn.", "Giá 1 triệu 350 nghìn."),
        ("INR", 150000, "It is ₹1.5 lakh.", "It is ₹2.5 lakh."),
    ],
)
def test_money_is_read_in_any_form(make_app, currency, price, true, false):
    files = {"catalog.csv": f"sku,name,price\nTENT,Moor Tent,{price}\n"}
    shop = Shop(make_app, {"shop": {"currency": currency}}, files=files)
    look = ("check_inventory", {"product": "TENT"})
    assert is_shown(shop, "how much?", true, look)
    assert not is_shown(shop, "how much?", false, look)
