import pytest

from jeolai_core.base.errors import SetupError
from jeolai_core.shop.importers import Problem, read_catalog
from tests.shop.importers.readings import ids, lines, offers

PLAIN = "Product Name,Category,Price,Stock\nCafé Mug,Kitchen,9.50,12\nTent,Camp,1299.00,3\n"
SEMICOLONS = PLAIN.replace(",", ";")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", ", "),
        PLAIN.replace("\n", ",\n") + ",,,,\n  \n",
        PLAIN.replace("Product Name", "PRODUCT_NAME "),
        PLAIN.replace("é ", "e\u0301\xa0"),
        "Price list, spring\n\n" + PLAIN + "Total,,1308.50,15\n",
        "sep=;\n" + SEMICOLONS.replace("9.50", "9,5").replace("1299.00", "1.299"),
        PLAIN.encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace("Tent", "Sub-total,Kitchen,9.50,12\nTent"),
        "```csv\n" + PLAIN + "```\n",
    ],
)
def test_the_way_a_file_is_saved_makes_no_difference(read, text):
    found = read(text)
    assert (found.products, found.problems) == (read(PLAIN).products, [])


@pytest.mark.parametrize(
    ("price", "minor", "currency"),
    [
        ("$1,299.00", 129900, None),
        ("1,299", 129900, None),
        ("1.299,50 €", 129950, "EUR"),
        ("1\u202f299,5", 129950, None),
        ("CHF 1'299.-", 129900, "CHF"),
        ("₹1,25,000", 12500000, "INR"),
        ("Rs.499/-", 49900, None),
        ("250.000 ₫", 250000, "VND"),
        ("15.00 USD", 1500, "USD"),
        ("£.99", 99, "GBP"),
        ("1.29E+02", 12900, None),
        ("52.000000", 5200, None),
        ("１２", 1200, None),
    ],
)
def test_prices_as_people_write_them(read, price, minor, currency):
    found = read(f'Item,Price\nTent,"{price}"\n')
    assert (found.products[0].price, found.currency) == (minor, currency)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Item,Price\nTent,1.299\n", 'line 2: the price "1.299" can be read two ways; write 1299'),
        ("Item;Price\nTent;1,299\n", "line 2: .* can be read two ways"),
        ("Item,Price\nTent,10-12\n", "line 2: .* is not a number"),
        ("Item,Price\nTent,2 for 5\n", "line 2: .* is not a number"),
        ("Item,Price (cents)\nTent,999\n", "line 1: .* must hold whole currency units"),
        ("Item,Price (USD),Price (EUR)\nTent,9,8\n", "line 1: .* could both be the price"),
        ("Item,Price (INR)\nTent,$9\n", r"line 2: this row is in \$ but the file is in INR"),
        ('Item,Price\nMug,9\n"Tent,5\nCap,4\n', "line 3: a quote is not closed"),
        ("Item,Price\n", "line 1: there is no product"),
        ("", "the file is empty"),
    ],
)
def test_what_is_unclear_is_named_not_guessed(read, text, message):
    with pytest.raises(SetupError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("cell", "stock"),
    [("1,200", 1200), ("12 pcs", 12), ("5.0", 5), ("(2)", 0), ("Sold out", 0), ("In stock", None)],
)
def test_stock_as_people_write_it(read, cell, stock):
    assert read(f'Item,Price,Qty\nMug,9,"{cell}"\n').products[0].variants[0].stock == stock


def test_rows_of_one_name_are_variants_when_their_options_differ(read):
    found = read(
        "Code,Product Name,Price (INR),Size,Colour,Status\n"
        'K1,Kurta,999,"S, M",Red,Active\nK2,Kurta,1099,L,Red,\n'
        "B1,Bottle,349,,,\nB2,Bottle,499,,,\nX,Old Cap,99,,,Discontinued\n"
    )
    kurta, *bottles = found.products
    assert [(v.size, v.option, v.price) for v in kurta.variants] == [
        ("S", "Red", 99900),
        ("M", "Red", 99900),
        ("L", "Red", 109900),
    ]
    assert [bottle.sku for bottle in bottles] == ["B1", "B2"]
    assert (found.currency, found.problems, found.left_out[0].line) == ("INR", [], 6)


