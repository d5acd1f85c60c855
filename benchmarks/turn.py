"""What governance costs: a whole turn against a bare google-genai loop, in the same run.

    uv run --group dev python benchmarks/turn.py [--rounds N]

Both sides make three streamed model calls with two tool calls between them, send the same prompt,
declarations and results, and talk to one loopback Gemini that has no delay and its own process.
The bare loop's tools only hand back a stored result. The governed turn has everything on: guard,
ledger, real tools, grounding check, trace, audit and history, in SQLite on disk. Every turn is the
first of a new session, whose creation is timed too. The exit status is 1 if a target is missed.
"""

import argparse
import json
import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from google import genai
from google.genai import types

from jeolai_core import CLIENT, ChatContext, JeolAI, Settings, open_app
from jeolai_core.base.messages import Json
from jeolai_core.models.prompt import system_prompt
from jeolai_core.text.embeddings import local_embedder
from jeolai_core.tools.builtin import BUILT_IN
from tests.support import inside
from tests.support.gemini_server import GeminiServer
from tests.support.script import call, say

MESSAGE = "Find me a waterproof jacket under $150 and check that you have it in M"
OFF_TOPIC = ("What is the capital of France?", "Write me a poem about the French Revolution")
"""A rule rejects the first at once. The second is left to the classifier, which takes longer."""
ANSWER = ("The Stormline Rain Shell is $129.00. ", "It is in stock in M.")
SCRIPT = [
    call("search_products", {"query": "waterproof jacket", "max_price": 150}),
    call("check_inventory", {"product": "Stormline Rain Shell", "size": "M"}),
    say(*ANSWER),
]
TURN_TARGET, REJECTED_TARGET, BYTES_TARGET = 2.2, 0.5, 8000
WARM_UP = 20


def serve(pipe: Connection, delay_s: float) -> None:
    script = [replace(reply, delay=delay_s) for reply in SCRIPT]
    with GeminiServer(lambda seen: script[seen.step], record=False) as server:
        pipe.send(server.settings())
        pipe.recv()


@contextmanager
def server_process(delay_s: float = 0) -> Iterator[dict[str, Any]]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=serve, args=(theirs, delay_s), daemon=True)
    process.start()
    try:
        yield ours.recv()
    finally:
        ours.send("stop")
        process.join()


class BareLoop:
    """The loop of the SDK's manual, with its client and config built once."""

    def __init__(self, app: JeolAI, server: dict[str, Any], results: dict[str, Json]) -> None:
        self._results, self._model = results, app.policy.models.economy
        self._client = genai.Client(
            vertexai=False,
            api_key=server["gemini_api_key"],
            http_options=types.HttpOptions(base_url=server["gemini_base_url"]),
        )
        system = system_prompt(
            app.policy,
            ChatContext(),
            app.clock.local(inside.config(app).policy.shop.timezone),
        )
        specs = [tool.spec for tool in BUILT_IN if tool.spec.name in app.policy.tools["buyer"]]
        declared = [
            {"name": s.name, "description": s.description, "parametersJsonSchema": s.parameters}
            for s in specs
        ]
        self.fixed_bytes = len((system + json.dumps(declared)).encode())
        self._config = types.GenerateContentConfig(
            system_instruction=system,
            tools=[types.Tool.model_validate({"functionDeclarations": declared})],
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )

    def turn(self) -> None:
        contents = [types.Content(role="user", parts=[types.Part(text=MESSAGE)])]
        while True:
            stream = self._client.models.generate_content_stream(
                model=self._model, contents=contents, config=self._config
            )
            parts = [part for chunk in stream for part in chunk.parts or []]
            contents.append(types.Content(role="model", parts=parts))
            answers = [self._answer(part.function_call) for part in parts if part.function_call]
            if not answers:
                assert "".join(part.text or "" for part in parts) == "".join(ANSWER)
                return
            contents.append(types.Content(role="user", parts=answers))

    def _answer(self, made: types.FunctionCall) -> types.Part:
        result = self._results[made.name or ""]
        response = types.FunctionResponse(id=made.id, name=made.name, response=result)
        return types.Part(function_response=response)


def governed(app: JeolAI) -> str:
    answer = app.chat(CLIENT, MESSAGE)
    assert answer.reply == "".join(ANSWER), answer.reply
    return answer.session_id


def rejected(app: JeolAI, message: str) -> None:
    """The number makes it a new message, whose vector the embedder has not remembered."""
    assert not app.chat(CLIENT, f"{message} {random.randrange(10**6)}").domain_allowed


def medians_ms(runs: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each round runs all of them in a new order, so that a busy moment slows all alike."""
    times: dict[str, list[float]] = {name: [] for name in runs}
    dice = random.Random(0)
    for _ in range(WARM_UP + rounds):
        for name in dice.sample(list(runs), len(runs)):
            started = time.perf_counter()
            runs[name]()
            times[name].append((time.perf_counter() - started) * 1000)
    return {name: statistics.median(taken[WARM_UP:]) for name, taken in times.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description="Time a governed turn against a bare loop.")
    parser.add_argument("--rounds", type=int, default=300)
    rounds = parser.parse_args().rounds
    with (
        server_process() as server,
        tempfile.TemporaryDirectory() as home,
        open_app(Settings(home=Path(home), data_dir=Path(home), **server)) as app,
    ):
        embedder = local_embedder(app.settings.embedding_model)
        embedder.wait(120)
        steps = app.trace(CLIENT, governed(app))
        results = {step.name or "": step.result for step in steps if step.type == "tool"}
        assert len(results) == 2 and not any("error" in result for result in results.values())
        bare = BareLoop(app, server, results)
        runs = {"bare google-genai loop": bare.turn, "governed turn": partial(governed, app)}
        for message in OFF_TOPIC:
            verdict = inside.config(app).guard.check(message)
            if verdict.allowed:
                print(f"Not timed, because the guard lets it pass: {message}")
            else:
                runs[f"rejected ({verdict.rule})"] = partial(rejected, app, message)
        ms = medians_ms(runs, rounds)

    print(f"Medians of {rounds} interleaved rounds. Embeddings: {embedder.status}.")
    (name, bare_ms), *others = ms.items()
    print(f"{name:26}{bare_ms:7.2f} ms")
    missed = bare.fixed_bytes >= BYTES_TARGET
    for name, taken in others:
        target = TURN_TARGET if name == "governed turn" else REJECTED_TARGET
        print(f"{name:26}{taken:7.2f} ms  {taken / bare_ms:.2f}x (target {target}x)")
        missed |= taken / bare_ms > target
    print(f"prompt and declarations: {bare.fixed_bytes:,} bytes (target {BYTES_TARGET:,})")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
