"""Each turn's steps as OpenTelemetry spans and metrics. Importing this loads no SDK."""

from collections.abc import Callable, Collection
from contextlib import ExitStack

from jeolai_core.app.hosting.telemetry.operations import read_turn
from jeolai_core.base.clock import Clock
from jeolai_core.base.events import Draft
from jeolai_core.base.settings import Settings, needs_extra
from jeolai_core.store.sessions import Session


def open_telemetry(
    settings: Settings, clock: Clock, tool_names: Collection[str], resources: ExitStack
) -> Callable[[Session, Draft], None]:
    """Export until `resources` closes. Call the result with each turn that ends, of any tenant."""
    with needs_extra("otel", "Exporting to an OpenTelemetry collector"):
        from jeolai_core.app.hosting.telemetry.export import start_export

        recorders = start_export(resources)

    def record(session: Session, draft: Draft) -> None:
        turn, parts = read_turn(session, draft, settings.chosen_provider, tool_names, clock.now())
        for recorder in recorders:
            recorder.record(turn, parts)

    return record
