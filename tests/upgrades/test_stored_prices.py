"""0.1.0 stored hundredths in every currency, and one day's prices. Here its dump is made such."""

import hashlib
import json
import re
import shutil

import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from tests.support import inside
from tests.support.scripted import FakeClock
from tests.upgrades.release import HERE, SESSION
from tests.upgrades.test_released_formats import restore

pytestmark = [pytest.mark.unmigrated, pytest.mark.engine("sqlite", "postgres")]


@pytest.fixture
def dump(tmp_path, engine):
    shutil.copytree(HERE / "0.1.0", tmp_path, dirs_exist_ok=True)
    return (tmp_path / f"{engine}.sql").read_text(encoding="utf-8")


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.parametrize(
    ("currency", "ordered", "now", "held"),
    [
        ("JPY", "¥22.5", "¥105", "¥105.24"),
        ("KWD", "KWD 22.500", "KWD 105.236", "KWD 105.240"),
        ("USD", "$22.50", "$105.24", "$105.24"),
    ],
)
def test_hundredths_keep_their_value(
    dump, tmp_path, database_url, make_app, currency, ordered, now, held
):
    line = {"sku": "BOOT-1", "name": "Ridge Boot", "size": "10", "option": None, "quantity": 1}
    line |= {"unit_price": 120.0, "discount": 14.76, "promotion": "BOOTS", "line_total": 105.24}
    cart = {"items": [line], "subtotal": 120.0, "discount": 14.76, "total": 105.24}
    fingerprint = sha256(json.dumps(cart | {"currency": currency}, separators=(",", ":")))
    dump = re.sub(r'(?<="fingerprint":")\w{64}', fingerprint, dump).replace(
        '"discount":0,"promotion":null,"line_total":12000}],"subtotal":12000,"discount":0,'
        '"total":12000',
        '"discount":1476,"promotion":"BOOTS","line_total":10524}],"subtotal":12000,"discount":1476,'
        '"total":10524',
    )
    restore(dump.replace('"currency":"USD"', f'"currency":"{currency}"'), tmp_path, database_url)
    app = make_app(
        clock=FakeClock("2026-12-01T12:05"),
        policy={"shop": {"currency": currency}},
        files={"promotions.csv": "code,scope,kind,value\nBOOTS,all,percent,12.3030\n"},
    )

    assert app.products("Ridge Boot")[0].as_json()["price"] == 120
    records = [app.orders(CLIENT, SESSION)[0], app.cart(CLIENT, SESSION)]
    records.append(app.approve(INSTRUCTOR, SESSION, True).order)
    assert [each.price_text(each.total) for each in records] == [ordered, now, held]


def test_a_turn_in_a_currency_that_is_now_unknown_replays(dump, tmp_path, database_url, make_app):
    restore(dump.replace('"currency":"USD"', '"currency":"RMB"'), tmp_path, database_url)
    app = make_app(clock=FakeClock("2026-12-01T12:05"))

    assert app.lab.replay(INSTRUCTOR, SESSION).cost == app.budget(CLIENT, SESSION).real_spent
    (order,) = app.orders(CLIENT, SESSION)
    assert order.price_text(order.total) == "RMB 22.50"


def test_a_sale_that_was_stored_as_the_price_ends(dump, tmp_path, database_url, make_app):
    catalog = (
        "sku,name,category,price,sale price,sale ends,sizes,inventory\n"
        "BOOT-1,Ridge Boot,Boots,150,120,2026-12-05,9|10,5\n"
        "MUG-1,Camp Mug,Mugs,20,15,2026-12-05,,20\n"
    )
    stored_from(catalog, dump, tmp_path, database_url)
    clock = FakeClock("2026-12-01T12:05")
    app = make_app(clock=clock)

    assert app.approve(INSTRUCTOR, SESSION, True).order.total == 12_000
    clock.set("2026-12-07T12:00")
    boot, mug = app.products()
    assert (boot.price, [each.stock for each in boot.variants]) == (15_000, [5, 4])
    assert mug.price == 1250, "neither of the file's prices, so it is not from that file"


def stored_from(catalog, dump, tmp_path, database_url):
    earlier = sha256((tmp_path / "catalog.csv").read_text(encoding="utf-8"))
    restore(dump.replace(earlier, sha256(catalog)), tmp_path, database_url)
    (tmp_path / "catalog.csv").write_bytes(catalog.encode())


def test_a_stored_catalog_gets_codes_and_pictures_and_loses_nothing(
    dump, tmp_path, database_url, make_app
):
    catalog = (
        "Handle,Title,Status,Option1 Name,Option1 Value,Variant SKU,Variant Price,Image Src\n"
        "BOOT-1,Ridge Boot,active,Size,9,RB-9,120,https://x.example/boot.png\n"
        "BOOT-1,,,,10,RB-10,120,\nMUG-1,Camp Mug,unlisted,,,CM,12.50,\n"
    )
    stored_from(catalog, dump, tmp_path, database_url)
    app = make_app(clock=FakeClock("2026-12-01T12:05"))

    boot, mug = inside.config(app).catalog
    assert [boot.variant_id(each) for each in boot.variants] == ["RB-9", "RB-10"]
    assert (boot.image, mug.name) == ("https://x.example/boot.png", "Camp Mug")
    assert "now reads other products" in app.diagnostics.report().catalog_notices[0]
    assert app.approve(INSTRUCTOR, SESSION, True).order.total == 12_000
    app.close()
    assert not make_app().diagnostics.report().catalog_notices


def test_a_stored_catalog_stays_although_its_file_is_now_refused(
    dump, tmp_path, database_url, make_app
):
    stored_from("Item,Cost\nRidge Boot,120\nCamp Mug,12.50\n", dump, tmp_path, database_url)
    app = make_app(clock=FakeClock("2026-12-01T12:05"))

    assert app.cart(CLIENT, SESSION).total == 12_000
    assert '"Cost" is what the shop paid' in app.diagnostics.report().catalog_notices[0]


def test_a_turn_from_before_cache_writes_were_reserved_replays_as_it_ran(
    dump, tmp_path, database_url, make_app
):
    restore(dump.replace("gemini-3.5-flash-lite", "house-model"), tmp_path, database_url)
    app = make_app(clock=FakeClock("2026-12-01T12:05"))

    turns = app.lab.replay(INSTRUCTOR, SESSION).turns
    held = [turn.recorded.reserved for turn in turns]
    assert any(held) and [turn.reserved for turn in turns] == held
