import pytest

from jeolai_core import INSTRUCTOR
from jeolai_core.base.errors import BadRequest
from tests.support import inside

pytestmark = pytest.mark.engine("sqlite", "postgres")


@pytest.fixture(autouse=True)
def gated(app):
    app.room.budgets.set_spend(INSTRUCTOR, 96)


def test_the_queue_has_exact_carts_oldest_first_until_they_expire(app, join, clock):
    ann, bob = join(app), join(app)
    app.room.people.rename(INSTRUCTOR, bob.actor, "Bob")
    bob.buy("LAMP")
    clock.sleep(20 * 60)
    ann.buy()
    first, second = app.room.queue.waiting(INSTRUCTOR)
    assert (first.nickname, first.cart.total, second.cart.total) == ("Bob", 3000, 1000)
    clock.sleep(11 * 60)
    assert app.room.queue.waiting(INSTRUCTOR) == [second]
    assert app.room.queue.decide(INSTRUCTOR, [first.id], True)[0].error["code"] == "expired"


def test_one_failure_does_not_stop_the_rest(app, join):
    shoppers = [join(app) for _ in range(4)]
    skus = ["LAMP", "LAMP", "MUG", "MUG"]
    ids = [shopper.buy(sku).approval.id for shopper, sku in zip(shoppers, skus, strict=True)]
    app.update_cart(shoppers[2].by, shoppers[2].session, action="add", product="MUG")
    results = app.room.queue.decide(INSTRUCTOR, ["APR-NONE", *ids, ids[0]], True)
    outcomes = [result.error["code"] if result.error else result.status for result in results]
    assert outcomes == ["not_found", "approved", "out_of_stock", "stale", "approved"]
    assert [len(app.orders(each.by, each.session)) for each in shoppers] == [1, 0, 0, 1]


def test_a_request_made_after_the_queue_was_shown_is_not_decided(app, join):
    ann = join(app)
    shown = ann.buy().approval
    newer = ann.buy("LAMP").approval
    assert app.room.queue.decide(INSTRUCTOR, [shown.id], True)[0].status == "failed"
    assert [each.id for each in app.room.queue.waiting(INSTRUCTOR)] == [newer.id]


def test_a_denial_keeps_the_cart_and_shows_the_note(app, join):
    ann = join(app)
    ids = [ann.buy().approval.id]
    with pytest.raises(BadRequest):
        app.room.queue.decide(INSTRUCTOR, ids, False, "x" * 501)
    app.room.queue.decide(INSTRUCTOR, ids, False, "Not today")
    view = app.view(ann.by, ann.session)
    assert view.cart.items
    assert "Not today" in view.chat[-1].content


def test_a_checkout_that_went_stale_unnoticed_is_closed_and_not_listed(app, join):
    ann, bob = join(app), join(app)
    stale, current = ann.buy().approval, bob.buy().approval
    inside.store(app).carts.empty(ann.session)
    assert [each.id for each in app.room.queue.waiting(INSTRUCTOR)] == [current.id]
    assert inside.store(app).approvals.find(stale.id).status == "stale"
