"""The drawings on the product cards."""

import re
from xml.etree import ElementTree

import pytest

from jeolai.ui.pictures import picture_svg, picture_url
from jeolai_core.shop.importers import read_catalog
from tests.support import ROOT

SHAPES = {"svg", "g", "use", "path", "rect", "circle", "ellipse"}


@pytest.fixture(scope="module")
def urls():
    products = read_catalog(ROOT / "catalog.csv").products
    return {product.sku: picture_url(product.sku, product.subcategory) for product in products}


def elements(url):
    tint, drawing = re.fullmatch(r"/pictures/(\d+)/([a-z-]+)\.svg", url).groups()
    return list(ElementTree.fromstring(picture_svg(int(tint), drawing)).iter())


def outline(parts):
    """A drawing without its colours."""
    return str([part.attrib | {"fill": "", "stroke": ""} for part in parts])


def test_every_shipped_product_has_a_picture_of_plain_shapes(urls):
    for sku, url in urls.items():
        for element in elements(url):
            assert element.tag.removeprefix("{http://www.w3.org/2000/svg}") in SHAPES, sku
            for name, value in element.items():
                assert not name.startswith("on") and "url(" not in value, sku
                assert not name.endswith("href") or value.startswith("#"), sku


def test_products_that_share_a_drawing_differ_in_tint(urls):
    assert len(set(urls.values())) == len(urls)


def test_every_drawing_is_used(urls):
    used = {outline(elements(url)) for url in urls.values()}
    drawings = list((ROOT / "jeolai/ui/pictures").glob("*.svg"))
    unused = [path.name for path in drawings if outline(ElementTree.parse(path).iter()) not in used]
    assert (unused, len(drawings)) == ([], len(used))


@pytest.mark.parametrize("sku", ["", "42", "चाय", "A" + "7" * 5000], ids=len)
def test_any_sku_and_letter_case_get_the_drawing_of_their_subcategory(sku, urls):
    assert outline(elements(picture_url(sku, " HEADlamps"))) == outline(elements(urls["LGT-001"]))


@pytest.mark.parametrize("subcategory", ["", "Teas", "Headlamp Straps", "hammock"])
def test_an_unknown_subcategory_has_no_picture_even_under_a_shipped_sku(subcategory):
    assert picture_url("TNT-010", subcategory) is None


@pytest.mark.parametrize(("tint", "drawing"), [(99, "mug"), (0, "teapot"), (0, "../pictures/mug")])
def test_only_a_listed_drawing_in_a_listed_tint_is_served(tint, drawing):
    assert picture_svg(tint, drawing) is None
