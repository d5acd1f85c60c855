"""A collector that hangs, refuses or is not there."""

import logging
import threading

import pytest

from jeolai_core.app.hosting.telemetry import export
from jeolai_core.app.hosting.telemetry.sdk_logs import SDK_LOGS
from tests.support.collector import Collector
from tests.support.shop import Shop

both_protocols = pytest.mark.parametrize("protocol", ["http/protobuf", "grpc"])


@both_protocols
def test_turns_and_the_close_never_wait_for_an_answer(
    send_to, make_app, monkeypatch, caplog, protocol
):
    monkeypatch.setattr(export, "FLUSH_WAIT_S", 0.05)
    with Collector(protocol, hangs=True) as collector:
        send_to(
            collector,
            OTEL_EXPORTER_OTLP_TIMEOUT="600",
            OTEL_BSP_MAX_QUEUE_SIZE="8",
            OTEL_BSP_MAX_EXPORT_BATCH_SIZE="8",
        )
        before = set(threading.enumerate())
        shop = Shop(make_app)
        shop.say("hello")
        collector.wait_for(lambda: collector.requests)
        replies = [shop.say("hello").reply for _ in range(10)]
        shop.app.close()

        assert replies == ["Done."] * 10 and collector.answered == 0
        left = [each for each in set(threading.enumerate()) - before if "Otel" in each.name]
        assert any("Flush" in each.name for each in left), "the close waited for the exporter"
        assert all(each.daemon for each in left)
        assert len(caplog.records) <= 1  # that the queue is full
        collector.release.set()
        for thread in left:
            thread.join()


def test_a_refusing_collector_is_reported_once_without_its_secrets(send_to, make_app, caplog):
    with Collector(status=401) as collector:
        send_to(collector, OTEL_EXPORTER_OTLP_HEADERS="x-key=hunter2", OTEL_METRICS_EXPORTER="none")
        shop = Shop(make_app)
        for sent in range(5):
            shop.say("hello")
            collector.wait_for(lambda sent=sent: len(collector.named("invoke_agent")) > sent)
        collector.status = 200
        shop.say("hello")
        shop.app.close()

    [warning] = caplog.messages
    assert "not taking traces (HTTP 401)" in warning and "hunter2" not in warning
    assert collector.spans[-1].attributes["jeolai.turn"] == 6


@both_protocols
def test_a_dead_collector_is_reported_once_a_signal(
    send_to, make_app, monkeypatch, caplog, protocol
):
    monkeypatch.setattr(export, "FLUSH_WAIT_S", 30)
    with Collector(protocol, dead=True) as collector:
        address = collector.url.replace("//", "//user:hunter2@" if protocol != "grpc" else "//")
        send_to(collector, OTEL_EXPORTER_OTLP_ENDPOINT=address, OTEL_EXPORTER_OTLP_TIMEOUT="0.2")
        shop = Shop(make_app)
        assert [shop.say("hello").reply for _ in range(5)] == ["Done."] * 5
        shop.app.close()
    assert [each.name for each in caplog.records] == [
        "jeolai_core.app.hosting.telemetry.sdk_logs"
    ] * 2
    assert "hunter2" not in caplog.text


def test_a_host_programs_own_exporter_still_logs(exporting, make_app, caplog):
    make_app()
    logging.getLogger(SDK_LOGS[0]).warning("The host's collector is down.")
    assert caplog.messages == ["The host's collector is down."]
