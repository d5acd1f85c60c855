"""What a turn looks like at the collector."""

import json

import pytest

from jeolai_core import CLIENT, Arguments, JeolError, ToolContext, tool
from jeolai_core.app.hosting.telemetry.variables import CAPTURE
from jeolai_core.base.errors import StorageError
from jeolai_core.base.messages import Usage
from jeolai_core.base.money import from_nanos
from tests.support.gemini_server import GeminiServer
from tests.support.script import say
from tests.support.scripted import calls, says
from tests.support.shop import BUSY, CALL_COST, TIMED_OUT, Shop

CHAT = "chat gemini-3.5-flash-lite"


@pytest.fixture
def shop(exporting, make_app):
    return Shop(make_app)


def total(collector, metric, **labels):
    points = collector.metrics[metric]
    return sum(each.total for each in points if labels.items() <= each.attributes.items())


def test_a_turn_is_one_tree_in_the_genai_conventions(shop, exporting):
    shop.say("my cart?", calls("view_cart"), says("It is empty.", Usage(1000, 400, 100)))
    cost = shop.budget.real_spent
    shop.app.close()

    *parts, root = exporting.spans
    names = ["guard", "tier", CHAT, "execute_tool view_cart", CHAT, "grounding"]
    assert [each.name for each in parts] == names
    assert {(each.trace_id, each.parent_id) for each in parts} == {(root.trace_id, root.id)}
    assert (root.name, root.parent_id) == ("invoke_agent JeolAI", "")
    assert not any(each.failed for each in exporting.spans)
    common = {
        "gen_ai.conversation.id": shop.session,
        "gen_ai.provider.name": "custom",
        "jeolai.tenant": "default",
        "jeolai.tier": "normal",
        "jeolai.simulated": False,
    }
    assert root.attributes == common | {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": "JeolAI",
        "gen_ai.usage.input_tokens": 2000,
        "gen_ai.usage.output_tokens": 200,
        "jeolai.cost_usd": from_nanos(cost),
        "jeolai.outcome": "answered",
        "jeolai.turn": 1,
    }
    assert parts[4].kind == "CLIENT"
    assert parts[4].attributes == common | {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "gemini-3.5-flash-lite",
        "gen_ai.request.max_tokens": 2048,
        "gen_ai.usage.input_tokens": 1000,
        "gen_ai.usage.cache_read.input_tokens": 400,
        "gen_ai.usage.output_tokens": 100,
        "jeolai.cost_usd": from_nanos(cost - CALL_COST),
    }


def test_the_genai_names_are_those_of_the_installed_conventions(exporting, send_to, make_app):
    from opentelemetry.semconv._incubating.attributes import gen_ai_attributes
    from opentelemetry.semconv._incubating.metrics import gen_ai_metrics

    send_to(exporting, **{CAPTURE: "true"})
    shop = Shop(make_app)
    shop.use("search_products", query="tent")
    shop.app.close()

    used = {name for span in exporting.spans for name in span.attributes} | set(exporting.metrics)
    known = vars(gen_ai_attributes) | vars(gen_ai_metrics)
    standard = {value for name, value in known.items() if name.startswith("GEN_AI")}
    assert len(used & standard) > 12
    assert {name for name in used if not name.startswith("jeolai.")} <= standard


def test_spans_have_the_times_of_their_steps(exporting, make_app):
    app = make_app()
    answer = app.chat(CLIENT, "Find me a waterproof jacket", actor_id="ada")
    steps = app.trace(CLIENT, answer.session_id)
    app.close()

    timed = [step for step in steps if step.type in ("model", "tool")]
    spans = [span for span in exporting.spans if span.name.startswith(("chat", "execute_tool"))]
    assert len(spans) >= 3
    for step, span in zip(timed, spans, strict=True):
        assert span.end == pytest.approx(step.timestamp, abs=1e-5)
        assert span.end - span.start == pytest.approx(step.latency_ms / 1000, abs=1e-5)
    root = exporting.spans[-1]
    edges = (steps[0].timestamp, steps[-1].timestamp)
    assert (root.start, root.end) == pytest.approx(edges, abs=1e-5)
    assert spans[0].attributes["gen_ai.provider.name"] == "offline"


def test_a_real_provider_has_its_conventional_name(exporting, make_app):
    with GeminiServer([say("Hello.")]) as gemini:
        app = make_app(**gemini.settings())
        app.chat(CLIENT, "Find me a waterproof jacket", actor_id="ada")
        app.close()
    assert exporting.named(CHAT)[0].attributes["gen_ai.provider.name"] == "gcp.gemini"
    assert not any(gemini.key.encode() in each.body for each in exporting.requests)


def test_a_rejected_message_has_no_model_span(exporting, make_app):
    app = make_app()
    app.chat(CLIENT, "What is the capital of France?", actor_id="ada")
    app.close()

    guard, root = exporting.spans
    assert guard.attributes["jeolai.guard.allowed"] is False
    assert (root.attributes["jeolai.outcome"], root.failed) == ("rejected", False)
    assert root.attributes["jeolai.cost_usd"] == 0
    assert set(exporting.metrics) == {"jeolai.turns", "gen_ai.client.operation.duration"}


def test_a_retried_call_fails_and_its_turn_does_not(shop, exporting):
    shop.say("hello", BUSY, says("Hello."))
    shop.app.close()
    failed = [(each.name, each.attributes["error.type"]) for each in exporting.spans if each.failed]
    assert failed == [(CHAT, "rate_limited")]


