"""Each currency has its own decimals, from the files to what a shopper reads."""

import json

import pytest
from starlette.testclient import TestClient

from jeolai.api import create_api
from jeolai.ui.card_markup import card_html
from jeolai.ui.markup import receipt_html
from jeolai_core import CLIENT, INSTRUCTOR, JeolError
from jeolai_core.base.currencies import CODES
from jeolai_core.base.money import decimals_of, from_minor, price_text
from jeolai_core.guard.grounding.evidence import Evidence
from jeolai_core.guard.grounding.sentences import SentenceGate
from jeolai_core.shop.cards import Card
from jeolai_core.shop.importers import read_catalog
from jeolai_core.shop.starters import starter_prompts
from tests.support import inside

OFFERS = "code,scope,target,kind,value,min_subtotal\n"
YEN = {
    "catalog.csv": "sku,name,category,price\nPOT,Iron Pot,Pots,1999\nPAN,Steel Pan,Pans,3400\n"
    "CUP,Clay Pot,Pots,1998\n",
    "promotions.csv": OFFERS + "POTS,category,Pots,percent,15,\nPANS,product,PAN,amount,500,6800\n",
}
DINARS = {
    "catalog.csv": "sku,name,category,price\nPOT,Iron Pot,Pots,12.345\nPAN,Steel Pan,Pans,3.405\n"
    "CUP,Clay Pot,Pots,12.344\n",
    "promotions.csv": OFFERS
    + "POTS,category,Pots,percent,15,\nPANS,product,PAN,amount,0.505,6.810\n",
}
FILES = {"JPY": YEN, "KWD": DINARS}
both_engines = pytest.mark.engine("sqlite", "postgres")


@pytest.fixture
def shop_in(make_app):
    return lambda currency: make_app(policy={"shop": {"currency": currency}}, files=FILES[currency])


def add(app, session, product, quantity=1):
    return app.update_cart(CLIENT, session, action="add", product=product, quantity=quantity)


@both_engines
@pytest.mark.parametrize(
    ("currency", "minor", "units", "text"),
    [("JPY", 1699, 1699, "¥1,699"), ("KWD", 10493, 10.493, "KWD 10.493")],
)
def test_a_discount_is_rounded_to_the_currencys_smallest_unit(
    shop_in, currency, minor, units, text
):
    app, api = shop_in(currency), create_api()
    api.state.jeolai = app
    client = TestClient(api, headers={"Authorization": f"Bearer {app.sign_in.keys.api_token}"})
    session = app.new_session(CLIENT)
    cart = add(app, session, "POT")

    assert cart.total == minor
    assert f">{text}<" in receipt_html(cart)
    assert f"**{text}**" in app.chat(CLIENT, "show my cart", session_id=session).reply
    shown = client.get(f"/cart/{session}").json()
    assert (shown["total"], shown["items"][0]["line_total"]) == (units, units)
    assert "decimals" not in json.dumps([shown, client.get("/openapi.json").json()["components"]])
    assert client.post(f"/checkout/{session}").json()["order"]["total"] == units
    (order,) = app.summary(CLIENT, session).orders
    assert (order.total, order.price_text(order.total)) == (minor, text)


@pytest.mark.parametrize(("currency", "one", "two"), [("JPY", 3400, 6300), ("KWD", 3405, 6305)])
def test_an_amount_off_and_its_minimum_are_in_whole_units(shop_in, currency, one, two):
    app = shop_in(currency)
    session = app.new_session(CLIENT)
    assert [add(app, session, "PAN").total for _ in range(2)] == [one, two]


@both_engines
@pytest.mark.parametrize(
    ("currency", "limit", "skus"),
    [
        ("JPY", {"max_price": 1998}, ["CUP"]),
        ("JPY", {"max_price": 1998.9}, ["CUP"]),
        ("JPY", {"min_price": 1999}, ["POT"]),
        ("KWD", {"max_price": 12.344}, ["CUP"]),
        ("KWD", {"min_price": 12.345}, ["POT"]),
    ],
)
def test_a_price_filter_is_exact(shop_in, currency, limit, skus):
    assert [each.sku for each in shop_in(currency).products(category="Pots", **limit)] == skus


@pytest.mark.parametrize(
    ("currency", "message", "told", "untold"),
    [
        ("JPY", "pots under ¥1,998", "¥1,998", "Iron"),
        ("JPY", "pots for 1998 yen or less", "¥1,998", "Iron"),
        ("KWD", "pots under KWD 12.344", "KWD 12.344", "Iron"),
        ("KWD", "I need a pot and a pan under KD 14", "**KWD 13.393**", "withheld"),
        ("KWD", "pots under 12.344 dinars", "KWD 12.344", "Iron"),
        ("JPY", "I need a pot and a pan under ¥5,099", "**¥5,099**", ".00"),
    ],
)
def test_the_planner_reads_and_writes_the_shops_currency(shop_in, currency, message, told, untold):
    reply = shop_in(currency).chat(CLIENT, message).reply
    assert told in reply
    assert untold not in reply


@pytest.mark.parametrize("currency", ["CAD", "CHF", "CNY", "ILS", "TRY", "XOF"])
def test_the_planner_understands_a_limit_as_the_shop_prints_it(make_app, currency):
    app = make_app(policy={"shop": {"currency": currency}}, files=YEN)
    reply = app.chat(CLIENT, f"pots under {price_text(1998, currency)}").reply
    assert "Clay Pot" in reply
    assert "Iron Pot" not in reply


