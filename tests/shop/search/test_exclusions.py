import pytest

from jeolai_core.base.product import Product, Variant
from jeolai_core.shop.search import Filters
from jeolai_core.shop.search.finder import MAX_RESULTS


def hat(name="Hat", colours=(), price=100, **more):
    variants = tuple(Variant(price, options=(("color", each),)) for each in colours)
    return Product(name, name, variants or (Variant(price),), category="Hats", **more)


@pytest.mark.parametrize(
    ("word", "listing", "is_left_out"),
    [
        ("wool", {"name": "Merino Hat"}, True),
        ("Wool", {"description": "Lined with wool. Free of dyes."}, True),
        ("wool", {"description": "A wool-free knit, with no wool at all."}, False),
        ("wool", {"name": "Cool Hat", "brand": "Woolcroft"}, False),
        ("merino", {"attributes": ("wool",)}, False),
        ("leather", {"attributes": ("suede",)}, True),
        ("leather", {"attributes": ("faux leather",)}, False),
        ("feathers", {"description": "Filled with goose down."}, True),
        ("down", {"description": "It packs down small."}, False),
        ("little pika", {"brand": "Little Pika"}, True),
        ("little pika", {"description": "A little hat."}, False),
        ("red", {"colours": ("Red", "Blue"), "description": "In red or blue."}, False),
        ("red", {"colours": ("Red", "Dark Red")}, True),
        ("black", {"colours": ("Blue",), "brand": "Black Crag"}, False),
        ("grey", {"name": "Gray Hat"}, True),
        ("?|,", {}, False),
    ],
)
def test_what_a_word_leaves_out(finder_of, word, listing, is_left_out):
    ranking = finder_of(hat(**listing)).search("hat", Filters(exclude=(word,)))
    assert (not ranking.products, ranking.left_out) == (is_left_out, (word,) if is_left_out else ())


def test_it_comes_before_the_cut(finder_of):
    woollen = [hat(f"Wool Hat {n}") for n in range(MAX_RESULTS + 20)]
    finder = finder_of(*woollen, hat("Straw Hat", price=900))
    found = finder.search("hat", Filters(exclude=("wool",)), "price_low")
    assert [each.name for each in found.products] == ["Straw Hat"]


def test_a_poor_match_does_not_take_the_place_of_what_was_left_out(finder_of):
    finder = finder_of(hat("Wool Sun Hat"), Product("LAMP", "Sun Lamp", (Variant(1),)))
    assert len(finder.search("sun hat", Filters()).products) == 2
    assert not finder.search("sun hat", Filters(exclude=("wool",))).products
