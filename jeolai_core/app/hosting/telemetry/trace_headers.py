"""The W3C trace headers of the request that started a turn."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

HEADERS = ("traceparent", "tracestate")
# Not OpenTelemetry's own context, which the MCP client would pass on to outside servers.
received: ContextVar[Mapping[str, str] | None] = ContextVar("trace_headers", default=None)


@contextmanager
def continue_trace(headers: Mapping[str, str]) -> Iterator[None]:
    """Turns that start inside belong to the trace that these W3C headers name."""
    token = received.set(headers)
    try:
        yield
    finally:
        received.reset(token)
