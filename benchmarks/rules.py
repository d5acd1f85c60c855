"""What twenty rules add to a tool call.

    uv run --group dev python -m benchmarks.rules [--rounds N]

Two shops, one with no rule and one with twenty, take the same press of a cart button in turn, on
SQLite on disk. All twenty cover the tool and none matches, so each is evaluated. Six of them loop
over the actor's earlier calls. The exit status is 1 if they add 2 ms with a usual history.
"""

import argparse
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import yaml

from jeolai_core import CLIENT, JeolAI, Settings, open_app
from jeolai_core.tools.builtin.browse import SearchPage
from tests.support import inside

TARGET_MS = 2
EARLIER_CALLS = (0, 20, 200, 2_000)
USUAL = 20
CHANGE = {"action": "add", "product": "NAV-009", "size": None, "option": None, "quantity": 1}
SEARCH = SearchPage(query="a tent for two", max_price=200).model_dump()
CONDITIONS = (
    "cart.total > {n}000",
    "args.quantity * 1.5 > {n}0",
    'args.product in ["A-{n}", "B-{n}"] && tier != "normal"',
    'role == "seller" && actor.startsWith("guest-{n}")',
    "cart.items.exists(i, i.unit_price > {n}000)",
    "sum(cart.items.map(i, i.quantity)) > {n}00",
    'args.action == "set" && args.quantity > {n}0',
    "args.quantity + sum(calls.filter(c, c.tool == tool).map(c, c.args.quantity)) > {n}0000",
    'size(calls.filter(c, c.tool == "checkout")) >= {n}',
    'calls.exists(c, c.tool == "install_mcp") && cart.total > {n}',
)
RULES = [
    {
        "name": f"r{n}-{at}",
        "tool": "update_cart",
        "when": when.format(n=n),
        "then": "hold",
        "why": ".",
    }
    for n in (1, 2)
    for at, when in enumerate(CONDITIONS)
]


def press(app: JeolAI, session: str, number: int) -> float:
    started = time.perf_counter()
    app.update_cart(CLIENT, session, action="set", product="NAV-009", quantity=1 + number % 2)
    return (time.perf_counter() - started) * 1000


def shopper(app: JeolAI, earlier: int) -> str:
    """Half of the earlier calls are searches."""
    actor = f"shopper-{time.monotonic_ns()}"
    session, store = app.new_session(CLIENT, actor), inside.store(app)
    with store.transaction():
        for number in range(earlier):
            tool, args = ("update_cart", CHANGE) if number % 2 else ("search_products", SEARCH)
            store.calls.add(f"{actor}/{number}", actor, {"tool": tool, "args": args})
    return session


def main() -> int:
    parser = argparse.ArgumentParser(description="Time twenty rules.")
    parser.add_argument("--rounds", type=int, default=200)
    rounds, missed = parser.parse_args().rounds, False
    with ExitStack() as stack:
        apps = []
        for rules in ([], RULES):
            home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            (home / "policy.yaml").write_text(yaml.safe_dump({"rules": rules}))
            settings = Settings(home=home, provider="offline", embedding_model="off")
            apps.append(stack.enter_context(open_app(settings)))
        print("Earlier calls   No rule   Twenty rules    Added   Ratio")
        for earlier in EARLIER_CALLS:
            count = rounds if earlier <= USUAL else rounds // 10
            times = [[press(app, shopper(app, earlier), n) for app in apps] for n in range(count)]
            bare, ruled = map(statistics.median, zip(*times, strict=True))
            added, ratio = ruled - bare, ruled / bare
            print(f"{earlier:13,}{bare:7.2f} ms{ruled:12.2f} ms{added:6.2f} ms{ratio:8.2f}")
            missed |= earlier <= USUAL and added >= TARGET_MS
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
