"""A change of rules or catalog holds on every replica at once, and outlasts their restarts."""

import shutil

import pytest

from jeolai_core import CLIENT, INSTRUCTOR, Settings, open_app
from tests.app.hosting.tenants.mall import audited, folder_with, hold
from tests.support import inside
from tests.support.scripted import ScriptedModel, calls
from tests.support.shop import CATALOG, FILES, refused

pytestmark = pytest.mark.engine("sqlite", "postgres")

DEAR = CATALOG.replace("Moor,10.00", "Moor,25.00") + "POT,Iron Pot,Kitchen,Moor,5.00,,A pot.,\n"
GATED = {"tiers": {"normal": {"needs_approval": True}}}
on_postgres = pytest.mark.engine("postgres")


@pytest.fixture
def homes(tmp_path):
    return [folder_with(tmp_path, FILES, {}) for _ in range(2)]


@pytest.fixture
def serve(database_url):
    """Start a server's app in a home. One that is running there is stopped first."""
    running = {}

    def start(home, model=None, keeps_its_disk=True):
        if home in running:
            running.pop(home).close()
        if not keeps_its_disk:
            shutil.rmtree(home / ".jeolai", ignore_errors=True)
        settings = Settings(home=home, embedding_model="off", database_url=database_url)
        running[home] = open_app(settings, model=model, folder="own")
        return running[home]

    yield start
    for app in running.values():
        app.close()


def upload(app, text=DEAR):
    preview = app.room.catalog.preview(INSTRUCTOR, "dear.csv", text.encode())
    app.room.catalog.replace(INSTRUCTOR, preview)


def add_mug(app, session="s1"):
    app.served_tools.call(CLIENT, "update_cart", {"action": "add", "product": "MUG"}, session)


def terms(app):
    return float(app.policy.budgets.session), inside.config(app).catalog.get("MUG").price


def test_an_update_holds_from_the_next_request(mall):
    acme, http = mall.add("acme"), mall.http("acme")
    add_mug(acme)
    half = {"promotions.csv": "code,scope,kind,value\nHALF,all,percent,50\n"}
    mall.admin.update("acme", mall.paths({"catalog.csv": DEAR} | half, GATED))
    assert http.get("/products?query=iron pot").json()["products"][0]["sku"] == "POT"
    assert http.post("/checkout/s1").json()["error"]["cart"]["total"] == 12.5
    assert http.post("/checkout/s1").json()["approval"]["cart"]["total"] == 12.5
    assert terms(mall.home) == (0.25, 1000)
    assert audited(acme, ("rules", "catalog"))[-2:] == [
        ("operator", "rules.apply"),
        ("operator", "catalog.apply"),
    ]


def test_a_checkout_in_mid_turn_is_priced_by_a_catalog_that_came_meanwhile(mall):
    acme = mall.add("acme")
    add_mug(acme)

    def slow(_):
        mall.admin.update("acme", mall.paths({"catalog.csv": DEAR}, GATED))
        return calls("checkout")

    mall.model.replies = [slow]
    answer = acme.chat(CLIENT, "check out", session_id="s1")
    assert answer.needs_confirmation and answer.cart.total == 2500
    assert acme.checkout(CLIENT, "s1").approval.cart.total == 2500


def test_a_checkout_in_mid_turn_is_gated_by_rules_that_came_meanwhile(mall):
    acme = mall.add("acme")
    add_mug(acme)
    mall.model.replies = [
        lambda _: mall.admin.update("acme", mall.paths({}, GATED)) and calls("checkout")
    ]
    assert acme.chat(CLIENT, "check out", session_id="s1").requires_approval


def test_a_replica_that_has_not_heard_approves_no_old_price_and_spoils_no_new_one(mall, make_app):
    acme = mall.add("acme")
    one, two = (make_app(clock=mall.clock).tenants.open("acme") for _ in range(2))
    old = hold(acme)
    mall.admin.update("acme", mall.paths({"catalog.csv": DEAR}))
    with refused("stale"):
        one.approve(INSTRUCTOR, "s1", True, approval_id=old.id)
    hold(acme, "s2")
    assert two.approve(INSTRUCTOR, "s2", True).order.total == 2500


@on_postgres
def test_what_the_instructor_does_on_one_replica_holds_on_another(serve, homes):
    one, two = map(serve, homes)
    add_mug(two)
    upload(one)
    assert two.checkout(CLIENT, "s1", expected_total=25).order.total == 2500
    assert two.products("iron pot")[0].sku == "POT"

    one.lab.apply(INSTRUCTOR, {"budget_cap": 2})
    two.lab.apply(INSTRUCTOR, {"limits": {"item_quantity": 3}})
    assert one.budget(CLIENT, "s1").budget_cap == 2e9 and one.policy.limits.item_quantity == 3

    (homes[0] / "promotions.csv").write_text("code,scope,kind,value\nHALF,all,percent,50\n")
    one.room.rules.reload(INSTRUCTOR)
    two.update_cart(CLIENT, "s1", action="add", product="STOVE")
    assert two.checkout(CLIENT, "s1").order.total == 2500
    assert terms(two) == (2, 2500)
    one.room.catalog.restock(INSTRUCTOR)
    assert two.products("last stove")[0].variants[0].stock == 1


@on_postgres
@pytest.mark.parametrize("keeps_its_disk", [True, False])
def test_a_restart_undoes_nothing_and_a_changed_file_wins(serve, homes, keeps_its_disk):
    def restart(home):
        return serve(home, ScriptedModel(), keeps_its_disk)

    one, _ = map(serve, homes)
    (homes[0] / "policy.yaml").write_text("budgets: {session: 1}")
    one.room.rules.reload(INSTRUCTOR)
    one.lab.apply(INSTRUCTOR, {"budget_cap": 2})
    upload(one)
    one, two = map(restart, homes)
    assert terms(one) == terms(two) == (2, 2500)

    (homes[1] / "policy.yaml").write_text("budgets: {session: 3}")
    assert terms(restart(homes[1])) == (3, 2500)
    (homes[1] / "catalog.csv").write_text(CATALOG.replace("Moor,10.00", "Moor,11.00"))
    restart(homes[1])
    assert one.products("tin mug")[0].price == 1100 and terms(one) == (3, 1100)


@on_postgres
def test_a_replica_with_its_old_disk_does_not_undo_a_deployment(serve, homes):
    serve(homes[0]), serve(homes[1])
    (homes[1] / "policy.yaml").write_text("budgets: {session: 3}")
    (homes[1] / "catalog.csv").write_text(DEAR)
    serve(homes[1])
    assert terms(serve(homes[0])) == (3, 2500)


def test_a_file_that_is_put_back_wins_at_the_next_start(serve, homes):
    app, policy = serve(homes[0]), homes[0] / "policy.yaml"
    first = policy.read_text()
    policy.write_text("budgets: {session: 1}")
    app.room.rules.reload(INSTRUCTOR)
    policy.write_text(first)
    assert terms(serve(homes[0])) == (0.25, 1000)


def test_a_command_beside_a_server_stores_none_of_its_own_files(serve, homes, make_app):
    server = serve(homes[0])
    visitor = make_app(policy={"budgets": {"session": 9}}, data_dir=homes[0] / ".jeolai")
    assert terms(visitor) == (9, 1000)
    assert inside.config(visitor).snapshot.promotions == inside.config(server).snapshot.promotions
    assert server.budget(CLIENT, server.new_session(CLIENT)).budget_cap == 0.25e9
