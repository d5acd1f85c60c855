"""A provider quotes the key back in every way it can fail, and the key is looked for everywhere."""

import io
import re
import sys
import zipfile
from base64 import b64encode
from collections import defaultdict
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.faults.crowd import open_shop
from tests.support.browser import ask, chromium, open_page, press, send, session_of
from tests.support.collector import Collector
from tests.support.gemini_server import GeminiServer
from tests.support.openai_server import OpenAIServer
from tests.support.script import call, events, raw, say, status
from tests.support.server import Server
from tests.support.tavily_server import TavilyServer

pytestmark = pytest.mark.browser

TRACER = "quillwort"
"""The model says this, so every place must hold it. That shows that the place was really read."""
PLACES = {"page", "frames", "downloads", "traffic", "responses", "exports", "spans", "data", "log"}
ALL_LOGS = "import logging, runpy; logging.basicConfig(level=1); runpy.run_module('jeolai')"
SERVE = ["serve", "--host", "127.0.0.1", "--port", "0", "--no-browser"]
TALKATIVE = {
    "OPENAI_LOG": "debug",
    "STREAMLIT_LOGGER_LEVEL": "debug",
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "true",
    "OTEL_METRIC_EXPORT_INTERVAL": "500",
}


def failures(key):
    """`status` puts the key into the error's message."""
    return {
        **{f"status{code}": status(code) for code in (400, 401, 403, 404, 429, 500)},
        "header": status(401, headers={"WWW-Authenticate": f'Bearer error="{key}"'}),
        "redirect": status(302, headers={"Location": f"/sign-in?key={key}"}),
        "page": raw(f"<html>Blocked: {key}</html>".encode(), "text/html"),
        "broken": raw(f'data: {{"key": {key}\n\n'.encode()),
        "event": events({"error": {"code": 500, "message": f"Bad key {key}"}}),
    }


@pytest.mark.parametrize("provider", [GeminiServer, OpenAIServer])
def test_a_key_that_the_provider_quotes_back_is_shown_and_kept_nowhere(provider, tmp_path):
    failing, found = failures(provider.key), defaultdict(list)

    def answer(seen):
        if seen.said in failing:
            return failing[seen.said]
        return say(f"Try {TRACER}.") if seen.step else call("web_search", {"query": "tents"})

    (home := tmp_path / "home").mkdir()
    open_shop(home, retries=0)
    with provider(answer) as model, TavilyServer() as tavily, Collector() as collector:
        tavily.status = 500
        variables = model.environment() | tavily.environment() | collector.variables(**TALKATIVE)
        with Server(home, command=[sys.executable, "-c", ALL_LOGS, *SERVE], **variables) as server:
            with chromium() as browser:
                session = visit_the_pages(browser, server, found, tmp_path / "traffic")
            call_the_api(server, session, failing, found)
            collector.wait_for(lambda: len(collector.named("chat")) >= len(model.requests))
            collector.wait_for(lambda: collector.metrics)
    assert (model.rejected, bool(tavily.requests)) == ([], True)
    found["spans"] = [each.body + repr(each.headers).encode() for each in collector.requests]
    found["log"] = [server.output]
    found["data"] = [file.read_bytes() for file in files_in(home / ".jeolai")]

    assert found.keys() == PLACES
    assert holding(found, TRACER) >= PLACES - {"log"}
    assert "A model call failed" in server.output
    assert "DEBUG:" in server.output
    assert holding(found, model.key) | holding(found, tavily.key) == set()


def visit_the_pages(browser, server, found, folder):
    with watched(browser, server.link, found, folder) as page:
        expect(ask(page, "Look it up")).to_contain_text(TRACER)
        session = session_of(page)
        for number, message in enumerate(["status401", "page"], 1):
            send(page, message)
            expect(page.locator(".said.error")).to_have_count(number)
        found["page"].append(page.content())
        press(page, "Summary")
        for button in ("Download as a page", "Download as JSON"):
            with page.expect_download() as download:
                press(page, button)
            found["downloads"].append(saved := download.value.path().read_bytes())
            assert b"did not accept our credentials" in saved
        page.keyboard.press("Escape")
        page.get_by_role("link", name="Lab").click()
        page.get_by_role("tab", name="Inside a turn").click()
        expect(page.locator(".lab-legend")).to_be_visible()
        found["page"].append(page.content())
        page.get_by_role("link", name="Room").click()
        page.locator(".st-key-room_section").get_by_text("Controls").click()
        with page.expect_download() as download:
            press(page, "JSON")
        found["exports"].append(download.value.path().read_bytes())
        found["page"].append(page.content())
    return session


@contextmanager
def watched(browser, url, found, folder):
    """A page whose WebSocket frames, and responses other than Streamlit's own files, are kept."""
    page = open_page(
        browser,
        "about:blank",
        record_har_path=folder / "all.har",
        record_har_content="attach",
        record_har_url_filter=re.compile("^(?!.*/static/)"),
    )
    keep = found["frames"].append
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: keep(frame)))
    page.goto(url)
    yield page
    page.context.close()
    found["traffic"] = [file.read_bytes() for file in files_in(folder)]


def call_the_api(server, session, failing, found):
    def keep(place, response, expected=200):
        assert response.status_code == expected, response.text
        found[place] += [response.content, repr(response.headers.raw)]
        return response

    api = server.instructor
    for message in failing:
        asked = {"message": message, "session_id": "api"}
        keep("responses", api.post("/chat", json=asked), 502)
        assert "event: error" in keep("responses", api.post("/chat/stream", json=asked)).text
    for each in (session, "api"):
        for route in ("trace", "summary", "audit", "budget-status"):
            keep("responses", api.get(f"/{route}/{each}"))
        keep("responses", api.post(f"/replay/{each}", json={}))
    for route in ("/health", "/health/ready", "/openapi.json", "/room", "/usage", "/outside"):
        keep("responses", api.get(route))
    keep("exports", api.get("/room/export"))
    keep("exports", api.get("/room/report"))
    archive = zipfile.ZipFile(io.BytesIO(api.get("/room/export?format=csv").content))
    found["exports"] += map(archive.read, archive.namelist())


def files_in(folder):
    return filter(lambda path: path.is_file(), folder.rglob("*"))


def holding(found, secret):
    """The places that hold it, as it is or anywhere inside base64."""
    forms = [secret.encode(), *(b64encode(b"." * n + secret.encode())[4:-4] for n in range(3))]
    return {
        place
        for place, pieces in found.items()
        for piece in pieces
        if any(form in (piece.encode() if isinstance(piece, str) else piece) for form in forms)
    }
