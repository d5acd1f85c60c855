import pytest

from jeolai_core.base.errors import SetupError
from jeolai_core.shop.importers import read_catalog
from tests.shop.importers.readings import ids, lines, offers
from tests.support import SHARED, needs_shared


@pytest.mark.parametrize(
    "header",
    [
        "Handle,Title,Body (HTML),Status,Option1 Name,Option1 Value,Variant Price,"
        "Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Image Src,"
        "Variant SKU",
        "URL handle,Title,Description,Status,Option1 name,Option1 value,Price,"
        "Inventory tracker,Inventory quantity,Continue selling when out of stock,"
        "Product image URL,SKU",
    ],
)
def test_shopify_under_its_old_and_new_headers(read, header):
    found = read(
        f"{header}\n"
        "boot,Women's Boot,<style>p{}</style><p>D<b>ry</b> &amp;</p><p>warm</p>,active,"
        "Shoe size,7,80,shopify,2,deny,,'007\n"
        "boot,,,,,8,85,shopify,-1,deny,,B-8\n"
        "boot,,,,,9,85,shopify,0,continue,\n"
        "boot,,,,,10,soon,shopify,1,deny,\n"
        "boot,,,,,,,,,,https://cdn.example/side.jpg?v=1\n"
        "pin,Pin,,active,Title,Default Title,2,,0,deny,\n"
        "hat,Hat,,archived,Title,Default Title,5,,,,\n"
    )
    boot, pin = found.products
    assert (found.layout, boot.description, boot.gender) == ("Shopify", "Dry & warm", "women")
    assert offers(boot) == [("7", None, 8000, 2), ("8", None, 8500, 0), ("9", None, 8500, None)]
    assert (ids(boot), boot.image) == (["007", "B-8", "boot:9"], "https://cdn.example/side.jpg?v=1")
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
    assert (ids(tee), ids(mug), ids(cap)) == (["3", "tee:S", "tee:M"], ["4"], ["cap"])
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
    assert ids(tee) == ["T-S", "T-M"]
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


def test_squarespace(read):
    found = read(
        "Product ID [Non Editable],Variant ID [Non Editable],Product Page,Title,SKU,Option Name 1,"
        "Option Value 1,Price,Sale Price,On Sale,Stock,Categories,Visible,Hosted Image URLs\n"
        "a,a1,shop,Smock,SM-S,Size,S,50.00,45.00,Yes,2,/wear/tops,Yes,"
        "http://x.example/1 http://x.example/2\n"
        ",a2,,,,Size,M,55.00,45.00,No,Unlimited,,,\n"
        "b,b1,shop,Oar, long,OAR,Size,S,9.00,0.00,No,1,,Yes,http://x.example/3\n"
        ",b2,,,OAR-L,Size,L,9.00,0.00,No,1,,,\n"
        "c,c1,shop,Net,N-S,Size,S,7.00,0.00,No,1,,No,\n"
        ",c2,,,N-L,Size,L,7.00,0.00,No,1,,,\n"
    )
    (smock,) = found.products
    assert offers(smock) == [("S", None, 4500, 2), ("M", None, 5500, None)]
    assert (ids(smock), smock.subcategory) == (["SM-S", "a2"], "tops")
    assert smock.image == "http://x.example/1"
    assert (lines(found.problems), lines(found.left_out)) == ([4, 5], [6, 7])


def test_wix_adds_a_surcharge_before_the_discount(read):
    found = read(
        "handleId,fieldType,name,productImageUrl,sku,price,surcharge,visible,discountMode,"
        "discountValue,inventory,productOptionName1,productOptionDescription1\n"
        "a,Product,Kite,0a1b2c_ff~mv2.jpg;0a1b2c_ee~mv2.jpg,,40.0,,true,PERCENT,25.0,InStock,"
        'Colour,"rgb(1,2,3):Ink;#fff:Snow"\n'
        'a,Variant,,,K-I,,-4.0,true,,,3,,"rgb(1,2,3):Ink"\n'
        "a,Variant,,,K-S,,8.0,true,,,OutOfStock,,#fff:Snow\n"
        "b,Product,Line,,L,9.0,,true,AMOUNT,1.5,6,Length,10 m;20 m\n"
        "c,Product,Reel,,,9.0,,false,PERCENT,0.0,InStock,Size,S\n"
        "c,Variant,,,R-S,,,true,,,3,,S\n"
    )
    kite, line = found.products
    assert offers(kite) == [(None, "Ink", 2700, 3), (None, "Snow", 3600, 0)]
    assert kite.image == "https://static.wixstatic.com/media/0a1b2c_ff~mv2.jpg"
    assert offers(line) == [(None, "10 m", 750, 6), (None, "20 m", 750, 6)]
    assert len({variant.stock_key for variant in line.variants}) == 1
    assert (ids(kite), lines(found.left_out), found.problems) == (["K-I", "K-S"], [6, 7], [])


