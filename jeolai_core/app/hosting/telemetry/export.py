"""Providers of JeolAI's own, never the global ones, that send from background threads."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from importlib.metadata import version
from typing import Any

from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from jeolai_core.app.hosting.telemetry.metrics import Metrics
from jeolai_core.app.hosting.telemetry.operations import read_turn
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
from jeolai_core.base.events import Draft
from jeolai_core.base.settings import Signal, exported_signals, otel_variables
from jeolai_core.services import Services
from jeolai_core.store.sessions import Session

NAME = "jeolai"
FLUSH_WAIT_S = 1.5
EXPORTERS = {
    "traces": ("trace_exporter", "OTLPSpanExporter"),
    "metrics": ("metric_exporter", "OTLPMetricExporter"),
}


class Export:
    def __init__(self, resources: ExitStack) -> None:
        self._recorders: list[Spans | Metrics] = []
        self._shutdowns: list[Callable[[], None]] = []
        resources.callback(self._close)
        install_log_filter()
        variables = otel_variables()
        with_content = captures_content(variables)
        protocols = {
            each: checked_protocol(variables, each) for each in exported_signals(variables)
        }
        try:
            with in_environment(variables):
                resource = _resource()
                if "traces" in protocols:
                    self._open_traces(protocols["traces"], resource, with_content)
                if "metrics" in protocols:
                    self._open_metrics(protocols["metrics"], resource)
        except (ValueError, OSError):
            raise SetupError(
                "OpenTelemetry cannot use one of the OTEL_* variables."
                " Check the sizes, intervals, limits and certificate files."
            ) from None

    def join(self, services: Services) -> None:
        services.observers.append(partial(self._record, services))

    def _record(self, services: Services, session: Session, draft: Draft) -> None:
        turn, parts = read_turn(services, session, draft)
        for recorder in self._recorders:
            recorder.record(turn, parts)

    def _open_traces(self, protocol: str, resource: Resource, with_content: bool) -> None:
        warning = ExportWarning("traces")
        provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        provider.add_span_processor(BatchSpanProcessor(_exporter("traces", protocol, warning)))
        self._shutdowns.append(provider.shutdown)
        tracer = provider.get_tracer(NAME, version(NAME))
        self._recorders.append(Spans(tracer, with_content, warning))

    def _open_metrics(self, protocol: str, resource: Resource) -> None:
        reader = PeriodicExportingMetricReader(
            _exporter("metrics", protocol, ExportWarning("metrics"))
        )
        provider = MeterProvider([reader], resource, shutdown_on_exit=False)
        self._shutdowns.append(provider.shutdown)
        self._recorders.append(Metrics(provider.get_meter(NAME, version(NAME))))

    def _close(self) -> None:
        """The SDK would wait half a minute for each signal, so it is left behind if it is slow."""
        deadline = time.monotonic() + FLUSH_WAIT_S
        threads = [
            threading.Thread(target=each, name="OtelFlush", daemon=True) for each in self._shutdowns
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
