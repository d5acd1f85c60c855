"""What every adapter must do, through its real SDK."""

import json
import logging
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from email.utils import format_datetime

import pytest

from jeolai_core.base.messages import Message, Original, Request, ToolCall, Usage
from jeolai_core.models import faults, transport
from tests.support.adapters import HELLO, PROVIDERS, answered, line_to
from tests.support.loopback import PROVIDER_TEXT
from tests.support.script import call, calls, html, raw, say, status, tokens

FREE = Usage()
BILLED = Usage(100, 0, 20)


@pytest.fixture(scope="module", params=PROVIDERS)
def shared_line(request):
    with line_to(request.param) as line:
        yield line


@pytest.fixture
def line(shared_line):
    shared_line.server.requests.clear()
    shared_line.server.rejected.clear()
    return shared_line


def test_text_and_thinking_stream_apart(line):
    reply = line.ask(say("Two ", "tents, 秋.", thought="Look first."))
    assert line.heard == [("thinking", "Look first."), ("text", "Two "), ("text", "tents, 秋.")]
    assert (reply.fault, reply.message.text) == (None, "Two tents, 秋.")
    assert reply.model_version == "gemini-a"
    assert "Look first" not in reply.message.original.json


def test_the_request_carries_prompt_tools_and_cap(line):
    line.ask(say("Hi"))
    sent = line.sent
    assert (sent.model, sent.system, sent.said) == ("gemini-a", "Sell.", HELLO.text)
    assert (sent.tools, sent.output_cap) == (["search"], 300)
    assert '"max_price": {"type": "number"}' in json.dumps(sent)


def test_no_tools_means_no_tools_field(line):
    line.ask(say("Hi"), tools=[])
    assert "tools" not in line.sent


def test_thinking_is_output_and_cached_is_input(line):
    reply = line.ask(say("Hi", usage=tokens(500, answer=1, thinking=98, cached=400)))
    assert reply.usage == Usage(input_tokens=500, cached_tokens=400, output_tokens=99)


@pytest.mark.parametrize("usage", [None, tokens(0, 0), tokens(-5, 3), tokens(10**30, 1)])
def test_an_answer_with_no_believable_usage_has_an_unknown_cost(line, usage):
    reply = line.ask(say("Hi", usage=usage))
    assert (reply.message.text, reply.usage) == ("Hi", None)


@pytest.mark.parametrize("ids", [True, False])
def test_parallel_calls_are_answered_in_order(line, ids):
    asked = [("search", {"max_price": 5}), ("search", {"max_price": 5}), ("nope", {"a_b": None})]
    message = line.ask(calls(*asked, ids=ids)).message
    assert [(made.name, made.arguments) for made in message.calls] == asked
    assert len({made.id for made in message.calls}) == 3
    line.ask(say("Done"), answered(message))
    assert line.sent.results == [(name, {"number": n}) for n, (name, _) in enumerate(asked)]
    assert all((made.id in json.dumps(line.sent)) for made in message.calls) or not ids


def test_another_model_gets_a_rebuilt_history(line):
    message = line.ask(calls(("search", {}), ("search", {"max_price": 1}))).message
    assert line.ask(say("Done"), answered(message), model="gemini-b").fault is None
    assert len(line.sent.results) == 2


@pytest.mark.parametrize("original", [None, Original("offline", "gemini-a", "not json")])
def test_the_planners_calls_can_be_sent(line, original):
    made = (ToolCall("1", "search", {"max_price": 9}), ToolCall("2", "search", None))
    message = Message("assistant", "Looking.", made, original=original)
    assert line.ask(say("Done"), answered(message)).fault is None
    assert len(line.sent.results) == 2


def test_a_failed_turn_leaves_a_history_that_can_be_sent(line):
    history = [HELLO, Message("assistant"), *answered(line.ask(call("search")).message), HELLO]
    assert line.ask(say("Done"), history).fault is None


def test_the_server_refuses_a_signature_of_another_model(line):
    message = line.ask(call("search")).message
    forged = replace(message, original=replace(message.original, model="gemini-b"))
    assert line.ask(say("Done"), answered(forged), model="gemini-b").usage == FREE
    assert line.server.rejected == ["Corrupted thought signature."]


def test_the_output_cap_keeps_text_and_runs_no_call(line):
    reply = line.ask(replace(call("search", finish="MAX_TOKENS"), pieces=("The best is",)))
    assert (reply.fault, reply.message.text, reply.message.calls) == (None, "The best is", ())
    assert line.ask(say("Done"), [HELLO, reply.message, HELLO]).fault is None