def test_a_repeated_row_is_left_out_and_another_price_is_another_product(read):
    rows = ["Fan,9,Desk,4.1", "Fan,9,Desk,4.5", "Fan,12,Desk,4.1", "Fan,9,Floor,4.1"]
    found = read("Item,Price,Details,Stars\n" + "\n".join(rows))
    assert [product.price for product in found.products] == [900, 1200, 900]
    assert (found.left_out, found.problems) == ([Problem(3, "it repeats line 2")], [])


def test_one_code_at_two_prices_is_a_problem(read):
    found = read("Code,Item,Price\nF,Fan,9\nF,Fan,9\nF,Fan,12\n")
    assert (lines(found.left_out), lines(found.problems)) == ([3], [4])


def test_no_two_variants_have_one_id(read):
    found = read("Code,Item,Price,Size\nA,Tee,9,S\nX,Tee,9,M\nB,Cap,9,S\nX,Cap,9,M\nA:M,Pin,1,\n")
    assert [ids(each) for each in found.products] == [["A", "A:M~2"], ["B", "B:M"], ["A:M"]]
    assert '"X"' in found.warnings[0]


@pytest.mark.parametrize(
    ("cell", "address"),
    [
        ("HTTP://x.example:8080/a b.png", "HTTP://x.example:8080/a%20b.png"),
        ("https://x.example/1.png | https://x.example/2.png", "https://x.example/1.png"),
        ('["https://x.example/1.png", "https://x.example/2.png"]', "https://x.example/1.png"),
        ("/pictures/1.png", ""),
        ("//x.example/1.png", ""),
        ("javascript:alert(1)", ""),
        ("https://ann:secret@x.example/1.png", ""),
        ("https://x.example\\@y.example/1.png", ""),
        ("https://*.example/1.png", ""),
        ("https://x.example; script-src *", ""),
        ('https://x.example/"onload="x', ""),
        ("https://x.example/" + "a" * 2000, ""),
    ],
)
def test_a_picture_or_link_is_a_whole_address_or_nothing(read, cell, address):
    quoted = cell.replace('"', '""')
    rows = "".join(f'{name},9,"{quoted}","{quoted}"\n' for name in ("Mug", "Cap"))
    found = read(f"Item,Price,Image URL,Link\n{rows}")
    assert {(each.image, each.url) for each in found.products} == {(address, address)}
    assert len(found.warnings) == (0 if address else 2)
    assert "secret" not in str(found.warnings)


def test_lists_and_gaps_as_programs_write_them(read):
    (tee,) = read(
        'title,final_price,brand,sizes,categories\nTee,"""9.5""",null,"[""S"",""M""]",'
        '"[""Wear"",""Tops""]"\n'
    ).products
    assert offers(tee) == [("S", None, 950, None), ("M", None, 950, None)]
    assert (tee.brand, tee.category, tee.subcategory) == ("", "Wear", "Tops")


def test_a_category_has_one_spelling(read):
    found = read("Item,Price,Category\nA,1,TENTS\nB,1,Tents\nC,1,Tents\n")
    assert {product.category for product in found.products} == {"Tents"}


def test_a_workbook_is_read_from_the_sheet_that_has_the_products(workbook):
    rows = [["Price list"], [], ["SKU", "Item", "Price", "Size"], [1001, "Boot", 12.345, 10.5]]
    rows.append([1002, "Cap", "soon"])
    found = read_catalog(workbook(Notes=[["Read me"]], Goods=rows, Old=[["Item", "Price"]]))
    (boot,) = found.products
    assert (boot.sku, boot.price, boot.variants[0].size) == ("1001", 1235, "10.5")
    assert found.problems[0].line == 5
    assert '"Old" is not read' in found.left_out[0].cause
