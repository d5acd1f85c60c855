"""Tokens, durations, cost and turns. They count every turn, whatever the sampler keeps."""

from collections.abc import Sequence

from opentelemetry.metrics import Meter

from jeolai_core.app.hosting.telemetry.operations import OPERATION, Operation

SECONDS = [0.01 * 2**power for power in range(14)]
TOKENS = [4**power for power in range(14)]


class Metrics:
    def __init__(self, meter: Meter) -> None:
        self._tokens = meter.create_histogram(
            "gen_ai.client.token.usage",
            "{token}",
            "Tokens of a model call.",
            explicit_bucket_boundaries_advisory=TOKENS,
        )
        self._duration = meter.create_histogram(
            "gen_ai.client.operation.duration",
            "s",
            "Duration of a turn, a model call or a tool call.",
            explicit_bucket_boundaries_advisory=SECONDS,
        )
        self._cost = meter.create_counter("jeolai.cost", "{nanodollar}", "Spend billed in turns.")
        self._turns = meter.create_counter("jeolai.turns", "{turn}", "Turns that have ended.")

    def record(self, turn: Operation, parts: Sequence[Operation]) -> None:
        self._turns.add(1, turn.labels)
        for each in (turn, *parts):
            if OPERATION in each.labels:
                self._duration.record(each.end - each.start, each.labels)
        for part in parts:
            if part.cost:
                self._cost.add(part.cost, part.labels)
            if any(part.tokens.values()):
                for kind, count in part.tokens.items():
                    self._tokens.record(count, part.labels | {"gen_ai.token.type": kind})
