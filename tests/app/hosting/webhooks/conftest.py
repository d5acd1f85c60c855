import pytest

from jeolai_core.app.hosting import upkeep, webhooks
from tests.app.hosting.webhooks.receiver import SECRET, Receiver


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture
def hook(receiver, monkeypatch):
    """The settings for a webhook to `receiver`, with the background rounds sped up."""
    monkeypatch.setattr(upkeep, "ROUND_S", 0.1)
    monkeypatch.setattr(webhooks, "SWEEP_EVERY_S", 0.02)
    return {"approval_webhook_url": receiver.url, "approval_webhook_secret": SECRET}