def test_cards_and_starters_are_in_the_shops_currency(shop_in):
    app = shop_in("KWD")
    assert ">KWD 3.405<" in card_html(
        Card(app.products("PAN")[0], None, 0, ("",), None), "KWD", True
    )
    starter = starter_prompts(inside.config(app).catalog, "KWD")[0]
    assert starter == "Show me pots under KWD 15"
    assert "Iron Pot" in app.chat(CLIENT, starter).reply


@both_engines
def test_a_change_of_currency_keeps_every_value(shop_in, make_app, tmp_path, engine):
    app = shop_in("KWD")
    other = make_app() if engine == "postgres" else app
    session = app.new_session(CLIENT)
    add(app, session, "POT")
    app.checkout(CLIENT, session)

    for currency, price in [("JPY", 12), ("USD", 12.35), ("KWD", 12.345)]:
        (tmp_path / "policy.yaml").write_text(f"shop: {{currency: {currency}}}")
        app.room.rules.reload(INSTRUCTOR)
        found = other.products("Iron Pot", min_price=price, max_price=price)[0].as_json()
        cart = add(other, other.new_session(CLIENT), "POT").as_json()
        assert (found["price"], cart["subtotal"], cart["currency"]) == (price, price, currency)
        (order,) = other.summary(CLIENT, session).orders
        assert order.price_text(order.total) == "KWD 10.493"


@pytest.mark.parametrize("code", ["YEN", "dollars", 840])
def test_an_unknown_currency_is_a_fault_that_names_the_key(make_app, code):
    with pytest.raises(JeolError, match=r"shop\.currency"):
        make_app(policy={"shop": {"currency": code}})


@pytest.mark.parametrize(
    ("currency", "text", "prices"),
    [
        ("KWD", 'name,price\nA,1.250\nB,"1,250.500"\nC,"2,000"', [1.25, 1250.5, 2000]),
        ("KWD", 'name,price\nA,KD 1.255\nB,"2,000"', [1.255, 2000]),
        ("TND", "name;price\nA;1,255\nB;2.000", [1.255, 2000]),
        ("TND", "name;price\nA;1 250,500", [1250.5]),
        ("USD", "name,price (BHD)\nA,1.255", [1.255]),
        ("USD", "name,Price per cup\nA,1.25", [1.25]),
        ("JPY", 'name;price\nA;"¥1,999"\nB;2.500', [1999, 2500]),
        ("JPY", "name,price\nA,1999.000\nB,500.000", [1999, 500]),
    ],
)
def test_the_currency_settles_three_digits_after_a_mark(tmp_path, currency, text, prices):
    (tmp_path / "shop.csv").write_text(text, encoding="utf-8")
    reading = read_catalog(tmp_path / "shop.csv", currency).as_json()
    assert ([each["price"] for each in reading["products"]], reading["problems"]) == (prices, [])


@pytest.mark.parametrize(
    ("currency", "rows"), [("KWD", 'A,3\nB,"1,250"'), ("JPY", "A,0.505\nB,6.815")]
)
def test_three_digits_that_nothing_settles_are_not_guessed(tmp_path, currency, rows):
    (tmp_path / "shop.csv").write_text(f"name,price\n{rows}", encoding="utf-8")
    (problem,) = read_catalog(tmp_path / "shop.csv", currency).problems
    assert "can be read two ways" in problem.cause


def withheld(reply, currency, price):
    evidence = Evidence()
    evidence.add_result({"products": [{"sku": "POT", "name": "Iron Pot", "price": price}]})
    evidence.add_result({"promotions": [{"code": "POTS", "percent_off": 15}]})
    gate = SentenceGate(evidence, currency)
    gate.feed(reply)
    gate.finish()
    return bool(gate.withheld)


@pytest.mark.parametrize(
    ("currency", "price", "sentence", "right", "wrong"),
    [
        ("JPY", 1999, "With 15% off the Iron Pot is {}.", "¥1,699", "¥1,699.15"),
        ("JPY", 1999, "The Iron Pot is {}.", "1999 yen", "19.99 yen"),
        ("KWD", 12.345, "The Iron Pot is {}.", "KWD 12.345", "KWD 12.347"),
        ("KWD", 12.345, "The Iron Pot is {}.", "KD 12.345", "KD 12,345"),
        ("KWD", 12.345, "The Iron Pot is {}.", "12.345 dinars", "12.340 dinars"),
        ("KWD", 0.75, "The Iron Pot is {}.", "750 fils", "75 fils"),
        ("KWD", 12.345, "Two Iron Pots come to {}.", "KWD 24.690", "KWD 24.700"),
        ("KWD", 1250.5, "With 15% off the Iron Pot is {}.", "KWD 1,062.925", "KWD 1,062.930"),
    ],
)
def test_a_reply_is_checked_to_the_smallest_unit(currency, price, sentence, right, wrong):
    assert not withheld(sentence.format(right), currency, price)
    assert withheld(sentence.format(wrong), currency, price)


def test_the_reply_check_reads_every_currency_as_it_is_printed():
    for currency in CODES:
        price, other = (from_minor(each, decimals_of(currency)) for each in (1234567, 1234569))
        for amount in (price, other):
            reply = f"The Iron Pot is {price_text(amount, currency)}."
            assert withheld(reply, currency, price) == (amount != price), reply


def test_the_planner_quotes_no_old_order_in_the_new_currency(make_app):
    with make_app() as app:
        for message in ("add the Farbeam", "check out"):
            app.chat(CLIENT, message, session_id="s")
    app = make_app(policy={"shop": {"currency": "EUR"}})
    reply = app.chat(CLIENT, "where is my order?", session_id="s").reply
    assert reply.endswith("is placed: **Farbeam Flashlight**.")
