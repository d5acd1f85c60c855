"""OpenAI's current models, which take tools only through the Responses API, and cache writes."""

from dataclasses import replace
from functools import partial

import pytest
import yaml

from jeolai_core import INSTRUCTOR
from jeolai_core.base.messages import Message, ToolCall, Usage
from jeolai_core.policy.pricing import Pricing
from tests.support import adapters
from tests.support.adapters import HELLO, answered, line_to
from tests.support.manual import example
from tests.support.openai_server import chunk
from tests.support.script import call, calls, events, raw, say, status, tokens

CHAT, RESPONSES = "/v1/chat/completions", "/v1/responses"
GPT = yaml.safe_load(example("models.md", "yaml", "gpt-6-luna"))
"""The manual's own example."""
BILLED = Usage(100, 0, 20)


@pytest.fixture
def line():
    with line_to("openai") as line:
        line.ask = partial(adapters.Line.ask, line, model="gpt-6-luna")
        yield line


def kinds(sent):
    return [item.get("type") or item["role"] for item in sent["input"]]


def test_a_chat_with_tools_needs_no_setting_and_survives_a_restart(shopper_on):
    shopper = shopper_on("openai", GPT)
    add = call("update_cart", {"action": "add", "product": "JKT-001", "size": "M"})
    shopper.say("Add the Stormline Rain Shell in M", add, say("Added."))
    shopper.restart()
    assert shopper.say("Show my cart", call("view_cart"), say("One shell.")).reply == "One shell."
    assert shopper.cart == [("JKT-001", 1)]
    last = shopper.server.requests[-1]
    step = ["reasoning", "function_call", "function_call_output"]
    assert kinds(last) == ["system", "user", *step, "reasoning", "message", "user", *step]
    assert (last["reasoning"], last["input"][6]["phase"]) == ({"effort": "low"}, "final_answer")

    shopper.say("Show me jackets", say("Here."), wants_escalation=True)
    other = shopper.server.requests[-1]
    assert other.model == "gpt-6.1-terra" and "reasoning" not in kinds(other)


def test_text_and_thinking_stream_apart(line):
    reply = line.ask(say("Two ", "tents.", thought="Hm.", usage=tokens(500, 1, 98, 300, 150)))
    assert line.heard == [("thinking", "Hm."), ("text", "Two "), ("text", "tents.")]
    assert (reply.usage, reply.model_version) == (Usage(500, 300, 99, 150), "gpt-6-luna")
    assert (line.sent.system, line.sent.output_cap) == ("Sell.", 300)


@pytest.mark.parametrize("ids", [True, False])
def test_parallel_and_broken_calls_are_answered_in_order(line, ids):
    asked = calls(("search", {"max_price": 5}), ("search", '{"max'), pieces=("Wait.",), ids=ids)
    message = line.ask(asked).message
    assert [made.arguments for made in message.calls] == [{"max_price": 5}, None]
    line.ask(say("Done"), answered(message))
    assert line.sent.results == [("search", {"number": 0}), ("search", {"number": 1})]


def test_a_history_from_elsewhere_can_be_sent(line):
    made = Message("assistant", "Looking.", (ToolCall("x" * 300, "search", {}),))
    assert line.ask(say("Done"), [HELLO, Message("assistant"), *answered(made)]).fault is None
    assert kinds(line.sent)[-3:] == ["assistant", "function_call", "function_call_output"]


def test_a_cut_reply_runs_no_call_and_can_be_followed(line):
    message = line.ask(call("search", finish="MAX_TOKENS", pieces=("The best is",))).message
    assert message.text.startswith("The best is") and not message.calls
    assert line.ask(say("Done"), [HELLO, message, HELLO]).fault is None


def failed(code):
    return {"type": "response.failed", "response": {"error": {"code": code, "message": "No."}}}


STARTED = {"type": "response.output_item.added", "item": {"type": "reasoning"}}
EMPTY_ACCOUNT = {"type": "error", "error": {"code": "insufficient_quota"}}
NO_MODEL = raw(b'{"error": {"code": "model_not_found"}}', "application/json", status=404)
FAILURES = {
    "only reasoning": (say(finish="MAX_TOKENS"), "model_output_cap", BILLED),
    "filtered": (say("Bad", finish="SAFETY"), "model_blocked", BILLED),
    "another reason": (call("search", finish="max_messages"), "model_stopped", BILLED),
    "empty": (say(), "model_empty", BILLED),
    "no end": (call("search", finish=None), "model_cut", None),
    "broken off": (say("Half", cut=True), "model_cut", None),
    "failed": (events(STARTED, failed("server_error")), "model_cut", None),
    "error event": (events({"type": "error", "code": None}), "model_cut", None),
    "no credit": (events(EMPTY_ACCOUNT), "model_no_credit", Usage()),
    "busy": (events(failed("rate_limit_exceeded")), "model_busy", Usage()),
    "busy, late": (events(STARTED, failed("rate_limit_exceeded")), "model_busy", None),
    "400": (status(400), "model_rejected", Usage()),
    "no such model": (NO_MODEL, "model_not_found", Usage()),
}


