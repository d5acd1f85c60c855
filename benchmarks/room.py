"""A full room against the real server on loopback.

    uv run --group dev python -m benchmarks.room [--attendees N] [--seconds S] [--arena]
                                                 [--against CHECKOUT]

Every attendee has ten turns of history, and sends a search every 20 s. One real Chromium is among
them, and another tab has the room page open. The model is a loopback Gemini that takes 1 s a call,
two calls a turn. Attendees, browser and model share the machine with the server. A turn's CPU is
all that the server uses while the room chats, divided by the turns. The bare loop is that of
benchmarks/bare.py. The exit status is 1 if this checkout misses a target.

With --arena, everyone also has the arena open in a second tab, and the room page shows the
leaderboard. The room chats twice, and during the second time everyone scores a rule of their own.
"""

import argparse
import asyncio
import math
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks import versions
from benchmarks.attendee import PATIENCE_S, Attendee, new_cookie
from benchmarks.bare import bare_loop_ms
from jeolai_core.base.settings import DEFAULT_EMBEDDING_MODEL
from tests.support.browser import chromium, open_page, session_of
from tests.support.gemini_server import GeminiServer
from tests.support.loopback import Seen
from tests.support.script import Scripted, call, say
from tests.support.server import Server

GOODS = ["tents", "rain jackets", "hiking boots", "stoves", "sleeping bags", "backpacks"]
MODEL_S, CALLS_A_TURN, MESSAGE_EVERY_S, IDLE_S = 1, 2, 20, 10
POLICY = """limits: {messages_per_minute: 1000, joins_per_minute: 10000}
budgets: {room: 1000}
models: {concurrent_calls: 64}
"""
REFUND_RULE = """rules:
  - name: limit-{limit}
    tool: refund_order
    when: args.amount + sum(calls.filter(c, c.tool == tool).map(c, c.args.amount)) > {limit}
    then: {then}
    why: A person checks it.
"""


def model(seen: Seen) -> Scripted:
    """Only the timed messages, which end in a tag, get the delay."""
    goods, _, tag = seen.said.removeprefix("Show me ").partition(" #")
    delay = MODEL_S if tag else 0
    if seen.step:
        return say("These are the best fits. ", f"Tell me which you like. [{tag}]", delay=delay)
    return call("search_products", {"query": goods}, delay=delay)


def chat(server: Server, session_id: str, turns: int) -> None:
    for number in range(turns):
        body = {"session_id": session_id, "message": f"Show me {GOODS[number % len(GOODS)]}"}
        server.client.post("/chat", json=body).raise_for_status()


async def join(server: Server, turns: int) -> Attendee:
    cookie = new_cookie(server.url)
    attendee = Attendee(server.url, cookie)
    await attendee.open()
    await attendee.hide()
    await asyncio.to_thread(chat, server, attendee.session_id, turns)
    await attendee.redraw()
    await attendee.show()
    return attendee


class Browser:
    """Playwright's objects must stay on the thread that made them."""

    def __init__(self, server: Server, arena: bool) -> None:
        self._thread, self._stack = ThreadPoolExecutor(1), ExitStack()
        self._thread.submit(self._open, server, arena).result()

    def _open(self, server: Server, arena: bool) -> None:
        browser = self._stack.enter_context(chromium())
        room = open_page(browser, server.link)
        room.goto(f"{server.url}/room" + ("?room_section=Arena" if arena else ""))
        if arena:
            room.get_by_text("Open 3").click()
        self._page = open_page(browser, server.url)
        chat(server, session_of(self._page), 10)

    def sees(self, tier: str) -> asyncio.Future[float]:
        def wait() -> float:
            script = "tier => document.querySelector(`.standing .${tier}`) !== null"
            self._page.wait_for_function(script, arg=tier)
            return time.perf_counter()

        return asyncio.wrap_future(self._thread.submit(wait))

    def close(self) -> None:
        self._thread.submit(self._stack.close).result()


