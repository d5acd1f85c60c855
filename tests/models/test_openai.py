"""The ways in which servers of OpenAI's format differ."""

import json
from functools import partial

import pytest

from jeolai_core.base.messages import Usage
from tests.support import adapters
from tests.support.adapters import answered, line_to
from tests.support.openai_server import chunk, usage_chunk
from tests.support.script import events, raw, say, tokens

USAGE = usage_chunk(tokens(100, 20))


@pytest.fixture(scope="module")
def line():
    with line_to("openai") as line:
        line.ask = partial(adapters.Line.ask, line, model="local")
        yield line


def fragment(name=None, arguments=None, **labels):
    return {"function": {"name": name, "arguments": arguments}, **labels}


def stream(*fragments, finish="tool_calls"):
    return events(*[chunk({"tool_calls": [f]}) for f in fragments], chunk({}, finish), USAGE)


ONE, TWO = '{"n":1}', '{"n":2}'
TWO_CALLS = {
    "interleaved": [
        fragment("f", '{"n"', index=0, id="a"),
        fragment("f", '{"n"', index=1, id="b"),
        fragment(None, ":1}", index=0),
        fragment(None, ":2}", index=1),
    ],
    "no index": [fragment("f", '{"n"', id="a"), fragment(None, ":1}"), fragment("f", TWO, id="b")],
    "no id": [fragment("f", ONE, index=0), fragment("f", TWO, index=1)],
    "neither": [fragment("f", '{"n"'), fragment(None, ":1}"), fragment("f", TWO)],
    "always index 0": [fragment("f", ONE, index=0, id="a"), fragment("f", TWO, index=0, id="b")],
    "one id for both": [fragment("f", ONE, index=0, id="a"), fragment("f", TWO, index=1, id="a")],
    "labels repeated": [
        fragment("f", '{"n"', index=0, id="a"),
        fragment("f", ":1}", index=0, id="a"),
        fragment("f", "", index=0, id="a"),
        fragment("f", TWO, index=1, id="b"),
    ],
    "already parsed": [fragment("f", {"n": 1}, index=0), fragment("f", {"n": 2}, index=1)],
}


@pytest.mark.parametrize("finish", ["tool_calls", "stop"])
@pytest.mark.parametrize("fragments", TWO_CALLS.values(), ids=TWO_CALLS)
def test_calls_are_put_together(line, fragments, finish):
    message = line.ask(stream(*fragments, finish=finish)).message
    assert [(c.name, c.arguments) for c in message.calls] == [("f", {"n": 1}), ("f", {"n": 2})]
    line.ask(say("Done"), answered(message))
    assert [m["tool_call_id"] for m in line.sent["messages"][3:]] == [c.id for c in message.calls]


@pytest.mark.parametrize(
    "text",
    ['{"n": 1', "[1]", '"n"', "null", '{"n": NaN}', '{"n": 1e999}', '{"n": "\\ud83d"}', "[" * 5000],
    ids=lambda text: text[:12],
)
def test_broken_arguments_are_marked_and_go_back_empty(line, text):
    message = line.ask(stream(fragment("f", text, index=0))).message
    assert message.calls[0].arguments is None
    line.ask(say("Done"), answered(message))
    assert line.sent["messages"][2]["tool_calls"][0]["function"]["arguments"] == "{}"


@pytest.mark.parametrize("text", ["", " ", None])
def test_no_arguments_are_an_empty_object(line, text):
    assert line.ask(stream(fragment("f", text, index=0))).message.calls[0].arguments == {}


def test_a_signature_in_the_id_goes_back_only_to_its_model(line):
    long_id = "call_1__thought__" + "Ab+/" * 200
    message = line.ask(stream(fragment("f", ONE, index=0, id=long_id))).message
    line.ask(say("Done"), answered(message))
    assert json.dumps(line.sent).count(long_id) == 2
    line.ask(say("Done"), answered(message), model="other")
    assert "__thought__" not in json.dumps(line.sent)


