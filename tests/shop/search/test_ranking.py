from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jeolai_core.base.product import Product, Variant
from jeolai_core.shop.search import Filters
from tests.shop.search.backends import finders


def names(finder, query):
    return [product.name for product in finder.search(query, Filters()).products]


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("knives", "Chef Knife"),
        ("battery", "AA Batteries"),
        ("hoodies", "Zip Hoody"),
        ("hike", "Hiking Pole"),
        ("cafe", "Café Table"),
        ("head lamp", "Bright Headlamp"),
        ("rainjacket", "Light Rain Jacket"),
        ("couch", "Corner Sofa"),
        ("kx200", "Phone KX-200"),
        ("kx 200", "Phone KX200"),
        ("t-shirt", "Plain Tee"),
        ("giay", "Giày chạy bộ"),
        ("帐篷", "双人帐篷"),
        ("जूते", "चमड़े के जूते"),
        ("can", "Tin Can"),
    ],
)
def test_other_forms_of_a_word_are_found(finder_of, query, title):
    assert names(finder_of("Garden Hose", title), query) == [title]


@pytest.mark.parametrize(
    ("query", "wrong", "right"),
    [
        ('48" vanity', "Vanity 36 in. 48 lb", "Vanity 48 in. 36 lb"),
        ("40 litre pack", "Pack 30L 40 oz", "Pack 40L 30 oz"),
        ("two man tent", "3-Person Tent 2 Doors", "2P Tent 3 Doors"),
        ("2x4 stud", "Stud 4 x 4", "Stud 2 x 4"),
        ("½ inch pipe", "Pipe 3/4 in.", "Pipe 1/2 in."),
        ("tent", "Tent Pegs", "Large Dome Tent"),
        ("desk lamp", "Desk with Lamp", "Brass Desk Lamp"),
        ("chocolate milk", "Milk Chocolate", "Chocolate Milk"),
    ],
)
def test_the_closer_title_leads(finder_of, query, wrong, right):
    assert names(finder_of(wrong, right), query)[0] == right


def test_a_name_outweighs_an_attribute_and_that_a_description(finder_of):
    one = (Variant(100),)
    finder = finder_of(
        Product("1", "Sock", one, description="Knitted from merino."),
        Product("2", "Hat", one, attributes=("merino",)),
        Product("3", "Merino Scarf", one),
    )
    assert names(finder, "merino") == ["Merino Scarf", "Hat", "Sock"]


def test_partial_matches_follow_whole_ones_and_unknown_words_are_named(finder_of):
    finder = finder_of("Oak Table", "Pine Desk", "Oak Desk", "Rug")
    assert names(finder, "oak desk") == ["Oak Desk", "Pine Desk", "Oak Table"]
    assert finder.search("walnut desk", Filters()).unknown == ("walnut",)


def test_spelling_is_corrected_and_reported(finder_of):
    found = finder_of("Waterproof Jacket", "Wool Hat").search("waterprof jakcet", Filters())
    assert (found.corrected, found.products[0].name) == ("waterproof jacket", "Waterproof Jacket")


@pytest.mark.parametrize("query", ["boat", "bike", "skirt", "table", "dishwasher", "???"])
def test_other_goods_are_not_taken_for_slips(finder_of, query):
    assert names(finder_of("Boots", "Hike Map", "Shirt", "Cable", "Dish Rack"), query) == []


def test_a_sku_is_found(finder_of):
    assert names(finder_of("Hat", "Rug"), "sku-1") == ["Rug"]


@pytest.mark.parametrize("query", ['hat" OR "rug', "hat NOT rug", "NEAR(hat rug)", "rug: hat*"])
def test_full_text_syntax_is_only_words(finder_of, query):
    finder = finder_of("Hat", "Rug", "Hatchet", "Bolt 1/2")
    assert set(names(finder, query)) == {"Hat", "Rug"}
    assert names(finder, "1/2") == ["Bolt 1/2"]


