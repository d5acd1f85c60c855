"""The yardstick of the other benchmarks: a bare google-genai loop against a loopback Gemini.

It makes three streamed model calls with two tool calls between them, and sends the prompt,
declarations and results that a governed turn would. Its tools only hand back a stored result.
"""

import json
import multiprocessing
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from google import genai
from google.genai import types

from jeolai_core import CLIENT, ChatContext, Settings, open_app
from jeolai_core.models.prompt import system_prompt
from jeolai_core.tools.builtin import BUILT_IN
from tests.support.gemini_server import GeminiServer
from tests.support.script import call, say

MESSAGE = "Find me a waterproof jacket under $150 and check that you have it in M"
ANSWER = ("The Stormline Rain Shell is $129.00. ", "It is in stock in M.")
SCRIPT = [
    call("search_products", {"query": "waterproof jacket", "max_price": 150}),
    call("check_inventory", {"product": "Stormline Rain Shell", "size": "M"}),
    say(*ANSWER),
]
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


def variables_of(model: dict[str, Any]) -> dict[str, str]:
    """For a server that is to call that model, with embeddings on."""
    return {
        "GEMINI_API_KEY": model["gemini_api_key"],
        "GOOGLE_GEMINI_BASE_URL": model["gemini_base_url"],
        "JEOLAI_EMBEDDING_MODEL": Settings.model_fields["embedding_model"].default,
    }


class BareLoop:
    """The loop of the SDK's manual, with its client and config built once."""

    def __init__(self, server: dict[str, Any]) -> None:
        with tempfile.TemporaryDirectory() as home:
            settings = Settings(home=Path(home), embedding_model="off", **server)
            with open_app(settings) as app:
                steps = app.trace(CLIENT, app.chat(CLIENT, MESSAGE).session_id)
                policy, now = app.policy, app.clock.local(app.policy.shop.timezone)
        self._results = {step.name: step.result for step in steps if step.type == "tool"}
        assert len(self._results) == 2 and "error" not in str(self._results)
        self._model = policy.models.economy
        self._client = genai.Client(
            vertexai=False,
            api_key=server["gemini_api_key"],
            http_options=types.HttpOptions(base_url=server["gemini_base_url"]),
        )
        system = system_prompt(policy, ChatContext(), now)
        specs = [tool.spec for tool in BUILT_IN if tool.spec.name in policy.tools["buyer"]]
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


def bare_loop_ms() -> float:
    with server_process() as model:
        return medians_ms({"bare": BareLoop(model).turn}, 150)["bare"]
