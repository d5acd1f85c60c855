import pytest

from tests.support.collector import Collector


@pytest.fixture
def collector():
    with Collector() as collector:
        yield collector


@pytest.fixture
def send_to(monkeypatch):
    """Set the variables that name a collector, and any others."""

    def send_to(collector, **more):
        for name, value in collector.variables(**more).items():
            monkeypatch.setenv(name, value)

    return send_to


@pytest.fixture
def exporting(collector, send_to):
    """The collector that an app opened from now on sends to."""
    send_to(collector)
    return collector
