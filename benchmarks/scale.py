"""Two replicas on one PostgreSQL: many chats at once, a long history, and a turn's database work.

    uv run --group dev python -m benchmarks.scale [--chats 200 60] [--seconds 30] [--rows 1000000]

It starts a PostgreSQL of its own, with fsync on, so `initdb` and `pg_ctl` must be on the PATH. The
turn is that of benchmarks/turn.py: three model calls and two tools. The exit status is 1 after any
error, or if the long history slows a turn by more than its target.
"""

import argparse
import http.client
import itertools
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import psutil
import psycopg
import yaml

from benchmarks.turn import ANSWER, MESSAGE, SCRIPT, governed, medians_ms, server_process
from jeolai_core import JeolAI, Settings, open_app
from jeolai_core.store.postgres import Postgres
from tests.support import inside
from tests.support.postgres import Cluster
from tests.support.server import CLIENT_TOKEN, Server

CALL_S, TURNS_PER_SESSION, HISTORY_TARGET = 1, 3, 1.2
POLICY = {"budgets": {"room": 100_000}, "models": {"concurrent_calls": 200}}


def new_home(stack: ExitStack) -> Path:
    home = Path(stack.enter_context(TemporaryDirectory()))
    (home / "policy.yaml").write_text(yaml.safe_dump(POLICY), encoding="utf-8")
    return home


def new_database(cluster: Cluster, name: str) -> str:
    with psycopg.connect(cluster.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{cluster.url.rpartition('/')[0]}/{name}"


def cpu_s(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:4]) for each in (process, *process.children()))


def one_chat(port: int, name: str, start: float, end: float) -> list[tuple[float, float, bool]]:
    """Each turn's start, end and success. The next message follows at once."""
    time.sleep(max(0, start - time.monotonic()))
    headers = {"Authorization": f"Bearer {CLIENT_TOKEN}", "Content-Type": "application/json"}
    connection, turns = http.client.HTTPConnection("127.0.0.1", port, timeout=120), []
    while (began := time.monotonic()) < end:
        session = f"{name}-{len(turns) // TURNS_PER_SESSION}"
        body = json.dumps({"message": MESSAGE, "session_id": session, "actor_id": session})
        connection.request("POST", "/chat", body, headers)
        answer = json.load(connection.getresponse())
        turns.append((began, time.monotonic(), answer.get("reply") == "".join(ANSWER)))
    return turns


def load(servers: list[Server], others: dict[str, psutil.Process], chats: int, seconds: int) -> int:
    ideal_s, now = CALL_S * len(SCRIPT), time.monotonic()
    opens, closes = now + 3 * ideal_s, now + 3 * ideal_s + seconds
    watched = others | {
        f"replica {n}": psutil.Process(s.process.pid) for n, s in enumerate(servers)
    }
    with ThreadPoolExecutor(chats) as pool:
        ports, starts = itertools.cycle(s.port for s in servers), (n / chats for n in range(chats))
        running = [
            pool.submit(one_chat, next(ports), f"{chats}-{n}", now + ideal_s * start, closes)
            for n, start in enumerate(starts)
        ]
        time.sleep(opens - time.monotonic())
        before, _ = {name: cpu_s(each) for name, each in watched.items()}, psutil.cpu_percent()
        time.sleep(closes - time.monotonic())
        busy = psutil.cpu_percent()
        used = {name: cpu_s(each) - before[name] for name, each in watched.items()}
    turns = [turn for each in running for turn in each.result()]
    # A turn that straddles an edge of the window counts by the share of it that lies inside.
    done = sum(max(0, min(end, closes) - max(at, opens)) / (end - at) for at, end, _ in turns)
    errors, rate, ideal = sum(not good for *_, good in turns), done / seconds, chats / ideal_s
    print(
        f"{chats} chats: {rate:.1f} turns a second, {rate / ideal:.0%} of the ideal {ideal:.1f};"
        f" median {median(end - at for at, end, _ in turns):.2f} s; {errors} errors in {len(turns)}"
    )
    each_ms = ", ".join(f"{name} {cpu / done * 1000:.1f} ms" for name, cpu in used.items())
    print(f"  {psutil.cpu_count()} cores {busy:.0f}% busy. CPU a turn: {each_ms}")
    return errors


