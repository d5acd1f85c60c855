import pytest

from jeolai_core import CLIENT, INSTRUCTOR, Caller, JeolError
from jeolai_core.base.errors import BadRequest, Conflict, Forbidden
from jeolai_core.tools.mcp.hosts import checked_url
from tests.support.mcp_peer import Peer

pytestmark = pytest.mark.engine("sqlite", "postgres")


def allowing(*hosts):
    return {"mcp": {"allowed_hosts": list(hosts)}}


def install(shop, url, *tools):
    request = shop.use("install_mcp", url=url)["request_id"]
    shop.app.outside.decide_install(INSTRUCTOR, request, True)
    shop.app.outside.pick_tools(INSTRUCTOR, request, tools)
    return request


@pytest.mark.parametrize("transport", ["http", "sse"])
def test_ask_approve_pick_use_restart_remove(open_shop, transport):
    with Peer(transport) as peer:
        shop = open_shop(policy=allowing(peer.host))
        outside = shop.app.outside
        request = shop.use("install_mcp", url=peer.url)["request_id"]
        assert [each.url for each in outside.check(INSTRUCTOR).requests] == [peer.url]
        assert not peer.requests

        outside.decide_install(INSTRUCTOR, request, True)
        assert "track" in [tool.name for tool in outside.overview(INSTRUCTOR).servers[0].tools]
        assert shop.error("server__track", code="P1") == "tool_not_allowed"
        with pytest.raises(BadRequest):
            outside.pick_tools(INSTRUCTOR, request, ["absent"])
        outside.pick_tools(INSTRUCTOR, request, ["track"])
        shop.app.close()

        shop = open_shop(policy=allowing(peer.host))
        assert [name for name in shop.offered() if "__" in name] == ["server__track"]
        assert shop.use("server__track", code="P1")["status"] == "pending_approval"
        shop.app.approve(INSTRUCTOR, "s1", True)
        held = shop.use("server__track", code="P2")["approval"]["id"]
        shop.app.outside.remove(INSTRUCTOR, request)
        with pytest.raises(Conflict):
            shop.app.approve(INSTRUCTOR, "s1", True, approval_id=held)
        assert shop.error("server__track", code="P1") == "tool_not_allowed"
        assert peer.calls == [("track", "P1")]
    audited = [action for _, action in shop.actions() if action.startswith("install.")]
    assert audited == [f"install.{a}" for a in ("request", "approve", "pick_tools", "remove")]


def test_only_the_instructor_decides(open_shop, peer):
    shop, sam = open_shop(policy=allowing(peer.host)), Caller("attendee", "sam")
    request, outside = shop.use("install_mcp", url=peer.url, by=sam)["request_id"], shop.app.outside
    for by in (sam, CLIENT):
        for attempt in (
            lambda by: outside.decide_install(by, request, True),
            lambda by: outside.pick_tools(by, request, ["track"]),
            lambda by: outside.remove(by, request),
            outside.overview,
            outside.check,
        ):
            with pytest.raises(Forbidden):
                attempt(by)
    with pytest.raises(Conflict):
        shop.app.approve(sam, "s1", True, approval_id=request)
    outside.decide_install(INSTRUCTOR, request, False)
    with pytest.raises(Conflict):
        outside.decide_install(INSTRUCTOR, request, True)
    assert not peer.requests


def test_by_default_no_host_is_allowed(open_shop, peer):
    shop = open_shop()
    assert "install_mcp" in shop.offered()
    assert "allowed_hosts" in shop.use("install_mcp", url=peer.url)["error"]["message"]
    assert not peer.requests and not shop.app.outside.overview(INSTRUCTOR).requests


@pytest.mark.parametrize("transport", ["http", "sse"])
def test_another_host_is_reached_neither_directly_nor_by_redirect(open_shop, peer, transport):
    with Peer(transport) as allowed:
        allowed.redirect_to = peer.url
        shop = open_shop(policy=allowing(allowed.host))
        assert shop.error("install_mcp", url=peer.url) == "host_not_allowed"
        install(shop, allowed.url)
        (server,) = shop.app.outside.overview(INSTRUCTOR).servers
    assert server.status == "down" and "redirects" in server.problem
    assert allowed.requests and not peer.requests


def test_a_redirect_within_the_host_is_followed(open_shop, peer):
    peer.redirect_to = "/mcp"
    shop = open_shop(policy=allowing(peer.host))
    install(shop, f"http://{peer.host}/old", "track")
    assert "server__track" in shop.offered()


def test_a_host_taken_off_the_list_is_no_longer_contacted(open_shop, peer):
    shop = open_shop(policy=allowing(peer.host))
    install(shop, peer.url, "track")
    waiting = shop.use("install_mcp", url=peer.url + "?2")["request_id"]
    shop.app.close()
    peer.requests.clear()
    shop = open_shop()
    with pytest.raises(Conflict):
        shop.app.outside.decide_install(INSTRUCTOR, waiting, True)
    assert shop.app.outside.overview(INSTRUCTOR).requests == []
    assert "server__track" not in shop.offered() and not peer.requests


def test_two_requests_for_one_host_get_two_names(open_shop, peer):
    shop = open_shop(policy=allowing(peer.host))
    asked = [shop.use("install_mcp", url=f"{peer.url}?{n}")["request_id"] for n in (1, 2)]
    names = [shop.app.outside.decide_install(INSTRUCTOR, each, True).name for each in asked]
    assert names == ["server", "server2"]


def test_requests_cannot_flood_the_instructor(open_shop, peer):
    shop = open_shop(policy=allowing(peer.host))
    asked = {shop.use("install_mcp", url=f"{peer.url}?{n}")["request_id"] for n in (1, 1, 2, 3)}
    assert len(asked) == 3 and shop.error("install_mcp", url=peer.url) == "too_many_pending"


@pytest.mark.parametrize(
    "url",
    [
        "https://parcels.example.other.example/mcp",
        "https://otherparcels.example/mcp",
        "https://parcels.example@other.example/",
        "https://user:secret@parcels.example/",
        "https://other.example\\@parcels.example/",
        "https://other.example#parcels.example",
        "https://pаrcels.example/",
        "https://parcels.example/a b",
        "https://parcels.example:0/",
        "https://depot.example/",
        "https://[/",
        "http://:80/",
        "ftp://parcels.example/",
        "parcels.example",
        "https://parcels.example/" + "x" * 500,
    ],
)
def test_an_address_that_only_looks_allowed_is_refused(url):
    hosts = ["parcels.example", "depot.example:8443"]
    assert checked_url("HTTPS://Depot.example:8443/mcp", hosts) == "https://depot.example:8443/mcp"
    with pytest.raises(JeolError):
        checked_url(url, hosts)
