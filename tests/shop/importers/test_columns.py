"""Which column is the price, the stock or the status, and what the shop can say about it."""

import pytest

from jeolai_core.base.errors import SetupError
from tests.shop.importers.readings import lines, offers


@pytest.mark.parametrize(
    ("titles", "cells", "cents"),
    [
        ("MRP,Selling Price", "9,8", 800),
        ("MSP,MRP", "8,9", 800),
        ("initial_price,final_price,discount", "9,8,-11%", 800),
        ("retail_price,discounted_price", "9,8", 800),
        ("actual_price,discounted_price,discount_percentage", "9,8,11%", 800),
        ("sale_price,market_price", "8,9", 800),
        ("List Price,Sale Price", "9,10", 1000),
        ("List Price,Sale Price", "9,0.00", 900),
        ("Price,Compare at price,Discount", "8,9,1", 800),
        ("Price,Sale Price", "9,N/A", 900),
        ("Price,Discount", "9,0%", 900),
        ("Price,Unit Price", "9,9", 900),
        ("Price,Member Price", "9,", 900),
        ("Price,Price per kg,Shipping price,Price updated", "9,36,4,2027-01-31", 900),
        ("Price (tax excl.),Price (tax incl.)", "10,12", 1200),
        ("Cost,Price incl. VAT", "4,8", 800),
        ("Unit Cost,Retail", "4,8", 800),
        ("Buy Price,Sale Price", "4,8", 800),
        ("Rate (INR),Purchase Price,Tax rate,Amount", "9,8,18,90", 900),
        ("Einkaufspreis,Verkaufspreis", "4,8", 800),
        ("Precio de compra,Precio de venta", "4,8", 800),
        ("Amount", "9", 900),
    ],
)
def test_the_price_is_the_one_that_a_shopper_pays(read, titles, cells, cents):
    found = read(f"Item,{titles}\nMug,{cells}\n")
    assert (found.products[0].price, found.problems) == (cents, [])


@pytest.mark.parametrize(
    ("titles", "message"),
    [
        ("Price,Member Price", '"Price" and "Member Price" could both be the price'),
        ("Price,Unit Price", "could both be the price"),
        ("MRP,Rate", "could both be the price"),
        ("Offer price,Deal price", "could both be the price"),
        ("Cost,Qty", '"Cost" is what the shop paid'),
        ("Wholesale price,Amount", '"Wholesale price" is what the shop paid'),
        ("Price,Sale price", 'the sale price is above "Price"'),
        ("Price,Discount %", '"Discount %" may or may not be taken off'),
    ],
)
def test_a_doubtful_price_is_named_not_guessed(read, titles, message):
    with pytest.raises(SetupError, match=message):
        read(f"Item,{titles}\nMug,9,10\n")


@pytest.mark.parametrize(
    ("said", "cents"),
    [
        ({"columns": {"price": "member price"}}, 800),
        ({"ignore": ["Member Price", "Rebate", "Discount", "Not in the file"]}, 1000),
        ({"columns": {"price": "Price", "discount_percent": "Discount"}}, 750),
        ({"columns": {"price": "Price", "discount_amount": "Rebate"}}, 900),
        ({"columns": {"price": "Price", "sale_price": "Member Price"}}, 800),
    ],
)
def test_the_shop_settles_it(read, said, cents):
    found = read("Item,Price,Member Price,Discount,Rebate\nMug,10,8,25,1\n", **said)
    assert found.products[0].price == cents


def test_a_mapped_title_must_be_in_the_file(read):
    with pytest.raises(SetupError, match=r'catalog\.columns\.price .* no "Sel" column'):
        read("Item,Price,Sell\nMug,4,9\n", columns={"price": "Sel"})


def test_a_file_with_no_known_title_gives_its_titles_and_can_be_mapped(read):
    text = "Hinnasto\nTuote;Hinta;Saldo;Piilotettu\nMuki;9,50;3;0\nLakki;5;1;1\n"
    with pytest.raises(SetupError, match='no "name" column') as refusal:
        read(text)
    assert refusal.value.titles == ["Tuote", "Hinta", "Saldo", "Piilotettu"]
    columns = dict(zip(("name", "price", "inventory", "hidden"), refusal.value.titles, strict=True))
    found = read(text, columns=columns)
    assert (offers(found.products[0]), lines(found.left_out)) == ([(None, None, 950, 3)], [4])


