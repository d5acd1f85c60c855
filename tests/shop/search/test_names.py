from dataclasses import replace

import pytest

from jeolai_core.base.product import Product, Variant
from jeolai_core.shop.importers import read_catalog
from tests.support import SHARED, needs_shared

ONE = (Variant(100),)
SHELL = Product("J-1", "Galeforce Shell", ONE, aliases=("the yellow one",), category="Jackets")
PRO = Product("J-2", "Galeforce Pro Shell", ONE, category="Jackets", brand="Norda")
PARKA = Product("J-3", "Tundra Insulated Jacket", ONE, category="Jackets")
TWO = Product("T-2", "Birch 2 Tent", ONE)
FOUR = Product("T-4", "Birch 4 Tent", ONE)
PAD = Product("P-1", "Nimbus Air Pad", ONE)
RADIO = Product("R-1", "Vox KX-2040B Weather Radio", ONE)
BAG = Product("B-1", "Heron 30 Light Down Sleeping Bag", ONE)
SHOP = (SHELL, PRO, PARKA, TWO, FOUR, PAD, RADIO, BAG)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("j-2", PRO),
        ("GALEFORCE SHELL", SHELL),
        ("The Yellow One", SHELL),
        ("galefroce shell", SHELL),
        ("gale force pro", PRO),
        ("norda galeforce jacket", PRO),
        ("the tundra", PARKA),
        ("tundra insul jkt", PARKA),
        ("birch two", TWO),
        ("birch4", FOUR),
        ("kx2040b", RADIO),
        ("radio", RADIO),
        ("Vox KX2040B portable weather radio, boxed", RADIO),
    ],
)
def test_near_names_resolve(finder_of, typed, meant):
    assert finder_of(*SHOP).resolve(typed).product == meant


@pytest.mark.parametrize(
    ("typed", "suggested"),
    [
        ("galeforce", {SHELL, PRO}),
        ("jacket", {SHELL, PRO, PARKA}),
        ("birch tent", {TWO, FOUR}),
        ("birch 3 tent", {TWO, FOUR}),
        ("tundra pants", {PARKA}),
        ("air", {PAD}),
        ("vox kx-2050b weather radio", {RADIO}),
        ("heron 15 light down sleeping bag", {BAG}),
        ("heron 30 light down sleeping bag liner", {BAG}),
        ("dishwasher", set()),
        ("", set()),
        ("the", set()),
    ],
)
def test_doubt_gives_suggestions_and_no_guess(finder_of, typed, suggested):
    match = finder_of(*SHOP).resolve(typed)
    assert (match.product, set(match.suggestions)) == (None, suggested)


def test_products_with_one_name_are_both_suggested(finder_of):
    twin = replace(PAD, sku="P-2")
    assert finder_of(PAD, twin).resolve(PAD.name).suggestions == [PAD, twin]


def test_in_a_cart_a_generic_word_is_enough_if_one_item_fits(finder_of):
    finder = finder_of(*SHOP)
    assert finder.resolve("the jacket", among=[SHELL, SHELL, TWO]).product == SHELL
    assert finder.resolve("the jacket", among=[SHELL, PARKA]).product is None
    assert finder.resolve("birch 4 tent", among=[SHELL, TWO]).product is None
    assert finder.resolve("J-1", among=[]).product is None


def test_a_cart_item_that_left_the_catalog_still_resolves(finder_of):
    assert finder_of(SHELL).resolve("nimbus pad", among=[SHELL, PAD]).product == PAD


def test_every_shipped_sku_name_and_alias_resolves(shipped_finder, shipped_products):
    for product in shipped_products:
        for label in (product.sku.lower(), product.name.upper(), *product.aliases):
            assert shipped_finder.resolve(label).product == product, label


@needs_shared
def test_every_luma_name_resolves(finder_of):
    products = read_catalog(SHARED / "catalogs" / "magento-luma.csv").products
    finder = finder_of(*products)
    assert [finder.resolve(f"the {product.name}").product for product in products] == list(products)
