"""What is particular to Gemini's wire format."""

import json
from base64 import b64encode, urlsafe_b64decode

import pytest
from google.auth.credentials import Credentials
from google.auth.exceptions import RefreshError, TransportError

from jeolai_core.base.messages import Message, Original, ToolCall, Usage
from jeolai_core.models.gemini import Gemini
from tests.support.adapters import HELLO, answered, line_to
from tests.support.gemini_server import PLACEHOLDER
from tests.support.script import call, calls, events, raw, say

SIGNATURE = bytes(range(256))
SIGNED = {"thoughtSignature": b64encode(SIGNATURE).decode()}


@pytest.fixture
def line():
    with line_to("gemini") as line:
        yield line


def chunk(*parts, finish=None, **counts):
    candidate = {"content": {"role": "model", "parts": list(parts)}, "finishReason": finish}
    usage = {f"{name}TokenCount": count for name, count in counts.items()}
    return {"candidates": [candidate], "usageMetadata": usage}


def test_signed_parts_go_back_as_they_came_and_the_rest_is_merged(line):
    stream = events(
        chunk({"text": "Unsigned summary", "thought": True}),
        chunk({"text": "Signed summary", "thought": True} | SIGNED),
        chunk({"text": "One "}, {"text": "moment."}),
        chunk({"functionCall": {"name": "search"}} | SIGNED),
        chunk({"text": ""}, {"text": ""} | SIGNED, finish="STOP"),
    )
    message = line.ask(stream).message
    assert (message.text, message.calls[0].arguments) == ("One moment.", {})
    line.ask(say("Done"), answered(message))
    parts = line.sent["contents"][1]["parts"]
    signatures = [urlsafe_b64decode(part.pop("thoughtSignature", "")) for part in parts]
    assert signatures == [SIGNATURE, b"", SIGNATURE, SIGNATURE]
    assert parts == [
        {"text": "Signed summary", "thought": True},
        {"text": "One moment."},
        {"functionCall": {"name": "search"}},
        {"text": ""},
    ]


@pytest.mark.parametrize("ids", [True, False])
def test_only_the_providers_ids_are_echoed(line, ids):
    message = line.ask(call("search", ids=ids)).message
    line.ask(say("Done"), answered(message))
    response = line.sent["contents"][2]["parts"][0]["functionResponse"]
    assert response.get("id") == (message.calls[0].id if ids else None)


def test_the_other_backend_gets_the_placeholder(line):
    message = line.ask(calls(("search", {}), ("search", {}))).message
    with line_to("vertex") as vertex:
        vertex.ask(say("Done"), answered(message))
        first, second = vertex.sent["contents"][1]["parts"]
    assert urlsafe_b64decode(first["thoughtSignature"]) == PLACEHOLDER
    assert "thoughtSignature" not in second


def test_a_rejected_signature_is_replaced_on_the_retry(line):
    parts = json.dumps([{"functionCall": {"name": "search"}} | SIGNED])
    made = (ToolCall("1", "search", {}),)
    history = answered(Message("assistant", calls=made, original=Original("gemini", "m", parts)))
    first = line.ask(say("Done"), history, model="m")
    assert (first.fault.retry, first.usage) == (True, Usage())
    assert line.ask(say("Done"), history, model="m").message.text == "Done"


def test_ref_keys_are_renamed_at_any_depth(line):
    message = line.ask(call("search")).message
    line.ask(say("Done"), answered(message, {"$ref": 1, "rows": [{"a": {"$ref": "$ref"}}]}))
    assert line.sent.results[0].content == {"_ref": 1, "rows": [{"a": {"_ref": "$ref"}}]}


def test_a_continuation_makes_no_second_request(line):
    unfinished = chunk({"text": "So far"}, finish="CONTINUATION", prompt=5, candidates=2)
    unfinished["candidates"][0]["continuationToken"] = "bW9yZQ=="
    reply = line.ask(events(unfinished))
    assert (reply.message.text, reply.usage) == ("So far", Usage(5, 0, 2))
    assert (len(line.server.requests), line.server.rejected) == (1, [])


def test_usage_is_the_last_value_of_each_count(line):
    stream = events(
        chunk({"text": "a"}, prompt=80, thoughts=30, candidates=1),
        chunk({"text": "b"}, finish="STOP", prompt=90, candidates=2, toolUsePrompt=7),
    )
    assert line.ask(stream).usage == Usage(97, 0, 32)


def test_a_later_stop_does_not_lift_a_block(line):
    stream = events(chunk({"text": "Bad"}, finish="SAFETY"), chunk(finish="STOP"))
    assert line.ask(stream).fault.code == "model_blocked"


def test_a_blocked_prompt_costs_what_was_counted(line):
    blocked = {"promptFeedback": {"blockReason": "JAILBREAK"}}
    assert line.ask(events(blocked)).usage == Usage()
    counted = blocked | {"usageMetadata": {"promptTokenCount": 40}}
    assert line.ask(events(counted)).usage == Usage(40, 0, 0)


def test_an_error_event_is_a_refusal_only_before_the_answer_starts(line):
    overloaded = {"error": {"code": 503, "message": "Overloaded"}}
    assert line.ask(events(overloaded)).usage == Usage()
    late = line.ask(events(chunk({"text": "Half"}, prompt=9, candidates=1), overloaded))
    assert (late.fault.code, late.usage) == ("model_cut", None)


def test_an_empty_body_has_an_unknown_cost(line):
    reply = line.ask(raw(b""))
    assert (reply.fault.code, reply.usage) == ("model_empty", None)


@pytest.mark.parametrize(
    ("thinking", "sent"),
    [
        ("low", {"thinkinglevel": "LOW", "includethoughts": True}),
        (512, {"thinkingbudget": 512, "includethoughts": True}),
        (0, {"thinkingbudget": 0, "includethoughts": False}),
        (None, {"includethoughts": True}),
    ],
)
def test_thinking_is_a_level_or_a_budget(line, thinking, sent):
    line.ask(say("Hi"), thinking=thinking)
    config = line.sent["generationConfig"]["thinkingConfig"]
    assert {key.replace("_", "").lower(): value for key, value in config.items()} == sent


def test_only_the_history_is_sent_and_the_connection_is_kept(line):
    for _ in range(3):
        line.ask(say("Hi"))
    assert line.sent["contents"] == [{"role": "user", "parts": [{"text": HELLO.text}]}]
    assert line.server.connections == 1


@pytest.mark.parametrize(
    ("error", "code"), [(RefreshError, "model_credentials"), (TransportError, "model_unreachable")]
)
def test_a_failed_token_refresh_is_free(line, error, code):
    class Expired(Credentials):
        def refresh(self, request):
            raise error("invalid_grant")

    line.model = Gemini.on_vertex("project", "global", Expired(), line.server.url)
    reply = line.ask(say("Unheard"))
    assert (reply.fault.code, reply.usage, line.server.requests) == (code, Usage(), [])
