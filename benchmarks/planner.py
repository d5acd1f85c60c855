"""How long a planner turn takes, and how much small talk becomes a search.

    python -m benchmarks.planner [--small-talk FILE] [--no-embeddings]

It plays the conversations of `planner_chats.yaml` through the whole app, on SQLite on disk. To
score them, run `jeolai eval benchmarks/planner_chats.yaml`. FILE has one message a line, and each
is sent after a search, in a session of its own.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import yaml

from jeolai_core import CLIENT, JeolAI, Settings, open_app
from jeolai_core.text.embeddings import local_embedder
from tests.support import inside

HERE = Path(__file__).parent
POLICY = "limits: {messages_per_minute: 10000}\n"
TARGET_MS = 30


def turn_times_ms(app: JeolAI) -> list[float]:
    chats = yaml.safe_load((HERE / "planner_chats.yaml").read_text(encoding="utf-8"))
    times = []
    for number, chat in enumerate(chats["conversations"]):
        session = app.new_session(CLIENT, f"timed-{number}")
        for message in chat["turns"]:
            started = time.perf_counter()
            app.chat(CLIENT, str(message), session_id=session)
            times.append((time.perf_counter() - started) * 1000)
    return times


def tools_after_a_search(app: JeolAI, number: int, message: str) -> set[str | None]:
    session = app.new_session(CLIENT, f"talker-{number}")
    for each in ("show me tents", message):
        app.chat(CLIENT, each, session_id=session)
    return {s.name for s in app.trace(CLIENT, session) if s.type == "tool" and s.turn == 2}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small-talk", type=Path, default=HERE / "planner_small_talk.txt")
    parser.add_argument("--no-embeddings", action="store_true")
    arguments = parser.parse_args()
    lines = arguments.small_talk.read_text(encoding="utf-8").splitlines()
    lines = [line for line in lines if line and not line.startswith("#")]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "policy.yaml").write_text(POLICY)
        model = {"embedding_model": "off"} if arguments.no_embeddings else {}
        with open_app(Settings(home=home, data_dir=home, provider="offline", **model)) as app:
            local_embedder(app.settings.embedding_model).wait(120)
            inside.config(app).snapshot.finder.wait_for_vectors(0 if model else 120)
            times = turn_times_ms(app)
            tools = [tools_after_a_search(app, at, line) for at, line in enumerate(lines)]
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{len(times)} turns: median {median:.1f} ms (target {TARGET_MS}), 95th {slow:.1f} ms")
    searches, changes = (
        sum(t in each for each in tools) for t in ("search_products", "update_cart")
    )
    print(f"{len(lines)} lines of small talk: {searches} searches, {changes} cart changes")
    return int(median >= TARGET_MS)


if __name__ == "__main__":
    raise SystemExit(main())
