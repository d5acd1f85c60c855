from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.testclient import TestClient

from jeolai.api import create_api
from jeolai_core import CLIENT, INSTRUCTOR, Caller
from jeolai_core.base.errors import Conflict, Forbidden, NotFound
from jeolai_core.base.records import ToolApproval
from jeolai_core.tools.gate import Gate
from jeolai_core.tools.mcp import client
from tests.app.hosting.webhooks.receiver import eventually
from tests.support import inside
from tests.support.mcp_peer import Peer
from tests.support.scripted import FakeClock

pytestmark = pytest.mark.engine("sqlite", "postgres")

SAM = Caller("attendee", "sam")
RAN = [("redirect", "P1", "York")]


def ask(shop, city="York", **who):
    result = shop.use("parcels__redirect", code="P1", city=city, **who)
    assert result["status"] == "pending_approval"
    return result["approval"]["id"]


def test_a_held_call_runs_once_on_approval_with_no_model_call(open_shop, peer):
    shop = open_shop(peer)
    held = ask(shop)
    assert shop.answer.requires_approval and shop.answer.approval.id == held
    assert shop.answer.budget.tier == "normal" and not peer.calls
    model_calls = len(shop.model.requests)

    outcome = shop.app.approve(INSTRUCTOR, "s1", True)
    assert outcome.approval.result == {"content": "P1 now goes to York"}
    assert peer.calls == RAN and len(shop.model.requests) == model_calls
    assert "P1 now goes to York" in shop.notices()[-1]
    assert shop.app.trace(CLIENT, "s1")[-2].result == outcome.approval.result
    assert ("instructor", "tool_approval.approved") in shop.actions()
    with pytest.raises(Conflict):
        shop.app.approve(INSTRUCTOR, "s1", True, approval_id=held)
    assert shop.use("read_output", id=held)["text"] == "P1 now goes to York"
    assert ask(shop) != held and peer.calls == RAN


def test_a_server_that_moves_just_after_the_approval_gets_no_call(open_shop, peer, monkeypatch):
    shop, run_approved = open_shop(peer), Gate.run_approved
    ask(shop)
    with Peer() as other:

        def after_a_reload(gate, approval):
            policy = shop.app.settings.home / "policy.yaml"
            policy.write_text(policy.read_text().replace(peer.url, other.url))
            shop.app.room.rules.reload(INSTRUCTOR)
            return run_approved(gate, approval)

        monkeypatch.setattr(Gate, "run_approved", after_a_reload)
        result = shop.app.approve(INSTRUCTOR, "s1", True).approval.result
        assert result["error"]["code"] == "tool_not_allowed"
        assert not peer.calls and not other.calls


def test_racing_approvals_run_it_once(open_shop, peer):
    shop = open_shop(peer)
    held = ask(shop)
    with ThreadPoolExecutor(8) as pool:
        tries = [
            pool.submit(shop.app.approve, INSTRUCTOR, "s1", True, approval_id=held)
            for _ in range(8)
        ]
    assert sum(isinstance(each.exception(), Conflict) for each in tries) == 7
    assert peer.calls == RAN


def test_an_approval_covers_its_own_arguments(open_shop, peer):
    shop = open_shop(peer)
    york, hull = ask(shop), ask(shop, "Hull")
    assert shop.answer.approval.id == hull and ask(shop) == york
    with pytest.raises(Conflict, match="Say which"):
        shop.app.approve(INSTRUCTOR, "s1", True)
    assert shop.app.approve(INSTRUCTOR, "s1", False, approval_id=hull).status == "denied"
    shop.app.approve(INSTRUCTOR, "s1", True)
    assert peer.calls == RAN and "denied" in shop.use("read_output", id=hull)["text"]


def test_a_held_checkout_and_a_held_call_are_decided_apart(open_shop, peer):
    shop = open_shop(peer)
    held, app = ask(shop), shop.app
    product = next(
        p for p in app.products(limit=200) if len(p.variants) == 1 and p.variants[0].stock
    )
    app.update_cart(CLIENT, "s1", action="add", product=product.sku)
    app.set_spend(INSTRUCTOR, "s1", 0.24)
    checkout = app.checkout(CLIENT, "s1").approval
    with pytest.raises(Conflict, match="Say which"):
        app.approve(INSTRUCTOR, "s1", True)
    assert app.approve(INSTRUCTOR, "s1", True, approval_id=checkout.id).order and not peer.calls
    assert [each.id for each in app.outside.pending(CLIENT, "s1")] == [held]


