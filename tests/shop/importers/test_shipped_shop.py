from datetime import date

import pytest

from jeolai_core.shop.importers import read_catalog, read_promotions
from tests.support import ROOT


@pytest.fixture(scope="module")
def shop():
    return read_catalog(ROOT / "catalog.csv")


def test_every_row_is_a_described_product(shop):
    assert (shop.layout, shop.problems, shop.left_out) == ("JeolAI", [], [])
    assert len(shop.products) > 100
    assert all(p.aliases and p.use_cases and p.attributes and p.description for p in shop.products)


def test_a_name_or_an_alias_means_one_product(shop):
    names = [name.casefold() for p in shop.products for name in (p.name, *p.aliases)]
    assert len(names) == len(set(names))


def test_stock_is_enough_for_a_room_except_for_a_few_sizes(shop):
    stocks = [variant.stock for product in shop.products for variant in product.variants]
    assert 3 <= stocks.count(0) <= 15
    assert min(filter(None, stocks)) >= 100


def test_each_promotion_covers_something_and_the_running_ones_do_not_lapse(shop):
    promotions = read_promotions(ROOT / "promotions.csv")
    assert all(any(map(promotion.covers, shop.products)) for promotion in promotions)
    running = [each for each in promotions if each.runs_on(date(2026, 1, 1))]
    assert running == [each for each in promotions if each.runs_on(date(2046, 1, 1))]
    assert {each.scope for each in running} == {"all", "category", "brand", "product"}
    assert {each.kind for each in running} == {"percent", "amount"}
    assert len(running) < len(promotions)
