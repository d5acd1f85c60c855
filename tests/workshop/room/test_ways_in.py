"""The room's routes, and `jeolai doctor --attendees`."""

import pytest
from starlette.testclient import TestClient
from typer.testing import CliRunner

from jeolai.api import create_api
from jeolai.cli import commands
from jeolai.site import addresses

pytestmark = pytest.mark.engine("sqlite", "postgres")


@pytest.fixture
def http(app):
    api = create_api()
    api.state.jeolai = app
    return TestClient(api, headers={"Authorization": f"Bearer {app.sign_in.keys.instructor_token}"})


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/room", None),
        ("/room/approvals", None),
        ("/room/export", None),
        ("/room/report", None),
        ("/room/set-spend", {"percent": 50}),
        ("/room/approvals", {"approval_ids": [], "approved": True}),
    ],
)
def test_only_the_instructors_token_opens_the_room(app, http, path, body):
    for token, status in (("", 401), (app.sign_in.keys.api_token, 403)):
        headers = {"Authorization": f"Bearer {token}"}
        response = http.request("POST" if body else "GET", path, json=body, headers=headers)
        assert response.status_code == status


def test_the_slider_returns_every_sessions_budget(app, http, join):
    ann, bob = join(app), join(app)
    moved = http.post("/room/set-spend", json={"percent": 96, "actorIds": [ann.actor]}).json()
    assert moved == http.get("/room").json()
    rows = {row["actor_id"]: row for row in moved["sessions"]}
    assert (rows[ann.actor]["dollars_spent"], rows[ann.actor]["tier"]) == (0.24, "gated")
    assert (rows[bob.actor]["session_id"], rows[bob.actor]["percent_used"]) == (bob.session, 0)
    assert rows[bob.actor]["nickname"] == app.sign_in.person(bob.by).nickname
    assert http.post("/room/set-spend", json={"percent": 101}).status_code == 422


def test_the_queue_and_the_export(app, http, join):
    http.post("/room/set-spend", json={"percent": 96})
    join(app).buy()
    (held,) = http.get("/room/approvals").json()["approvals"]
    body, once = {"approval_ids": [held["id"], "x"], "approved": True}, {"Idempotency-Key": "k"}
    first = http.post("/room/approvals", json=body, headers=once).json()
    assert [result["status"] for result in first["results"]] == ["approved", "failed"]
    assert http.post("/room/approvals", json=body, headers=once).json() == first
    export = http.get("/room/export", params={"format": "csv", "table": "orders"})
    assert first["results"][0]["order"]["id"] in export.text
    assert "jeolai-workshop-1-orders.csv" in export.headers["content-disposition"]


def test_doctor_sets_a_rooms_needs_beside_the_caps(tmp_path):
    (tmp_path / "catalog.csv").write_text("Product Name,Price (INR)\nMasala Chai,120\n")
    (tmp_path / "policy.yaml").write_text("budgets: {room: 1}")
    variables = {"JEOLAI_HOME": str(tmp_path), "JEOLAI_EMBEDDING_MODEL": "off"}
    result = CliRunner().invoke(commands(), ["doctor", "--attendees", "60"], env=variables)
    assert result.exit_code == 0
    assert "360 requests a minute" in result.output
    currency, cap = (line for line in result.output.splitlines() if line.startswith("WARN"))
    assert "INR" in currency
    assert "its cap is $1.00" in cap


def test_every_lan_address_is_offered_unless_the_server_is_bound_to_one(monkeypatch):
    monkeypatch.setattr(addresses, "lan_addresses", lambda: ["192.0.2.7", "192.0.2.9"])
    assert addresses.room_urls("0.0.0.0", 80) == ["http://192.0.2.7:80", "http://192.0.2.9:80"]
    assert addresses.room_urls("127.0.0.1", 80) == ["http://127.0.0.1:80"]