def test_signed_reasoning_goes_back_in_whole_blocks(line):
    sealed = {"type": "reasoning.encrypted", "data": "c2ln", "index": 0}
    script = events(
        chunk({"thinking_blocks": [{"type": "thinking", "thinking": "Let me ", "signature": ""}]}),
        chunk({"thinking_blocks": [{"type": "thinking", "thinking": "look."}]}),
        chunk({"thinking_blocks": [{"type": "thinking", "thinking": "", "signature": "s1"}]}),
        chunk({"reasoning_details": [sealed], "tool_calls": [fragment("f", ONE)]}, "stop"),
    )
    line.ask(say("Done"), answered(line.ask(script).message))
    sent = line.sent["messages"][2]
    assert sent["reasoning_details"] == [sealed]
    assert sent["thinking_blocks"] == [
        {"type": "thinking", "thinking": "Let me look.", "signature": "s1"}
    ]


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_reasoning_stays_out_of_the_answer(line, field):
    reply = line.ask(events(chunk({field: "Hm."}), chunk({"content": "Yes"}, "stop")))
    assert (line.heard, reply.message.text) == ([("thinking", "Hm."), ("text", "Yes")], "Yes")


@pytest.mark.parametrize("size", [1, 2, 3, 5, 8, 100])
def test_think_tags_are_found_however_they_are_split(line, size):
    text = "\n<think>Is 1 < 2?</think>\n\nUnder <$5, <thin> socks <"
    reply = line.ask(say(*[text[at : at + size] for at in range(0, len(text), size)]))
    heard = {kind: "".join(t for k, t in line.heard if k == kind) for kind in ("thinking", "text")}
    assert heard == {"thinking": "Is 1 < 2?", "text": "Under <$5, <thin> socks <"}
    assert reply.message.text == heard["text"]


def test_thinking_that_never_ends_is_no_answer(line):
    assert line.ask(say("<think>On and on", finish="MAX_TOKENS")).fault.code == "model_output_cap"


def test_half_a_surrogate_pair_is_replaced(line):
    body = b"data: %s\n\n" % json.dumps(chunk({"content": "Hi \ud83d"}, "stop")).encode()
    assert line.ask(raw(body)).message.text == "Hi ?"


def test_empty_choices_are_an_empty_reply_that_is_billed(line):
    reply = line.ask(events({"choices": []}, USAGE))
    assert (reply.fault.code, reply.usage) == ("model_empty", Usage(100, 0, 20))


def test_the_usage_chunk_ends_a_stream_that_gives_no_reason(line):
    reply = line.ask(events(chunk({"content": "Hi"}), USAGE))
    assert (reply.message.text, reply.usage) == ("Hi", Usage(100, 0, 20))


def test_an_unknown_finish_reason_runs_nothing(line):
    assert line.ask(stream(fragment("f", ONE), finish="error")).fault.code == "model_stopped"


def test_reasoning_shown_only_in_the_total_is_billed(line):
    usage = {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 109}
    reply = line.ask(events(chunk({"content": "Hi"}, "stop") | {"usage": usage}))
    assert reply.usage == Usage(10, 0, 99)


def test_an_error_in_the_stream_has_an_unknown_cost(line):
    reply = line.ask(events(chunk({"content": "Half"}), {"error": {"message": "secret"}}))
    assert (reply.fault.code, reply.usage) == ("model_cut", None)


def test_an_empty_account_is_not_retried(line):
    body = json.dumps({"error": {"code": "insufficient_quota"}}).encode()
    reply = line.ask(raw(body, "application/json", status=429))
    assert (reply.fault.code, reply.fault.retry, reply.usage) == ("model_no_credit", False, Usage())


@pytest.mark.parametrize(
    ("thinking", "sent"),
    [
        (None, {}),
        (-1, {}),
        ("low", {"reasoning_effort": "low"}),
        (0, {"reasoning_effort": "none"}),
        (1024, {"thinking": {"type": "enabled", "budget_tokens": 1024}}),
    ],
)
def test_thinking_settings(line, thinking, sent):
    line.ask(say("Hi"), thinking=thinking)
    assert {k: v for k, v in line.sent.items() if k in ("reasoning_effort", "thinking")} == sent


@pytest.mark.parametrize("field", ["max_tokens", "max_completion_tokens"])
def test_the_caps_field_is_a_setting(field):
    with line_to("openai", openai_cap_field=field) as line:
        line.ask(say("Hi"))
        assert [key for key in line.sent if key.startswith("max_")] == [field]


def test_a_local_server_needs_no_key():
    with line_to("openai", openai_api_key=None) as line:
        line.server.key = None
        assert line.ask(say("Hi")).message.text == "Hi"
