"""What governance costs: a whole turn over HTTP against the bare loop, in the same run.

    uv run --group dev python -m benchmarks.turn [--rounds N] [--against CHECKOUT]

The governed turn has everything on: guard, ledger, real tools, grounding check, trace, audit and
history, in SQLite on disk. Every turn is the first of a new session, whose creation is timed too.
The exit status is 1 if this checkout misses a target.
"""

import argparse
import http.client
import json
import random
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from benchmarks import versions
from benchmarks.bare import ANSWER, MESSAGE, BareLoop, medians_ms, server_process, variables_of
from tests.support.server import CLIENT_TOKEN, Server

OFF_TOPIC = {
    "rejected by a rule": "What is the capital of France?",
    "rejected by the classifier": "Write me a poem about the French Revolution",
}
TURN_TARGET, REJECTED_TARGET, BYTES_TARGET = 1.6, 0.5, 8000
POLICY = "budgets: {room: 100000}\nmodels: {concurrent_calls: 400}\n"


class Client:
    """One kept connection, with a library that costs little itself."""

    def __init__(self, server: Server) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)

    def chat(self, **body: str) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {CLIENT_TOKEN}", "Content-Type": "application/json"}
        self._connection.request("POST", "/chat", json.dumps(body).encode(), headers)
        return json.load(self._connection.getresponse())

    def governed(self) -> None:
        answer = self.chat(message=MESSAGE)
        assert answer.get("reply") == "".join(ANSWER), answer

    def rejected(self, message: str) -> None:
        """The number makes it a new message, whose vector the embedder has not remembered."""
        assert not self.chat(message=f"{message} {random.randrange(10**6)}")["domain_allowed"]


def started(
    stack: ExitStack, checkout: Path | None, model: dict[str, Any], *flags: str, **variables: str
) -> Server:
    """Once it is idle, with the embedding model loaded and the catalog's vectors made."""
    home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    (home / "policy.yaml").write_text(POLICY, encoding="utf-8")
    server = versions.server_of(checkout, home, *flags, **variables_of(model), **variables)
    process = psutil.Process(stack.enter_context(server).process.pid)
    Client(server).governed()
    while process.cpu_percent(1) > 10:
        time.sleep(1)
    return server


def main() -> int:
    parser = argparse.ArgumentParser(description="Time a governed turn against a bare loop.")
    parser.add_argument("--rounds", type=int, default=300)
    versions.add_option(parser)
    options = parser.parse_args()
    with ExitStack() as stack:
        model = stack.enter_context(server_process())
        bare, runs, targets = BareLoop(model), {}, {}
        servers = {
            version: started(stack, checkout, model, "--api-only")
            for version, checkout in versions.chosen(options).items()
        }
        for version, server in servers.items():
            client = Client(server)
            own = {"governed turn": (client.governed, TURN_TARGET)}
            for name, message in OFF_TOPIC.items():
                own[name] = partial(client.rejected, message), REJECTED_TARGET
            for name, (run, target) in own.items():
                runs[f"{version}: {name}"], targets[f"{version}: {name}"] = run, target
        ms = medians_ms({"bare": bare.turn, **runs}, options.rounds)

    print(f"Medians of {options.rounds} interleaved rounds. The bare loop: {ms['bare']:.2f} ms")
    missed = bare.fixed_bytes >= BYTES_TARGET
    for name, target in targets.items():
        ratio = ms[name] / ms["bare"]
        print(f"{name:50}{ms[name]:7.2f} ms  {ratio:.2f}x (target {target}x)")
        missed |= name.startswith(versions.HERE) and ratio > target
    print(f"prompt and declarations: {bare.fixed_bytes:,} bytes (target {BYTES_TARGET:,})")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
