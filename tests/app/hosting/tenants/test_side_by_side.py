"""What tenants in one process keep apart, and what they share."""

import threading

import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from jeolai_core.base.clock import utc_day
from jeolai_core.base.errors import SetupError
from tests.app.hosting.tenants.mall import audited, hold
from tests.support import inside
from tests.support.scripted import calls, says
from tests.support.shop import CALL_COST, CATALOG, FILES, at_once, refused

pytestmark = pytest.mark.engine("sqlite", "postgres")

PATIENCE_S = 30


def test_the_same_session_and_actor_ids_do_not_collide(mall):
    dear = FILES | {"catalog.csv": CATALOG.replace("Moor,50.00", "Moor,70.00")}
    apps = [mall.home, mall.add("acme", dear, {"budgets": {"session": 2}})]
    for app, price, cap in zip(apps, (5000, 7000), (0.25, 2), strict=True):
        fact = {"fact": f"I like the number {price}", "category": "preference"}
        stove = {"action": "add", "product": "STOVE"}
        mall.model.replies = [calls(("remember_fact", fact), ("update_cart", stove))]
        budget = app.chat(CLIENT, fact["fact"], session_id="s1", actor_id="sam").budget
        assert (budget.attendee_spent, budget.budget_cap) == (2 * CALL_COST, cap * 1e9)
        assert len(mall.model.requests[-2].history) == 1
        assert app.checkout(CLIENT, "s1").order.total == price  # each has its own last stove
        assert [each.fact for each in app.memories.list(CLIENT, "sam")] == [fact["fact"]]
    assert [len(app.orders(CLIENT, "s1")) for app in apps] == [1, 1]


def test_racing_first_requests_open_a_tenant_once(mall):
    mall.admin.create("acme")
    token = mall.token("acme")
    found = at_once(*[lambda: mall.home.tenants.sign_in(token)[0]] * 4)
    assert len(set(found)) == 1 and inside.store(found[0]).tenant == "acme"


def test_a_tenant_that_nobody_calls_still_gets_its_recovery_and_expiry(mall):
    acme, _ = mall.add("acme"), mall.add("idle")
    hold(acme)
    store = inside.store(acme)
    with store.transaction():
        today = utc_day(mall.clock.now())
        store.ledger.reserve(store.sessions["s1"], today, "model", ["any"], 5, "killed/work")
    mall.restart()
    mall.clock.sleep(3600)
    mall.home.tenants.keep_up()
    db = inside.store(mall.home).db
    assert db.query("SELECT tenant, status FROM approvals") == [
        {"tenant": "acme", "status": "expired"}
    ]
    assert db.query("SELECT cost FROM ledger") == [{"cost": 5}]
    assert set(mall.home.tenants._opened) == {"default", "acme"}


def test_one_tenants_damaged_rules_stop_no_other(mall, caplog):
    hold(mall.add("a")), hold(mall.add("b"))
    sql = "UPDATE rule_files SET content = ? WHERE tenant = 'a' AND name = 'policy.yaml'"
    inside.store(mall.home).db.write(sql, b"budgets: lots")
    mall.restart()
    mall.clock.sleep(3600)
    mall.home.tenants.keep_up()
    assert "The tenant a: The stored policy.yaml, line 1" in caplog.text
    assert audited(mall.home.tenants.open("b"), "approval.expired")
    mall.admin.update("a", mall.paths({}, {}))
    assert mall.http("a").get("/approvals").json() == {"approvals": []}


def test_a_revoked_tenant_is_let_go(mall):
    mall.add("acme")
    mall.admin.revoke("acme")
    mall.home.tenants.keep_up()
    assert set(mall.home.tenants._opened) == {"default"}
    with refused("unknown_tenant"):
        mall.home.tenants.open("acme")


def test_tenants_share_the_keys_limit_and_take_turns(mall):
    mall.restart({"models": {"concurrent_calls": 1}})
    busy, quiet = mall.add("busy"), mall.add("quiet")
    entered, release = threading.Event(), threading.Event()
    mall.model.replies = [lambda _: (entered.set(), release.wait(PATIENCE_S), says("Done."))[-1]]
    turns = [busy.start_chat(CLIENT, "busy")]
    assert entered.wait(PATIENCE_S)
    try:
        for app in (busy, busy, busy, quiet):
            waiting = threading.Event()

            def listen(event, flag=waiting):
                if event.kind in ("waiting", "text"):
                    flag.set()

            turns.append(app.start_chat(CLIENT, inside.store(app).tenant, listen=listen))
            assert waiting.wait(PATIENCE_S)
        assert len(mall.model.requests) == 1
    finally:
        release.set()
    assert all(turn.result(PATIENCE_S) for turn in turns)
    assert [each.history[-1].text for each in mall.model.requests].index("quiet") == 2


def test_closing_the_home_lets_every_tenants_turns_finish(mall):
    acme, tenants, stopping = mall.add("acme"), mall.home.tenants, threading.Event()
    mall.home._resources.callback(stopping.set)
    mall.model.replies = [lambda _: (stopping.wait(PATIENCE_S), says("Still here."))[-1]]
    turns = [acme.start_chat(CLIENT, "hello", session_id="s1") for _ in range(3)]
    mall.home.close()
    assert [turn.result(0).reply for turn in turns] == ["Still here.", "Done.", "Done."]
    with refused("stopping"):
        tenants._get("late")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("policy.yaml", "tools: {buyer: [teleport]}"),
        ("pricing.yaml", "models: {}"),
        ("promotions.csv", "code,scope,kind,value\nX,all,percent,many\n"),
        ("catalog.csv", "name,price\nKettle,20\nPot,lots\n"),
    ],
)
def test_a_faulty_file_creates_and_changes_nothing(mall, name, text):
    paths = mall.paths({"catalog.csv": "name,price\nKettle,20\n", name: text})
    acme = mall.add("acme")
    edition = inside.store(acme).rule_files.version()
    for act in (lambda: mall.admin.create("new", paths), lambda: mall.admin.update("acme", paths)):
        with pytest.raises(SetupError) as caught:
            act()
        shown = name if name == "promotions.csv" else str(paths[name])
        assert caught.value.message.startswith(shown)
    assert [each.name for each in mall.admin.tenants()] == ["acme", "default"]
    assert inside.store(acme).rule_files.version() == edition


def test_another_tenant_cannot_read_or_write_the_homes_files(mall, tmp_path):
    acme = mall.add("acme", policy={"shop": {"name": "Acme"}})
    before = (tmp_path / "policy.yaml").read_text()
    assert "Acme" in acme.lab.files(INSTRUCTOR, {})["policy.yaml"]
    for act in (
        acme.room.rules.reload,
        acme.room.catalog.restore,
        lambda by: acme.lab.apply(by, {}),
    ):
        with refused("no_files"):
            act(INSTRUCTOR)
    assert (tmp_path / "policy.yaml").read_text() == before


def test_a_tenant_that_was_closed_opens_again(mall):
    with mall.add("acme") as acme:
        acme.chat(CLIENT, "hello", session_id="s1")
    sent = mall.http("acme").post("/chat", json={"message": "hello", "session_id": "s1"})
    assert sent.json()["reply"] == "Done."


def test_a_stored_currency_that_a_new_file_may_not_have_still_sells(mall):
    mall.add("a")
    sql = "UPDATE rule_files SET content = ? WHERE tenant = 'a' AND name = 'policy.yaml'"
    inside.store(mall.home).db.write(sql, b"shop: {currency: PTS}")
    mall.restart()
    cart = mall.http("a").post("/chat", json={"message": "hello"}).json()["cart"]
    assert cart["currency"] == "PTS"