FAILURES = {
    "400": (status(400), "model_rejected", False, FREE),
    "401": (status(401), "model_credentials", False, FREE),
    "402": (status(402), "model_no_credit", False, FREE),
    "403": (status(403), "model_credentials", False, FREE),
    "404": (status(404), "model_not_found", False, FREE),
    "redirect": (status(307, headers={"Location": "/moved"}), "model_not_found", False, FREE),
    "408": (status(408), "model_unavailable", True, FREE),
    "429": (status(429), "model_busy", True, FREE),
    "503": (status(503), "model_unavailable", True, FREE),
    "529": (status(529), "model_unavailable", True, FREE),
    "500": (status(500), "model_unavailable", True, None),
    "502 page": (html(status=502), "model_unavailable", True, None),
    "504": (status(504), "model_unavailable", True, None),
    "sign-in page": (html(), "model_unreadable", True, None),
    "broken JSON": (raw(b'data: {"a": \n\n'), "model_unreadable", True, None),
    "deep JSON": (raw(b"data: " + b"[" * 50_000 + b"\n\n"), "model_unreadable", True, None),
    "cut": (say("Half", cut=True), "model_cut", True, None),
    "cut after a call": (call("search", cut=True), "model_cut", True, None),
    "no finish reason": (call("search", finish=None), "model_cut", True, None),
    "empty": (say(), "model_empty", True, BILLED),
    "blank": (say(" \n"), "model_empty", True, BILLED),
    "only thought": (say(thought="Hm."), "model_empty", True, BILLED),
    "cap, no text": (say(thought="Hm.", finish="MAX_TOKENS"), "model_output_cap", False, BILLED),
    "cap, a call": (call("search", finish="MAX_TOKENS"), "model_output_cap", False, BILLED),
    "filtered": (say("Bad", finish="SAFETY"), "model_blocked", False, BILLED),
    "filtered call": (call("search", finish="RECITATION"), "model_blocked", False, BILLED),
    "unexpected": (call("search", finish="UNEXPECTED_TOOL_CALL"), "model_malformed", True, BILLED),
    "malformed": (say(finish="MALFORMED_FUNCTION_CALL"), "model_malformed", True, BILLED),
    "nameless call": (call(""), "model_malformed", True, BILLED),
}


@pytest.mark.parametrize(("script", "code", "retry", "usage"), FAILURES.values(), ids=FAILURES)
def test_a_failure_is_one_attempt_with_its_bill(line, caplog, script, code, retry, usage):
    caplog.set_level(logging.INFO)
    reply = line.ask(script)
    assert (reply.fault.code, reply.fault.retry, reply.usage) == (code, retry, usage)
    assert reply.message == Message("assistant")
    assert (len(line.server.requests), line.server.rejected) == (1, [])
    for secret in (PROVIDER_TEXT, line.server.key, "Sign in to use"):
        assert secret not in repr(reply) + caplog.text
    assert line.ask(say("Fine")).message.text == "Fine"


@pytest.mark.parametrize(
    "script",
    [
        say("Late", delay=30),
        say("Half", stall=True),
        say(*["word "] * 600, gap=0.05),
        say("Half", drip=b"\n", gap=0.05),
    ],
    ids=["no headers", "stall", "trickle of text", "trickle of nothing"],
)
def test_the_timeout_bounds_the_whole_stream(line, script):
    reply = line.ask(script, timeout_s=0.25)
    assert (reply.fault.code, reply.usage) == ("model_timeout", None)
    for thread in threading.enumerate():
        if thread.name == "model-stream":
            thread.join(10)
            assert not thread.is_alive()


def test_a_stuck_stream_holds_up_no_other():
    released = threading.Event()
    assert list(transport.within(5, lambda: "ab")) == ["a", "b"]  # leaves an idle thread
    for _ in range(3):
        with pytest.raises(TimeoutError):
            list(transport.within(0.01, lambda: [released.wait()]))
    try:
        assert list(transport.within(5, lambda: "cd")) == ["c", "d"]
    finally:
        released.set()


def test_an_endless_reply_is_given_up(line, monkeypatch):
    monkeypatch.setattr(transport, "MAX_REPLY_BYTES", 100_000)
    reply = line.ask(say("Half", drip=b"x" * 10_000))
    assert (reply.fault.code, reply.usage) == ("model_too_large", None)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_no_connection_is_free(provider):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = {f"{provider}_base_url": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        with line_to(provider, **address) as line:
            reply = line.ask(say("Unheard"), timeout_s=4)
    assert (reply.fault.code, reply.fault.retry, reply.usage) == ("model_unreachable", True, FREE)


@pytest.mark.parametrize("value", [Decimal(1), float("nan")])
def test_a_history_that_cannot_be_sent_is_free(line, value):
    message = Message("assistant", calls=(ToolCall("1", "search", {}),))
    reply = line.ask(say("Unheard"), answered(message, {"price": value}))
    assert (reply.fault.code, reply.usage, line.server.requests) == ("model_unsendable", FREE, [])


def test_the_providers_delay_is_passed_on(line):
    assert line.ask(status(429, retry_after=1.5)).fault.retry_after_s == 1.5
    assert line.ask(status(503, headers={"Retry-After": "7"})).fault.retry_after_s == 7
    assert line.ask(status(429)).fault.retry_after_s is None


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("-3", 0), ("nan", None), ("inf", None), ("soon", None), ("", None), ({}, None)],
)
def test_odd_delays(value, seconds):
    assert faults.seconds_to_wait(value) == seconds


def test_a_delay_given_as_a_date():
    date = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert faults.seconds_to_wait(date) == pytest.approx(3600, abs=120)


def test_calls_at_once_do_not_mix(line):
    line.server.play(lambda seen: say(seen.said, " ", str(seen.output_cap), gap=0.002))

    def ask(number):
        request = Request("gemini-a", "", [Message("user", f"m{number}")], [], number)
        return line.model.generate(request, lambda *_: None).message.text

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, range(20, 52))) == [f"m{n} {n}" for n in range(20, 52)]
