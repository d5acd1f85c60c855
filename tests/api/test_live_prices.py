"""`PATCH /products`."""

import pytest

from jeolai_core import INSTRUCTOR
from jeolai_core.shop.configuration import source
from tests.support import inside
from tests.support.shop import CATALOG, refused, room_audit

pytestmark = pytest.mark.engine("sqlite", "postgres")


@pytest.fixture
def patch(instructor):
    return lambda *variants: instructor.patch("/products", json={"variants": variants})


def figures(app):
    variants = (each for product in app.products(limit=100) for each in product.variants)
    return {each.id: (each.in_units(each.price), each.stock) for each in variants}


def test_a_change_reaches_search_carts_the_audit_and_another_replica(shop, patch, make_app):
    replica, before = make_app(), figures(shop.app)
    assert figures(replica) == before
    shop.add("JACKET", size="M")
    changed = patch({"id": "JACKET:M", "price": 7.5}, {"id": "MUG", "stock": 0, "price": None})
    assert [(each["id"], each["price"], each["stock"]) for each in changed.json()["variants"]] == [
        ("JACKET:M", 7.5, 40),
        ("MUG", 10, 0),
    ]
    for app in (shop.app, replica):
        assert figures(app) == before | {"JACKET:M": (7.5, 40), "MUG": (10, 0)}
        assert [each.sku for each in app.products(max_price=8)] == ["JACKET"]
        assert app.cart(INSTRUCTOR, shop.session).subtotal == 750
    with refused("cart_changed"):
        shop.app.checkout(shop.me, shop.session)
    with refused("out_of_stock"):
        shop.add("MUG")
    (entry,) = (each for each in room_audit(shop.app) if each.action == "products.update")
    assert (entry.before["MUG"], entry.after["MUG"]["stock"]) == ({"price": 10, "stock": None}, 0)


def test_nothing_is_indexed_again(shop, patch, monkeypatch):
    before = inside.config(shop.app)
    monkeypatch.delattr(source, "open_finder")
    assert patch({"id": "TENT", "price": 99}).status_code == 200
    after = inside.config(shop.app)
    assert after.guard is before.guard and after.catalog.get("MUG") is before.catalog.get("MUG")
    assert shop.app.products("tent")[0].price == 9900


def test_a_new_price_closes_the_approval_of_the_old_one(shop, patch):
    held = shop.hold()
    patch({"id": "JACKET:S", "price": 1})
    assert shop.pending == held
    patch({"id": "JACKET:M", "price": 120})
    assert shop.store.approvals.find(held.id).status == "stale"


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ({"id": "JACKET", "price": 1}, "No variant on sale has the id JACKET"),
        ({"id": "MUG"}, "give a price, a stock or both"),
        ({"id": "MUG", "prise": 1, "stock": 1}, "prise"),
        ({"id": "MUG", "price": 1.005}, "more decimals than USD"),
        ({"id": "MUG", "price": 0}, "price"),
        ({"id": "MUG", "price": "1,50"}, "price"),
        ({"id": "MUG", "price": True}, "price"),
        ({"id": "MUG", "price": 1e300}, "price"),
        ({"id": "MUG", "stock": -1}, "stock"),
        ({"id": "MUG", "stock": 1.5}, "stock"),
        ({"id": "TENT", "price": 2}, "two prices"),
        ({"id": "TENT", "stock": 2}, "two counts"),
    ],
)
def test_one_bad_entry_changes_nothing(shop, patch, bad, named):
    before = figures(shop.app)
    response = patch({"id": "TENT", "price": 1, "stock": 1}, bad)
    assert response.status_code == 422 and named in response.json()["error"]["message"]
    assert figures(shop.app) == before


def test_a_failure_after_the_write_leaves_the_old_prices_in_force(shop, patch, monkeypatch):
    before = figures(shop.app)
    monkeypatch.setattr(type(shop.store.audit), "record", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        patch({"id": "TENT", "price": 1, "stock": 1})
    assert figures(shop.app) == before


def test_a_client_may_not(client):
    assert (
        client.patch("/products", json={"variants": [{"id": "MUG", "price": 1}]}).status_code == 403
    )


def test_each_figure_holds_until_the_files_own_changes(shop, patch):
    patch(*({"id": each, "price": 5, "stock": 3} for each in ("CAMERA", "TENT", "MUG")))
    edited = CATALOG.replace("200.00", "210").replace("now.,40", "now.,41").replace("10.00", "10")
    shop.edit("catalog.csv", edited)
    expected = {"CAMERA": (210, 3), "TENT": (5, 41), "MUG": (5, 3)}
    assert expected.items() <= figures(shop.app).items()
    shop.restart()
    assert expected.items() <= figures(shop.app).items()
    shop.edit("catalog.csv", CATALOG)
    assert figures(shop.app)["CAMERA"] == (200, 3)


def test_a_count_on_untracked_stock_is_sold_down_and_a_restock_lifts_it(shop, patch):
    patch({"id": "MUG", "stock": 2})
    shop.add("MUG", quantity=2)
    shop.app.checkout(shop.me, shop.session)
    assert shop.stock("MUG") == [0]
    shop.app.room.catalog.restock(INSTRUCTOR)
    assert shop.stock("MUG") == [None]


def test_a_live_price_outranks_a_sale_and_lasts_over_midnight(shop, patch):
    shop.edit("catalog.csv", "sku,name,price,sale_price,sale_ends\nA,Axe,20,15,2026-12-01\n")
    patch({"id": "A", "price": 18})
    assert figures(shop.app)["A"][0] == 18
    shop.clock.set("2026-12-03T12:00")
    assert figures(shop.app)["A"][0] == 18
