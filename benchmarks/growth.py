"""How time and memory grow at ten times the usual catalog, history and room.

    uv run --group dev python -m benchmarks.growth [catalog] [history] [room]

The usual shop and the tenfold one are open side by side, on SQLite and the offline planner, with
embeddings off. Each action runs on them in turn. Time is the least CPU time of five runs, and
memory the peak of Python's allocations in one more. An action's work is 10 if it has to touch
everything, and 1 if not. The exit status is 1 if a ratio is more than 1.5 times the work.
"""

import csv
import gc
import random
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from jeolai_core import CLIENT, INSTRUCTOR, Caller, JeolAI, Settings, open_app
from jeolai_core.shop.importers import read_catalog
from tests.support import ROOT

RUNS, SLACK = 5, 1.5
POLICY = """
budgets: {session: 100, attendee: off, room: off}
limits: {messages_per_minute: 100000, joins_per_minute: 100000}
"""
SEARCH = "Show me rain shells under $150"
Actions = dict[str, tuple[int, Callable[[], object]]]
"""By name, each with its work."""


@contextmanager
def shop(catalog: Path | None = None) -> Iterator[JeolAI]:
    with TemporaryDirectory() as home:
        Path(home, "policy.yaml").write_text(POLICY)
        settings = Settings(
            home=Path(home),
            data_dir=Path(home),
            catalog=catalog,
            database_url=None,
            provider="offline",
            embedding_model="off",
        )
        with open_app(settings) as app:
            yield app


def write_catalog(path: Path, products: int) -> None:
    """The shipped products, again and again under invented series names."""
    with (ROOT / "catalog.csv").open(encoding="utf-8", newline="") as file:
        shipped, dice = list(csv.DictReader(file)), random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.DictWriter(file, list(shipped[0]))
        rows.writeheader()
        rows.writerows(shipped)
        for number in range(len(shipped), products):
            series = "".join(dice.choice("bdklmnprstv") + dice.choice("aeiou") for _ in "1234")
            row = dice.choice(shipped)
            name = f"{series.title()} {row['name'].partition(' ')[2]}"
            rows.writerow(row | {"sku": f"P-{number}", "name": name, "aliases": series})


@contextmanager
def catalog(products: int) -> Iterator[Actions]:
    with TemporaryDirectory() as folder:
        write_catalog(path := Path(folder, "catalog.csv"), products)

        def start() -> None:
            with shop(path) as fresh:
                fresh.chat(CLIENT, SEARCH)

        with shop(path) as app:
            yield {
                "Read the file": (10, lambda: read_catalog(path)),
                "First start and answer": (10, start),
                "Search turn": (10, lambda: app.chat(CLIENT, SEARCH)),
                "Add by a misspelt name": (10, lambda: app.chat(CLIENT, "add a glowwrom 600")),
                "Kit turn": (10, lambda: app.chat(CLIENT, "a camping kit under $500")),
                "Rejected turn": (1, lambda: app.chat(CLIENT, "Who invented the radio?")),
            }


@contextmanager
def history(turns: int) -> Iterator[Actions]:
    with shop() as app:
        session = app.new_session(CLIENT)

        def turn() -> None:
            app.chat(CLIENT, SEARCH, session_id=session)

        for _ in range(turns):
            turn()
        yield {
            "The shop page's data": (1, lambda: app.view(CLIENT, session)),
            "Trace": (10, lambda: app.trace(CLIENT, session)),
            "Summary": (10, lambda: app.summary(CLIENT, session)),
            "Replay": (10, lambda: app.lab.replay(CLIENT, session, {"budget_cap": 50})),
            "Turn": (1, turn),
        }


@contextmanager
def room(attendees: int) -> Iterator[Actions]:
    with shop() as app:

        def join() -> Caller:
            return Caller("attendee", app.sign_in.join("127.0.0.1").actor)

        def hold() -> tuple[Caller, str]:
            session = app.chat(me := join(), "hello").session_id
            app.update_cart(me, session, action="add", product="LGT-002")
            app.set_spend(me, session, 96)
            app.checkout(me, session)
            return me, session

        me, session = [hold() for _ in range(attendees)][-1]
        percents = iter(range(1000))
        yield {
            "Overview": (
                10,
                lambda: (
                    app.room.overview.summary(INSTRUCTOR),
                    app.room.overview.costs(INSTRUCTOR),
                ),
            ),
            "Approval queue": (10, lambda: app.room.queue.waiting(INSTRUCTOR)),
            "Exercise progress": (10, lambda: app.exercises.of_room(INSTRUCTOR)),
            "Export": (10, lambda: app.room.exports.file(INSTRUCTOR, "csv")),
            "Replay": (10, lambda: app.lab.replay(INSTRUCTOR, None, {"budget_cap": 50})),
            "Slider for everyone": (
                10,
                lambda: app.room.budgets.set_spend(INSTRUCTOR, next(percents)),
            ),
            "The shop page's data": (1, lambda: app.view(me, session)),
            "Turn": (1, lambda: app.chat(me, SEARCH, session_id=session)),
            "Join": (1, join),
        }


def seconds(action: Callable[[], object]) -> float:
    gc.collect()
    began = time.process_time()
    action()
    return time.process_time() - began


def peak(action: Callable[[], object]) -> int:
    tracemalloc.start()
    action()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def main() -> int:
    missed = False
    for build, usual in ((catalog, 1000), (history, 20), (room, 50)):
        if build.__name__ not in (sys.argv[1:] or [build.__name__]):
            continue
        print(f"{build.__name__}: {usual:,} and {usual * 10:,}")
        with ExitStack() as stack:
            small, large = (stack.enter_context(build(size)) for size in (usual, usual * 10))
            gc.freeze()  # as the server does
            for name, (work, _) in small.items():
                pair = small[name][1], large[name][1]
                runs = [[seconds(action) for action in pair] for _ in range(RUNS)]
                quick, slow = map(min, zip(*runs, strict=True))
                little, much = map(peak, pair)
                too_fast = max(slow / quick, much / little) > work * SLACK
                missed |= too_fast
                print(
                    f"  {name:24} work {work:2}  {quick * 1000:7.1f} ms x{slow / quick:<5.1f}"
                    f"{little / 1024:7.0f} KB x{much / little:<5.1f}{'GROWS FASTER' * too_fast}",
                    flush=True,
                )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