def many_chats(cluster: Cluster, counts: list[int], seconds: int) -> int:
    with ExitStack() as stack:
        model = stack.enter_context(server_process(CALL_S))
        (model_process,) = [
            p for p in psutil.Process().children() if "spawn_main" in str(p.cmdline())
        ]
        variables = {
            "JEOLAI_DATABASE_URL": new_database(cluster, "load"),
            "JEOLAI_EMBEDDING_MODEL": Settings.model_fields["embedding_model"].default,
            "GEMINI_API_KEY": model["gemini_api_key"],
            "GOOGLE_GEMINI_BASE_URL": model["gemini_base_url"],
        }
        replicas = [Server(new_home(stack), "--api-only", **variables) for _ in range(2)]
        servers = [stack.enter_context(each) for each in replicas]
        others = {"PostgreSQL": psutil.Process(cluster.pid), "loopback model": model_process}
        return sum(load(servers, others, chats, seconds) for chats in counts)


def grow(url: str, rows: int) -> None:
    """Repeat the first session, with all that it stored, until the trace has this many rows."""
    with psycopg.connect(url, autocommit=True) as connection:
        ((steps,),) = connection.execute("SELECT COUNT(*) FROM steps")
        tables = connection.execute(
            "SELECT table_name, array_agg(column_name::text) FROM information_schema.columns"
            " WHERE table_schema = 'public' AND is_identity = 'NO' GROUP BY table_name"
        ).fetchall()
        for table, columns in tables:
            if table in ("sessions", "people", "budgets") or "session_id" in columns:
                keys = ("id", "session_id", "actor", "key", "code")
                values = [f"{name} || n" if name in keys else name for name in columns]
                connection.execute(
                    f"INSERT INTO {table} ({', '.join(columns)}) SELECT {', '.join(values)}"
                    f" FROM generate_series(1, {rows // steps}) AS n, {table} ORDER BY n"
                )
        connection.execute("VACUUM ANALYZE")
        connection.execute("CHECKPOINT")
        ((count, size),) = connection.execute(
            "SELECT COUNT(*), pg_database_size(current_database()) FROM steps"
        )
    print(
        f"{count:,} trace rows in {size / 1e6:,.0f} MB, {size / (count / steps):,.0f} bytes a turn"
    )


@contextmanager
def counting() -> Iterator[Counter[str]]:
    work: Counter[str] = Counter()
    execute, outermost = psycopg.RawCursor.execute, Postgres._outermost

    def counted(*arguments, **options):
        work["statements"] += 1
        return execute(*arguments, **options)

    @contextmanager
    def timed(db):
        began = time.perf_counter()
        with outermost(db):
            yield
        work.update({"transactions": 1, "ms under the lock": (time.perf_counter() - began) * 1000})

    with (
        patch.object(psycopg.RawCursor, "execute", counted),
        patch.object(Postgres, "_outermost", timed),
    ):
        yield work


def database_work(app: JeolAI, turns: int = 100) -> None:
    db = inside.store(app).db
    position = "SELECT pg_current_wal_insert_lsn() - '0/0' AS bytes"
    before = db.query(position)[0]["bytes"]
    with counting() as work:
        for _ in range(turns):
            governed(app)
    work["bytes of WAL"] = int(db.query(position)[0]["bytes"] - before)
    print("A turn:", ", ".join(f"{n / turns:,.1f} {name}" for name, n in work.items()))


def long_history(cluster: Cluster, rows: int) -> float:
    with ExitStack() as stack:
        model, apps = stack.enter_context(server_process()), {}
        for name in ("empty", "grown"):
            url = new_database(cluster, name)
            app = open_app(Settings(home=new_home(stack), database_url=url, **model))
            apps[name] = stack.enter_context(app)
            inside.config(app).snapshot.finder.wait_for_vectors(120)
            governed(app)
        grow(url, rows)
        ms = medians_ms({name: partial(governed, app) for name, app in apps.items()}, 200)
        ratio = ms["grown"] / ms["empty"]
        print(f"{ms['grown']:.1f} ms a turn against {ms['empty']:.1f} ms when empty: {ratio:.2f}x")
        database_work(apps["empty"])
    return ratio


def main() -> int:
    parser = argparse.ArgumentParser(description="Load two replicas on one PostgreSQL.")
    parser.add_argument("--chats", type=int, nargs="*", default=[200, 60])
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options = parser.parse_args()
    with Cluster() as cluster:
        errors = many_chats(cluster, options.chats, options.seconds) if options.chats else 0
        return int(long_history(cluster, options.rows) > HISTORY_TARGET or errors > 0)


if __name__ == "__main__":
    sys.exit(main())
