"""The room code that is made when none is set, and the URL that carries it."""

import re
from contextlib import contextmanager

import pytest
import streamlit as st
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route
from starlette.testclient import TestClient

from jeolai import site
from jeolai.site.cookies import read_caller
from jeolai.web import server
from jeolai_core import INSTRUCTOR, Caller, Settings
from jeolai_core.base.errors import NotSignedIn

pytestmark = pytest.mark.engine("sqlite", "postgres")

BROWSER = {"accept": "text/html"}


@pytest.fixture
def serve(tmp_path, database_url, monkeypatch, capsys):
    """The real start, routes and cookies, around a stand-in for Streamlit. Nothing listens."""
    for tuning in ("tune_for_the_start", "tune_for_a_room", "send_without_delay"):
        monkeypatch.setattr(server, tuning, lambda *_: None)
    monkeypatch.setattr(site, "_serving", [])

    @contextmanager
    def serve(host="0.0.0.0", folder=tmp_path, **settings):
        monkeypatch.setattr(st, "get_option", {"server.address": host, "server.port": 8501}.get)
        folder.mkdir(exist_ok=True)
        fields = {"home": folder, "embedding_model": "off", "database_url": database_url}
        parts = server.hosting(Settings(**fields | settings), open_browser=False)
        parts["routes"].append(Route("/", lambda _: PlainTextResponse("the shop")))
        with TestClient(Starlette(**parts), headers=BROWSER) as browser:
            yield browser, capsys.readouterr().out

    return serve


def row(printed, label):
    return re.search(rf"{label} +(.*)", printed)[1]


@pytest.mark.parametrize(
    "how",
    [
        {"host": "0.0.0.0"},
        {"host": ""},
        {"host": "192.0.2.7"},
        {"host": "127.0.0.1", "public_url": "https://shop.test"},
        {"host": "127.0.0.1", "room_code": "Trà & bánh #7"},
    ],
)
def test_only_the_printed_url_lets_a_stranger_in(serve, how):
    with serve(**how) as (browser, printed):
        for path in ("/", "/join?room=", "/join?room=guess"):
            assert browser.get(path).status_code == 401
        page = browser.get(row(printed, "Attendees"))
        assert (page.text, page.url.query) == ("the shop", b"")


@pytest.mark.parametrize(
    "how",
    [
        {"host": "127.0.0.1"},
        {"host": "::1"},
        {"host": "localhost"},
        {"room_code": "off"},
        {"room_code": "OFF", "public_url": "https://shop.test"},
    ],
)
def test_the_room_is_open_on_this_machine_or_on_request(serve, how):
    with serve():
        pass  # a code has been made before
    with serve(**how) as (browser, printed):
        assert browser.get("/").text == "the shop"
        assert "Room code" not in printed and "room=" not in printed


def test_the_code_is_kept_over_a_restart_and_on_every_replica(serve, tmp_path, engine):
    with serve() as (_, first):
        pass
    folder = tmp_path / "replica" if engine == "postgres" else tmp_path
    with serve(folder=folder) as (_, second):
        assert row(first, "Room code") == row(second, "Room code")
    with serve(folder=tmp_path / "another shop", database_url=None) as (_, other):
        assert row(first, "Room code") != row(other, "Room code")


def test_opening_the_url_again_keeps_the_person_and_their_role(serve):
    with serve(public_url="http://shop.test") as (browser, printed):
        for way_in in ("Attendees", "Instructor"):
            browser.get(row(printed, way_in))
            cookie = browser.cookies["jeolai"]
            assert browser.get(row(printed, "Attendees")).text == "the shop"
            assert browser.cookies["jeolai"] == cookie


def test_a_link_is_spent_even_by_an_instructor_who_did_not_need_it(serve):
    with serve(public_url="http://shop.test") as (browser, printed):
        browser.get(row(printed, "Instructor"))
        door = site.current().app.sign_in
        code = door.link_code()
        for _ in range(2):
            assert browser.get(f"http://shop.test/enter?code={code}").text == "the shop"
        with pytest.raises(NotSignedIn):
            door.use_link(code)


def test_a_service_prints_neither_the_code_nor_a_link(serve):
    with serve(log_secrets=False) as (browser, printed):
        code = site.current().app.sign_in.room_code
        assert code not in printed and "/enter" not in printed
        assert browser.get("/").status_code == 401
        assert site.current().join_url().endswith(f"/join#room={code}")


@pytest.mark.parametrize("who", ["attendee", "instructor", "removed"])
def test_someone_who_is_in_stays_the_same_person_at_the_door(serve, who):
    with serve(room_code="FERN7") as (browser, _):
        app = site.current().app
        link = f"/enter?code={app.sign_in.link_code()}"
        browser.get(link if who == "instructor" else "/join?room=FERN7")
        caller = read_caller(app, browser.cookies)
        person = app.sign_in.person(caller)
        assert person.instructor == (who == "instructor")
        app.room.people.remove(INSTRUCTOR, person.actor, who == "removed")
        door = browser.get("/join").text
        assert person.nickname in door and "Go to the shop" in door
        for form in ({"room": "fern7"}, {"rejoin": person.rejoin_code}, {"rejoin": "FERN7"}):
            browser.post("/join", data=form)
            assert read_caller(app, browser.cookies) == caller
        other = app.sign_in.admit()
        browser.post("/join", data={"rejoin": other.rejoin_code})
        becomes = caller if who == "instructor" else Caller("attendee", other.actor)
        assert read_caller(app, browser.cookies) == becomes
