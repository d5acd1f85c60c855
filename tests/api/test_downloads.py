"""Exports are written as they are sent, a few at a time."""

import asyncio
import io
import json
import tracemalloc
import zipfile
from secrets import token_hex

import pytest

from jeolai.api import downloads
from jeolai_core import CLIENT, INSTRUCTOR
from jeolai_core.app.privacy import STREAMS_AT_ONCE
from jeolai_core.base.records import Step
from jeolai_core.store import logs
from jeolai_core.workshop.room.export import EXPORTS_AT_ONCE, TABLES
from tests.support.shop import room_audit
from tests.support.traces import traces

pytestmark = pytest.mark.engine("sqlite", "postgres")


def fill(shop, sessions):
    """Each has a trace of 200 kB."""
    with shop.store.transaction():
        for _ in range(sessions):
            session = shop.store.sessions[shop.app.new_session(CLIENT, "sam")]
            for _ in range(10):
                shop.store.trace.append(session, Step(type="policy", label=token_hex(10_000)))


def test_the_pieces_make_the_whole_file(shop, instructor, monkeypatch):
    monkeypatch.setattr(logs, "ENTRIES_PER_READ", 2)
    shop.say('a "café" mug')
    shop.hold()
    shop.decide(True)
    fill(shop, 1)

    sent = instructor.get("/room/export")
    assert sent.content == json.dumps(sent.json(), ensure_ascii=False).encode()
    assert sent.headers["Content-Disposition"] == 'attachment; filename="jeolai-workshop-1.json"'
    assert list(map(vars, room_audit(shop.app))) == [
        entry.as_json() for entry in shop.store.audit.of_workshop(1)
    ]
    with zipfile.ZipFile(io.BytesIO(instructor.get("/room/export?format=csv").content)) as zipped:
        for table in TABLES:
            alone = instructor.get(f"/room/export?format=csv&table={table}")
            assert zipped.read(f"{table}.csv") == alone.content
    own = instructor.get(f"/actors/{shop.me.actor_id}/export")
    assert own.json() == shop.app.privacy.export(shop.me)


@pytest.mark.parametrize("what", ["json", "csv", "person"])
def test_far_less_than_the_file_is_ever_in_memory(shop, what):
    def size():
        if what == "person":
            return sum(map(len, shop.app.privacy.stream(CLIENT, "sam")))
        return sum(map(len, shop.app.room.exports.stream(INSTRUCTOR, what).chunks))

    fill(shop, 60)
    size()  # what is loaded at first use is no part of it
    tracemalloc.start()
    try:
        assert size() / 3 > tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_one_export_too_many_is_refused_until_another_ends(shop, instructor):
    room, person = "/room/export", f"/actors/{shop.me.actor_id}/export"
    for _ in range(EXPORTS_AT_ONCE):
        assert instructor.get(f"{room}?workshop=9").status_code == 404
    streams = [shop.app.room.exports.stream(INSTRUCTOR, "json") for _ in range(EXPORTS_AT_ONCE)]
    assert instructor.get(person).status_code == 200
    people = [shop.app.privacy.stream(shop.me) for _ in range(STREAMS_AT_ONCE)]
    for path in (room, "/room/report", person):
        refusal = instructor.get(path)
        assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "5")

    streams[0].chunks.close()
    assert json.loads(b"".join(people[0]))["actor_id"] == shop.me.actor_id
    assert [instructor.get(path).status_code for path in (room, room, person)] == [200] * 3


@pytest.mark.parametrize("client_does", ["stall", "hang up"])
def test_a_client_that_stops_reading_frees_its_place(shop, monkeypatch, client_does):
    monkeypatch.setattr(downloads, "STALL_S", 0.01 if client_does == "stall" else 600)
    fill(shop, 2)
    exports = shop.app.room.exports
    streams = [exports.stream(INSTRUCTOR, "json") for _ in range(EXPORTS_AT_ONCE)]

    async def download():
        began = asyncio.Event()

        async def send(message):
            if message.get("body"):
                began.set()
                await asyncio.Event().wait()

        async def receive():
            await (began if client_does == "hang up" else asyncio.Event()).wait()
            return {"type": "http.disconnect"}

        await downloads.Download(streams[0].chunks, "text/plain")({"type": "http"}, receive, send)

    asyncio.run(download())
    assert len(json.loads(exports.file(INSTRUCTOR, "json").content)["traces"]) == 20


def test_a_half_sent_export_holds_up_no_erasure_and_still_ends(shop):
    fill(shop, 2)
    shop.add("MUG")
    shop.app.checkout(shop.me, shop.session)
    chunks = shop.app.room.exports.stream(INSTRUCTOR, "json").chunks
    first = next(chunks)
    shop.app.privacy.erase(shop.me)
    assert traces(shop.app, shop.me.actor_id) == {}
    assert json.loads(first + b"".join(chunks))["orders"] == []
