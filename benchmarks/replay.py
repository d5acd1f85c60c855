"""How long a whole room takes to replay.

    uv run --group dev python -m benchmarks.replay [--sessions N] [--turns N] [--rounds N]

The room is recorded first, on the offline planner, through the real loop and into SQLite on disk.
Each replay reads it from the database again. The exit status is 1 if a median is above 2 s, or if
the unchanged policy does not give the recorded cost and decisions.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.bare import bare_loop_ms
from jeolai_core import INSTRUCTOR, JeolAI, Settings, open_app
from jeolai_core.workshop.lab import Changes
from tests.support import inside

TARGET_S = 2
MESSAGES = (
    "Show me rain jackets under $150",
    "Any promotions?",
    "Add the Stormline Rain Shell in M",
    "I need a tent for two",
    "What is in my cart?",
    "check out",
    "Compare the first two",
    "Explain how vaccines work",
    "Do you have running shoes?",
    "thanks",
)
WHAT_IFS: dict[str, Changes] = {
    "unchanged": {},
    "a tenth of the budget": {"budget_cap": 0.025},
    "strict guard": {"guard": {"strictness": "strict"}},
    "no guard": {"guard": {"strictness": "off"}},
    "other model, 2 results": {
        "models": {"economy": "gemini-3.1-flash-lite"},
        "tiers": {"normal": {"search_results": 2}},
    },
}


def record(app: JeolAI, sessions: int, turns: int) -> None:
    dice = random.Random(0)
    ids = [app.new_session(INSTRUCTOR) for _ in range(sessions)]
    for turn in range(turns):
        if turn == turns * 3 // 4:
            app.room.budgets.set_spend(INSTRUCTOR, 70)
        for session in ids:
            message, stronger = dice.choice(MESSAGES), dice.random() < 0.2
            app.chat(INSTRUCTOR, message, session_id=session, wants_escalation=stronger)


def main() -> int:
    parser = argparse.ArgumentParser(description="Time the replay of a whole room.")
    for name, default in (("sessions", 100), ("turns", 20), ("rounds", 5)):
        parser.add_argument(f"--{name}", type=int, default=default)
    asked, missed = parser.parse_args(), False
    with (
        tempfile.TemporaryDirectory() as home,
        open_app(Settings(home=Path(home), data_dir=Path(home), provider="offline")) as app,
    ):
        inside.embedder(app).wait(120)
        record(app, asked.sessions, asked.turns)
        print(f"{asked.sessions} sessions of {asked.turns} turns. Medians of {asked.rounds}.")
        print(f"The bare loop: {(loop_ms := bare_loop_ms()):.1f} ms")
        for name, changes in WHAT_IFS.items():
            wall, processor = [], []
            for _ in range(asked.rounds):
                started, used = time.perf_counter(), time.process_time()
                replay = app.lab.replay(INSTRUCTOR, None, changes)
                wall.append(time.perf_counter() - started)
                processor.append(time.process_time() - used)
            taken, busy = statistics.median(wall), statistics.median(processor)
            print(
                f"{name:24}{taken:5.2f} s ({busy:.2f} s of CPU, {taken * 1000 / loop_ms:.0f} bare"
                f" loops){len(replay.changes):7,} changes"
            )
            missed |= taken > TARGET_S
            if not changes:
                spent = app.room.overview.summary(INSTRUCTOR).budget.real
                missed |= bool(replay.changes) or replay.cost != spent
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
