"""The SDK logs every retry, and quotes addresses and headers. Say it rarely, in our own words."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from http import HTTPStatus

log = logging.getLogger(__name__)
QUIET_S = 300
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


def divert_sdk_logs() -> None:
    """Only what is logged inside `heard_by` is diverted, so a host program's SDK still speaks."""
    for name in SDK_LOGS:
        logging.getLogger(name).addFilter(_passes)


@contextmanager
def heard_by(listener: Listener = lambda record: None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class Complaint:
    """A listener that warns about one signal, and then keeps quiet for a while."""

    def __init__(self, signal: str) -> None:
        self._signal = signal
        self._quiet_until = 0.0

    def __call__(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING and time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + QUIET_S
            log.warning(
                "The OpenTelemetry collector is not taking %s (%s). Turns carry on."
                " This is said at most once in %d minutes.",
                self._signal,
                _cause(record),
                QUIET_S // 60,
            )


def _passes(record: logging.LogRecord) -> bool:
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
