import csv
import io
import json
import random
import zipfile

import pytest

from jeolai_core.base.errors import SetupError
from jeolai_core.shop.importers import read_catalog, read_promotions
from tests.shop.importers.readings import ids

SHEET = "xl/worksheets/sheet1.xml"


def repacked(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[SHEET] = change(parts[SHEET])
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def small_workbook(workbook):
    return workbook(Goods=[["name", "price"], ["Mug", 9]])


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "gone.csv", tmp_path):
        with pytest.raises(SetupError, match="cannot open"):
            read_catalog(path)


def test_a_file_over_100_mb(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(100 * 2**20 + 1)
    with pytest.raises(SetupError, match="larger than 100 MB"):
        read_catalog(tmp_path / "big.csv")


def test_more_than_200_000_products(read):
    with pytest.raises(SetupError, match="line 200002: the file has more than 200,000 products"):
        read("name,price\n" + "".join(f"{number},1\n" for number in range(200_001)))


def test_short_rows_under_a_wide_header(read):
    header = ",".join(["name", *(f"price {number}" for number in range(1999))])
    with pytest.raises(SetupError, match="more than 30,000,000 cells"):
        read(header + "\na" * 16_000)


def test_options_that_multiply(read):
    many = "|".join(map(str, range(3000)))
    with pytest.raises(SetupError, match="more than 2,048 variants"):
        read(f"Item,Price,Size,Color\nTee,9,{many},{many}\n")


def test_a_zip_bomb(small_workbook):
    with pytest.raises(SetupError, match="unpacks to more than"):
        read_catalog(repacked(small_workbook, lambda sheet: sheet + b" " * 2**24))


def test_a_zip_bomb_that_lies_about_its_size(small_workbook):
    size = 2**24
    data = repacked(small_workbook, lambda sheet: sheet.ljust(size)).read_bytes()
    small_workbook.write_bytes(data.replace(size.to_bytes(4, "little"), b"\x10\0\0\0"))
    with pytest.raises(SetupError, match=r"unpacks to more than|not a readable"):
        read_catalog(small_workbook)


def test_xml_entities(small_workbook):
    with pytest.raises(SetupError, match="XML entities"):
        read_catalog(repacked(small_workbook, lambda s: b'<!DOCTYPE a [<!ENTITY b "c">]>' + s))


def test_a_row_far_below_the_rest(small_workbook):
    far = repacked(small_workbook, lambda s: s.replace(b'<row r="2"', b'<row r="999999999"'))
    with pytest.raises(SetupError, match="more than 1,000,000 rows"):
        read_catalog(far)


SEEDS = [
    "sku,name,price,gender,sizes,inventory\nA,Tee,9.50,men,S|M,1|2\nB,Mug,4,,,\n",
    "Item,Price (EUR),Sale price,Currency,Size,Color,Qty\nTee,9,8,EUR,S,Red,1\nTee,9,,,M,Red,2\n",
    "Handle,Title,Body (HTML),Option1 Name,Option1 Value,Variant Price,Variant Inventory Qty\n"
    "t,Tee,<p>x</p>,Size,S,9,1\nt,,,,M,9,2\n",
    "ID,Type,Name,Description,Regular price,Sale price,Date sale price ends,Parent,Stock,"
    "Attribute 1 name,Attribute 1 value(s)\n"
    "1,variable,Tee,x,,,,,3,Size,S|M\n2,variation,Tee,,9,8,2027-01-31,id:1,parent,Size,\n",
    "sku,product_type,name,price,qty,categories,additional_attributes,configurable_variations\n"
    'S,simple,Tee,9,1,,,\nT,configurable,Tee,,,A/B,a=b,"sku=S,size=S"\n',
    "id,title,price,sale_price,sale_price_effective_date,availability,item_group_id,size\n"
    "1,Tee S,9 USD,8 USD,2020-01-01/2099-01-01,in stock,g,S\n2,Tee M,9 USD,,,in stock,g,M\n",
    "handleId,fieldType,name,sku,price,surcharge,visible,discountMode,discountValue,inventory,"
    "productOptionName1,productOptionDescription1\n"
    "a,Product,Tee,,9,,true,PERCENT,10,InStock,Size,S;M\na,Variant,,S,,2,true,,,1,,S\n",
    "TITLE,PRICE,QUANTITY,MATERIALS,IMAGE1,VARIATION 1 NAME,VARIATION 1 VALUES,SKU\n"
    'Tee,9,1,,http://x.example/a,Size,"S,M","A,B"\nMug,4,1,,,,,A\n',
    "Product ID,Title,Product Page,Option Name 1,Option Value 1,Price,Sale Price,On Sale,Visible\n"
    "a,Tee,shop,Size,S,9,8,Yes,Yes\n,,,Size,M,9,0.00,No,\n",
    "ID,Active,Name,Price tax excluded,Discount amount,Discount percent,Discount to\n"
    "1,1,Tee,9,1,,2099-01-01\n2,1,Mug,4,,10,\n",
    "code,scope,target,kind,value,min_subtotal,active,starts,ends\n"
    "A,all,,percent,10,5,true,2027-01-01,31/01/2027\nB,brand,Fell,amount,5,,,,\n",
]
ODD = [
    *("", " ", "|", '"', ",", ";", "\n", "\0", "-", ".", "%", "=", "/", ">", "<", "²", "٣", "½"),
    *("0", "-1", "1e99", "1e-99", "1,299", "1.299", "1..2", "NaN", "€", "$5", "5%", "9" * 5000),
    *("&#" + "9" * 5000 + ";", "&#xD800;", "<!--", "<![", "99999", "0/0/0", "01/02/03", "Total"),
    *("variation", "sku=T", "sku=S|sku=S", "id:2", "name", "price", "Size", "S|S|s"),
]


def damaged(seed, chance):
    rows = list(csv.reader(io.StringIO(seed)))
    for _ in range(chance.randint(1, 4)):
        row = chance.choice(rows + rows[1:] * 3)
        at = chance.randrange(len(row))
        row[at] = chance.choice(["", row[at]]) + "".join(
            chance.choices(ODD, k=chance.randint(1, 2))
        )
    if chance.random() < 0.2:
        rows.append(chance.choice(rows))
    text = io.StringIO()
    csv.writer(text, delimiter=chance.choice(",;\t")).writerows(rows)
    return text.getvalue().encode()


def with_odd_bytes(data, chance):
    at = chance.randrange(len(data))
    return data[:at] + chance.randbytes(chance.randint(0, 2)) + data[at + chance.randint(0, 3) :]


def is_read_soundly(path):
    """False when it is refused. Any error but SetupError fails the test."""
    try:
        if b"scope" in path.read_bytes():
            assert all(promotion.value > 0 for promotion in read_promotions(path))
            return True
        found = read_catalog(path)
    except SetupError as error:
        assert error.message.startswith(path.name)
        return False
    json.dumps(found.as_json(), ensure_ascii=False, allow_nan=False).encode()
    assert len({product.sku for product in found.products}) == len(found.products)
    every_id = [each for product in found.products for each in ids(product)]
    assert len(set(every_id)) == len(every_id)
    for product in found.products:
        assert product.sku and product.name
        assert len({variant.key for variant in product.variants}) == len(product.variants) > 0
        assert all(v.price >= 0 and (v.stock or 0) >= 0 for v in product.variants)
    return True


@pytest.mark.parametrize("seed", SEEDS, ids=range(len(SEEDS)))
def test_a_damaged_file_is_read_soundly_or_refused(saved, seed):
    chance = random.Random(1)
    files = [damaged(seed, chance) for _ in range(120)]
    files += [with_odd_bytes(data, chance) for data in files[:30]]
    assert {is_read_soundly(saved(data)) for data in files} == {True, False}


def test_a_damaged_workbook_is_read_soundly_or_refused(saved, small_workbook):
    chance, whole = random.Random(1), small_workbook.read_bytes()
    outcomes = set()
    for _ in range(30):
        outcomes.add(is_read_soundly(saved(with_odd_bytes(whole, chance))))
        outcomes.add(is_read_soundly(repacked(saved(whole), lambda s: with_odd_bytes(s, chance))))
    assert outcomes == {True, False}


def test_only_a_description_may_be_huge(read):
    huge = "x" * 300_000
    found = read(f"Item,Price,Tags,Description\nMug,9,,<img src={huge}>Tin\nCap,5,{huge},\n")
    assert [product.description for product in found.products] == ["Tin"]
    assert found.problems[0].cause == "the tags cell has more than 250,000 characters"
