"""Promotions and a catalog's sales follow the shop's own day."""

from datetime import date

import pytest

from jeolai_core import CLIENT, INSTRUCTOR, JeolError
from jeolai_core.shop.importers import read_catalog
from tests.support.scripted import FakeClock, ScriptedModel

NO_OFFERS = {"promotions.csv": "code,scope,kind,value\n"}
SALES = {
    "JeolAI": "sku,name,aliases,use_cases,price,sale_price,sale_starts,sale_ends\n"
    "LAMP,Oil Lamp,,,40,25,2026-12-03,2026-12-04\nTORCH,Hand Lamp,,,30,,,\n",
    "spreadsheet": "Code,Item,Price,Offer price,Offer start date,Offer until\n"
    "LAMP,Oil Lamp,40,25,3 Dec 2026,4 Dec 2026\nTORCH,Hand Lamp,30,,,\n",
    "WooCommerce": "SKU,Name,Published,Regular price,Sale price,Date sale price starts,"
    "Date sale price ends\nLAMP,Oil Lamp,1,40,25,2026-12-03 0:00:00,2026-12-04 23:59:59\n"
    "TORCH,Hand Lamp,1,30,,,\n",
    "Magento": "sku,product_type,product_online,name,price,special_price,special_price_from_date,"
    "special_price_to_date,created_at\n"
    'LAMP,simple,1,Oil Lamp,40,25,12/3/26,12/4/26,"5/28/26, 9:10 AM"\n'
    "TORCH,simple,1,Hand Lamp,30,,,,\n",
    "Google Merchant": "id,title,link,availability,price,sale_price,sale_price_effective_date\n"
    "LAMP,Oil Lamp,,in stock,40 USD,25 USD,2026-12-03T00:00+0900/2026-12-04T23:59+0900\n"
    "TORCH,Hand Lamp,,in stock,30 USD,,\n",
}
TOKYO = {"shop": {"timezone": "Asia/Tokyo"}}
both_engines = pytest.mark.engine("sqlite", "postgres")


@both_engines
def test_a_promotion_runs_on_the_shops_day_and_not_the_servers(make_app):
    clock, model = FakeClock("2026-12-02T08:00"), ScriptedModel()
    files = {
        "catalog.csv": "name,price\nOil Lamp,40\n",
        "promotions.csv": "code,scope,kind,value,starts,ends\n"
        "DAY,all,percent,10,2026-12-01,2026-12-01",
    }
    app = make_app(model, clock=clock, files=files, policy={"shop": {"timezone": "Etc/GMT+12"}})
    session = app.new_session(CLIENT)

    assert app.update_cart(CLIENT, session, action="add", product="Oil Lamp").total == 3600
    app.chat(CLIENT, "show me lamps", session_id=session)
    assert "2026-12-01" in model.requests[0].system
    clock.set("2026-12-02T12:00")
    assert app.cart(CLIENT, session).total == 4000


@both_engines
@pytest.mark.parametrize("layout", SALES)
def test_a_sale_starts_and_ends_while_the_shop_runs(make_app, tmp_path, layout, engine):
    clock = FakeClock("2026-12-01T00:00")
    app = make_app(clock=clock, policy=TOKYO, files=NO_OFFERS | {"catalog.csv": SALES[layout]})
    other = make_app(clock=clock) if engine == "postgres" else app
    session = app.new_session(CLIENT)
    app.update_cart(CLIENT, session, action="add", product="LAMP")

    assert read_catalog(tmp_path / "catalog.csv").layout == layout
    for moment, is_on in [
        ("2026-12-02T14:59", False),
        ("2026-12-02T15:00", True),
        ("2026-12-04T14:59", True),
        ("2026-12-04T15:00", False),
    ]:
        clock.set(moment)
        assert app.cart(CLIENT, session).total == (2500 if is_on else 4000)
        assert [each.sku for each in other.products("lamp", max_price=26)] == ["LAMP"] * is_on
        assert other.products(sort="price_low")[0].sku == ("LAMP" if is_on else "TORCH")


@both_engines
def test_an_uploaded_sale_keeps_its_days_over_a_restart(make_app):
    clock = FakeClock("2026-12-03T12:00")
    app = make_app(clock=clock, policy=TOKYO, files=NO_OFFERS)
    preview = app.room.catalog.preview(INSTRUCTOR, "woo.csv", SALES["WooCommerce"].encode())
    app.room.catalog.replace(INSTRUCTOR, preview)
    assert preview.reading.products[0].price == app.products("Oil Lamp")[0].price == 2500

    app.close()
    clock.set("2026-12-05T12:00")
    assert make_app(clock=clock).products("Oil Lamp")[0].price == 4000


@both_engines
def test_a_held_checkout_does_not_outlast_its_sale(make_app):
    clock = FakeClock("2026-12-04T14:58")
    app = make_app(clock=clock, policy=TOKYO, files=NO_OFFERS | {"catalog.csv": SALES["JeolAI"]})
    session = app.new_session(CLIENT)
    app.update_cart(CLIENT, session, action="add", product="LAMP")
    app.set_spend(INSTRUCTOR, session, app.budget(CLIENT, session).as_json()["budget_cap"] * 0.96)
    assert app.checkout(CLIENT, session).approval.cart.total == 2500

    clock.set("2026-12-04T15:01")
    with pytest.raises(JeolError) as refusal:
        app.approve(INSTRUCTOR, session, True)
    assert refusal.value.code == "stale"


@pytest.mark.parametrize(
    ("row", "read"),
    [
        ("40,25,01/02/2026,", 2500),
        ("40,25,01/02/2026,03/04/2026", 4000),
        ("40,soon,,2026-01-31", 4000),
        (",25,2026-01-31,", 2500),
        ("40,25,01/02/2027,03/04/2027", "can be read two ways"),
        (",25,,2027-01-31", "the price is missing"),
    ],
)
def test_only_what_matters_from_today_on_must_be_clear(tmp_path, row, read):
    path = tmp_path / "shop.csv"
    path.write_text(f"name,price,sale price,sale start,sale end\nLamp,{row}\nMug,9,,,\n")
    reading = read_catalog(path, today=date(2026, 12, 1))
    if isinstance(read, str):
        assert read in reading.problems[0].cause
    else:
        assert (reading.products[0].price, reading.problems) == (read, [])


@pytest.mark.parametrize("name", ["Tokyo", "UTC+9", "../etc/passwd", "", 9])
def test_a_wrong_time_zone_is_a_fault_that_names_the_key(make_app, name):
    with pytest.raises(JeolError, match=r"shop\.timezone"):
        make_app(policy={"shop": {"timezone": name}})
