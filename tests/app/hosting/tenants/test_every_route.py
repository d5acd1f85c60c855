"""Every route of the OpenAPI spec, with another tenant's ids and with a reviewer's token.

A new route fails here until `requests_for` can make a valid request of it.
"""

import re

import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from tests.app.hosting.tenants.mall import hold
from tests.support import inside
from tests.support.mcp_peer import Peer
from tests.support.scripted import calls
from tests.support.shop import CATALOG, FILES

pytestmark = pytest.mark.engine("sqlite", "postgres")

SESSION, ACTOR = "their-session", "their-actor"
OPEN = {"GET /health", "GET /health/ready"}
FOR_REVIEWERS = {
    *("GET /approvals", "GET /approvals/{approval_id}", "POST /approve"),
    *("GET /room/approvals", "POST /room/approvals", "GET /outside/approvals/{session_id}"),
}
CREATE_SESSIONS = ("POST /sessions", "POST /chat", "POST /chat/stream")


@pytest.fixture
def theirs(mall):
    """A tenant with one of everything, and the ids. All that is secret of it says `zebra`."""
    with Peer() as peer:
        server = {"url": peer.url, "tools": ["redirect"]}
        policy = {"mcp": {"allowed_hosts": [peer.host], "servers": {"zebra": server}}}
        files = FILES | {"catalog.csv": CATALOG.replace("Tin Mug", "Zebra Mug")}
        app = mall.add("theirs", files, policy)
        app.outside.check(INSTRUCTOR)
        hold(app, SESSION, ACTOR)
        order = app.approve(INSTRUCTOR, SESSION, True).order
        mall.model.replies = [
            calls(
                ("remember_fact", {"fact": "I like zebra stripes", "category": "preference"}),
                ("zebra__redirect", {"code": "P1", "city": "Zebra"}),
                ("install_mcp", {"url": f"{peer.url}?zebra"}),
            )
        ]
        call = app.chat(CLIENT, "I like zebra stripes", session_id=SESSION).approval
        ids = {
            "session_id": SESSION,
            "actor_id": ACTOR,
            "approval_id": hold(app, SESSION, ACTOR).id,
            "call_id": call.id,
            "order_id": order.id,
            "memory_id": app.memories.list(CLIENT, ACTOR)[0].id,
            "install_id": app.outside.overview(INSTRUCTOR).requests[0].id,
        }
        yield app, ids


def requests_for(api, ids):
    """Each route's name, and a request of it that is full of these ids."""
    session, actor = {"session_id": ids["session_id"]}, {"actor_id": ids["actor_id"]}
    held = [ids["approval_id"], ids["call_id"]]
    bodies = {
        "POST /chat": [session | actor | {"message": "What do I like?"}],
        "POST /chat/stream": [session | actor | {"message": "What did I order?"}],
        "POST /sessions": [actor],
        "POST /debug/set-spend": [session | {"dollars": 0}],
        "POST /cart/{session_id}": [{"action": "add", "product": "MUG"}],
        "POST /checkout/{session_id}": [{}],
        "PATCH /products": [{"variants": [{"id": "MUG", "price": 1, "stock": 0}]}],
        "PUT /catalog": [b"Name,Price\nOwn Mug,5"],
        "POST /approve": [session | {"approval_id": each, "approved": False} for each in held],
        "POST /room/set-spend": [{"percent": 50, "actor_ids": [ids["actor_id"]]}],
        "POST /room/approvals": [{"approval_ids": held, "approved": True}],
        "POST /outside/installs/{install_id}": [{"approved": False}],
        "PUT /outside/installs/{install_id}/tools": [{"tools": []}],
        "POST /replay/{session_id}": [{}],
        "POST /room/replay": [{}],
    }
    for path, operations in api.openapi()["paths"].items():
        for method, operation in operations.items():
            name = f"{method.upper()} {path}"
            asked = [each["name"] for each in operation.get("parameters", ())]
            query = {key: ids[key] for key in asked if key in ids and f"{{{key}}}" not in path}
            for body in bodies[name] if "requestBody" in operation else [None]:
                url = path.format_map(ids)
                sent = {"content" if isinstance(body, bytes) else "json": body}
                yield name, {"method": method, "url": url, "params": query, **sent}