def test_wix_with_a_price_for_each_variant_and_a_row_for_each_picture(read):
    (kite,) = read(
        "handle,fieldType,name,visible,media,price,strikethroughPrice,cost,inventory,sku,"
        "productOptionName1,productOptionChoices1\n"
        "kite,PRODUCT,Kite,TRUE,,,,,,,Size,S;L\n"
        "kite,VARIANT,,TRUE,,30,35,9,IN_STOCK,K-S,Size,S\n"
        "kite,VARIANT,,TRUE,,32,,9,OUT_OF_STOCK,K-L,Size,L\n"
        "kite,MEDIA,,,https://x.example/kite.png,,,,,,,\n"
    ).products
    assert offers(kite) == [("S", None, 3000, None), ("L", None, 3200, 0)]
    assert kite.image == "https://x.example/kite.png"


@pytest.mark.parametrize(
    "header",
    [
        "TITLE,PRICE,CURRENCY_CODE,QUANTITY,MATERIALS,IMAGE1,VARIATION 1 TYPE,VARIATION 1 NAME,"
        "VARIATION 1 VALUES,SKU",
        "TITRE,PRIX,CODE_DEVISE,QUANTITÉ,MATÉRIAUX,IMAGE 1,TYPE VARIATION 1,NOM VARIATION 1,"
        "VALEURS VARIATION 1,RÉFÉRENCE",
    ],
)
def test_etsy_has_codes_only_where_there_is_one_for_each_variant(read, header):
    found = read(
        f"{header}\n"
        'Hoop,12,EUR,5,oak,,Custom Property,Size,"6&quot;,8&quot;","H-6,H-8"\n'
        'Loom,30,EUR,2,oak,,Custom Property,Size,"S,M,L","L-1,L-2"\n'
        'Comb,5,EUR,2,oak,,Custom Property,Size,"S,L","C-L,C-S"\n'
        "Reed,3,EUR,1,,,,,,SHOP\nReed,4,EUR,1,,,,,,SHOP\n"
    )
    hoop, loom, comb, *reeds = found.products
    assert ids(comb) == ["comb:S", "comb:L"]
    assert offers(hoop) == [('6"', None, 1200, 5), ('8"', None, 1200, 5)]
    assert (ids(hoop), ids(loom)) == (["H-6", "H-8"], ["loom:S", "loom:M", "loom:L"])
    assert [(each.price, ids(each)) for each in reeds] == [(300, ["reed"]), (400, [reeds[1].sku])]
    assert (found.layout, found.currency, found.problems) == ("Etsy", "EUR", [])
    assert "one price for a listing" in found.warnings[0]


def test_prestashop(read):
    found = read(
        "Product ID;Active (0/1);Name *;Categories (x,y,z...);Price tax excluded;Unit price;"
        "Discount amount;Discount percent;Discount to (yyyy-mm-dd);Reference #;Quantity;Visibility;"
        "Out of stock action;Image URLs (x,y,z...)\n"
        "1;1;Jam;4,Pantry;10.000000;40;;15;0000-00-00;J;3;both;2;"
        "https://x.example/w_9,h_9/a.jpg,https://x.example/b.jpg\n"
        "2;1;Curd;;10;;2.5;50;;;0;search;1;\n"
        "3;1;Wax;;10;;;;;;1;none;0;\n"
    )
    jam, curd = found.products
    assert offers(jam) + offers(curd) == [(None, None, 850, 3), (None, None, 750, None)]
    assert (ids(jam), jam.category) == (["J"], "Pantry")
    assert (jam.image, lines(found.left_out)) == ("https://x.example/w_9,h_9/a.jpg", [4])
    assert ["without tax" in found.warnings[0], "line 3" in found.warnings[1]] == [True, True]


