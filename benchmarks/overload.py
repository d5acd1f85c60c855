"""A model that hangs, and more chats than there is room for.

    uv run --group dev python -m benchmarks.overload [--chats 520] [--against CHECKOUT]

While they wait, it times what the instructor and a load balancer need.
"""

import argparse
import asyncio
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable
from pathlib import Path

import httpx2

from benchmarks import versions
from benchmarks.attendee import Attendee
from tests.support.gemini_server import GeminiServer
from tests.support.script import say
from tests.support.server import Server

PATIENCE_S, WATCH_S = 10, 55


def held_checkout(server: Server) -> str:
    session = server.client.post("/sessions", json={"actor_id": "sam"}).json()["session_id"]
    server.client.post(f"/cart/{session}", json={"action": "add", "product": "Camp Mug"})
    server.instructor.post("/debug/set-spend", json={"session_id": session, "dollars": 0.24})
    assert server.client.post(f"/checkout/{session}").json()["status"] == "pending_approval"
    return session


async def chat(http: httpx2.AsyncClient, number: int) -> tuple[str, float]:
    started = time.perf_counter()
    try:
        answer = await http.post("/chat", json={"message": "Show me tents", "actor_id": number})
        told = f"{answer.status_code} with Retry-After {answer.headers.get('retry-after')}"
    except httpx2.TimeoutException:
        told = f"no answer in {WATCH_S} s"
    return told, time.perf_counter() - started


async def report(name: str, request: Awaitable[httpx2.Response | None]) -> None:
    started = time.perf_counter()
    try:
        if answer := await asyncio.wait_for(request, PATIENCE_S):
            answer.raise_for_status()
        print(f"  {name}: {time.perf_counter() - started:.2f} s")
    except TimeoutError:
        print(f"  {name}: no answer in {PATIENCE_S} s")


async def measure(server: Server, chats: int) -> None:
    def client(like: httpx2.Client) -> httpx2.AsyncClient:
        options = {"timeout": WATCH_S, "limits": httpx2.Limits(max_connections=None)}
        return httpx2.AsyncClient(
            base_url=server.url, headers=like.headers, trust_env=False, **options
        )

    session = held_checkout(server)
    entered = httpx2.get(server.link, trust_env=False)
    cookie = "; ".join(f"{name}={value}" for name, value in entered.cookies.items())
    page = Attendee(server.url, cookie, "room")
    await page.open()
    async with client(server.client) as shop, client(server.instructor) as instructor:
        waiting = asyncio.gather(*(chat(shop, number) for number in range(chats)))
        await asyncio.sleep(15)
        await report("/health/ready", instructor.get("/health/ready"))
        decision = {"session_id": session, "approved": True}
        await report("/approve", instructor.post("/approve", json=decision))
        html = {"Cookie": cookie, "Accept": "text/html"}
        async with httpx2.AsyncClient(headers=html, timeout=None, trust_env=False) as browser:
            await report("loading the instructor's page", browser.get(f"{server.url}/room"))
        await report("drawing it", drawn(page))
        answers = await waiting
    await page.close()
    for (told, is_quick), count in Counter((t, s < 15) for t, s in answers).items():
        took = [s for t, s in answers if (t, s < 15) == (told, is_quick)]
        print(f"  {count} chats: {told}, after {min(took):.1f} to {max(took):.1f} s")


async def drawn(page: Attendee) -> None:
    await page.redraw()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--chats", type=int, default=520)
    versions.add_option(parser)
    options = parser.parse_args()
    for version, checkout in versions.chosen(options).items():
        print(version)
        with (
            tempfile.TemporaryDirectory() as home,
            GeminiServer(lambda seen: say("Too late.", delay=WATCH_S + 10), record=False) as model,
            versions.server_of(checkout, Path(home), **model.environment()) as server,
        ):
            asyncio.run(measure(server, options.chats))


if __name__ == "__main__":
    main()
