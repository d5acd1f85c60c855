"""Replaces the SDK's logs, which quote addresses and headers at every retry, with a warning."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from http import HTTPStatus

log = logging.getLogger(__name__)
WARN_EVERY_S = 300
SDK_LOGS = (
    "opentelemetry.exporter.otlp.proto.grpc.exporter",
    "opentelemetry.exporter.otlp.proto.http.metric_exporter",
    "opentelemetry.exporter.otlp.proto.http.trace_exporter",
    "opentelemetry.sdk._shared_internal",
    "opentelemetry.trace.propagation.tracecontext",
    "opentelemetry.trace.span",
    "opentelemetry.util.re",
)
Listener = Callable[[logging.LogRecord], None]
_listener: ContextVar[Listener | None] = ContextVar("sdk_log_listener", default=None)


def install_log_filter() -> None:
    """It acts only inside `diverted_to`, so a host program's own use of the SDK still logs."""
    for name in SDK_LOGS:
        logging.getLogger(name).addFilter(_divert)


@contextmanager
def diverted_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def ignore(record: logging.LogRecord) -> None:
    """A listener that drops the record."""


class ExportWarning:
    """A listener that warns that a signal is not being exported, at most once in a while."""

    def __init__(self, signal: str) -> None:
        self._signal = signal
        self._quiet_until = 0.0

    def __call__(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING and time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + WARN_EVERY_S
            log.warning(
                "The OpenTelemetry collector is not taking %s (%s). Turns carry on."
                " This is said at most once in %d minutes.",
                self._signal,
                _cause(record),
                WARN_EVERY_S // 60,
            )


def _divert(record: logging.LogRecord) -> bool:
    if listener := _listener.get():
        listener(record)
    return listener is None


def _cause(record: logging.LogRecord) -> str:
    """A status or the kind of an error. Free text could hold a credential."""
    for value in record.args or ():
        if isinstance(value, Enum):
            return value.name
        if isinstance(value, Exception):
            return type(value).__name__
        for status in HTTPStatus:
            if status >= HTTPStatus.BAD_REQUEST and value in (status, status.phrase):
                return f"HTTP {status.value}"
    return "no answer in time"
