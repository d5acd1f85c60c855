"""Variants that draw on one count are never sold past it."""

import pytest

from jeolai_core import CLIENT, INSTRUCTOR, JeolError

pytestmark = pytest.mark.engine("sqlite", "postgres")

WOO = "Type,SKU,Name,Published,Stock,Regular price,Parent,Attribute 1 name,Attribute 1 value(s)\n"
SHARED = {
    "the parent's stock": WOO + 'variable,tee,Tee,1,3,,,Color,"Red, Blue"\n'
    "variation,,Tee - Red,1,parent,20,tee,Color,Red\n"
    "variation,,Tee - Blue,1,parent,20,tee,Color,Blue\n",
    "any color": WOO
    + 'variable,tee,Tee,1,,,,Color,"Red, Blue"\nvariation,,Tee,1,3,20,tee,Color,\n',
    "one row": 'Product Name,Price,Colours,Stock\nTee,20,"Red, Blue",3\n',
}


@pytest.fixture(params=SHARED)
def tees(request, make_app):
    return make_app(files={"catalog.csv": SHARED[request.param]})


def add(app, session, option, quantity):
    app.update_cart(CLIENT, session, action="add", product="Tee", option=option, quantity=quantity)


def stock(app):
    return [variant.stock for variant in app.products("tee")[0].variants]


def test_a_sale_of_one_variant_lowers_the_count_for_all(tees):
    first, second = tees.new_session(CLIENT, "ann"), tees.new_session(CLIENT, "bo")
    add(tees, first, "Red", 2)
    add(tees, second, "Blue", 2)
    assert tees.checkout(CLIENT, first).status == "placed"
    with pytest.raises(JeolError, match="only 1 left"):
        tees.checkout(CLIENT, second)
    assert stock(tees) == [1, 1]
    tees.room.catalog.restock(INSTRUCTOR)
    assert stock(tees) == [3, 3]


def test_one_cart_cannot_hold_more_than_the_count(tees):
    session = tees.new_session(CLIENT, "ann")
    add(tees, session, "Red", 2)
    with pytest.raises(JeolError, match="counting those in the cart"):
        add(tees, session, "Blue", 2)
    add(tees, session, "Blue", 1)
    assert tees.checkout(CLIENT, session).status == "placed"
    assert stock(tees) == [0, 0]


def test_rows_and_sizes_keep_their_own_counts(make_app):
    rows = 'Tee,20,S|M,"Red, Blue",3\nTee,20,S,"Green, Grey",3\n'
    app = make_app(files={"catalog.csv": "Product Name,Price,Size,Colours,Stock\n" + rows})
    session = app.new_session(CLIENT, "ann")
    app.update_cart(CLIENT, session, action="add", product="Tee", size="S", option="Red")
    app.checkout(CLIENT, session)
    assert stock(app) == [2, 2, 3, 3, 3, 3]