@pytest.mark.parametrize(("script", "code", "usage"), FAILURES.values(), ids=FAILURES)
def test_a_failure_is_one_request_with_its_bill(line, script, code, usage):
    reply = line.ask(script)
    assert (reply.fault.code, reply.usage, reply.message) == (code, usage, Message("assistant"))
    assert (len(line.server.requests), line.server.rejected) == (1, [])


@pytest.mark.parametrize(
    ("model", "settings", "chat_only", "path", "refusals"),
    [
        ("gpt-5.4-mini", {}, False, RESPONSES, 0),
        ("gpt-oss:20b", {}, True, CHAT, 0),
        ("gpt-6-luna", {}, True, CHAT, 1),
        ("gpt-5.2", {}, False, RESPONSES, 1),
        ("gpt-5.2", {"openai_cap_field": "max_completion_tokens"}, False, CHAT, 0),
        ("eu/gpt-6-sol", {"openai_cap_field": "max_completion_tokens"}, False, RESPONSES, 1),
    ],
)
def test_the_api_that_serves_a_model_is_found_once(model, settings, chat_only, path, refusals):
    with line_to("openai", **settings) as line:
        line.server.chat_only = chat_only
        message = line.ask(call("search"), model=model, thinking="low").message
        assert line.ask(say("Done"), answered(message), model=model).message.text == "Done"
        assert [seen.path for seen in line.server.requests] == [path, path]
        assert len(line.server.rejected) == refusals


def test_a_chat_goes_on_under_another_organizations_key(line):
    message = line.ask(call("search")).message
    line.server.organization = "second"
    assert line.ask(say("Done"), answered(message)).message.text == "Done"


def test_deepseek_gets_its_reasoning_back_with_a_tools_result(line):
    ask = partial(line.ask, model="deepseek-flash")
    message = ask(call("search", thought="Price first.")).message
    ask(say("Done"), [*answered(replace(message, original=None)), *answered(message)])
    replies = [each for each in line.sent["messages"] if each["role"] == "assistant"]
    assert [each["reasoning_content"] for each in replies] == ["", "Price first."]


def test_litellms_name_for_cache_writes_is_read(line):
    usage = {"prompt_tokens": 90, "completion_tokens": 1, "cache_creation_input_tokens": 60}
    script = events(chunk({"content": "Hi"}, "stop") | {"usage": usage})
    assert line.ask(script, model="claude").usage == Usage(90, 0, 1, 60)


@pytest.mark.parametrize("chat_only", [False, True])
def test_cache_writes_are_billed_and_replayed(shopper_on, chat_only):
    shopper = shopper_on("openai", GPT)
    shopper.server.chat_only = chat_only
    shopper.server.play([say("Here.", usage=tokens(1000, 20, cached=200, cache_writes=700))])
    shopper.app.chat(INSTRUCTOR, "Show me jackets", session_id=shopper.session)
    assert shopper.spent == 100 * 100 + 200 * 10 + 700 * 125 + 20 * 500
    replay = partial(shopper.app.lab.replay, INSTRUCTOR, shopper.session)
    assert replay().cost == shopper.spent
    dearer = replay({"prices": {"gpt-6-luna": {"input": 0.2}}})
    assert dearer.cost == 100 * 200 + 200 * 10 + 700 * 250 + 20 * 500


def test_a_prompt_that_is_written_whole_fits_its_reservation(shopper_on):
    shopper = shopper_on("openai", GPT)

    def dearest(seen):
        bound = shopper.steps("reserve")[-1].arguments["input_bound"]
        return say("Here.", usage=tokens(bound, seen.output_cap, cache_writes=bound))

    shopper.server.play(dearest)
    shopper.say("Show me jackets")
    assert [shopper.spent] == shopper.reserved


@pytest.mark.parametrize(
    ("model", "stated", "nanos"),
    [
        ("house-model", {}, 1250),
        ("house-model", {"cache_write_factor": 1}, 1000),
        ("google/gemini-4-neon", {}, 1000),
        ("gemini-4-neon", {"cache_write_factor": 2}, 2000),
    ],
)
def test_only_gemini_is_taken_to_write_its_cache_for_free(model, stated, nanos):
    pricing = Pricing.model_validate({"models": {model: {"input": 1, "output": 0} | stated}})
    (price,) = pricing.models[model]
    assert price.worst_case(1, 0) == price.cost(Usage(1, cache_write_tokens=1)) == nanos
