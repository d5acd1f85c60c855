"""Tokens, their holders, and what a reviewer is kept from."""

import asyncio
import inspect

import pytest
from starlette.testclient import TestClient

from jeolai.api import create_api
from jeolai.api.requests import signed_router
from jeolai.mcp_server import McpEndpoint
from jeolai_core import CLIENT, INSTRUCTOR, Caller, JeolError
from jeolai_core.base.errors import Forbidden
from jeolai_core.store.tenants import TenantDirectory
from tests.app.hosting.tenants.mall import audited, hold
from tests.support import inside
from tests.support.shop import refused

pytestmark = pytest.mark.engine("sqlite", "postgres")

RAE = Caller("reviewer", holder="Rae")


def test_a_token_is_kept_only_as_a_hash(mall):
    app = mall.add("acme")
    token, secret = mall.admin.create_token("acme", "client", " shop backend ")
    db = inside.store(app).db
    kept = repr([db.query("SELECT * FROM tokens"), db.query("SELECT * FROM audit")])
    assert token.id in kept and secret[-20:] not in kept
    assert mall.home.tenants.sign_in(secret) == (app, Caller("client", holder="shop backend"))
    with refused("unauthorized"):
        mall.home.tenants.sign_in(db.query("SELECT hash FROM tokens")[0]["hash"])


def test_a_revocation_holds_at_once_on_every_replica(mall, make_app):
    acme, other = mall.add("acme"), make_app().tenants
    (first, one), (_, two) = (mall.admin.create_token("acme", "client", name) for name in "ab")
    assert other.sign_in(one) and other.sign_in(two)
    mall.admin.revoke_token(first.id)
    with refused("unauthorized"):
        other.sign_in(one)
    assert other.sign_in(two)
    for _ in range(2):
        mall.admin.revoke("acme")
    with refused("unauthorized"):
        other.sign_in(two)
    assert [action for who, action in audited(acme, "t") if who == "operator"] == [
        *("tenant.create", "token.create", "token.create", "token.revoke", "tenant.revoke")
    ]
    with refused("revoked"):
        mall.token("acme")
    with refused("tenant_exists"):
        mall.admin.create("acme")


def test_revoking_a_tenant_that_is_home_elsewhere_stops_its_settings_tokens(mall, make_app):
    other = make_app(tenant="acme")
    mall.admin.revoke("acme")
    with refused("unauthorized"):
        other.tenants.sign_in(other.sign_in.keys.api_token)
    with refused("setup"):
        make_app(tenant="acme")
    with refused("conflict"):
        mall.admin.revoke("default")


@pytest.mark.parametrize("name", ["", "Acme", "../up", "a\n", "x" * 41, "\udcff"])
def test_a_bad_name_or_holder_is_refused(mall, name):
    with refused("bad_request"):
        mall.admin.create(name)
    with refused("unknown_tenant"):
        mall.token(name)
    with refused("bad_request"):
        mall.token("default", holder=name and name + "\x1b[0m")


def test_the_approval_and_the_audit_name_the_reviewer(mall):
    app = mall.add("acme")
    body = {"session_id": "s1", "approval_id": hold(app).id, "approved": True}
    client = mall.http("acme", "client")
    assert [
        client.get("/approvals").status_code,
        client.post("/approve", json=body).status_code,
    ] == [403] * 2
    decided = mall.http("acme", "reviewer", "Rae Li").post("/approve", json=body).json()
    assert decided["approval"]["decided_by"] == "reviewer:Rae Li"
    assert audited(app, ("approval.approved", "order")) == [
        ("reviewer:Rae Li", "approval.approved"),
        ("reviewer:Rae Li", "order.place"),
    ]


def test_idempotency_keys_belong_to_a_holder_in_a_tenant(mall):
    mall.add("acme")
    callers = [("acme", "web"), ("acme", "till"), ("default", "web"), ("acme", "web")]
    made = [
        mall.http(tenant, "client", holder).post("/sessions", headers={"Idempotency-Key": "k"}).text
        for tenant, holder in callers
    ]
    assert len(set(made)) == 3 and made[0] == made[3]


def test_a_new_route_is_closed_to_reviewers(mall):
    api, router = create_api(), signed_router("new")
    router.add_api_route("/new", lambda: "open")
    api.include_router(router)
    api.state.jeolai = mall.home
    statuses = [
        TestClient(api).get("/new", headers=mall.http("default", role).headers).status_code
        for role in ("client", "reviewer")
    ]
    assert statuses == [200, 403]


def test_every_core_method_but_those_for_approvals_refuses_a_reviewer(mall):
    app = mall.home
    held = hold(app)
    given = {"session_id": "s1", "actor_id": "sam", "approval_id": held.id, "approval_ids": []}
    given |= {"approved": False, "message": "hi", "changes": {}, "dollars": 0, "turn": 1}
    public = [part for name, part in vars(app).items() if name[0] != "_"]
    parts = [app, *public, *vars(app.room).values()]
    # These take the caller only to name a receipt, or to answer a question about them.
    internal = {"Idempotency.atomic", "Idempotency.slow", "Outside.may_decide"}
    passed = set()
    for part in parts:
        for name, method in inspect.getmembers(type(part), inspect.isfunction):
            _, *wanted = inspect.signature(method).parameters.values()
            label = f"{type(part).__name__}.{name}"
            if name[0] == "_" or not wanted or wanted[0].name != "by" or label in internal:
                continue
            needed = [p for p in wanted[1:] if p.default is p.empty and p.kind != p.VAR_KEYWORD]
            try:
                method(part, RAE, *(given.get(each.name, "x") for each in needed))
            except Forbidden:
                continue
            except JeolError:
                pass
            passed.add(label)
    assert passed == {
        *("JeolAI.approve", "Reviews.waiting", "Reviews.one"),
        *("ApprovalQueue.waiting", "ApprovalQueue.decide", "ApprovalQueue.may_call_out"),
        *("Outside.pending", "Reviews.decide"),
    }


def test_mcp_serves_the_tokens_tenant_and_no_reviewer(mall):
    acme = mall.add("acme", {"catalog.csv": "name,price\nKettle,20\n"})
    http = TestClient(McpEndpoint(lambda: mall.home))
    call = {"name": "update_cart", "arguments": {"action": "add", "product": "Kettle"}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}

    def post(role):
        headers = {"Accept": "application/json, text/event-stream", "JeolAI-Session": "s1"}
        token = mall.token("acme", role, "agent")
        return http.post("/mcp", json=body, headers=headers | {"Authorization": f"Bearer {token}"})

    assert [post(role).status_code for role in ("reviewer", "client")] == [403, 200]
    assert acme.cart(CLIENT, "s1").total == 2000
    assert audited(acme, "cart") == [("mcp:client:agent", "cart.change")]
    assert mall.home.room.overview.sessions(INSTRUCTOR) == []


def test_a_token_is_looked_up_off_the_event_loop(mall, monkeypatch):
    look_up = TenantDirectory.token_with

    def checked(self, digest):
        with pytest.raises(RuntimeError, match="no running event loop"):
            asyncio.get_running_loop()
        return look_up(self, digest)

    monkeypatch.setattr(TenantDirectory, "token_with", checked)
    assert mall.http("default").get("/room").status_code == 200