def test_a_mapping_goes_before_an_exports_own_titles(read):
    text = "Handle,Title,Variant Price,Price / Canada\nmug,Mug,9,13\n"
    found = read(text, columns={"price": "Price / Canada"})
    assert (found.products[0].price, found.ignored_columns) == (1300, ["Variant Price"])


@pytest.mark.parametrize(
    ("title", "shown", "hidden"),
    [
        ("Status", "Low stock", "Unlisted"),
        ("is_active", "1", "0"),
        ("Visible", "", "No"),
        ("Discontinued", "0", "1"),
        ("Hidden", "", "x"),
    ],
)
def test_a_hidden_product_is_left_out(read, title, shown, hidden):
    found = read(f"Item,Price,{title}\nMug,9,{shown}\nCap,5,{hidden}\n")
    assert ([each.name for each in found.products], lines(found.left_out)) == (["Mug"], [3])


def test_a_status_that_is_not_understood_sells_nothing(read):
    found = read("Item,Price,Status\nMug,9,Active\nCap,5,Embargo\n")
    assert len(found.products) == 1
    assert '"Status" is "Embargo"' in found.problems[0].cause

    text = "Item,Price,Show in shop\nMug,9,yes\nCap,5,no\n"
    with pytest.raises(SetupError, match='"Show in shop" may say which products are hidden'):
        read(text)
    assert len(read(text, columns={"status": "Show in shop"}).products) == 1
    assert len(read(text, ignore=["Show in shop"]).products) == 2


@pytest.mark.parametrize(
    ("title", "cell", "warning"),
    [
        ("Stock in Leeds", "4", '"Stock in Leeds" looks like stock'),
        ("Quantity", "500 g", '"Quantity" looks like stock'),
        ("Availability", "Ask us", '"Availability" is "Ask us"'),
        ("Published", "1998", '"Published" looks like a status'),
    ],
)
def test_what_cannot_misprice_or_unhide_is_only_a_warning(read, title, cell, warning):
    found = read(f"Item,Price,{title}\nMug,9,{cell}\nCap,5,{cell}\n")
    assert (offers(found.products[0]), found.problems) == ([(None, None, 900, None)], [])
    assert [warning in each for each in found.warnings] == [True]


def test_a_price_of_nothing_is_pointed_out(read):
    assert '"Cap"' in read("Item,Price\nMug,9\nCap,0\n").warnings[0]


def test_another_code_page_is_shown_garbled_until_it_is_named(read):
    content = "Item,Price\nMug,9\nЧашка,5\n".encode("cp1251")
    assert read(content).encoding_note() == "Read as cp1252: ×àøêà"
    assert read(content, encoding="cp1251").encoding_note() == "Read as cp1251: Чашка"


@pytest.mark.parametrize("name", ["klingon", "hex", "punycode", "", "a\0"])
def test_only_a_text_encoding_can_be_named(read, name):
    with pytest.raises(ValueError, match="such as cp1251"):
        read("Item,Price\nMug,9\n", encoding=name)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Cost,Price [Minster Road],Available for sale [Minster Road]\nMug,4,9,Y\nCap,2,5,N\n",
        "Name,Price,showWasPrice,Active\nMug,9,true,1\nCap,5,false,0\n",
        "Nom;Montant HT;Montant TTC;Status\nMug;7.5;9,00;1\nCap;4;4,80;0\n",
        "id;Active (0/1);Name*;Price tax excl.;Tax rules id\n1;1;Mug;9;1\n2;0;Cap;5;1\n",
    ],
)
def test_titles_with_a_place_a_tax_or_a_flag_in_them_are_understood(read, text):
    assert [(each.name, each.price) for each in read(text).products] == [("Mug", 900)]