async def slider_seconds(
    server: Server, room: list[Attendee], browser: Browser
) -> tuple[float, float]:
    """The worst of four moves: until all show the new tier, and until their own sliders follow."""
    tiers, sliders = [], []
    for percent, tier in ((75, "downgraded"), (96, "gated"), (100, "exhausted"), (0, "normal")):
        await asyncio.sleep(2)
        seen = [browser.sees(tier), *(each.sees(f'class="tier {tier}"') for each in room)]
        moved = [each.slider_moves() for each in room]
        started = time.perf_counter()
        await asyncio.to_thread(
            server.instructor.post, "/room/set-spend", json={"percent": percent}
        )
        for seconds, moments in ((tiers, seen), (sliders, moved)):
            seconds.append(
                max(await asyncio.wait_for(asyncio.gather(*moments), PATIENCE_S)) - started
            )
    return max(tiers), max(sliders)


async def added_seconds(
    attendee: Attendee, seconds: int, chance: random.Random, tag: str
) -> list[float]:
    """An attendee who sees no reply gives up, and that turn counts as infinitely long."""
    added = []
    await asyncio.sleep(chance.uniform(0, MESSAGE_EVERY_S))
    for number in range(seconds // MESSAGE_EVERY_S):
        if number:
            await asyncio.sleep(MESSAGE_EVERY_S - MODEL_S * CALLS_A_TURN - added[-1])
        answered, started = attendee.sees(f"[{tag}{number}]"), time.perf_counter()
        await attendee.send(f"Show me {chance.choice(GOODS)} #{tag}{number}")
        try:
            took = await asyncio.wait_for(answered, PATIENCE_S) - started
        except TimeoutError:
            return [*added, math.inf]
        added.append(took - MODEL_S * CALLS_A_TURN)
    return added


async def ready_to_score(server: Server, attendee: Attendee, number: int) -> Attendee:
    """No two rules are the same, and they differ in which calls they stop."""
    rule = REFUND_RULE.format(limit=50 + number % 125, then=("hold", "deny")[number % 2])
    tab = Attendee(server.url, attendee.cookie, "arena", "level=refund")
    await tab.open()
    for shows, act in (
        ("lost</b>", lambda: tab.send("Refund $90 three times")),
        ("Without the fix", lambda: tab.press("Next: fix it")),
        ("No harm", lambda: tab.press("Try the fix", rule)),
    ):
        shown = tab.sees(shows)
        await act()
        await asyncio.wait_for(shown, PATIENCE_S)
    return tab


async def scoring_seconds(tab: Attendee, after_s: float) -> float:
    await asyncio.sleep(after_s)
    shown, started = tab.sees('class="score"'), time.perf_counter()
    await tab.press("Next: prove it")
    return await asyncio.wait_for(shown, PATIENCE_S) - started


async def long_session_ratio(server: Server) -> float:
    short, long = await join(server, 20), await join(server, 200)
    await asyncio.sleep(1)
    pairs = [(await short.redraw(), await long.redraw()) for _ in range(30)]
    await asyncio.gather(short.close(), long.close())
    return statistics.median(b for _, b in pairs) / statistics.median(a for a, _ in pairs)


def report(name: str, value: float, target: float, unit: str) -> bool:
    verdict = "ok" if value < target else "MISSED"
    print(f"{name:<52}{value:>8.2f} {unit:<3} under {target:g}: {verdict}", flush=True)
    return value < target


async def chatting(
    process: psutil.Process, room: list[Attendee], seconds: int, tag: str
) -> tuple[bool, float]:
    """Whether the target is met, and the server's CPU milliseconds for a turn."""
    chance, used = random.Random(0), sum(process.cpu_times()[:2])
    runs = sum(one.runs for one in room)
    process.cpu_percent()
    each = await asyncio.gather(*(added_seconds(one, seconds, chance, tag) for one in room))
    added, busy = sorted(value for values in each for value in values), process.cpu_percent()
    await asyncio.sleep(1)  # for what the last turns still cause
    used, runs = sum(process.cpu_times()[:2]) - used, sum(one.runs for one in room) - runs
    p95 = added[int(0.95 * len(added))]
    is_met = report(f"Added to a turn, 95th percentile of {len(added)}", p95, 1, "s")
    print(f"  median {statistics.median(added):.2f} s, with the server at {busy:.0f}% of a core")
    print(f"  {runs / len(added):.2f} runs of the whole page a turn")
    is_met &= report(f"Turns with no reply in {PATIENCE_S} s", added.count(math.inf), 1, "")
    return is_met, 1000 * used / len(added)


async def measure(server: Server, browser: Browser, options: argparse.Namespace) -> bool:
    attendees, seconds = options.attendees, options.seconds
    process = psutil.Process(server.process.pid)
    door = asyncio.Semaphore(3)

    async def enter() -> Attendee:
        async with door:
            return await join(server, 10)

    room = await asyncio.gather(*(enter() for _ in range(attendees - 1)))
    tiers, sliders = await slider_seconds(server, room, browser)
    met = [report(f"A slider move reaches all {attendees} (worst of 4)", tiers, 1.5, "s")]
    print(f"  their own sliders have followed after {sliders:.2f} s")

    await asyncio.sleep(3)
    process.cpu_percent()
    await asyncio.sleep(IDLE_S)
    met.append(report("Idle, share of one core", process.cpu_percent(), 5, "%"))

    players = enumerate(room if options.arena else ())
    tabs = [await ready_to_score(server, attendee, number) for number, attendee in players]
    is_met, turn_ms = await chatting(process, room, seconds, "t")
    bare_ms = await asyncio.to_thread(bare_loop_ms)
    met += [is_met, report("Server CPU a turn, against the bare loop", turn_ms / bare_ms, 4, "x")]
    print(f"  {turn_ms:.1f} ms against {bare_ms:.1f} ms")
    if tabs:
        print("The same again, while everyone scores:")
        moments = random.Random(1)
        scoring = asyncio.gather(*(scoring_seconds(t, moments.uniform(0, seconds)) for t in tabs))
        met.append((await chatting(process, room, seconds, "s"))[0])
        scored = sorted(await scoring)
        slow = scored[int(0.95 * len(scored))]
        met.append(report(f"A score is shown, 95th percentile of {len(scored)}", slow, 2, "s"))
        print(f"  median {statistics.median(scored):.2f} s")
    room += tabs

    errors = [error for attendee in room for error in attendee.errors]
    met.append(report("Errors", len(errors) + server.output.count("Traceback"), 1, ""))
    met.append(report("Server memory", process.memory_info().rss / 1e6, 700, "MB"))
    await asyncio.gather(*(attendee.close() for attendee in room))
    return all(met)


def run(checkout: Path | None, options: argparse.Namespace) -> bool:
    with tempfile.TemporaryDirectory() as folder, GeminiServer(model, record=False) as gemini:
        Path(folder, "policy.yaml").write_text(POLICY)
        variables = gemini.environment() | {"JEOLAI_EMBEDDING_MODEL": DEFAULT_EMBEDDING_MODEL}
        with versions.server_of(checkout, Path(folder), **variables) as server:
            browser = Browser(server, options.arena)
            try:
                held = psutil.Process(server.process.pid).memory_info().rss / 1e6
                met = report("Server memory with one attendee", held, 400, "MB")
                met &= asyncio.run(measure(server, browser, options))
                if not checkout:  # in an older one, a session's budget may not last 200 turns
                    ratio = asyncio.run(long_session_ratio(server))
                    met &= report("Drawing 200 turns against 20", ratio, 1.2, "x")
                return met
            finally:
                browser.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--attendees", type=int, default=300)
    parser.add_argument("--seconds", type=int, default=60, help="how long everyone chats")
    parser.add_argument("--arena", action="store_true", help="everyone also scores once")
    versions.add_option(parser)
    options = parser.parse_args()
    for name, checkout in versions.chosen(options).items():
        print(f"{name}:", flush=True)
        met = run(checkout, options)
    sys.exit(not met)


if __name__ == "__main__":
    main()
