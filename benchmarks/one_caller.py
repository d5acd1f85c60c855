"""What one caller can cost the real server on loopback.

    uv run --group dev python -m benchmarks.one_caller [--against CHECKOUT]

The exports are of 300 sessions of ten turns on the offline planner. The first version plays
them, and the next opens a copy of its data folder, so `--against` takes an older checkout.
"""

import argparse
import asyncio
import shutil
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from benchmarks import versions
from benchmarks.attendee import Attendee, new_cookie
from jeolai.web.file_limit import raise_limit
from tests.support.server import Server

TABS, BUSY_TABS, STRANGERS, REQUESTS, EXPORTS = 300, 20, 1200, 500, 10
SESSIONS, TURNS, BUSY_S = 300, 10, 60
GOODS = ["tents", "rain jackets", "hiking boots", "stoves", "sleeping bags"]
PRESS = {"action": "set", "product": "LGT-002", "quantity": 1}


def show(name: str, figure: str) -> None:
    print(f"  {name:<44}{figure}", flush=True)


def megabytes(server: Server) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


async def cpu_seconds_when_idle(server: Server) -> float:
    process, before = psutil.Process(server.process.pid), -1.0
    while (used := sum(process.cpu_times()[:2])) - before > 0.15:  # idle tabs send heartbeats
        before = used
        await asyncio.sleep(1)
    return used


async def open_socket(server: Server, cookie: str) -> ClientConnection | None:
    url = server.url.replace("http", "ws", 1) + "/_stcore/stream"
    with suppress(WebSocketException):
        options = {"subprotocols": ["streamlit"], "proxy": None, "open_timeout": 60}
        return await connect(url, additional_headers={"Cookie": cookie}, **options)
    return None


async def has_room(server: Server, cookie: str) -> bool:
    if not (socket := await open_socket(server, cookie)):
        return False
    async with socket:
        await socket.send(BackMsg(app_heartbeat=True).SerializeToString())
        return not ForwardMsg.FromString(await socket.recv()).auth_redirect.url


async def redraws(server: Server) -> None:
    """Each tab asks for the page again as soon as it has it, until it is sent away."""

    async def keep_redrawing(tab: Attendee) -> None:
        with suppress(WebSocketException):
            while True:
                await tab.redraw()

    cookie, process = new_cookie(server.url), psutil.Process(server.process.pid)
    busy = [Attendee(server.url, cookie) for _ in range(BUSY_TABS)]
    everyone = [neighbour := Attendee(server.url, new_cookie(server.url)), *busy]
    for tab in everyone:
        await tab.open()
    loops = [asyncio.create_task(keep_redrawing(tab)) for tab in busy]
    share = await asyncio.to_thread(process.cpu_percent, BUSY_S)
    wait_s = median([await neighbour.redraw() for _ in range(10)])
    figure = f"{share:.0f}% of a core for {BUSY_S} s; then a neighbour's page takes {wait_s:.2f} s"
    show(f"{BUSY_TABS} tabs that redraw without pause", figure)
    for loop in loops:
        loop.cancel()
    await asyncio.gather(*(tab.close() for tab in everyone))


async def tabs(server: Server) -> None:
    cookie, drawn = new_cookie(server.url), []
    for _ in range(TABS):
        if await has_room(server, cookie):
            drawn.append(Attendee(server.url, cookie))
            await drawn[-1].open()
    before = await cpu_seconds_when_idle(server)
    await asyncio.to_thread(server.client.post, f"/cart/{drawn[0].session_id}", json=PRESS)
    cost = await cpu_seconds_when_idle(server) - before
    show(f"{TABS} tabs on one cookie", f"{len(drawn)} drawn; a cart press takes {cost:.2f} CPU s")
    await asyncio.gather(*(tab.close() for tab in drawn))


async def strangers(server: Server) -> None:
    accepted = [each for _ in range(STRANGERS) if (each := await open_socket(server, ""))]
    await asyncio.sleep(6)
    kept = sum(each.close_code is None for each in accepted)
    show(f"{STRANGERS:,} WebSockets with no cookie", f"{len(accepted)} accepted; {kept} kept open")
    await asyncio.gather(*(each.close() for each in accepted))


def requests(server: Server) -> None:
    session = server.client.post("/sessions").json()["session_id"]
    for name, path, body in (
        ("cart presses", f"/cart/{session}", PRESS),
        ("new sessions", "/sessions", {"actor_id": "sam"}),
    ):
        answers = Counter(server.client.post(path, json=body).status_code for _ in range(REQUESTS))
        show(f"{REQUESTS} {name} of one actor", f"{answers[200]} done; {answers[429]} refused")


def fill(server: Server) -> None:
    def shop(number: int) -> None:
        for turn in range(TURNS):
            body = {"session_id": f"s{number}", "message": f"Show me {GOODS[turn % len(GOODS)]}"}
            server.client.post("/chat", json=body).raise_for_status()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(shop, range(SESSIONS)))


def exports(server: Server) -> None:
    def download() -> int:
        with server.instructor.stream("GET", "/room/export", timeout=300) as response:
            return sum(map(len, response.iter_bytes())) if response.is_success else 0

    most = before = megabytes(server)
    started = time.perf_counter()
    with ThreadPoolExecutor(EXPORTS) as pool:
        downloads = [pool.submit(download) for _ in range(EXPORTS)]
        while not all(each.done() for each in downloads):
            most = max(most, megabytes(server))
            time.sleep(0.02)
    sizes = [each.result() / 1e6 for each in downloads if each.result()]
    sent = f"{len(sizes)} of {sizes[0]:.0f} MB sent in {time.perf_counter() - started:.1f} s"
    show(f"{EXPORTS} exports at once", f"{sent}; {most - before:.0f} MB more memory at the peak")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    versions.add_option(parser)
    chosen = versions.chosen(parser.parse_args())
    raise_limit()
    with tempfile.TemporaryDirectory() as folder:
        (played := Path(folder, "played")).mkdir()
        with versions.server_of(next(iter(chosen.values())), played) as server:
            fill(server)
        for number, (name, checkout) in enumerate(chosen.items()):
            print(name)
            home = shutil.copytree(played, Path(folder, str(number)))
            with versions.server_of(checkout, home) as server:
                exports(server)
                requests(server)
                asyncio.run(strangers(server))
                asyncio.run(redraws(server))
                asyncio.run(tabs(server))


if __name__ == "__main__":
    main()
