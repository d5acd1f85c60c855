"""Starts the SDK's exporters. The providers are JeolAI's own, never the global ones."""

import threading
import time
from contextlib import ExitStack
from importlib import import_module
from importlib.metadata import version
from typing import Any

from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import MetricExporter, PeriodicExportingMetricReader
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter

from jeolai_core.app.hosting.telemetry.metrics import Metrics
from jeolai_core.app.hosting.telemetry.sdk_logs import (
    ExportWarning,
    diverted_to,
    install_log_filter,
)
from jeolai_core.app.hosting.telemetry.spans import Spans
from jeolai_core.app.hosting.telemetry.variables import (
    captures_content,
    checked_protocol,
    in_environment,
)
from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Signal, exported_signals, otel_variables

Provider = TracerProvider | MeterProvider
NAME = "jeolai"
FLUSH_WAIT_S = 1.5
EXPORTERS = {
    "traces": ("trace_exporter", "OTLPSpanExporter"),
    "metrics": ("metric_exporter", "OTLPMetricExporter"),
}


def start_export(resources: ExitStack) -> list[Spans | Metrics]:
    """A recorder for each signal that the OTEL_* variables ask for."""
    install_log_filter()
    variables = otel_variables()
    with_content = captures_content(variables)
    protocols = {each: checked_protocol(variables, each) for each in exported_signals(variables)}
    recorders: list[Spans | Metrics] = []
    providers: list[Provider] = []
    resources.callback(_shut_down, providers)
    try:
        with in_environment(variables):
            if "traces" in protocols:
                warning = ExportWarning("traces")
                traces = _tracer_provider(_exporter("traces", protocols["traces"], warning))
                providers.append(traces)
                tracer = traces.get_tracer(NAME, version(NAME))
                recorders.append(Spans(tracer, with_content, warning))
            if "metrics" in protocols:
                warning = ExportWarning("metrics")
                metrics = _meter_provider(_exporter("metrics", protocols["metrics"], warning))
                providers.append(metrics)
                recorders.append(Metrics(metrics.get_meter(NAME, version(NAME))))
    except (ValueError, OSError):
        raise SetupError(
            "OpenTelemetry cannot use one of the OTEL_* variables."
            " Check the sizes, intervals, limits and certificate files."
        ) from None
    return recorders


def _tracer_provider(exporter: SpanExporter) -> TracerProvider:
    provider = TracerProvider(resource=_resource(), shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(exporter))
    return provider


def _meter_provider(exporter: MetricExporter) -> MeterProvider:
    reader = PeriodicExportingMetricReader(exporter)
    return MeterProvider([reader], _resource(), shutdown_on_exit=False)


def _shut_down(providers: list[Provider]) -> None:
    """The SDK would wait half a minute for a slow collector, so it flushes on daemon threads."""
    deadline = time.monotonic() + FLUSH_WAIT_S
    threads = [
        threading.Thread(target=each.shutdown, name="OtelFlush", daemon=True) for each in providers
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))


def _exporter(signal: Signal, protocol: str, warning: ExportWarning) -> Any:
    """Imported by name, so that gRPC is loaded only where it is used."""
    module, name = EXPORTERS[signal]
    exporter = getattr(
        import_module(f"opentelemetry.exporter.otlp.proto.{protocol}.{module}"), name
    )()
    exporter.export = diverted_to(warning)(exporter.export)
    return exporter


def _resource() -> Resource:
    resource = Resource({"service.version": version(NAME)}).merge(Resource.create())
    if str(resource.attributes["service.name"]).startswith("unknown_service"):
        return resource.merge(Resource({"service.name": NAME}))
    return resource
