import pytest

from jeolai_core.shop.importers import read_catalog
from tests.support import SHARED, needs_shared


def offers(product):
    return [(v.size, v.option, v.price, v.stock) for v in product.variants]


@pytest.mark.parametrize(
    "header",
    [
        "Handle,Title,Body (HTML),Status,Option1 Name,Option1 Value,Variant Price,"
        "Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Image Src",
        "URL handle,Title,Description,Status,Option1 name,Option1 value,Price,"
        "Inventory tracker,Inventory quantity,Continue selling when out of stock,Product image URL",
    ],
)
def test_shopify_under_its_old_and_new_headers(read, header):
    found = read(
        f"{header}\n"
        "boot,Women's Boot,<style>p{}</style><p>D<b>ry</b> &amp;</p><p>warm</p>,active,"
        "Shoe size,7,80,shopify,2,deny,\n"
        "boot,,,,,8,85,shopify,-1,deny,\n"
        "boot,,,,,9,85,shopify,0,continue,\n"
        "boot,,,,,10,soon,shopify,1,deny,\n"
        "boot,,,,,,,,,,side.jpg\n"
        "pin,Pin,,active,Title,Default Title,2,,0,deny,\n"
        "hat,Hat,,archived,Title,Default Title,5,,,,\n"
    )
    boot, pin = found.products
    assert (found.layout, boot.description, boot.gender) == ("Shopify", "Dry & warm", "women")
    assert offers(boot) == [("7", None, 8000, 2), ("8", None, 8500, 0), ("9", None, 8500, None)]
    assert offers(pin) == [(None, None, 200, None)]
    assert [row.line for row in found.problems + found.left_out] == [5, 8]


def test_woocommerce(read):
    found = read(
        "ID,Type,SKU,Name,Published,In stock?,Stock,Sale price,Date sale price ends,Regular price,"
        "Categories,Parent,Attribute 1 name,Attribute 1 value(s)\n"
        "2,variation,,Tee - any,1,1,parent,,,20,,id:1,Size,\n"
        '1,variable,tee,Tee,1,1,6,,,,"Sale, Men > Tops > Tees",,Size,"S, M, XL"\n'
        "3,variation,,Tee - XL,1,0,,,,24,,tee,Size,XL\n"
        "4,simple,,Mug,1,1,3,7,,9,,,Material,Tin\n"
        "5,simple,cap,Cap,1,1,,7,2020-01-31 23:59:59,9,,,,\n"
        "6,simple,new,New,'-1,1,,,,9,,,,\n"
        "7,external,far,Far,1,1,,,,9,,,,\n"
        "8,variation,,Lost,1,1,,,,9,,gone,Size,S\n"
    )
    tee, mug, cap = found.products
    assert offers(tee) == [("XL", None, 2400, 0), ("S", None, 2000, 6), ("M", None, 2000, 6)]
    assert (tee.gender, tee.category, tee.subcategory) == ("men", "Tops", "Tees")
    assert (mug.sku, mug.price, mug.attributes, cap.price) == ("4", 700, ("Tin",), 900)
    assert [row.line for row in found.left_out] == [7, 8]
    assert found.problems[0].cause == 'its parent "gone" is not in the file'


def test_magento(read):
    found = read(
        "sku,store_view_code,product_type,categories,name,product_online,price,qty,is_in_stock,"
        "additional_attributes,configurable_variations\n"
        "T-S,,simple,,Tee-S,1,20.0000,4.0000,1,,\n"
        "T-M,,simple,,Tee-M,1,22.0000,9.0000,0,,\n"
        "T-L,,simple,,Tee-L,2,22.0000,9.0000,1,,\n"
        "T,fr,configurable,,Maillot,,,,,,\n"
        "T,,configurable,Shop/Women/Tops/Tees,Tee,1,,0,1,"
        '"cost=3,manufacturer=Fell, Inc.,material=Wool|Silk,organic=Yes,stretch=No",'
        '"sku=T-S,size=S|sku=T-M,size=M|sku=T-L,size=L"\n'
        "K,,bundle,,Kit,1,,0,1,,\n"
    )
    (tee,) = found.products
    assert offers(tee) == [("S", None, 2000, 4), ("M", None, 2200, 0)]
    assert (tee.name, tee.brand, tee.gender, tee.category) == ("Tee", "Fell, Inc.", "women", "Tops")
    assert tee.attributes == ("Wool", "Silk", "organic")
    assert ([row.line for row in found.left_out], found.problems) == ([4, 5, 7], [])


@pytest.mark.parametrize("prefix", ["", "g:"])
def test_google_merchant_feed(read, prefix):
    titles = "id title price sale_price sale_price_effective_date availability item_group_id"
    titles += " size color product_type"
    found = read(
        "\t".join(prefix + title for title in titles.split()) + "\n"
        "a1\tTrail Tee - Blue, S\t25.00 EUR\t\t\tin_stock\ta\tS\tBlue\tHome > Tops > Tees\n"
        "a2\tTrail Tee - Red, M\t25.00 EUR\t20.00 EUR\t\tout of stock\ta\tM\tRed\t\n"
        'b\t"Big" 12" Pan\t9.50 EUR\t5 EUR\t2020-01-01T00:00Z/2020-02-01T00:00Z\tin stock\n'
    )
    tee, pan = found.products
    assert (found.layout, found.currency, found.problems) == ("Google Merchant", "EUR", [])
    assert (tee.sku, tee.name, tee.category, tee.subcategory) == ("a", "Trail Tee", "Tops", "Tees")
    assert offers(tee) == [("S", "Blue", 2500, None), ("M", "Red", 2000, 0)]
    assert (pan.name, pan.price) == ('"Big" 12" Pan', 950)


@needs_shared
@pytest.mark.parametrize(
    ("name", "products", "variants", "left_out"),
    [
        ("magento-luma", 147, 1847, 0),
        ("woocommerce-sample", 13, 26, 2),
        ("shopify-small", 2, 3, 1),
    ],
)
def test_the_public_samples(name, products, variants, left_out):
    found = read_catalog(SHARED / "catalogs" / f"{name}.csv")
    assert (len(found.products), len(found.left_out), found.problems) == (products, left_out, [])
    assert sum(len(product.variants) for product in found.products) == variants
    assert not any("<" in p.description or "&bull" in p.description for p in found.products)