def rows_of(app):
    db, tenant = inside.store(app).db, inside.store(app).tenant
    return {
        table: sorted(map(repr, db.query(f"SELECT * FROM {table} WHERE tenant = ?", tenant)))
        for table in tenant_tables(db)
    }


def tenant_tables(db):
    sql = {
        "sqlite": "SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c"
        " WHERE m.type = 'table' AND c.name = 'tenant'",
        "postgres": "SELECT table_name AS name FROM information_schema.columns"
        " WHERE column_name = 'tenant' AND table_schema = 'public'",
    }
    return [row["name"] for row in db.query(sql[db.engine])]


@pytest.mark.parametrize("stranger", ["mine", "default"])
def test_no_route_reaches_another_tenant(api, mall, theirs, stranger):
    app, ids = theirs
    mall.add("mine")
    keys = mall.home.sign_in.keys
    http = mall.http("mine") if stranger == "mine" else mall.http_with(keys.instructor_token)
    before, mall.model.requests = rows_of(app), []
    # These come last: they make a session and an actor of the caller's own under the given ids.
    walk = sorted(requests_for(api, ids), key=lambda each: each[0] in CREATE_SESSIONS)
    for name, request in walk:
        response, sent = http.request(**request), repr(request)
        names_a_record = "{" in name or name in ("POST /approve", "POST /debug/set-spend")
        assert response.status_code in ((404,) if names_a_record else (200, 404)), name
        unsent = [each for each in ids.values() if each not in sent and each != ACTOR]
        assert not re.search("|".join(["zebra", "theirs", *unsent]), response.text, re.I), name
    assert mall.model.requests and "zebra" not in repr(mall.model.requests).lower()
    assert rows_of(app) == before

    own = mall.http("theirs")
    for name, request in walk:
        if name.startswith("GET"):
            assert own.request(**request).status_code == 200, name


def test_a_reviewer_reaches_only_approvals(api, mall, theirs):
    app, ids = theirs
    http = mall.http("theirs", "reviewer", "Rae")
    walk, before = list(requests_for(api, ids)), rows_of(app)
    for name, request in walk:
        if name not in OPEN | FOR_REVIEWERS:
            assert http.request(**request).status_code == 403, name
    assert rows_of(app) == before

    waiting = http.get("/approvals").json()["approvals"]
    assert {each["id"] for each in waiting} == {ids["approval_id"], ids["call_id"]}
    assert [http.get(f"/approvals/{each['id']}").json() for each in waiting] == waiting
    for name, request in sorted(walk, key=lambda each: each[0]):
        if name in FOR_REVIEWERS:
            assert http.request(**request).status_code == 200, name
    assert http.get("/approvals").json() == {"approvals": []}
    assert http.get(f"/approvals/{ids['approval_id']}").status_code == 404
    decisions = {each.action for each in app.audit(CLIENT, SESSION) if each.who == "reviewer:Rae"}
    assert decisions == {"approval.denied", "tool_approval.denied"}


@pytest.mark.engine("postgres")
def test_every_key_of_a_tenants_table_starts_with_the_tenant(mall):
    """Other than ids that JeolAI draws itself, so that no caller's id can collide."""
    db = inside.store(mall.home).db
    drawn = {"tokens": ("id", "hash"), "search_batches": ("catalog",), "search_terms": ("catalog",)}
    serials = "SELECT table_name, column_name FROM information_schema.columns WHERE is_identity = ?"
    drawn |= {row["table_name"]: (row["column_name"],) for row in db.query(serials, "YES")}
    unique = "SELECT tablename, indexdef FROM pg_indexes WHERE indexdef LIKE 'CREATE UNIQUE%'"
    tables = tenant_tables(db)
    keys = [
        (row["tablename"], re.search(r"\((\w+)", row["indexdef"])[1])
        for row in db.query(unique)
        if row["tablename"] in tables
    ]
    assert ("sessions", "tenant") in keys
    assert [key for key in keys if key[1] not in ("tenant", *drawn.get(key[0], ()))] == []
