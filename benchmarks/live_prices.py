"""How long `PATCH /products` takes for 1,000 variants, beside an import of the same catalog.

    uv run --group dev python -m benchmarks.live_prices [--products N] [--database-url URL]

Over HTTP, against a real server with embeddings off. Each round gives other variants a new price
and a new count, and is followed by one chat turn. The exit status is 1 if a round takes a second.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx2

from tests.support.server import Server

CHANGED, ROUNDS, SIZES = 1_000, 10, ("S", "M", "L")


def seconds(request: Callable[..., httpx2.Response], path: str, **sent: object) -> float:
    started = time.perf_counter()
    request(path, **sent).raise_for_status()
    return time.perf_counter() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, default=50_000)
    parser.add_argument("--database-url", default="")
    options = parser.parse_args()
    rows = (f"P{n},Jacket {n},Jackets,{20 + n % 80},S|M|L,5|5|5" for n in range(options.products))
    catalog = "\n".join(["sku,name,category,price,sizes,inventory", *rows])
    chat = {"message": "Show me jackets under $50"}
    with (
        tempfile.TemporaryDirectory() as home,
        Server(Path(home), "--api-only", JEOLAI_DATABASE_URL=options.database_url) as server,
    ):
        api, patches, turns = server.instructor, [], []
        imported = seconds(api.put, "/catalog", content=catalog, timeout=600)
        usual = statistics.median(seconds(api.post, "/chat", json=chat) for _ in range(5))
        for at in range(ROUNDS):
            skus = ((at * CHANGED + n) % options.products for n in range(CHANGED))
            variants = [{"id": f"P{n}:{SIZES[at % 3]}", "price": 9 + at, "stock": at} for n in skus]
            patches.append(seconds(api.patch, "/products", json={"variants": variants}))
            turns.append(seconds(api.post, "/chat", json=chat))
    median, slowest = statistics.median(patches), max(patches)
    print(f"PUT /catalog, {options.products:,} products: {imported:.2f} s")
    print(
        f"PATCH: median {median:.2f} s ({median / imported:.1%} of that), slowest {slowest:.2f} s"
    )
    print(f"The next turn: {statistics.median(turns):.3f} s, against {usual:.3f} s before")
    return int(slowest >= 1)


if __name__ == "__main__":
    sys.exit(main())
