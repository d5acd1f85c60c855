"""A turn that has ended, as a span tree with the times that its steps took."""

from collections.abc import Sequence

from opentelemetry.context import Context
from opentelemetry.trace import (
    Span,
    SpanKind,
    StatusCode,
    Tracer,
    get_current_span,
    set_span_in_context,
)
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from jeolai_core.app.hosting.telemetry import trace_headers
from jeolai_core.app.hosting.telemetry.operations import OPERATION, Operation
from jeolai_core.app.hosting.telemetry.sdk_logs import ExportWarning, diverted_to, ignore


class Spans:
    def __init__(self, tracer: Tracer, with_content: bool, warning: ExportWarning) -> None:
        self._tracer, self._with_content, self._warning = tracer, with_content, warning

    def record(self, turn: Operation, parts: Sequence[Operation]) -> None:
        with diverted_to(self._warning):  # the SDK logs here when its queue is full
            root = self._start(turn, _parent())
            if root.is_recording():
                inside = set_span_in_context(root, Context())
                for part in parts:
                    self._start(part, inside).end(_nanoseconds(part.end))
            root.end(_nanoseconds(turn.end))

    def _start(self, operation: Operation, parent: Context) -> Span:
        span = self._tracer.start_span(
            operation.name,
            parent,
            SpanKind.CLIENT if operation.labels.get(OPERATION) == "chat" else SpanKind.INTERNAL,
            operation.attributes(self._with_content),
            start_time=_nanoseconds(operation.start),
        )
        if "error.type" in operation.labels:
            span.set_status(StatusCode.ERROR)
        return span


def _parent() -> Context:
    """The span that the caller's headers name, or a host program's own within that trace."""
    headers = trace_headers.received.get() or {}
    with diverted_to(ignore):  # a malformed header is ignored
        context = TraceContextTextMapPropagator().extract(headers, Context())
    named, own = get_current_span(context).get_span_context(), get_current_span()
    if named.is_valid and named.trace_id != own.get_span_context().trace_id:
        return context
    return set_span_in_context(own, Context())


def _nanoseconds(seconds: float) -> int:
    return round(seconds * 1e9)
