import pytest

from jeolai_core import JeolError
from jeolai_core.base.product import Product, Variant
from jeolai_core.shop.search import Filters
from jeolai_core.shop.search.finder import MAX_RESULTS
from tests.support.shop import Shop


def priced(name, price, **more):
    return Product(name, name, (Variant(price),), **more)


def names(ranking):
    return [product.name for product in ranking.products]


@pytest.mark.parametrize("query", ["", "mug"])
def test_the_sort_comes_before_the_cut(finder_of, query):
    count = MAX_RESULTS + 50
    finder = finder_of(*(priced(f"Mug {n}", 1000 - n) for n in range(count)))
    cheapest = names(finder.search(query, Filters(), "price_low"))
    assert (cheapest[0], len(cheapest)) == (f"Mug {count - 1}", MAX_RESULTS)
    assert names(finder.search(query, Filters(max_price=9.9), "price_high"))[0] == "Mug 10"


def test_a_cheap_partial_match_does_not_lead(finder_of):
    finder = finder_of(
        priced("Gale Rain Jacket", 9000),
        priced("Moor Jacket", 5000, attributes=("rain",)),
        priced("Rain Cover", 900),
        priced("Rain Jacket Hanger", 300),
        priced("Seam Tape", 500, description="Mends a rain jacket."),
    )
    both = ["Moor Jacket", "Gale Rain Jacket"]
    assert names(finder.search("rain jacket", Filters(), "price_low")) == both
    assert names(finder.search("tartan rain jacket", Filters(), "price_high"))[0] == both[1]
    assert len(finder.search("rain", Filters(), "price_low").products) == 4
    assert not finder.search("dishwasher", Filters(), "price_low").products


def test_a_related_word_in_a_category_is_not_the_thing(finder_of):
    finder = finder_of(
        priced("Ridge Dome", 40000, category="Backpacking Tents"),
        priced("Rambler 22", 7000, category="Backpacks"),
        priced("Velvet Sofa", 30000),
        priced("Corner Couch", 90000),
    )
    assert names(finder.search("backpack", Filters(), "price_high")) == ["Rambler 22"]
    assert names(finder.search("couch", Filters(), "price_low")) == ["Velvet Sofa", "Corner Couch"]


def test_a_capped_search_starts_with_the_cheapest(make_app):
    shop = Shop(make_app, files={})
    shop.slide(70)
    prices = sorted(each.price for each in shop.app.products(category="Jackets", limit=200))
    found = shop.use("search_products", category="Jackets", sort="price_low")["products"]
    assert [round(each["price"] * 100) for each in found] == prices[:3]
    with pytest.raises(JeolError, match="price_low"):
        shop.app.products(sort="newest")
