import pytest

from jeolai_core.base.errors import BadRequest
from jeolai_core.base.product import Product, Variant
from jeolai_core.shop.search import Filters, match_variants


def sized(*sizes, price=1000):
    return tuple(Variant(price, options=(("size", size),)) for size in sizes)


SHOP = (
    Product(
        "shell",
        "Gale Shell",
        sized("S", price=9000) + sized("M", price=12000),
        category="Jackets",
        subcategory="Rain Shells",
        brand="North & Pine",
        gender="men",
        attributes=("waterproof", "hooded"),
    ),
    Product(
        "fleece",
        "Moor Fleece",
        sized("M", "XL", price=6000),
        category="Jackets",
        gender="women",
        attributes=("warm",),
        description="Wear it under a waterproof.",
    ),
    Product("boot", "Crag Boot", sized("10", "10.5"), category="Footwear", gender="unisex"),
    Product("cap", "Women's Acme Cap", sized("S/M"), description="It is not waterproof."),
    Product("mitt", "Cub Mitt", (Variant(500),), gender="kids", description="Waterproof nylon."),
)


@pytest.mark.parametrize(
    ("filters", "skus"),
    [
        (Filters(category="JACKET"), "shell fleece"),
        (Filters(category="rain shell"), "shell"),
        (Filters(category="boots"), "boot"),
        (Filters(category="kitchen"), ""),
        (Filters(brand="north and pine"), "shell"),
        (Filters(brand="acme"), "cap"),
        (Filters(brand="Gale"), ""),
        (Filters(gender="men's"), "shell boot"),
        (Filters(gender="Male"), "shell boot"),
        (Filters(gender="ladies"), "fleece boot cap"),
        (Filters(gender="children"), "mitt"),
        (Filters(gender="martian"), ""),
        (Filters(size="medium"), "shell fleece cap"),
        (Filters(size="10½"), "boot"),
        (Filters(size="large"), ""),
        (Filters(size="M", max_price=100), "fleece cap"),
        (Filters(min_price=95, max_price=110), ""),
        (Filters(min_price=120, max_price=10**30), "shell"),
        (Filters(max_price=0), ""),
        (Filters(attributes=("Water-proof",)), "shell mitt"),
        (Filters(attributes=("waterproof", "hood")), "shell"),
        (Filters(category="jackets", attributes=("without a hood",)), "fleece"),
        (Filters(brand="nor"), ""),
        (Filters(category="", size=" "), "shell fleece boot cap mitt"),
    ],
)
def test_filters_are_hard_and_forgive_spelling(finder_of, filters, skus):
    assert [p.sku for p in finder_of(*SHOP).search("", filters).products] == skus.split()


@pytest.mark.parametrize(
    ("attribute", "skus"),
    [
        ("2-person", "duo"),
        ("two man", "duo"),
        ("4 seasons", "duo"),
        ("4-person", "cabin"),
        ("3-person", ""),
        ("40L", "sack"),
        ("2 rooms", "cabin"),
        ("without 2 rooms", "duo sack"),
    ],
)
def test_a_number_holds_only_beside_what_it_counts(finder_of, attribute, skus):
    finder = finder_of(
        Product("duo", "Duo", sized("M"), attributes=("2-person", "4-season", "40 cm room")),
        Product("cabin", "Cabin", sized("M"), attributes=("4-person", "3-season", "two rooms")),
        Product("sack", "Sack", sized("M"), description="Holds 40 litres."),
    )
    found = finder.search("", Filters(attributes=(attribute,))).products
    assert [product.sku for product in found] == skus.split()


def test_filters_apply_before_the_cut(finder_of):
    cheap = Product("cheap", "A Rather Long Named Tent Bag", (Variant(1),))
    finder = finder_of(*["Tent"] * 300, cheap)
    assert len(finder.search("tent", Filters()).products) == 200
    assert finder.search("tent", Filters(max_price=0.01)).products == [cheap]


def test_too_many_attributes_are_refused(finder_of):
    with pytest.raises(BadRequest, match="at most 20"):
        finder_of(*SHOP).search("", Filters(attributes=("warm",) * 21))


@pytest.mark.parametrize(
    ("typed", "offered", "fitting"),
    [
        ("medium", "S,M,L", "M"),
        ("a large", "L,XL,X-Large", "L"),
        ("extra large", "L,XL,XXL", "XL"),
        ("2XL", "XL,XXL", "XXL"),
        ("extra extra large", "XL,2X", "2X"),
        ("s", "X-Small,Small", "Small"),
        ("US 10 1/2", "10,10.5", "10.5"),
        ("ten and a half", "10,10½", "10½"),
        ("men's size 10.0", "1,10,10.5", "10"),
        ("10", "10,10 Wide", "10"),
        ("10", "10 Wide,10 Narrow,11 Wide", "10 Wide,10 Narrow"),
        ("10.5 wide", "10.5,10.5W", "10.5W"),
        ("10.5 wide", "10.5", ""),
        ("UK 9", "9", ""),
        ("32x30", "30 x 32,32/30", "32/30"),
        ("m", "S/M,L/XL", "S/M"),
        ("55cm", "55 cm,65 cm", "55 cm"),
        ("1 litre", "1L,2 L", "1L"),
        ("one size", "OS", "OS"),
        ("?", "S,M", ""),
        (None, "S,M", "S,M"),
    ],
)
def test_sizes_as_shoppers_type_them(typed, offered, fitting):
    product = Product("x", "x", sized(*offered.split(",")))
    assert ",".join(v.size for v in match_variants(product, typed, None)) == fitting


def test_a_product_without_sizes_fits_only_one_size():
    mug = Product("x", "x", (Variant(1),))
    assert [len(match_variants(mug, size, None)) for size in (None, "one size", "M")] == [1, 1, 0]


@pytest.mark.parametrize(
    ("size", "option", "fitting"),
    [
        (None, "BLUE", ["S Blue"]),
        ("M", "blue", []),
        (None, "navy", ["M Navy Blue"]),
        ("m", "grey", ["M Gray"]),
        (None, "purpel", ["M Purple"]),
        (None, "green", []),
    ],
)
def test_colours_as_shoppers_type_them(size, option, fitting):
    offered = [("S", "Blue"), ("M", "Navy Blue"), ("M", "Gray"), ("M", "Purple")]
    variants = tuple(Variant(1, options=(("size", s), ("color", c))) for s, c in offered)
    found = match_variants(Product("x", "x", variants), size, option)
    assert [f"{variant.size} {variant.option}" for variant in found] == fitting