def test_it_is_decided_by_those_who_may_decide_a_checkout(open_shop, peer):
    shop = open_shop(peer)
    app = shop.app
    ask(shop, by=SAM)
    with pytest.raises(Forbidden):
        app.approve(CLIENT, "s1", True)
    with pytest.raises(NotFound):
        app.approve(Caller("attendee", "kim"), "s1", True)
    app.room.rules.set_self_service(INSTRUCTOR, False)
    with pytest.raises(Forbidden):
        app.approve(SAM, "s1", True)
    app.room.rules.set_self_service(INSTRUCTOR, True)
    app.room.budgets.set_spend(INSTRUCTOR, 95)
    with pytest.raises(Forbidden):
        app.approve(SAM, "s1", True)
    app.room.budgets.set_spend(INSTRUCTOR, 0)
    assert not peer.calls
    app.approve(SAM, "s1", True)
    assert ("attendee:sam", "tool_approval.self-approved") in shop.actions()


def test_it_expires(open_shop, peer):
    clock = FakeClock()
    shop = open_shop(peer, clock=clock)
    held = ask(shop)
    clock.sleep(30 * 60)
    with pytest.raises(Conflict, match="expired"):
        shop.app.approve(INSTRUCTOR, "s1", True, approval_id=held)
    assert not peer.calls


def test_it_survives_a_restart(open_shop, peer):
    shop = open_shop(peer)
    ask(shop)
    shop.app.close()
    assert open_shop(peer).app.approve(INSTRUCTOR, "s1", True).status == "approved"
    assert peer.calls == RAN


def test_it_goes_stale_when_the_name_points_elsewhere(open_shop, peer):
    shop = open_shop(peer)
    held = ask(shop)
    shop.app.close()
    with pytest.raises(Conflict, match="has changed"):
        moved = open_shop(peer, {"url": peer.url + "?region=2"})
        moved.app.approve(INSTRUCTOR, "s1", True, approval_id=held)
    assert not peer.calls


def test_a_call_cut_off_by_a_crash_is_not_sent_again(open_shop, peer, monkeypatch):
    shop = open_shop(peer)
    held = ask(shop)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(client, "call_tool", lambda *_: exit())
        shop.app.approve(INSTRUCTOR, "s1", True)
    shop.app.close()
    again = open_shop(peer)
    assert "may have run" in again.notices()[-1]
    with pytest.raises(Conflict):
        again.app.approve(INSTRUCTOR, "s1", True, approval_id=held)


def test_a_failure_after_approval_is_told(open_shop, peer):
    shop = open_shop(peer)
    ask(shop)
    peer.stop()
    result = shop.app.approve(INSTRUCTOR, "s1", True).approval.result
    assert result["error"]["code"] == "outside_unavailable" and "failed" in shop.notices()[-1]


def test_what_waits_is_bounded(open_shop, peer):
    shop = open_shop(peer)
    assert shop.error("parcels__redirect", code="P1", city="x" * 5000) == "invalid_arguments"
    for number in range(5):
        ask(shop, f"City {number}")
    assert shop.error("parcels__redirect", code="P1", city="York") == "too_many_pending"


@pytest.mark.parametrize("named", [True, False])
def test_a_retry_during_the_call_gets_the_first_response(open_shop, peer, monkeypatch, named):
    shop, api, retries = open_shop(peer), create_api(), []
    api.state.jeolai, held = shop.app, ask(shop)
    body = {"session_id": "s1", "approved": True, "approval_id": held if named else None}
    token = shop.app.sign_in.keys.instructor_token
    http = TestClient(api, headers={"Authorization": f"Bearer {token}", "Idempotency-Key": "k"})

    def slow_call(*_):
        retries.append(pool.submit(http.post, "/approve", json=body))
        eventually(lambda: retries[0].done() or len(inside.store(shop.app).queues.all()) == 2)
        return {"content": "sent"}

    monkeypatch.setattr(client, "call_tool", slow_call)
    with ThreadPoolExecutor(1) as pool:
        first = http.post("/approve", json=body).json()
    assert first["approval"]["result"] == {"content": "sent"}
    assert [each.result().json() for each in retries] == [first]


def test_a_result_that_comes_after_its_lease_expired_is_kept(open_shop, peer, monkeypatch):
    shop = open_shop(peer)
    held, lifecycle = ask(shop), inside.approvals(shop.app)

    def out_of_touch(*_):
        with monkeypatch.context() as patch:
            patch.setattr(lifecycle.heartbeats, "expired", set)
            lifecycle.kinds[ToolApproval].recover(lifecycle.heartbeats)
        return {"content": "sent"}

    monkeypatch.setattr(client, "call_tool", out_of_touch)
    assert shop.app.approve(INSTRUCTOR, "s1", True).approval.result == {"content": "sent"}
    assert "may have run" in shop.notices()[-2]
    assert shop.use("read_output", id=held)["text"] == "sent"


def test_removing_someone_denies_their_calls(open_shop, peer):
    shop = open_shop(peer)
    ask(shop, by=SAM)
    shop.app.room.people.remove(INSTRUCTOR, "sam")
    assert shop.app.reviews.waiting(INSTRUCTOR) == []
    assert ("instructor", "tool_approval.denied") in shop.actions() and not peer.calls
