"""Once simulated attendees have gone, the shelves lack only what real people bought."""

import random
from collections import Counter

import pytest

from jeolai_core import INSTRUCTOR, Caller
from jeolai_core.workshop.room import rehearsal
from jeolai_core.workshop.sign_in import add_person
from tests.support import inside
from tests.workshop.room.conftest import Shopper
from tests.workshop.room.test_rehearsal import wait_until

pytestmark = pytest.mark.engine("sqlite", "postgres")


def simulated(app):
    by = Caller("attendee", add_person(inside.store(app), simulated=True).actor)
    return Shopper(app, by, app.new_session(by))


def buy(shopper, **line):
    app = shopper.app
    app.update_cart(shopper.by, shopper.session, action="add", **line)
    assert app.checkout(shopper.by, shopper.session).order


def stock(app, sku="MUG"):
    (product,) = [each for each in app.products() if each.sku == sku]
    return {offer.size: offer.stock for offer in product.variants}


def import_socks(app, sizes):
    rows = "".join(f"SOCK,Wool Sock,9,{size},{units}\n" for size, units in sizes.items())
    content = f"sku,name,price,size,inventory\n{rows}".encode()
    app.room.catalog.replace(INSTRUCTOR, app.room.catalog.preview(INSTRUCTOR, "a.csv", content))


def test_removing_a_simulated_attendee_returns_their_goods_once(app, join):
    leaves, stays, real = simulated(app), simulated(app), join(app)
    leaves.buy(), stays.buy(), real.buy()
    app.room.people.remove(INSTRUCTOR, real.actor)
    assert stock(app) == {None: 47}
    for removed in (True, False, True):
        app.room.people.remove(INSTRUCTOR, leaves.actor, removed)
        assert stock(app) == {None: 48}
    app.room.rehearsal.clear(INSTRUCTOR)
    assert stock(app) == {None: 49}


def test_a_clear_after_a_restock_undoes_no_real_sale(app, join):
    simulated(app).buy()
    assert app.room.catalog.restock(INSTRUCTOR) == 1
    join(app).buy()
    app.room.rehearsal.clear(INSTRUCTOR)
    assert stock(app) == {None: 49}


def test_an_order_placed_as_its_attendee_is_removed_is_returned(app, monkeypatch):
    def script(store, configuration, buttons, session, chance):
        app.room.people.remove(INSTRUCTOR, session.actor)
        Shopper(app, INSTRUCTOR, session.id).buy()
        bought.append(stock(app))
        yield None

    bought = []
    monkeypatch.setattr(rehearsal, "script", script)
    monkeypatch.setattr(rehearsal, "OWN_SLIDERS", ("normal",))
    app.room.rehearsal.start(INSTRUCTOR, 1, pace_s=0)
    wait_until(lambda: not app.room.rehearsal.running)
    assert (bought, stock(app)) == ([{None: 49}], {None: 50})


def test_after_an_upgrade_only_a_rehearsal_that_was_not_cleared_is_returned(
    open_room, join, engine
):
    app = open_room()
    simulated(app).buy()
    app.room.rehearsal.clear(INSTRUCTOR)
    simulated(app).buy(), join(app).buy()
    db = inside.store(app).db
    db.write("ALTER TABLE orders DROP COLUMN returned")
    db.write("DROP TABLE archived_sessions")
    applied = "migrations" if engine == "postgres" else "_sqlite_migrations"
    db.write(f"DELETE FROM {applied} WHERE name LIKE ?", "%archives_and_returns")
    app.close()
    app = open_room()
    app.room.rehearsal.clear(INSTRUCTOR)
    assert stock(app) == {None: 49}


@pytest.mark.parametrize("seed", range(3))
def test_in_any_sequence(open_room, join, seed):
    app, dice = open_room(policy={"limits": {"joins_per_minute": 1000}}), random.Random(seed)
    listed, sold, cast = {"S": 60, "M": 60}, Counter(), []
    on_sale = list(listed)
    import_socks(app, listed)
    for _ in range(60):
        size = dice.choice(on_sale)
        match dice.choice(["real", "rehearse"] * 3 + ["remove", "restock", "import", "end"]):
            case "real":
                buy(join(app), product="SOCK", size=size)
                sold[size] += 1
            case "rehearse":
                cast.append(simulated(app))
                buy(cast[-1], product="SOCK", size=size, quantity=2)
            case "remove" if cast:
                app.room.people.remove(INSTRUCTOR, cast.pop(0).actor)
            case "restock":
                app.room.catalog.restock(INSTRUCTOR)
                sold.clear()
            case "import":
                on_sale = dice.sample(list(listed), dice.choice([1, 2]))
                if dice.random() < 0.5:
                    listed[on_sale[0]] += 1
                    sold[on_sale[0]] = 0
                import_socks(app, {size: listed[size] for size in on_sale})
            case "end":
                dice.choice([app.room.rehearsal.clear, app.room.workshops.start_next])(INSTRUCTOR)
                cast.clear()
        if not cast:
            assert stock(app, "SOCK") == {size: listed[size] - sold[size] for size in on_sale}
