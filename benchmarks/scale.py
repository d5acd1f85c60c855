"""Two replicas on one PostgreSQL: many chats at once, a long history, and a turn's database work.

    uv run --group dev python -m benchmarks.scale [--chats 200 60] [--against CHECKOUT]

It starts a PostgreSQL of its own, with fsync on, so `initdb` and `pg_ctl` must be on the PATH. The
turn is that of benchmarks/turn.py: three model calls and two tools. The exit status is 1 after any
error, or if the long history slows a turn by more than its target.
"""

import argparse
import itertools
import re
import secrets
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

import psutil
import psycopg

from benchmarks import versions
from benchmarks.bare import ANSWER, MESSAGE, SCRIPT, medians_ms, server_process
from benchmarks.turn import Client, started
from tests.support.postgres import Cluster
from tests.support.server import Server

TURNS_PER_SESSION, HISTORY_TARGET = 3, 1.2


def new_database(cluster: Cluster, **settings: str) -> str:
    name = f"jeolai_{secrets.token_hex(4)}"
    with psycopg.connect(cluster.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        for setting, value in settings.items():
            connection.execute(f"ALTER DATABASE {name} SET {setting} = '{value}'")
    return f"{cluster.url.rpartition('/')[0]}/{name}"


def cpu_s(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:4]) for each in (process, *process.children()))


def one_chat(
    server: Server, name: str, start: float, end: float
) -> list[tuple[float, float, bool]]:
    """Each turn's start, end and success. The next message follows at once."""
    time.sleep(max(0, start - time.monotonic()))
    client, turns = Client(server), []
    while (began := time.monotonic()) < end:
        session = f"{name}-{len(turns) // TURNS_PER_SESSION}"
        answer = client.chat(message=MESSAGE, session_id=session, actor_id=session)
        turns.append((began, time.monotonic(), answer.get("reply") == "".join(ANSWER)))
    return turns


def load(
    servers: list[Server],
    others: dict[str, psutil.Process],
    chats: int,
    options: argparse.Namespace,
) -> int:
    seconds, ideal_s, now = options.seconds, options.call_seconds * len(SCRIPT), time.monotonic()
    opens, closes = now + 3 * ideal_s, now + 3 * ideal_s + seconds
    watched = others | {
        f"replica {n}": psutil.Process(s.process.pid) for n, s in enumerate(servers)
    }
    with ThreadPoolExecutor(chats) as pool:
        in_turn, starts = itertools.cycle(servers), (n / chats for n in range(chats))
        running = [
            pool.submit(one_chat, next(in_turn), f"{chats}-{n}", now + ideal_s * start, closes)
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


def many_chats(cluster: Cluster, checkout: Path | None, options: argparse.Namespace) -> int:
    with ExitStack() as stack:
        model, url = (
            stack.enter_context(server_process(options.call_seconds)),
            new_database(cluster),
        )
        (model_process,) = [
            p for p in psutil.Process().children() if "spawn_main" in str(p.cmdline())
        ]
        servers = [
            started(stack, checkout, model, "--api-only", JEOLAI_DATABASE_URL=url) for _ in range(2)
        ]
        others = {"PostgreSQL": psutil.Process(cluster.pid), "loopback model": model_process}
        return sum(load(servers, others, chats, options) for chats in options.chats)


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


def database_work(cluster: Cluster, checkout: Path | None, turns: int = 200) -> None:
    """From PostgreSQL's own log, in which a BEGIN and the locks that go with it are one entry."""
    url = new_database(cluster, log_statement="all")
    with ExitStack() as stack, psycopg.connect(cluster.url, autocommit=True) as connection:
        model = stack.enter_context(server_process())
        client = Client(started(stack, checkout, model, "--api-only", JEOLAI_DATABASE_URL=url))
        position = "SELECT pg_current_wal_insert_lsn() - '0/0'"
        ((before,),), logged = connection.execute(position), len(cluster.log)
        for _ in range(turns):
            client.governed()
        ((after,),), log = connection.execute(position), cluster.log[logged:]
    entries = re.findall(
        r"^(\S+ \S+) \S+ \[(\d+)\] LOG:  (?:statement|execute \S+): (.*)", log, re.M
    )
    transactions = sum(sql.startswith("BEGIN") for *_, sql in entries)
    print(
        f"A turn: {len(entries) / turns:.1f} statements, {transactions / turns:.1f} transactions,"
        f" {(after - before) / turns:,.0f} bytes of WAL. Other turns of its tenant must wait for"
        f" {exclusive_ms(entries) / turns:.1f} ms of it, and for those commits' syncs."
    )


def exclusive_ms(entries: list[tuple[str, str, str]]) -> float:
    """From each lock on the tenant, or on rows that all its shoppers share, to its COMMIT."""
    total, since = timedelta(), {}
    for moment, process, sql in entries:
        if re.search(r"; SELECT pg_advisory_xact_lock\(|INSERT INTO (budgets|tallies)", sql):
            since.setdefault(process, datetime.fromisoformat(moment))
        elif sql == "COMMIT" and process in since:
            total += datetime.fromisoformat(moment) - since.pop(process)
    return total.total_seconds() * 1000


def long_history(cluster: Cluster, rows: int) -> float:
    with ExitStack() as stack:
        model = stack.enter_context(server_process())
        urls = {"empty": new_database(cluster), "grown": new_database(cluster)}
        servers = {
            name: started(stack, None, model, "--api-only", JEOLAI_DATABASE_URL=url)
            for name, url in urls.items()
        }
        grow(urls["grown"], rows)
        ms = medians_ms({name: Client(server).governed for name, server in servers.items()}, 200)
    ratio = ms["grown"] / ms["empty"]
    print(f"{ms['grown']:.1f} ms a turn against {ms['empty']:.1f} ms when empty: {ratio:.2f}x")
    return ratio


def main() -> int:
    parser = argparse.ArgumentParser(description="Load two replicas on one PostgreSQL.")
    parser.add_argument("--chats", type=int, nargs="*", default=[200, 60])
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--call-seconds", type=float, default=1, help="of the loopback model")
    parser.add_argument("--rows", type=int, default=1_000_000, help="0 leaves that part out")
    versions.add_option(parser)
    options, errors = parser.parse_args(), 0
    with Cluster() as cluster:
        for version, checkout in versions.chosen(options).items():
            print(version)
            errors += many_chats(cluster, checkout, options) if options.chats else 0
            database_work(cluster, checkout)
        is_slowed = options.rows and long_history(cluster, options.rows) > HISTORY_TARGET
    return int(is_slowed or errors > 0)


if __name__ == "__main__":
    sys.exit(main())
