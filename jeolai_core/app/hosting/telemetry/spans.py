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

from jeolai_core.app.hosting.telemetry import caller
from jeolai_core.app.hosting.telemetry.complaints import Complaint, heard_by
from jeolai_core.app.hosting.telemetry.operations import OPERATION, Operation


class Spans:
    def __init__(self, tracer: Tracer, with_content: bool, complaint: Complaint) -> None:
        self._tracer, self._with_content, self._complaint = tracer, with_content, complaint

    def record(self, turn: Operation, parts: Sequence[Operation]) -> None:
        with heard_by(self._complaint):  # of a full queue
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
    with heard_by():  # a malformed header is ignored
        context = TraceContextTextMapPropagator().extract(caller.sent.get() or {}, Context())
    named, own = get_current_span(context).get_span_context(), get_current_span()
    if named.is_valid and named.trace_id != own.get_span_context().trace_id:
        return context
    return set_span_in_context(own, Context())


def _nanoseconds(seconds: float) -> int:
    return round(seconds * 1e9)
