"""A turn joins its caller's trace."""

import json

import pytest
from fastapi.testclient import TestClient
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider

from jeolai.api import create_api
from jeolai_core import CLIENT
from tests.support.scripted import ScriptedModel, says
from tests.support.server import Server

TRACE, SPAN = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
SAMPLED, UNSAMPLED = f"00-{TRACE}-{SPAN}-01", f"00-{TRACE}-{SPAN}-00"
BODY = {"message": "Find me a waterproof jacket"}
both_routes = pytest.mark.parametrize("route", ["/chat", "/chat/stream"])


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture
def app(exporting, make_app, model):
    return make_app(model)


@pytest.fixture
def post(app):
    api = create_api()
    api.state.jeolai = app
    client = TestClient(api, headers={"Authorization": f"Bearer {app.sign_in.keys.api_token}"})

    def post(route="/chat", **headers):
        client.post(route, json=BODY | {"session_id": "one"}, headers=headers).raise_for_status()

    return post


@both_routes
def test_traceparent_is_the_parent_of_its_own_turn_only(app, post, exporting, route):
    post(route, traceparent=SAMPLED, tracestate="shop=1")
    post(route)
    app.close()
    first, second = exporting.named("invoke_agent")
    assert (first.trace_id, first.parent_id, first.trace_state) == (TRACE, SPAN, "shop=1")
    assert second.trace_id != TRACE and second.parent_id == ""


@both_routes
def test_an_unsampled_caller_gets_no_spans(app, post, exporting, route):
    post(route, traceparent=UNSAMPLED)
    app.close()
    assert exporting.spans == []
    assert exporting.metrics["jeolai.turns"][0].total == 1


def test_a_malformed_header_is_ignored_in_silence(app, post, exporting, caplog):
    malformed = ["", "junk", f"00-{'0' * 32}-{SPAN}-01", f"ff-{TRACE}-{SPAN}-01", SAMPLED * 100]
    for header in malformed:
        post(traceparent=header)
    post(traceparent=SAMPLED, tracestate="not a state")
    app.close()
    assert [each.parent_id for each in exporting.named("invoke_agent")] == [""] * 5 + [SPAN]
    assert caplog.text == ""


def test_libraries_inside_a_turn_do_not_see_the_callers_trace(post, model):
    seen = []
    model.replies = [lambda _: seen.append(trace.get_current_span()) or says("Hello.")]
    post(traceparent=SAMPLED)
    assert seen == [trace.INVALID_SPAN]


def test_a_host_programs_span_is_the_parent(app, exporting):
    with TracerProvider().get_tracer("host").start_as_current_span("job") as job:
        app.chat(CLIENT, BODY["message"], actor_id="ada")
    app.close()
    assert exporting.spans[-1].parent_id == f"{job.get_span_context().span_id:016x}"


@pytest.mark.service
def test_the_real_server_exports_each_turn_once_and_nothing_else(collector, tmp_path):
    """Nothing is due before the stop, so this also shows that SIGTERM sends what is left."""
    written = collector.variables(OTEL_BSP_SCHEDULE_DELAY="600000")
    (tmp_path / ".env").write_text("".join(f"{k}={v}\n" for k, v in written.items()))
    headers = {"traceparent": SAMPLED}
    with Server(tmp_path, no_proxy="127.0.0.1") as server:
        answer = server.client.post("/chat", json=BODY, headers=headers).json()
        stream = server.client.post("/chat/stream", json=BODY, headers=headers).text
        assert collector.requests == []
        server.process.terminate()
        server.process.wait(60)

    answers = [answer, json.loads(stream.rpartition("data: ")[2])]
    roots = collector.named("invoke_agent")
    assert [each.attributes["jeolai.cost_usd"] for each in roots] == [
        each["usage"]["cost_usd"] for each in answers
    ]
    assert [each.parent_id for each in roots] == [SPAN, SPAN]
    assert {(each.scope, each.trace_id) for each in collector.spans} == {("jeolai", TRACE)}
    assert sorted(each.path for each in collector.requests) == ["/v1/metrics", "/v1/traces"]
    assert all(name.startswith(("jeolai.", "gen_ai.")) for name in collector.metrics)
