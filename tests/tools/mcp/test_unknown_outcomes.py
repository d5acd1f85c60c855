"""A call that may change something and gets no answer may have run. One that never left failed."""

import json

import anyio
import httpx2
import pytest
from starlette.responses import PlainTextResponse

from jeolai.ui.outside import call_html
from jeolai_core import CLIENT, INSTRUCTOR, Arguments, ToolContext, tool
from jeolai_core.tools.mcp.delivery import Delivery
from tests.support.mcp_peer import Peer
from tests.tools.mcp.test_widgets import draw, room, shown

pytestmark = pytest.mark.engine("sqlite", "postgres")

WRITES = {"tools": ["stall", "redirect", "broken", "manifest"], "read_only": []}
HASTY = WRITES | {"timeout_seconds": 2}


@pytest.fixture(params=["http", "sse"])
def either(request):
    with Peer(request.param) as running:
        yield running


def approve(shop, name, **arguments):
    shop.use(f"parcels__{name}", **arguments)
    return shop.app.approve(INSTRUCTOR, "s1", True).approval


def on_tool_call(peer, respond):
    """Let the handshake through, and give the request that carries the call to `respond`."""
    inner = peer._app

    async def app(scope, receive, send):
        if scope.get("method") != "POST":
            return await inner(scope, receive, send)
        first = [await receive()]
        if json.loads(first[0]["body"]).get("method") == "tools/call":
            return await respond(scope, receive, send)

        async def again():
            return first.pop() if first else await receive()

        return await inner(scope, again, send)

    peer._app = app


def test_a_late_answer_is_told_as_may_have_run_everywhere(open_shop, either):
    shop = open_shop(either, HASTY)
    approval = approve(shop, "stall")
    assert either.calls == [("stall",)]
    error = approval.result["error"]
    assert (error["code"], error["may_have_run"]) == ("outside_timeout", True)
    ran = shop.app.audit(INSTRUCTOR, "s1")[-1].after
    assert (ran["failed"], ran["may_have_run"]) == (False, True)
    page = draw(room, shop, INSTRUCTOR)
    assert [button.label for button in page.button] == ["Check the servers now"]
    for told in (shop.notices()[-1], shown(page), shop.use("read_output", id=approval.id)["text"]):
        assert "may have run" in told and "failed" not in told


def test_asking_again_warns_the_model_and_whoever_decides(open_shop, peer):
    shop = open_shop(peer, WRITES)
    on_tool_call(peer, PlainTextResponse("", 504))
    first = approve(shop, "redirect", code="P7", city="Bath")
    shop.app.close()

    shop = open_shop(peer, WRITES)
    again = shop.use("parcels__redirect", code="P7", city="Bath")
    assert f"sent before, as {first.id}" in again["warning"] == shop.answer.approval.reason
    (waiting,) = shop.app.room.queue.waiting(INSTRUCTOR)
    assert again["warning"] in call_html(waiting)
    assert first.id in shop.use("parcels__redirect", code="p7", city="bath")["warning"]
    assert "warning" not in shop.use("parcels__stall")
    assert "warning" not in shop.use("parcels__redirect", session="other", code="P7", city="Bath")


async def hang_up(scope, receive, send):
    await send({"type": "http.response.start", "status": 200, "headers": [JSON]})
    raise ConnectionError


JSON = (b"content-type", b"application/json")


@pytest.mark.parametrize(
    ("respond", "unknown"),
    [
        (hang_up, True),
        (PlainTextResponse("", 502), True),
        (PlainTextResponse("{half", media_type="application/json"), True),
        (PlainTextResponse("", 401), False),
        (PlainTextResponse("", 429), False),
    ],
    ids=["cut off", "gateway", "unreadable", "no access", "too busy"],
)
def test_only_a_refusal_of_a_sent_call_is_a_failure(open_shop, peer, respond, unknown):
    shop = open_shop(peer, WRITES)
    on_tool_call(peer, respond)
    approval = approve(shop, "redirect", code="P7", city="Bath")
    assert approval.result["error"].get("may_have_run", False) is unknown
    assert ("failed" in shop.notices()[-1]) is not unknown
    assert shop.app.outside.overview(INSTRUCTOR).may_have_run == [approval] * unknown


def test_a_time_limit_before_the_call_left_is_a_failure(open_shop, either):
    shop = open_shop(either, HASTY)
    either.silent = True
    error = approve(shop, "redirect", code="P7", city="Bath").result["error"]
    assert error["code"] == "outside_timeout" and "may_have_run" not in error


def test_a_call_that_was_given_up_unsent_never_leaves_later(peer):
    delivery = Delivery()
    request = httpx2.Request("POST", peer.url, json={"method": "tools/call"})
    delivery.watch(request)
    assert not delivery.give_up()

    async def send():
        async with httpx2.AsyncClient(trust_env=False) as http:
            await http.send(request)

    with pytest.raises(TimeoutError):
        anyio.run(send)


def test_a_tool_that_reports_an_error_failed(open_shop, peer):
    assert "may_have_run" not in approve(open_shop(peer, WRITES), "broken").result["error"]


def test_a_read_only_call_can_only_fail(open_shop, peer):
    shop = open_shop(peer)
    on_tool_call(peer, PlainTextResponse("", 504))
    assert "may_have_run" not in shop.use("parcels__track", code="P7")["error"]


def test_a_shops_own_tool_that_breaks_halfway_may_have_run(make_app):
    @tool
    def book_courier(context: ToolContext, _: Arguments):
        raise ConnectionResetError

    policy = {"tools": {"buyer": ["book_courier"]}, "guard": {"strictness": "off"}}
    app = make_app(policy=policy, tools=[book_courier])
    assert "may have run" in app.chat(CLIENT, "Use book_courier", session_id="s1").reply
    (step,) = [step for step in app.trace(CLIENT, "s1") if step.type == "tool"]
    assert step.label == "book_courier may have run" and step.result["error"]["may_have_run"]