def test_a_failed_turn_is_an_error_and_keeps_its_cost(shop, exporting):
    with pytest.raises(JeolError):
        shop.say("hello", TIMED_OUT)
    billed = shop.budget.real_spent
    shop.app.close()

    chat, root = exporting.spans[-2:]
    assert chat.failed and root.failed and root.attributes["error.type"] == "timeout"
    assert "gen_ai.usage.input_tokens" not in chat.attributes
    assert total(exporting, "jeolai.cost") == billed > 0
    assert total(exporting, "jeolai.turns", **{"jeolai.outcome": "failed"}) == 1


def test_a_turn_that_could_log_nothing_is_still_an_error(shop, exporting, monkeypatch):
    def down(*_, **stamp):
        raise StorageError("The database is down.")

    monkeypatch.setattr(type(shop.store.trace), "append", down)
    with pytest.raises(StorageError):
        shop.say("hello")
    shop.app.close()
    [root] = exporting.spans
    assert root.failed and root.attributes["error.type"] == "storage"


def test_the_tier_and_a_held_checkout_show(shop, exporting):
    shop.add("JACKET", size="M")
    shop.slide(95)
    shop.use("checkout", "check out please")
    shop.app.close()
    [checkout] = exporting.named("execute_tool checkout")
    assert checkout.attributes["jeolai.tool.status"] == "pending_approval"
    assert exporting.spans[-1].attributes["jeolai.tier"] == "gated"


def test_a_charge_counts_in_the_cost(exporting, make_app):
    @tool
    def ask_oracle(context: ToolContext, arguments: Arguments):
        """Costs money."""
        with context.budget.charge("oracle", 8_000_000):
            return {"error": "is only a field of a good result"}

    shop = Shop(make_app, {"tools": {"buyer": ["ask_oracle"]}}, tools=[ask_oracle])
    shop.use("ask_oracle")
    spent = shop.budget.real_spent
    shop.app.close()

    assert total(exporting, "jeolai.cost") == spent == 2 * CALL_COST + 8_000_000
    assert total(exporting, "jeolai.cost", **{"jeolai.charge": "oracle"}) == 8_000_000
    assert exporting.spans[-1].attributes["jeolai.cost_usd"] == from_nanos(spent)
    assert exporting.named("charge oracle")[0].attributes["jeolai.cost_usd"] == 0.008
    assert not exporting.named("execute_tool")[0].failed


def test_metrics_count_every_turn_whatever_the_sampler_keeps(exporting, send_to, make_app):
    send_to(exporting, OTEL_TRACES_SAMPLER="always_off")
    shop = Shop(make_app)
    for _ in range(3):
        shop.use("view_cart")
    shop.app.close()

    assert exporting.spans == []
    assert total(exporting, "jeolai.turns") == 3
    assert total(exporting, "jeolai.cost") == 6 * CALL_COST
    assert total(exporting, "gen_ai.client.token.usage", **{"gen_ai.token.type": "input"}) == 6000
    assert total(exporting, "gen_ai.client.token.usage", **{"gen_ai.token.type": "output"}) == 600
    durations = exporting.metrics["gen_ai.client.operation.duration"]
    counts = {each.attributes["gen_ai.operation.name"]: each.count for each in durations}
    assert counts == {"invoke_agent": 3, "chat": 6, "execute_tool": 3}


def test_invented_tools_and_new_sessions_add_no_metric_series(shop, exporting):
    for number in range(5):
        shop.session = shop.app.new_session(shop.me)
        shop.use(f"invented_{number}")
    shop.app.close()

    tools = exporting.named("execute_tool")
    assert [(each.name, each.failed) for each in tools] == [("execute_tool unknown", True)] * 5
    assert len(exporting.metrics["gen_ai.client.operation.duration"]) == 3
    assert len(exporting.metrics["jeolai.turns"]) == 1


def talk_of_zebras(shop):
    tools = calls(("search_products", {"query": "zebra tent"}), "zebra_tool")
    shop.say("a zebra tent ☂", tools, says("No zebra here. The zebra tent is $77.31."))
    shop.app.close()


@pytest.mark.parametrize("choice", ["", "false", "NO_CONTENT", "EVENT_ONLY"])
def test_no_text_leaves_by_default(exporting, send_to, make_app, choice):
    send_to(exporting, **{CAPTURE: choice})
    shop = Shop(make_app)
    actor = shop.me.actor_id
    talk_of_zebras(shop)

    assert exporting.named("grounding")[0].attributes["jeolai.grounding.withheld"] == 1
    sent = b"".join(each.body for each in exporting.requests)
    for text in ("zebra", "Moor Tent", "77.31", actor):
        assert text.encode() not in sent


@pytest.mark.parametrize("choice", ["true", "SPAN_ONLY"])
def test_text_leaves_when_asked_for(exporting, send_to, make_app, choice):
    send_to(exporting, **{CAPTURE: choice})
    talk_of_zebras(Shop(make_app))

    root = exporting.spans[-1].attributes
    search, invented = (each.attributes for each in exporting.named("execute_tool"))
    said = [{"role": "user", "parts": [{"type": "text", "content": "a zebra tent ☂"}]}]
    assert json.loads(root["gen_ai.input.messages"]) == said
    assert "No zebra here." in root["gen_ai.output.messages"]
    assert json.loads(search["gen_ai.tool.call.arguments"]) == {"query": "zebra tent"}
    assert "Moor Tent" in search["gen_ai.tool.call.result"]
    assert invented["jeolai.tool.asked_for"] == "zebra_tool"


def test_a_card_number_is_masked_even_then(exporting, send_to, make_app):
    send_to(exporting, **{CAPTURE: "true"})
    shop = Shop(make_app)
    shop.say("pay with my card 4242 4242 4242 4242", says("No."))
    shop.app.close()
    message = exporting.spans[-1].attributes["gen_ai.input.messages"]
    assert "pay with" in message and "4242 4242" not in message
