"""Each line gets the best promotion that covers it, and nothing stacks."""

from datetime import date
from decimal import Decimal

import pytest

from jeolai_core.base.product import Line, Product, Variant
from jeolai_core.shop.promotions import Promotion, price_lines
from tests.support.shop import CATALOG, Shop

pytestmark = pytest.mark.engine("sqlite", "postgres")


def line(sku, cents, quantity=1):
    variant = Variant(cents)
    return Line(Product(sku, sku, (variant,), category="Gear", brand="Moor"), variant, quantity)


def off(value, kind, scope="all", target="", **terms):
    return Promotion(f"{kind}{value}", "", scope, target, kind, Decimal(value), **terms)


def test_a_category_discount_covers_only_its_category(shop):
    shop.add("JACKET", size="M")
    cart = shop.add("CAMERA")
    assert (cart.subtotal, cart.discount, cart.total) == (30000, 2000, 28000)


@pytest.mark.parametrize(
    ("lines", "promotions", "discounts"),
    [
        ([line("a", 1000)], [off(10, "percent"), off(25, "percent", "brand", "moor")], [250]),
        ([line("a", 1000)], [off(10, "percent"), off(3, "amount")], [300]),
        ([line("a", 1000)], [off(50, "percent"), off(3, "amount")], [500]),
        ([line("a", 1000, 3), line("b", 1000)], [off(5, "amount")], [500, 0]),
        ([line("a", 300), line("b", 300)], [off(5, "amount")], [300, 200]),
        ([line("a", 300)], [off(5, "amount")], [300]),
        ([line("a", 995)], [off(10, "percent")], [100]),
        ([line("a", 999)], [off(10, "percent", min_subtotal=10)], [0]),
        ([line("a", 500, 2)], [off(10, "percent", min_subtotal=10)], [100]),
        ([line("a", 0)], [off(5, "amount"), off(10, "percent")], [0]),
        (
            [line("a", 5000), line("b", 5000)],
            [off(30, "amount"), off(5, "amount", "product", "a")],
            [500, 3000],
        ),
    ],
)
def test_discounts_in_cents(lines, promotions, discounts):
    assert [each.discount for each in price_lines(lines, promotions)] == discounts


def test_a_promotion_runs_from_its_first_day_through_its_last():
    dated = off(5, "amount", starts=date(2027, 1, 2), ends=date(2027, 1, 3))
    assert [day for day in range(1, 5) if dated.runs_on(date(2027, 1, day))] == [2, 3]
    assert not off(5, "amount", active=False).runs_on(date(2027, 1, 2))


def test_a_promotion_for_another_shops_goods_is_not_advertised(make_app):
    promotions = (
        "code,scope,target,kind,value\n"
        "CAMP,category,Tents,percent,5\nSAIL,category,Boats,percent,5\nALL,all,,percent,5\n"
    )
    shop = Shop(make_app, files={"catalog.csv": CATALOG, "promotions.csv": promotions})
    codes = [each["code"] for each in shop.use("get_promotions")["promotions"]]
    assert codes == ["CAMP", "ALL"]
