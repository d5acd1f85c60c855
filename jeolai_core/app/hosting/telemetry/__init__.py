"""Each turn's steps as OpenTelemetry spans and metrics. Importing this loads no SDK."""

from collections.abc import Callable
from contextlib import ExitStack

from jeolai_core.base.settings import Settings, needs_extra
from jeolai_core.services import Services


def open_telemetry(settings: Settings, resources: ExitStack) -> Callable[[Services], None]:
    """Start exporting until `resources` closes. The function returned joins a tenant."""
    with needs_extra("otel", "Exporting to an OpenTelemetry collector"):
        from jeolai_core.app.hosting.telemetry.export import Export

        export = Export(resources)
    return export.join
