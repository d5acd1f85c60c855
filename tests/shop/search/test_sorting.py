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
    prices = sorted(each.price for each in shop.app.products(category="Footwear", gender="men"))
    found = shop.use("search_products", category="Footwear", gender="men", sort="price_low")[
        "products"
    ]
    assert [round(each["price"] * 100) for each in found] == prices[:3]
    with pytest.raises(JeolError, match="price_low"):
        shop.app.products(sort="newest")


@pytest.mark.parametrize("sort", ["relevance", "price_low"])
@pytest.mark.parametrize(("query", "category"), [("tent", None), ("", "Tents"), ("tents", "tent")])
def test_strays_and_childrens_products_come_last(finder_of, query, category, sort):
    finder = finder_of(
        priced("Tent Pegs", 500, category="Tents"),
        priced("Lazy Hammock", 900, category="Tents", subcategory="Shelters"),
        priced("Guy Tensioner", 100, category="Tents", subcategory="Tent Accessories"),
        priced("Play Tent", 2000, category="Tents", gender="kids"),
        priced("Ridge Dome", 8000, category="Tents", subcategory="Family"),
        priced("Moor Tent Pro", 9000, category="Tents"),
    )
    found = names(finder.search(query, Filters(category=category), sort))
    assert (set(found[:2]), len(found)) == ({"Ridge Dome", "Moor Tent Pro"}, 6)


def test_what_is_asked_for_is_not_put_last(make_app):
    shop = Shop(make_app, files={})

    def first(query, **more):
        return shop.use("search_products", query=query, **more)["products"][0]["name"]

    assert first("tent", sort="price_low") == "Weekender Dome Tent"
    assert first("sleeping bag", sort="price_low") == "Dozer Synthetic Sleeping Bag"
    assert first("jacket", sort="price_high") == "Emberloft Down Parka"
    assert first("kids sleeping bag") == first("owlet") == "Owlet Sleeping Bag"
    assert first("hammock", category="Tents") == "Idlewild Hammock"
    prices = [each.price for each in shop.app.products(category="Tents", sort="price_low")]
    assert prices == sorted(prices)


def test_an_offset_gives_the_next_page(make_app):
    shop = Shop(make_app, files={})
    pages = [shop.use("search_products", category="Jackets", offset=at) for at in (0, 8, 16)]
    assert len({each["sku"] for page in pages for each in page["products"]}) == 17
    assert [page.get("more") for page in pages] == [True, True, None]


@pytest.mark.parametrize(
    ("category", "expected"),
    [
        ("hoodies", ["His", "Hers"]),
        ("Hoodies and Sweatshirts", ["His", "Hers"]),
        ("Default Category/Women/Tops/Hoodies & Sweatshirts", ["Hers"]),
        ("Men > Bottoms > Pant", ["Track"]),
        ("men's hoodies", ["His"]),
        ("Hoodies & Pants", ["His", "Hers", "Track"]),
        ("Tops > Kayaks", []),
        (">", []),
    ],
)
def test_a_category_may_be_a_path_or_a_list(finder_of, category, expected):
    hoodie = {"category": "Tops", "subcategory": "Hoodies & Sweatshirts"}
    finder = finder_of(
        priced("His", 1, gender="men", **hoodie),
        priced("Hers", 1, gender="women", **hoodie),
        priced("Track", 1, gender="men", category="Bottoms", subcategory="Pants"),
        priced("Unfiled", 1),
    )
    assert names(finder.search("", Filters(category=category))) == expected


def test_a_verbs_particle_is_not_looked_for(finder_of):
    finder = finder_of(
        priced("Zip-Off Pants", 1, description="The legs zip off."),
        priced("Gale Shell", 1, description="For rain."),
    )
    assert names(finder.search("something to keep the rain off", Filters())) == ["Gale Shell"]
