"""How much code a reviewer meets: the core's lines, and the files that one search turn runs.

    uv run --group dev python -m benchmarks.footprint

A file counts if one of its functions is called. The turn is a session's second, without embeddings.
"""

import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import jeolai_core
from jeolai_core import CLIENT, Settings, open_app
from tests.support.scripted import ScriptedModel, calls, says

CORE = Path(jeolai_core.__file__).parent


def files_of_a_turn(model) -> set[Path]:
    seen: set[str] = set()

    def note(frame, event, argument):
        if event == "call" and threading.current_thread().name.startswith(("Main", "turn")):
            seen.add(frame.f_code.co_filename)

    threading.setprofile(note)
    sys.setprofile(note)
    with (
        TemporaryDirectory() as home,
        open_app(Settings(home=Path(home), embedding_model="off"), model=model) as app,
    ):
        session = app.chat(CLIENT, "Show me tents under $200").session_id
        seen.clear()
        app.chat(CLIENT, "Show me more tents under $200", session_id=session)
        return {Path(name) for name in set(seen) if Path(name).is_relative_to(CORE)}


def lines(files) -> int:
    return sum(len(file.read_text("utf-8").splitlines()) for file in files)


if __name__ == "__main__":
    core = list(CORE.rglob("*.py"))
    print(f"The core: {lines(core):,} lines in {len(core)} files")
    script = [calls(("search_products", {"query": "tent"})), says("It is $99.")] * 2
    for name, model in {"a scripted model": ScriptedModel(*script), "the planner": None}.items():
        turn = files_of_a_turn(model)
        print(f"One search turn with {name}: {len(turn)} files, with {lines(turn):,} lines")
