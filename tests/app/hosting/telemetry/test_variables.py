"""The standard variables, from the environment and from `.env`."""

import os
import subprocess
import sys

import pytest
from opentelemetry import metrics, trace

from jeolai_core import CLIENT, Settings, open_app
from jeolai_core.app.hosting.telemetry.variables import CAPTURE
from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import exported_signals
from tests.support.collector import Collector
from tests.support.server import environment

ENDPOINT = "OTEL_EXPORTER_OTLP_ENDPOINT"


def one_turn(app):
    app.chat(CLIENT, "Find me a waterproof jacket", actor_id="ada")
    app.close()


def paths(collector):
    return {each.path for each in collector.requests}


@pytest.mark.parametrize("protocol", ["http/protobuf", "grpc"])
def test_both_protocols_carry_spans_metrics_headers_and_the_resource(send_to, make_app, protocol):
    with Collector(protocol) as collector:
        send_to(
            collector,
            OTEL_EXPORTER_OTLP_HEADERS="x-team=a%20b, x-key=dummy",
            OTEL_EXPORTER_OTLP_COMPRESSION="gzip",
            OTEL_SERVICE_NAME="till",
            OTEL_RESOURCE_ATTRIBUTES="deployment.environment.name=test,service.instance.id=a",
        )
        one_turn(make_app(tenant="north"))

    root = collector.spans[-1]
    assert root.attributes["jeolai.tenant"] == "north"
    named = {"service.name": "till", "deployment.environment.name": "test"}
    assert (named | {"service.instance.id": "a"}).items() <= root.resource.items()
    assert collector.metrics["jeolai.turns"][0].total == 1
    sent = {(each.headers["x-team"], each.headers["x-key"]) for each in collector.requests}
    assert sent == {("a b", "dummy")}


def test_the_service_and_its_replica_are_named_by_default(exporting, make_app):
    one_turn(make_app())
    resource = exporting.spans[-1].resource
    assert resource["service.name"] == "jeolai" and resource["service.instance.id"]


def test_each_signal_can_have_its_own_collector_and_protocol(exporting, send_to, make_app):
    with Collector("grpc") as other:
        send_to(
            exporting,
            OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=f"{exporting.url}/my/traces",
            OTEL_EXPORTER_OTLP_METRICS_ENDPOINT=other.url,
            OTEL_EXPORTER_OTLP_METRICS_PROTOCOL="grpc",
        )
        one_turn(make_app())
    assert paths(exporting) == {"/my/traces"}
    assert "jeolai.turns" in other.metrics and other.spans == []


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"OTEL_TRACES_EXPORTER": "none"}, {"/v1/metrics"}),
        ({"OTEL_METRICS_EXPORTER": "none"}, {"/v1/traces"}),
        ({"OTEL_SDK_DISABLED": "TRUE"}, set()),
        ({"JEOLAI_TELEMETRY": "false"}, set()),
        ({"OTEL_TRACES_SAMPLER": "traceidratio", "OTEL_TRACES_SAMPLER_ARG": "0"}, {"/v1/metrics"}),
    ],
)
def test_signals_switch_off(exporting, send_to, make_app, variables, expected):
    send_to(exporting, **variables)
    one_turn(make_app())
    assert paths(exporting) == expected


def test_a_signal_without_an_address_is_not_exported(collector):
    assert exported_signals({"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": collector.url}) == ["traces"]
    assert exported_signals({"OTEL_EXPORTER_OTLP_LOGS_ENDPOINT": collector.url}) == []
    assert exported_signals({"OTEL_TRACES_EXPORTER": "otlp"}) == []


def test_a_trial_run_exports_nothing(exporting, tmp_path):
    one_turn(
        open_app(
            Settings(home=tmp_path, embedding_model="off").with_scratch_database(tmp_path / "trial")
        )
    )
    assert exporting.requests == []


def test_dotenv_is_read_after_the_environment(collector, make_app, monkeypatch, tmp_path):
    written = collector.variables(OTEL_SERVICE_NAME="file", OTEL_RESOURCE_ATTRIBUTES="shop=file")
    (tmp_path / ".env").write_text("".join(f"{k}={v}\n" for k, v in written.items()))
    monkeypatch.setitem(Settings.model_config, "env_file", tmp_path / ".env")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("OTEL_SERVICE_NAME", "environment")
    one_turn(make_app())

    resource = collector.spans[-1].resource
    assert (resource["service.name"], resource["shop"]) == ("environment", "file")
    assert ENDPOINT not in os.environ


@pytest.mark.parametrize(
    ("name", "value"),
    [
        (ENDPOINT, "hunter2"),
        (ENDPOINT, "http://127.0.0.1:hunter2"),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "http/json"),
        ("OTEL_EXPORTER_OTLP_METRICS_HEADERS", "Authorization: Bearer hunter2"),
        ("OTEL_TRACES_EXPORTER", "zipkin"),
        (CAPTURE, "perhaps"),
    ],
)
def test_a_bad_value_is_named_and_never_repeated(exporting, send_to, make_app, caplog, name, value):
    send_to(exporting, **{name: value})
    with pytest.raises(SetupError, match=f"^{name}: give") as refusal:
        make_app()
    assert "hunter2" not in refusal.value.message + caplog.text


def test_a_value_that_the_sdk_refuses_stops_the_start(exporting, send_to, make_app):
    send_to(exporting, OTEL_METRIC_EXPORT_INTERVAL="-1")
    with pytest.raises(SetupError, match="OTEL_"):
        make_app()


def test_the_global_providers_are_left_alone(exporting, make_app):
    before = trace.get_tracer_provider(), metrics.get_meter_provider()
    one_turn(make_app())
    assert exporting.spans
    assert (trace.get_tracer_provider(), metrics.get_meter_provider()) == before


WITHOUT_THE_EXTRA = """
import sys
sys.modules["opentelemetry.sdk"] = sys.modules["opentelemetry.exporter"] = None

from fastapi.testclient import TestClient
from jeolai.api import create_api
from jeolai_core import open_app

api = create_api()
with open_app() as api.state.jeolai:
    headers = {
        "Authorization": "Bearer client-token-for-tests",
        "traceparent": f"00-{'a' * 32}-{'b' * 16}-01",
    }
    print(TestClient(api).post("/chat", json={"message": "tents?"}, headers=headers).status_code)
"""


def test_the_extra_is_needed_only_to_export(collector, tmp_path):
    def run(**variables):
        command, env = [sys.executable, "-c", WITHOUT_THE_EXTRA], environment(tmp_path, **variables)
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert run().stdout == "200\n"
    assert "needs the `otel` extra" in run(**collector.variables()).stderr
