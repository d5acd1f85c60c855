"""The trace that a turn's caller is part of."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

HEADERS = ("traceparent", "tracestate")
# Not OpenTelemetry's own context, which the MCP client would pass on to outside servers.
sent: ContextVar[Mapping[str, str] | None] = ContextVar("trace_headers", default=None)


@contextmanager
def continuing(headers: Mapping[str, str]) -> Iterator[None]:
    """Turns that start inside belong to the trace that these W3C headers name."""
    token = sent.set(headers)
    try:
        yield
    finally:
        sent.reset(token)