def full_export(added):
    """WooCommerce's columns under titles that mean nothing, with more at the places `added`."""
    titles = {place: "欄" + chr(0x4E00 + place) for place in range(38)}
    titles |= {17: "重さ (kg)", 18: "長さ (cm)", 19: "幅 (cm)", 20: "高さ (cm)"}
    titles |= {38 + at: f"属性 1 {part}" for at, part in enumerate(("名前", "値", "表示", "全体"))}
    shown = {4: "1", 6: "visible", 13: "1"}
    sized = shown | {38: "Size", 41: "1"}
    rows = [
        titles | {place - 0.5: title for place, title in added.items()},
        sized | {0: "1", 1: "variable", 3: "帯", 39: "S|M", 40: "1"},
        sized | {0: "2", 1: "variation", 14: "4", 23: "7", 24: "9", 31: "id:1", 39: "S"},
        shown | {0: "3", 1: "simple", 3: "扇", 4: "-1", 24: "5"},
        shown | {0: "4", 1: "simple", 3: "傘", 6: "hidden", 24: "5"},
    ]
    return "\n".join(",".join(row.get(place, "") for place in sorted(rows[0])) for row in rows)


@pytest.mark.parametrize("added", [{}, {3: "GTIN", 15: "在庫僅少"}])
def test_a_full_woocommerce_export_is_read_in_any_language(read, added):
    found = read(full_export(added))
    (sash,) = found.products
    assert (sash.name, offers(sash), ids(sash)) == ("帯", [("S", None, 700, 4)], ["2"])
    assert (found.layout, lines(found.left_out), found.problems) == ("WooCommerce", [4, 5], [])


@pytest.mark.parametrize("place", [2, 22])
def test_the_order_is_not_trusted_once_a_column_was_added(read, place):
    with pytest.raises(SetupError, match=r"catalog\.columns"):
        read(full_export({place: "メモ"}))


@pytest.mark.parametrize(
    "header",
    [
        "ID,Tipo,Nombre,Publicado,¿En inventario?,Precio rebajado,Precio normal",
        "ID,Type,Nom,Publié,En stock ?,Tarif promo,Tarif régulier",
        "ID,Typ,Name,Veröffentlicht,Vorrätig?,Angebotspreis,Regulärer Preis",
        "ID,Tipo,Nome,Publicado,Em estoque?,Preço promocional,Preço",
    ],
)
def test_some_columns_of_woocommerce_in_a_known_language(read, header):
    found = read(f'{header}\n1,simple,Vase,1,0,"7,5",9\n2,"simple, virtual",Card,0,1,,3\n')
    assert (offers(found.products[0]), lines(found.left_out)) == ([(None, None, 750, 0)], [3])


@pytest.mark.parametrize(
    ("title", "cells"), [("Precio de oferta", ("7", "")), ("Está publicado", ("1", "'-1"))]
)
def test_a_woocommerce_title_that_is_not_known_and_matters_is_named(read, title, cells):
    rows = "".join(f"{at},simple,Vase {at},{cell},9\n" for at, cell in enumerate(cells))
    with pytest.raises(SetupError, match=title):
        read(f"ID,Tipo,Nombre,{title},Precio normal\n{rows}")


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


def test_a_woocommerce_product_that_is_hidden_is_sold_only_if_it_is_featured(read):
    header = "ID,Name,Regular price,Is featured?,Visibility in catalog"
    found = read(f"{header}\n1,Wrap,2,0,hidden\n2,Scarf,9,1,hidden\n3,Hat,8,0,search\n")
    assert ([each.name for each in found.products], lines(found.left_out)) == (
        ["Scarf", "Hat"],
        [2],
    )


@pytest.mark.parametrize(
    ("titles", "cells", "option"),
    [
        ("Eigenschap 1 a,Eigenschap 1 b,Eigenschap 1 c,Eigenschap 1 d", "Maat,{},,", "size"),
        ("A,B,C,D", ",,,", "option"),
    ],
)
def test_variations_are_told_apart_in_a_file_with_few_attribute_cells(read, titles, cells, option):
    found = read(
        f"ID,Type,Name,Regular price,Parent,{titles}\n1,variable,Pot,,,{cells.format('C3|C7')}\n"
        f"2,variation,Pot - C3,5,id:1,{cells.format('C3')}\n"
        f"3,variation,Pot - C7,9,id:1,{cells.format('C7')}\n"
    )
    assert [(each.options, each.price) for each in found.products[0].variants] == [
        (((option, "C3"),), 500),
        (((option, "C7"),), 900),
    ]
