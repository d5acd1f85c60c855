import pytest

from jeolai_core.base.errors import SetupError
from jeolai_core.shop.importers import Problem
from tests.shop.importers.readings import ids

HEADER = (
    "sku,name,aliases,category,subcategory,brand,price,gender,sizes,use_cases,attributes,"
    "description,inventory"
)


def test_a_full_row_as_json(read):
    row = "J1,Shell,mac|cag,Jackets,Rain,Fell,99.50,Women's,S|M,hiking,dry|light,<b>x</b>,3|0"
    found = read(f"{HEADER}\n{row}\n").as_json()
    assert found["problems"] == []
    assert found["products"] == [
        {
            "sku": "J1",
            "name": "Shell",
            "aliases": ["mac", "cag"],
            "category": "Jackets",
            "subcategory": "Rain",
            "brand": "Fell",
            "gender": "women",
            "price": 99.5,
            "use_cases": ["hiking"],
            "attributes": ["dry", "light"],
            "description": "<b>x</b>",
            "image": None,
            "url": None,
            "variants": [
                {"id": "J1:S", "size": "S", "price": 99.5, "stock": 3, "options": {"size": "S"}},
                {"id": "J1:M", "size": "M", "price": 99.5, "stock": 0, "options": {"size": "M"}},
            ],
        }
    ]


def test_name_and_price_are_enough(read):
    (mug,) = read("name,price\nTin Mug,9.5\n").as_json()["products"]
    assert mug["sku"] == "tin-mug"
    assert mug["variants"] == [
        {"id": "tin-mug", "size": None, "price": 9.5, "stock": None, "options": {}}
    ]


def test_one_count_stands_for_every_size_and_a_second_row_adds_sizes(read):
    (tee,) = read("sku,name,price,sizes,inventory\nT,Tee,10,S|M,7\nT,Tee,12,XXL,2\n").products
    assert [(v.size, v.price, v.stock) for v in tee.variants] == [
        ("S", 1000, 7),
        ("M", 1000, 7),
        ("XXL", 1200, 2),
    ]
    assert ids(tee) == ["T:S", "T:M", "T:XXL"]


def test_an_extra_column_is_named_unless_it_withdraws_a_product(read):
    found = read(
        f"{HEADER},image,url,Notes,Status\n"
        "A,Mug,,,,,9,,,,,,,https://x.example/a.png,https://x.example/a,Chipped,active\n"
        "B,Cap,,,,,9,,,,,,,,,,draft\n"
    )
    (mug,) = found.products
    assert (found.layout, found.ignored_columns, found.left_out[0].line) == ("JeolAI", ["Notes"], 3)
    assert (mug.image, mug.url) == ("https://x.example/a.png", "https://x.example/a")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("B,,5,,,", "the name is missing"),
        ("B,Cap,,,,", "the price is missing"),
        ("B,Cap,-5,,,", 'the price "-5" is negative'),
        ("B,Cap,NaN,,,", 'the price "NaN" is not a number'),
        ("B,Cap,1e99,,,", 'the price "1e99" is over 10,000,000,000'),
        ("B,Cap,5,S|M|L,1|2,", "the inventory has 2 counts for 3 sizes"),
        ("B,Cap,5,,1|2,", "the inventory has 2 counts for no sizes"),
        ("B,Cap,5,S|M,1|,", 'the inventory "1|" has an empty count'),
        ("B,Cap,5,,-1,", 'the inventory "-1" is negative'),
        ("B,Cap,5,,2.5,", 'the stock "2.5" is not a whole number in digits, such as 1200'),
        ("B,Cap,5,,,dogs", 'the gender "dogs" is not men, women, kids or unisex'),
        ("a,Cap,5,,,", 'the sku "a" is already used on line 2'),
        ("A,Tin Mug,6,,,", "it repeats the product and options of line 2"),
    ],
)
def test_an_unusable_row_is_reported_with_its_line(read, row, cause):
    found = read(f'sku,name,price,sizes,inventory,gender\nA,"Tin\nMug",9,,,\n{row}\n')
    assert [product.name for product in found.products] == ["Tin Mug"]
    assert found.problems == [Problem(4, cause)]


def test_an_unquoted_comma_is_not_read_as_a_price_of_one(read):
    found = read("name,price\nMug,9\nTent,1,299.00\n")
    assert [product.name for product in found.products] == ["Mug"]
    assert "3 cells but the header has 2" in found.problems[0].cause


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("name,price,invetory", 'unknown column "invetory"; did you mean "inventory"'),
        ("name,prcie", 'did you mean "price"'),
        (HEADER.replace("sizes", "size"), 'did you mean "sizes"'),
        (HEADER + ",sale_prise,Notes", 'did you mean "sale_price"'),
        ("sku,name,price,invetory,Notes", 'did you mean "inventory"'),
        ("name,price,Price", 'the column "Price" appears twice'),
        ("sku,name", 'no "price" column'),
    ],
)
def test_a_slip_in_our_header_stops_the_reading(read, header, message):
    with pytest.raises(SetupError, match=rf"^shop\.csv, line 1: .*{message}"):
        read(f"{header}\nMug,9\n")


def test_a_spreadsheet_that_shares_some_of_our_titles_may_have_others(read):
    found = read("sku,name,price,size,supplier\nA,Cap,9,M,Fell Mills\n")
    assert (found.layout, found.ignored_columns) == ("spreadsheet", ["supplier"])
    assert found.products[0].variants[0].size == "M"