def test_an_empty_query_browses_and_an_empty_shop_has_nothing(finder_of):
    assert names(finder_of("Hat", "Rug"), " ") == ["Hat", "Rug"]
    assert names(finder_of("Hat", "Rug"), "show me something") == ["Hat", "Rug"]
    assert names(finder_of(), "hat") == []


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text(st.characters(exclude_categories=())) | st.text("tent 12./x'\"½-\0\ud800"))
def test_any_text_is_answered(shipped_finder, text):
    everywhere = Filters(text, text, text, text, attributes=(text,))
    assert len(shipped_finder.search(text, Filters()).products) <= 200
    assert len(shipped_finder.search("tent", everywhere).products) <= 200
    match = shipped_finder.resolve(text)
    assert not (match.product and match.suggestions)


@pytest.mark.parametrize("query", ["something to keep me dry on a hike", "I want to stay dry"])
def test_a_described_need_finds_rain_shells(shipped_finder, query):
    first = shipped_finder.search(query, Filters()).products[:3]
    assert [product.subcategory for product in first].count("Rain Shells") >= 2


def test_meaning_finds_what_no_word_does(finder_of, model):
    finder = finder_of("Kettle", "Leather Shoes", embedder=model)
    assert finder.wait_for_vectors(60)
    assert names(finder, "footwear") == ["Leather Shoes"]
    assert finder.search("footwear", Filters()).method == "full text and meaning"


def test_meaning_obeys_the_filters(shipped_finder):
    found = shipped_finder.search("something to keep me dry", Filters(max_price=50)).products
    assert found
    assert all(product.price <= 5000 for product in found)


def test_exact_words_need_no_model(shipped_finder):
    assert shipped_finder.search("show me rain jackets", Filters()).method == "full text"


@pytest.mark.parametrize(
    "query", ["dishwasher", "I am looking for a dishwasher", "paint", "air conditioner"]
)
def test_goods_that_are_not_sold_find_nothing(shipped_finder, query):
    assert names(shipped_finder, query) == []


def test_threads_get_the_same_answers(shipped_finder):
    queries = ["tent", "jakcet", "something warm", "stove fuel", "mittens"] * 8
    with ThreadPoolExecutor(8) as pool:
        at_once = list(pool.map(lambda query: names(shipped_finder, query), queries))
    assert at_once == [names(shipped_finder, query) for query in queries]


@pytest.mark.parametrize("query", ["hat & !rug", "hat:* <-> 'rug", "hat\\ | rug", "hat = rug TO 9"])
def test_tsquery_and_filter_syntax_is_only_words(finder_of, query):
    assert set(names(finder_of("Hat", "Rug", "Hatchet"), query)) == {"Hat", "Rug"}


def test_a_word_longer_than_any_engine_holds_is_indexed(finder_of):
    long = "ж" * 1_500
    assert names(finder_of("Hat", f"Rug {long}", "x" * 400), "rug") == [f"Rug {long}"]
    assert names(finder_of("Hat", f"Rug {long}", "x" * 400), "x" * 400) == ["x" * 400]


def test_a_filter_applies_before_the_cut(finder_of):
    dear = [Product(f"D-{n}", "Tent", (Variant(9000),)) for n in range(1_100)]
    cheap = Product("C", "Very Plain Old Tent", (Variant(100),))
    found = finder_of(*dear, cheap).search("tent", Filters(max_price=1)).products
    assert found == [cheap]


def test_every_backend_ranks_as_sqlite_does(shipped_finder, shipped_products, model, tmp_path):
    queries = [
        text
        for product in shipped_products[::6]
        for text in (product.name, product.description[:40], *product.use_cases[:1])
    ]
    with finders(tmp_path) as open_one:
        sqlite = open_one(shipped_products, model)
        assert sqlite.wait_for_vectors(120)
        assert [names(shipped_finder, q) for q in queries] == [names(sqlite, q) for q in queries]
    assert "fell back" not in shipped_finder.search("tent", Filters()).source
